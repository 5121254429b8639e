//! Connected components, the mapper of large-star. It sends each edge to both of its ends.

use anyhow::ensure;
use mapreduce_patterns::graph::forest::Forest;
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read node→smaller node; write the edge both ways", |options, task| {
        let mut forest = Forest::new(options, |label| label.into());
        task.each_line(|edge, out| {
            let [node, smaller, _] = edge.fields();
            ensure!(!smaller.is_empty(), "an edge needs two nodes");
            forest.join(node, smaller, out);
            Ok(())
        })?;
        forest.flush(task.out());
        Ok(())
    });
}
