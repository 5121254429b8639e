//! Connected components of a graph that is one block: union-find. A tree's root is its smallest node.

use mapreduce_patterns::graph::MemoryOptions;
use mapreduce_patterns::graph::blocks::Id;
use mapreduce_patterns::graph::forest::root;
use mapreduce_patterns::graph::label::is_smaller;
use mapreduce_patterns::task;

fn main() {
    let about = "Read graph→packed edges; write node→smallest node of its component";
    task::reducer(about, |memory: MemoryOptions, task| {
        task.whole_graph(memory.budget(), |graph, out| {
            let nodes = &graph.nodes;
            let mut parents: Vec<_> = (0..nodes.count() as Id).collect();
            let mut components = nodes.count();
            for (a, b) in graph.edges() {
                let (a, b) = (root(&mut parents, a), root(&mut parents, b));
                if a != b {
                    let (parent, child) = if is_smaller(nodes, a, b) { (a, b) } else { (b, a) };
                    parents[child as usize] = parent;
                    components -= 1;
                }
            }
            for node in nodes.in_order() {
                out.emit((nodes.name(node), nodes.name(root(&mut parents, node))));
            }
            out.count("stars", components as i64);
            Ok(())
        })
    });
}
