//! A round of PageRank in several blocks, the mapper. Its input is the packed links, and the last
//! round's ranks are a side file. A page shares its rank among the pages that it links to.

use anyhow::Context;
use mapreduce_patterns::graph::pages::{LastRound, Links, Mail};
use mapreduce_patterns::jobs::pagerank::PagesMapOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read block→block→packed links; write block→packed masses";
    task::mapper(about, |PagesMapOptions { last, memory }, task| {
        let mut last = LastRound::open(&last)?;
        let (mut links, mut mail) = (Links::default(), Mail::new(memory));
        task.each_line(|line, out| {
            links.read(line)?;
            let (pages, sums) = (last.pages(links.source_block)?, mail.sums_for(&links, out));
            for (source, targets) in links.lists() {
                let page = pages.get(source as usize).context("the block has no such page")?;
                let share = page.rank.checked_div(page.degree.into()).unwrap_or(0);
                targets.iter().for_each(|&target| sums[target as usize] += share);
            }
            Ok(())
        })?;
        mail.flush(task.out());
        Ok(())
    });
}
