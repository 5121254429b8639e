//! A flow in several blocks: sorting each block's arcs. An arc and its twin, which points the other
//! way, get the same key after their blocks. So two blocks list their common border in one order,
//! and a message can name an arc by its place.

use itertools::Itertools;
use mapreduce_patterns::graph::blocks::regions::lot;
use mapreduce_patterns::graph::flow::Border;
use mapreduce_patterns::task;

fn main() {
    let about =
        "Read block→node→block→to→capacity→…; write block→border→lot→a→b→node is b→capacity";
    task::mapper(about, |(), task| {
        task.each_line(|line, out| {
            let [block, node, arcs] = line.fields();
            let own_block = block.parse()?;
            for (far_block, to, capacity) in arcs.split(b'\t').tuples() {
                let (a, b) = (node.min(to), node.max(to));
                // In the order of names, all nodes would try the same neighbour first.
                let lot = lot(a, lot(b, 0) >> 1) >> 48;
                out.write((block, Border::between(own_block, far_block.parse()?), lot, ""));
                out.emit((a, b, u32::from(node == b), capacity));
            }
            Ok(())
        })
    });
}
