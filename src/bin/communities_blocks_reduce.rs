//! Label propagation in a graph that is one block: every round, in one reducer. All nodes at once
//! take the label that most of their neighbours have. Of labels that tie, they take the smallest.

use std::cmp::Reverse;

use mapreduce_patterns::graph::blocks::{Id, inverse};
use mapreduce_patterns::graph::community::{Modularity, in_label_order, neighbours_both_ways};
use mapreduce_patterns::jobs::communities::BlockOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read graph→packed edges; write node→label";
    task::reducer(about, |BlockOptions { rounds, memory }, task| {
        task.whole_graph(memory.budget(), |mut graph, out| {
            let (neighbours, nodes) = (neighbours_both_ways(&mut graph), &graph.nodes);
            // A label is a place in this order.
            let smallest_first = in_label_order(nodes);
            let mut labels = inverse(&smallest_first);
            let mut votes = vec![0_u32; labels.len()];

            for _ in 0..rounds.iterations {
                let elect = |node: Id| {
                    let voted = neighbours.of(node).iter().map(|&other| labels[other as usize]);
                    let mut best = (0, Reverse(labels[node as usize]));
                    for label in voted.clone() {
                        votes[label as usize] += 1;
                        best = best.max((votes[label as usize], Reverse(label)));
                    }
                    voted.for_each(|label| votes[label as usize] = 0);
                    best.1.0
                };
                let elected: Vec<_> = (0..labels.len() as Id).map(elect).collect();
                if std::mem::replace(&mut labels, elected) == labels {
                    break;
                }
            }

            for node in nodes.in_order() {
                let label = smallest_first[labels[node as usize] as usize];
                out.emit((nodes.name(node), nodes.name(label)));
            }
            Modularity::count_block(&neighbours, &labels, out);
            Ok(())
        })
    });
}
