//! Cutting a graph into regions: a node's position gives its block. The node tells that to every
//! node that links to it.

use mapreduce_patterns::graph::MemoryOptions;
use mapreduce_patterns::graph::blocks::regions::LinkOptions;
use mapreduce_patterns::task::{self, Padded};

#[derive(clap::Args)]
struct Options {
    #[command(flatten)]
    lists: LinkOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

fn main() {
    let about =
        "Read node→→position and node→links to it; write node→→block and from→node→block→weight";
    task::reducer(about, |Options { lists, memory }, task| {
        let (mut list, block_bytes) = (Padded::default(), memory.budget());
        task.each_group(|node, values, out| {
            let mut block = 0;
            while let Some(value) = values.next() {
                match value.split_once(b'\t') {
                    Some((_, position)) => block = position.parse::<usize>()? / block_bytes,
                    None => _ = list.set(value),
                }
            }
            out.emit((node, "", block));
            for link in lists.links(list.text()) {
                let (from, weight) = link?;
                out.emit((from, node, block, weight));
            }
            Ok(())
        })
    });
}
