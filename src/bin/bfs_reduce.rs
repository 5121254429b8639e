//! Breadth-first search, the reducer. A node keeps the least of its own distance and the offers.
//! The counter `changed` tells the script whether another round is needed.

use mapreduce_patterns::graph::route::{AnswerOptions, FRONTIER, Route, distance_of};
use mapreduce_patterns::task;

fn main() {
    let about = "Read records and node→distance; write node→links→distance";
    task::reducer(about, |options: AnswerOptions, task| {
        let target = options.target();
        task.each_node(|inbox, out| {
            let shortest = inbox.messages::<Route<u64>>().min();
            // The node's record comes among the messages, so it is known only after them.
            let node = inbox.node()?;
            match shortest {
                Some(offer) if offer.distance < distance_of(node)? => {
                    node.emit_with((offer, FRONTIER), out);
                    out.count("changed", 1);
                    if target.as_deref() == Some(&node.name) {
                        out.count("target reached", 1);
                    }
                }
                _ => node.emit(out),
            }
            Ok(())
        })
    });
}
