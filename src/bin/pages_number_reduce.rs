//! PageRank in several blocks: numbering the pages of a block. Each link then has the number of its
//! target, and goes on to the block of its source.

use anyhow::Context;
use mapreduce_patterns::graph::neighbours;
use mapreduce_patterns::graph::pages::{ListsByBlock, Numbering, Page};
use mapreduce_patterns::task;

fn main() {
    let about = "Read the lines of pages_cut_map; write each block's names, pages and links";
    task::reducer(about, |options, task| {
        task.each_group(|block, lines, out| {
            let mut pages = Numbering::default();
            let mut links = ListsByBlock::new(format!("to-{block}"), options);
            while let Some(line) = lines.next() {
                let [kind, rest] = line.fields();
                if *kind == *b"page" {
                    let [name, degree, rank, mark] = rest.fields();
                    let (degree, rank) = (degree.parse()?, rank.parse()?);
                    pages.describe(name, Page { rank, degree, takes_jumps: mark.is_empty() });
                    continue;
                }
                for mut list in rest.split(b'\t').map(neighbours) {
                    let source = list.next().context("a list has no source")?;
                    let source_block = links.block_of(source);
                    links.start(source);
                    list.for_each(|target| links.add(source_block, pages.number(target), out));
                }
            }
            links.flush(out);
            out.count("blocks", 1);
            pages.emit(block, out)
        })
    });
}
