//! The result of `bfs` and `sssp`: the last round's records without their links.

use anyhow::ensure;
use mapreduce_patterns::graph::route::{AnswerOptions, INFINITE, distance_and_way};
use mapreduce_patterns::graph::{Shown, neighbours};
use mapreduce_patterns::task;

fn main() {
    let about = "Read the last round of bfs or sssp; write node→distance";
    task::mapper(about, |options: AnswerOptions, task| {
        let target = options.target();
        task.each_node(|node, out| {
            let [route, mark] = node.state.fields();
            ensure!(!route.is_empty(), "this is not a record of bfs or sssp");
            match &target {
                Some(target) if *node.name != **target => return Ok(()),
                Some(_) => {}
                None => ensure!(mark.is_empty(), "the search needs another round"),
            }
            let (distance, way) = distance_and_way(route);
            out.write((Shown(node.name), distance));
            let is_reached = *distance != *INFINITE.as_bytes();
            out.count(if is_reached { "reached" } else { "unreached" }, 1);
            if options.paths && is_reached {
                let backwards: Vec<_> = std::iter::once(node.name).chain(neighbours(way)).collect();
                backwards.into_iter().rev().for_each(|stop| out.write(("", Shown(stop))));
            }
            out.emit("");
            Ok(())
        })
    });
}
