//! Cutting a graph into regions, the first mapper. Each node starts as a cluster of its own, whose
//! size is the memory that the node and the edges from it will take in a block.

use mapreduce_patterns::graph::blocks::regions::{LinkOptions, edge_bytes, node_bytes};
use mapreduce_patterns::task;

fn main() {
    let about = "Read node→nodes that link to it; write cluster→→bytes→neighbours";
    task::mapper(about, |options: LinkOptions, task| {
        task.each_line(|line, out| {
            let [node, list] = line.fields();
            out.write((node, "", node_bytes(node), ""));
            for link in options.links(list) {
                out.write(link?.0);
                out.write(" ");
            }
            out.emit("");
            for link in options.links(list) {
                let (from, weight) = link?;
                out.emit((from, "", edge_bytes(weight), node));
            }
            Ok(())
        })
    });
}
