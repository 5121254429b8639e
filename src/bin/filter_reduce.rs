//! Filtering, the reducer: Kruskal's algorithm on a stream of edges, the lightest first. An edge
//! that closes a cycle in one part is the heaviest of that cycle, so the forest does not have it.

use mapreduce_patterns::graph::spanning::{ALL_EDGES, Trees, chosen};
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read part→edge→u→v; write u→v→edge, or a→b→weight if there is only one part";
    task::reducer(about, |(), task| {
        task.each_group_by(Key::fields(4).grouped_by(1), |part, edges, out| {
            let mut trees = Trees::default();
            while let Some(line) = edges.next() {
                let (edge, [_, _, _, u, v]) = (line.first_fields(3), line.fields());
                if !trees.join(u, v) {
                    continue;
                }
                if *part == *ALL_EDGES.as_bytes() {
                    out.emit(chosen(edge)?);
                } else {
                    out.emit((u, v, edge));
                    out.count("edges left", 1);
                }
            }
            Ok(())
        })
    });
}
