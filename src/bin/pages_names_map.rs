//! PageRank in several blocks: giving the pages of a round their names again.

use anyhow::Context;
use mapreduce_patterns::graph::neighbours;
use mapreduce_patterns::graph::pages::{LastRound, NAMES};
use mapreduce_patterns::task;

fn main() {
    let about = "Read the lines of pages_number_reduce; write node→→rank, a record with no links";
    task::mapper(about, |options, task| {
        let mut last = LastRound::open(&options)?;
        task.each_line(|line, out| {
            let [block, kind, first, names] = line.fields();
            if *kind == *NAMES.as_bytes() {
                let pages = last.pages(block.parse()?)?;
                for (number, name) in (first.parse::<usize>()?..).zip(neighbours(names)) {
                    out.emit((name, "", pages.get(number).context("a name has no page")?.rank));
                }
            }
            Ok(())
        })
    });
}
