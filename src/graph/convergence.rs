//! When PageRank's rounds stop.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::time::Instant;

use super::Id;
use super::rank::{self, Mass};
use crate::task::Output;
use crate::task::STATUS_INTERVAL;

/// The three rules for stopping.
#[derive(clap::Args, Clone, Copy)]
pub struct StopOptions {
    /// Stop when the ranks change by less than this, summed over all nodes
    #[arg(long, value_name = "L1", default_value = "1e-8", value_parser = rank::fraction)]
    pub tolerance: Mass,

    /// Stop after exactly this many rounds
    #[arg(long, value_name = "N", conflicts_with_all = ["tolerance", "until_stable"])]
    pub iterations: Option<u32>,

    /// Stop when the top K nodes and their order are the same as in the round before
    #[arg(long, value_name = "K", conflicts_with = "tolerance")]
    pub until_stable: Option<NonZeroUsize>,
}

/// Follows the rounds of a graph that is one block. With more, the script applies the same rules.
pub struct Convergence<'a> {
    options: StopOptions,
    /// The pages in the order of their names, which settles ties.
    by_name: &'a [Id],
    leaders: Vec<usize>,
    last_status: Instant,
    /// The L1 change of each round so far.
    pub changes: Vec<Mass>,
    /// Whether the rule for stopping is met.
    pub is_reached: bool,
}

impl<'a> Convergence<'a> {
    /// Before round 1.
    pub fn new(options: StopOptions, by_name: &'a [Id]) -> Self {
        let (leaders, changes, is_reached) =
            (Vec::new(), Vec::new(), options.iterations == Some(0));
        Self { options, by_name, leaders, last_status: Instant::now(), changes, is_reached }
    }

    /// Takes the outcome of a round.
    pub fn end_round(&mut self, ranks: &[Mass], change: Mass, out: &mut Output) {
        self.changes.push(change);
        self.is_reached = match self.options {
            StopOptions { iterations: Some(rounds), .. } => self.changes.len() == rounds as usize,
            StopOptions { until_stable: Some(count), .. } => {
                let leaders = self.best(count.get(), ranks);
                std::mem::replace(&mut self.leaders, leaders) == self.leaders
            }
            StopOptions { tolerance, .. } => change < tolerance,
        };
        if self.last_status.elapsed() > STATUS_INTERVAL {
            out.status(&format!("round {}", self.changes.len()));
            self.last_status = Instant::now();
        }
    }

    /// Ranks are compared as they are printed, as `leaders_map` does.
    fn best(&self, count: usize, ranks: &[Mass]) -> Vec<usize> {
        let printed = |&page: &Id| Reverse(rank::as_number(ranks[page as usize]).to_bits());
        let all = self.by_name.iter().map(printed).zip(0..);
        itertools::Itertools::k_smallest(all, count.min(ranks.len())).map(|(_, at)| at).collect()
    }
}
