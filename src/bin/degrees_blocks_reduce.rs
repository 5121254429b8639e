//! The degrees of a graph that is one block. Each edge adds one to the out-degree of its start and
//! to the in-degree of its end.

use itertools::Itertools;
use mapreduce_patterns::graph::Direction;
use mapreduce_patterns::graph::blocks::Id;
use mapreduce_patterns::jobs::degrees::BlockOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read graph→packed edges; write degree→nodes, or node→degree";
    task::reducer(about, |BlockOptions { direction, per_node, memory }, task| {
        task.whole_graph(memory.budget(), |mut graph, out| {
            let direction = graph.has_one_way_edges.then_some(direction.direction);
            let (links, nodes) = (graph.take_links().without_repeats(), &graph.nodes);
            let mut degrees = vec![0_u64; nodes.count()];
            for node in 0..nodes.count() as Id {
                let neighbours = links.of(node);
                degrees[node as usize] += match direction {
                    Some(Direction::In) => 0,
                    Some(Direction::Out | Direction::Total) => neighbours.len() as u64,
                    // A loop is listed once, and has both its ends here.
                    None => neighbours.len() as u64 + u64::from(neighbours.contains(&node)),
                };
                if let Some(Direction::In | Direction::Total) = direction {
                    neighbours.iter().for_each(|&end| degrees[end as usize] += 1);
                }
            }

            if per_node {
                for node in nodes.in_order() {
                    out.emit((nodes.name(node), degrees[node as usize]));
                }
            } else {
                for (nodes, degree) in degrees.into_iter().sorted_unstable().dedup_with_count() {
                    out.emit((degree, nodes));
                }
            }
            Ok(())
        })
    });
}
