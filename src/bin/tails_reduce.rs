//! Cutting a graph into regions: a node goes to its block with the edges that start at it, each of
//! which knows the block where it ends. The node's own block comes first, under an empty field.

use mapreduce_patterns::graph::Shown;
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read node→→block and node→to→block→weight; write block→node→block→to→weight→…";
    task::reducer(about, |(), task| {
        task.each_group_by(Key::fields(2).grouped_by(1), |node, edges, out| {
            out.write((edges.leading_total()?, Shown(node)));
            while let Some(edge) = edges.next() {
                let [to, block, weight] = edge.fields();
                out.write(("", block, Shown(to), weight));
            }
            out.emit("");
            Ok(())
        })
    });
}
