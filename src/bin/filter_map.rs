//! Filtering, the mapper. It cuts the graph into parts that have few enough trees for one task.
//! The weight and the names are in the key, so the shuffle does the sort of Kruskal's algorithm.

use mapreduce_patterns::graph::spanning::{Parts, open_edge};
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read u→v→edge; write part→edge→u→v", |options, task| {
        let parts = Parts::new(options);
        task.each_line(|line, out| {
            if let Some([u, v, edge]) = open_edge(line) {
                parts.write_key(u, v, out);
                out.emit((edge, u, v));
            }
            Ok(())
        })
    });
}
