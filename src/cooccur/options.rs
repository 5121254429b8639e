//! The options of `cooccur`, `relfreq` and `pmi`, and of their executables.

use std::num::NonZeroUsize;
use std::str::FromStr;

use anyhow::{Context as _, Result, ensure};

use crate::input::TextColumns;
use crate::task::{self, CombineOptions, Text};
use crate::text::{Context, LONGEST_NGRAM, TextOptions};

const WIDEST_WINDOW: usize = 10_000;

/// The value of `--window`: how far a neighbour may be, in words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window(pub usize);

impl Window {
    /// As far as the context goes.
    pub const ALL: Self = Self(usize::MAX);
}

impl FromStr for Window {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Self::ALL);
        }
        let words = text.parse().ok().filter(|words| (1..=WIDEST_WINDOW).contains(words));
        words.map(Self).with_context(|| format!("a window is 1 to {WIDEST_WINDOW} words, or `all`"))
    }
}

/// Which words are neighbours.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct NeighbourOptions {
    /// Neighbours lie within this many words on each side
    #[arg(long, value_name = "N|all", default_value = "2")]
    pub window: Window,

    /// Only the words that follow are neighbours
    #[arg(long)]
    pub forward: bool,

    /// What neighbours must share
    #[arg(long, value_name = "UNIT", default_value = "line")]
    pub context: Context,

    /// Count each pair of different words once a context
    #[arg(long)]
    pub distinct: bool,

    /// Use only the first N words of each context
    #[arg(long, value_name = "N")]
    pub max_words: Option<NonZeroUsize>,

    /// Pair the first word of each run of N words with the rest of that run
    #[arg(long, value_name = "N", conflicts_with_all = ["window", "distinct"],
          value_parser = clap::value_parser!(u8).range(2..=LONGEST_NGRAM))]
    pub ngram: Option<u8>,
}

impl NeighbourOptions {
    /// Whether (a, b) always has the count of (b, a).
    pub fn is_symmetric(&self) -> bool {
        !self.forward && self.ngram.is_none()
    }
}

/// The options of every mapper here.
#[derive(clap::Args, Clone, Debug)]
pub struct MapOptions {
    #[command(flatten)]
    pub neighbours: NeighbourOptions,
    #[command(flatten)]
    pub text: TextOptions,
    #[command(flatten)]
    pub combine: CombineOptions,
    #[command(flatten)]
    pub table: TextColumns,
}

/// What the first step of PMI asks of a mapper.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct PmiMapOptions {
    /// For PMI: key by the second word, and add the marginals and the total under an empty word
    #[arg(long)]
    pub margins: bool,

    /// Count blank lines too among the contexts of --distinct
    #[arg(long, requires_all = ["margins", "distinct"])]
    pub count_blank_lines: bool,
}

impl PmiMapOptions {
    /// Fails where an option would have no effect.
    pub fn check(&self, neighbours: &NeighbourOptions) -> Result<()> {
        ensure!(
            !(self.count_blank_lines && neighbours.context.spans_lines()),
            "--count-blank-lines needs --context line"
        );
        Ok(())
    }
}

/// Which pairs are in the result.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct PairFilter {
    /// Leave out pairs with a smaller count
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub min_count: u64,

    /// Of a→b and b→a, give only the one whose words are in byte order
    #[arg(long)]
    pub unordered: bool,
}

impl PairFilter {
    /// Fails in a combiner, which sees only a part of each count.
    pub fn checked(self) -> Result<Self> {
        ensure!(
            self.min_count <= 1 || !task::in_map_task(),
            "--min-count would drop partial counts here; give it to the reducer, not the combiner"
        );
        Ok(self)
    }

    /// Whether the pair is wanted.
    #[inline]
    pub fn keeps(&self, word: Text, neighbour: Text, count: u64) -> bool {
        count >= self.min_count && (!self.unordered || word <= neighbour)
    }
}

/// Which relative frequencies are in the result. The marginals count every pair.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct FrequencyFilter {
    /// Leave out pairs with a smaller count
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub min_count: u64,

    /// Leave out pairs with a smaller relative frequency, from 0 to 1
    #[arg(long, value_name = "F", default_value_t = 0.0, value_parser = fraction)]
    pub min_frequency: f64,
}

impl FrequencyFilter {
    /// Whether the pair is wanted.
    #[inline]
    pub fn keeps(&self, count: u64, frequency: f64) -> bool {
        count >= self.min_count && frequency >= self.min_frequency
    }
}

fn fraction(text: &str) -> Result<f64> {
    let number = text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.context("a relative frequency is a number from 0 to 1, such as 0.25")
}
