//! Shortest paths, the reducer. A node keeps the least of its own distance and the offers. With
//! weights a reached node can still improve, so the script stops only when `changed` is 0.

use mapreduce_patterns::graph::route::{FRONTIER, Route, distance_of};
use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task;

fn main() {
    let about = "Read records and node→distance; write node→weighted links→distance";
    task::reducer(about, |(), task| {
        task.each_node(|inbox, out| {
            let shortest = inbox.messages::<Route<Decimal>>().min();
            let node = inbox.node()?;
            match shortest {
                // In a tie the node's own route stays, for it has fewer hops.
                Some(offer) if offer.distance < distance_of(node)? => {
                    node.emit_with((offer, FRONTIER), out);
                    out.count("changed", 1);
                }
                _ => node.emit(out),
            }
            Ok(())
        })
    });
}
