//! The partial result of the mean: an exact sum and a count, and on request the extremes.

use anyhow::{Context, Result, ensure};

use crate::input::Decimal;
use crate::task::{Field, Parse, Text};

/// A figure about the values of one key.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Stat {
    Count,
    Sum,
    Min,
    Max,
    Mean,
    Median,
    /// The standard deviation of a sample
    Stddev,
    /// The number of different values
    Distinct,
}

/// What the mapper of the mean emits.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum MeanMethod {
    /// Each value as it is: version 1
    Values,
    /// A sum and a count: version 3 with --combine none, version 4 with --combine task
    PartialSums,
}

/// The options of the mean that its mapper, combiner and reducer share.
#[derive(clap::Args, Clone, Debug)]
pub struct MeanOptions {
    /// The figures to give for each key, in this order
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "mean")]
    pub stat: Vec<Stat>,

    /// What goes through the shuffle
    #[arg(long, default_value = "partial-sums")]
    pub method: MeanMethod,
}

impl MeanOptions {
    /// Whether a sum, a count and a range are not enough.
    pub fn needs_all_values(&self) -> bool {
        self.stat.iter().any(|stat| matches!(stat, Stat::Median | Stat::Stddev | Stat::Distinct))
    }

    /// Whether the least and the greatest value must be kept.
    pub fn needs_range(&self) -> bool {
        self.stat.contains(&Stat::Min) || self.stat.contains(&Stat::Max)
    }
}

/// Some values, summed up. It is written `sum→count`, or `sum→count→min→max`; a lone value reads
/// as the summary of itself.
#[derive(Default)]
pub struct Summary {
    pub sum: Decimal,
    pub count: u64,
    range: Option<[Decimal; 2]>,
}

impl Summary {
    #[inline]
    pub(super) fn new(sum: Decimal, count: u64) -> Self {
        Self { sum, count, range: None }
    }

    /// Memory that it holds outside itself.
    #[inline(always)]
    pub(super) fn heap_bytes(&self) -> usize {
        let range_bytes = |[min, max]: &[Decimal; 2]| min.heap_bytes() + max.heap_bytes();
        self.sum.heap_bytes() + self.range.as_ref().map_or(0, range_bytes)
    }

    /// The least and the greatest value, if they were kept.
    #[inline]
    pub fn range(&self) -> Result<[&Decimal; 2]> {
        let range = self.kept_range().or((self.count == 1).then_some([&self.sum; 2]));
        range.context("no min and max: give the mapper and combiner the same --stat")
    }

    #[inline]
    pub(super) fn kept_range(&self) -> Option<[&Decimal; 2]> {
        self.range.as_ref().map(<[_; 2]>::each_ref)
    }

    /// Makes its range hold another.
    #[inline]
    pub fn widen(&mut self, [low, high]: [&Decimal; 2]) {
        let [min, max] = self.range.get_or_insert_with(|| [low.clone(), high.clone()]);
        if low < min {
            min.clone_from(low);
        }
        if high > max {
            max.clone_from(high);
        }
    }
}

impl Field for Summary {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        match self.range.as_ref() {
            Some([min, max]) if self.count > 1 => (&self.sum, self.count, min, max).write(line),
            _ => (&self.sum, self.count).write(line),
        }
    }
}

impl Parse for Summary {
    #[inline]
    fn parse(text: Text) -> Result<Self> {
        let [sum, count, range] = text.fields();
        let count = if count.is_empty() { 1 } else { count.parse()? };
        ensure!(count > 0, "a sum of no values");
        let range = match range.split_once(b'\t') {
            _ if range.is_empty() => None,
            halves => {
                let (min, max) = halves.context("a min without a max")?;
                Some([min.parse()?, max.parse()?])
            }
        };
        Ok(Self { sum: sum.parse()?, count, range })
    }
}
