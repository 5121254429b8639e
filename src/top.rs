//! The best k lines of a result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroUsize;

use anyhow::{Context, Result};

use crate::task::Text;

/// What to keep, and by which field.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct TopOptions {
    /// How many lines to keep
    #[arg(long, value_name = "K", default_value = "10")]
    pub top: NonZeroUsize,

    /// The field to rank by, from 1; the fields before it are the key, which settles ties
    #[arg(long, value_name = "FIELD", default_value = "2")]
    pub by: NonZeroUsize,

    /// Rank a line last if that field is empty, instead of failing
    #[arg(long)]
    pub empty_last: bool,
}

/// A heap of at most k lines, with the worst on top.
pub struct Top {
    options: TopOptions,
    /// Each line as its score, its key and the rest, so that the better line is the lesser.
    kept: BinaryHeap<(Reverse<i64>, Vec<u8>, Vec<u8>)>,
}

impl Top {
    /// An empty one.
    pub fn new(options: TopOptions) -> Self {
        Self { options, kept: BinaryHeap::new() }
    }

    /// Keeps `line` if it is among the best so far.
    pub fn offer(&mut self, line: Text) -> Result<()> {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        let by = self.options.by.get();
        let score =
            line.split(b'\t').nth(by - 1).with_context(|| format!("no field {by} to rank by"))?;
        let is_last = score.is_empty() && self.options.empty_last;
        let score = Reverse(sortable(if is_last { f64::NEG_INFINITY } else { score.parse()? }));
        let (key, rest) = line.split_at(line.first_fields(by - 1).len());
        if self.kept.len() == self.options.top.get() {
            let worst = self.kept.peek().map(|(score, key, rest)| (*score, &key[..], &rest[..]));
            if Some((score, key, rest)) >= worst {
                return Ok(());
            }
            self.kept.pop();
        }
        self.kept.push((score, key.to_vec(), rest.to_vec()));
        Ok(())
    }

    /// The kept lines: largest first, ties by key.
    pub fn best_first(self) -> impl Iterator<Item = Vec<u8>> {
        self.kept.into_sorted_vec().into_iter().map(|(_, key, rest)| [key, rest].concat())
    }
}

/// A whole number that sorts as `score` does: the bits of a size rise with it. -0 ties with 0.
fn sortable(score: f64) -> i64 {
    let size = score.abs().to_bits() as i64;
    if score < 0.0 { -size } else { size }
}
