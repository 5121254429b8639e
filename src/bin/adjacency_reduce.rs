//! Adjacency lists, the reducer: a node's list is the union of its partial lists.

use mapreduce_patterns::graph::{Union, list_len};
use mapreduce_patterns::jobs::adjacency::ReduceOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read node→some neighbours; write node→all neighbours";
    task::reducer(about, |options: ReduceOptions, task| {
        let mut union = Union::new(options.weighted);
        task.each_group(|node, lists, out| {
            union.clear();
            while let Some(list) = lists.next() {
                union.add(list)?;
            }
            let neighbours = union.list()?;
            out.write((node, ""));
            out.write_long(neighbours);
            out.emit("");
            out.count("nodes", 1);
            out.count("name bytes", node.len() as i64);
            out.count("edges", list_len(&neighbours) as i64);
            Ok(())
        })
    });
}
