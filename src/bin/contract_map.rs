//! Cutting a graph into regions, the mapper of a contraction. Every cluster draws a lot, and joins
//! the one with the lowest lot among itself and its neighbours. It tells them which that is.

use mapreduce_patterns::graph::blocks::regions::lot;
use mapreduce_patterns::graph::neighbours;
use mapreduce_patterns::task::{self, Padded};

/// Clusters without neighbours have no place to keep, so they gather in groups: this many at
/// first, and half as many at each level.
const GROUPS_OF_LONERS: u64 = 256;

#[derive(clap::Args)]
struct Options {
    /// The number of this contraction; each draws other lots
    #[arg(long, value_name = "N")]
    level: u64,
}

fn main() {
    let about = "Read cluster→bytes→neighbours; write cluster→leader→bytes and neighbour→leader";
    task::mapper(about, |Options { level }, task| {
        let (mut group, groups) = (Padded::default(), (GROUPS_OF_LONERS >> level.min(63)).max(1));
        task.each_line(|line, out| {
            let [cluster, bytes, list] = line.fields();
            let leader = match neighbours(list).min_by_key(|&other| lot(other, level)) {
                Some(other) => std::cmp::min_by_key(cluster, other, |&it| lot(it, level)),
                // No name on the wire has a lone %.
                None => group.set(format!("%-{}", lot(cluster, level) % groups)),
            };
            out.emit((cluster, leader, bytes));
            neighbours(list).for_each(|neighbour| out.emit((neighbour, leader)));
            Ok(())
        })
    });
}
