//! Cutting a graph into regions, the last reducer. A block packs the edges that stay within it,
//! and lists the others as its border. The block of the source gets the first offer.

use itertools::Itertools;
use mapreduce_patterns::graph::MemoryOptions;
use mapreduce_patterns::graph::blocks::{BORDER, OFFER, Packer};
use mapreduce_patterns::graph::route::{AnswerOptions, StartOptions};
use mapreduce_patterns::task;

#[derive(clap::Args)]
struct Options {
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    answer: AnswerOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

fn main() {
    let about = "Read block→node→block→to→weight→…; write each block's edges and border";
    task::reducer(about, |Options { start, answer, memory }, task| {
        task.each_group(|block, nodes, out| {
            let mut inner = Packer::new(block, memory.budget());
            while let Some(record) = nodes.next() {
                let [node, edges] = record.fields();
                inner.add_node(node, out);
                let mut border = Vec::new();
                for (far_block, to, weight) in edges.split(b'\t').tuples() {
                    if far_block == block {
                        let weight = (!weight.is_empty()).then(|| weight.parse()).transpose()?;
                        inner.add_edge(node, to, weight.as_ref(), out);
                    } else {
                        border.push((far_block, to, weight));
                    }
                }
                if !border.is_empty() {
                    out.write((block, BORDER, node));
                    border.into_iter().for_each(|edge| out.write(("", edge)));
                    out.emit("");
                }
                if *node == *start.source.as_bytes() {
                    out.emit((block, OFFER, node, 0, 0));
                    out.count("source found", 1);
                }
                if answer.target.as_ref().is_some_and(|target| *node == *target.as_bytes()) {
                    out.count("target found", 1);
                }
            }
            inner.flush(out);
            out.count("blocks", 1);
            Ok(())
        })
    });
}
