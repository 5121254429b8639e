//! Cutting a graph into regions: a cluster has the bytes and the neighbours of all its members.
//! The counter tells the script whether one task can hold the clusters of this level.

use mapreduce_patterns::graph::blocks::regions::{FewNeighbours, cluster_bytes};
use mapreduce_patterns::graph::{MemoryOptions, neighbours};
use mapreduce_patterns::task;

fn main() {
    let about = "Read cluster→member→bytes→neighbours; write cluster→bytes→neighbours";
    task::reducer(about, |memory: MemoryOptions, task| {
        let (mut around, mut level_bytes) = (FewNeighbours::default(), 0);
        task.each_group(|cluster, members, out| {
            around.clear();
            let mut size = 0;
            while let Some(member) = members.next() {
                let [_, bytes, list] = member.fields();
                size += bytes.parse::<u64>()?;
                neighbours(list)
                    .filter(|&other| other != cluster)
                    .for_each(|other| around.add(other));
            }
            out.emit((cluster, size, &around));
            level_bytes += cluster_bytes(cluster, &around);
            Ok(())
        })?;
        task.out()
            .count("millionths of a task", (level_bytes * 1_000_000 / memory.budget()) as i64);
        Ok(())
    });
}
