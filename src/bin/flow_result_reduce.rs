//! A flow in several blocks, the last reducer. It joins each region with its names and capacities.

use mapreduce_patterns::graph::ends::Side;
use mapreduce_patterns::graph::flow::{Amount, ResultOptions};
use mapreduce_patterns::graph::total;
use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task::{self, ReduceTask, Result};

fn main() {
    let about = "Read the last round and the names; write the lines of maxflow or of matching";
    task::reducer(about, |options: ResultOptions, task| match options.tally.is_in_millionths() {
        true => run::<i64>(&options, task),
        false => run::<Decimal>(&options, task),
    });
}

fn run<A: Amount>(options: &ResultOptions, task: &mut ReduceTask) -> Result<()> {
    let ResultOptions { terminals, sides, shown, .. } = options;
    task.each_named_arc::<A>(|arc, out| {
        // Arcs point against the edges, so what an arc has gained flows from its own node.
        let mut flow = arc.room.clone();
        flow -= &arc.capacity;
        let has_flow = flow > A::default();

        if sides.two_sides {
            // A left node may hold more than it wanted, and then it keeps its first partner.
            if has_flow && !std::mem::replace(arc.is_marked, true) {
                out.emit((Side::strip(arc.node), Side::strip(arc.to)));
                out.count("pairs", 1);
            }
            return;
        }
        if shown.flows && has_flow {
            out.emit((arc.node, arc.to, flow.exact()));
        }
        if shown.cut && arc.leads_to_source_side && arc.capacity > A::default() {
            out.emit((arc.to, arc.node, arc.capacity.exact()));
        }
        if terminals.is_source(&arc.node) && !std::mem::replace(arc.is_marked, true) {
            let value = arc.excess.received();
            total::count("flow", &value, out);
            if !shown.flows && !shown.cut {
                out.emit((arc.node, terminals.sink.as_deref().unwrap_or_default(), value));
            }
        }
    })
}
