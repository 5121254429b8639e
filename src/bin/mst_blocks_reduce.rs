//! The minimum spanning forest of a graph that is one block: Kruskal's algorithm. It takes the
//! edges from the lightest to the heaviest, and keeps each one that joins two trees.

use mapreduce_patterns::graph::MemoryOptions;
use mapreduce_patterns::graph::blocks::Id;
use mapreduce_patterns::graph::forest::root;
use mapreduce_patterns::graph::spanning::{Batches, emit_forest};
use mapreduce_patterns::task;

fn main() {
    task::reducer(
        "Read graph→packed edges; write a→b→weight",
        |memory: MemoryOptions, task| {
            task.whole_graph(Batches::budget(memory), |graph, out| {
                let (batches, names, weights) = Batches::of(graph);
                let mut parents: Vec<_> = (0..names.count() as Id).collect();
                let (mut forest, mut edges) = (Vec::new(), Vec::new());
                for batch in batches.iter() {
                    // Ends with the same ancestor are in one tree, so their edge need not be sorted.
                    let ancestor = |node: Id| parents[parents[node as usize] as usize];
                    edges.extend(batch.filter(|edge| ancestor(edge.a()) != ancestor(edge.b())));
                    edges.sort_unstable();
                    for edge in edges.drain(..) {
                        let (a, b) = (root(&mut parents, edge.a()), root(&mut parents, edge.b()));
                        if a != b {
                            parents[a.max(b) as usize] = a.min(b);
                            forest.push(edge);
                        }
                    }
                }
                emit_forest(forest, &names, &weights, out);
                Ok(())
            })
        },
    );
}
