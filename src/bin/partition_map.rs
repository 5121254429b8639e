//! Graph partitioning, the mapper of `triangles` and `subgraphs`. Each edge goes to every part
//! that has the groups of both its nodes.

use mapreduce_patterns::graph::EdgePartitioner;
use mapreduce_patterns::jobs::subgraphs::PartitionOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read the lists of adjacency_map --simple; write part→edges";
    task::mapper(about, |options: PartitionOptions, task| {
        let corners = options.corners.into();
        let groups = match options.groups.group_count {
            Some(given) => given,
            None => options.size.groups(corners, options.memory)?,
        };
        let mut parts = EdgePartitioner::new(groups, corners);
        task.each_node(|node, out| {
            if !node.name.is_empty() {
                parts.add(node.name, node.links, out);
            }
            Ok(())
        })?;
        parts.flush(task.out());
        Ok(())
    });
}
