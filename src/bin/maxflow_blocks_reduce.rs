//! The maximum flow of a graph that is one block, by augmenting paths. The network's arcs point
//! against the graph's edges, so the excess starts at the sink and drains into the source. The
//! nodes that can then still reach the source are its side of the minimum cut nearest to it.

use mapreduce_patterns::graph::flow::{Amount, Whole};
use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::jobs::maxflow::BlockOptions;
use mapreduce_patterns::task::{self, Output};

fn main() {
    let about = "Read graph→packed edges; write source→sink→value, the cut or the flows";
    task::reducer(about, |options: BlockOptions, task| {
        task.whole_graph(Whole::budget(options.memory), |block, out| {
            match Whole::of(block, &options.terminals, options.memory, out)? {
                Some(graph) if graph.is_in_millionths() => solve::<i64>(graph, &options, out),
                Some(graph) => solve::<Decimal>(graph, &options, out),
                None => {}
            }
            Ok(())
        })
    });
}

fn solve<A: Amount>(graph: Whole, options: &BlockOptions, out: &mut Output) {
    let source = graph.source;
    let (mut network, edges) = graph.into_network::<A>(options.shown);
    network.drain(&[source]);
    let value = network.excess[source as usize].received();
    edges.emit(network, value, out);
}
