//! Hadoop's `aggregate` reducer: `Type:id` and its values become `id` and their aggregate.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::partitioner::java_string;
use super::shuffle::{self, GroupCount};
use super::wiring::Wiring;
use crate::sort::Merger;

/// Gives `each` every key of `merger`, and the aggregate of its values.
pub fn for_each_group(
    mut merger: Merger,
    wiring: &Wiring,
    mut each: impl FnMut(&[u8], Aggregate) -> Result<()>,
) -> Result<GroupCount> {
    let (mut tally, mut key, mut group) = (GroupCount::default(), Vec::new(), None);
    while let Some(record) = merger.next_record()? {
        let cut = shuffle::unpack(record, &wiring.comparator);
        if let Some(finished) = group.take_if(|_| *cut.key() != key) {
            each(&key, finished)?;
        }
        let aggregate = match &mut group {
            Some(aggregate) => aggregate,
            none => {
                tally.groups += 1;
                cut.key().bytes().clone_into(&mut key);
                none.insert(Aggregate::of_key(&key)?)
            }
        };
        aggregate.add(&cut.line[cut.key_len + wiring.part.separator.len()..cut.line.len() - 1])?;
        tally.records += 1;
    }
    group.map_or(Ok(()), |last| each(&key, last))?;
    Ok(tally)
}

/// What follows the type in `key`.
pub fn id(key: &[u8]) -> String {
    java_string(key).split_once(':').map_or("", |(_, id)| id).into()
}

/// The aggregate of one key's values so far.
pub enum Aggregate {
    Long(i64, fn(i64, i64) -> i64),
    DoubleSum(f64),
    /// The string to which no other compares in this way.
    String(Option<String>, std::cmp::Ordering),
    Unique(BTreeSet<String>),
    Histogram(BTreeMap<String, i64>),
}

impl Aggregate {
    /// The empty aggregate of the type that `key` names.
    fn of_key(key: &[u8]) -> Result<Aggregate> {
        let key = java_string(key);
        let kind = key.split_once(':').map_or("", |(kind, _)| kind);
        Ok(match kind.to_lowercase().as_str() {
            "longvaluesum" => Aggregate::Long(0, i64::wrapping_add),
            "longvaluemax" => Aggregate::Long(i64::MIN, i64::max),
            "longvaluemin" => Aggregate::Long(i64::MAX, i64::min),
            "doublevaluesum" => Aggregate::DoubleSum(0.0),
            "stringvaluemax" => Aggregate::String(None, std::cmp::Ordering::Greater),
            "stringvaluemin" => Aggregate::String(None, std::cmp::Ordering::Less),
            "uniqvaluecount" => Aggregate::Unique(BTreeSet::new()),
            "valuehistogram" => Aggregate::Histogram(BTreeMap::new()),
            _ => bail!(
                "aggregate: the key `{key}` does not start with a type and a colon; the types are \
                 LongValueSum, LongValueMax, LongValueMin, DoubleValueSum, StringValueMax, \
                 StringValueMin, UniqValueCount and ValueHistogram"
            ),
        })
    }

    fn add(&mut self, value: &[u8]) -> Result<()> {
        let text = java_string(value);
        let bad = |what| format!("aggregate: the value `{}` is not {what}", value.as_bstr());
        match self {
            Aggregate::Long(total, combine) => {
                *total =
                    combine(*total, text.parse().ok().with_context(|| bad("a 64-bit integer"))?);
            }
            Aggregate::DoubleSum(sum) => {
                *sum += parse_double(&text).with_context(|| bad("a number"))?
            }
            Aggregate::String(best, better) => {
                if best
                    .as_ref()
                    .is_none_or(|best| text.encode_utf16().cmp(best.encode_utf16()) == *better)
                {
                    *best = Some(text.into());
                }
            }
            Aggregate::Unique(seen) => _ = seen.insert(text.into()),
            Aggregate::Histogram(counts) => {
                let (item, count) = text.rsplit_once('\t').unwrap_or((&text, "1"));
                let count: i64 =
                    count.parse().ok().with_context(|| bad("an item, a TAB and a count"))?;
                let total = counts.entry(item.into()).or_default();
                *total = total.wrapping_add(count);
            }
        }
        Ok(())
    }

    /// Values that have the same aggregate as all those added: the combiner's output.
    pub fn values(self) -> Vec<String> {
        match self {
            Aggregate::Unique(seen) => seen.into_iter().collect(),
            Aggregate::Histogram(counts) => {
                counts.into_iter().map(|(item, count)| format!("{item}\t{count}")).collect()
            }
            single => vec![single.report()],
        }
    }

    pub fn report(self) -> String {
        match self {
            Aggregate::Long(total, _) => total.to_string(),
            Aggregate::DoubleSum(sum) => java_double(sum),
            Aggregate::String(best, _) => best.unwrap_or_default(),
            Aggregate::Unique(seen) => seen.len().to_string(),
            Aggregate::Histogram(counts) => {
                let mut counts: Vec<_> = counts.into_values().collect();
                counts.sort_unstable();
                let size = counts.len();
                let mean = counts.iter().fold(0i64, |sum, count| sum.wrapping_add(*count)) as f64
                    / size as f64;
                let squares: f64 = counts.iter().map(|count| (*count as f64 - mean).powi(2)).sum();
                let (mean, deviation) =
                    (java_double(mean), java_double((squares / size as f64).sqrt()));
                let (least, median, most) = (counts[0], counts[size / 2], counts[size - 1]);
                format!("{size}\t{least}\t{median}\t{most}\t{mean}\t{deviation}")
            }
        }
    }
}

/// Java's `Double.parseDouble`, for decimal numbers.
fn parse_double(text: &str) -> Option<f64> {
    let text = text.trim_matches(|c| c <= ' ');
    if ["NaN", "Infinity"].contains(&text.trim_start_matches(['+', '-'])) {
        return text.parse().ok();
    }
    let number = text.trim_suffix(['d', 'D', 'f', 'F']);
    number.parse().ok().filter(|_| number.contains(|c: char| c.is_ascii_digit()))
}

/// Java's `Double.toString`.
fn java_double(number: f64) -> String {
    if !number.is_finite() {
        return number.to_string().replace("inf", "Infinity");
    }
    // Of two shortest spellings that are equally near, Java takes the even one, as rounding does.
    let shortest = format!("{:e}", number.abs()).find('e').unwrap_or(0);
    let scientific = format!("{number:.*e}", shortest.saturating_sub(2));
    let scientific =
        if scientific.parse() == Ok(number) { scientific } else { format!("{number:e}") };
    let (digits, exponent) = scientific.split_once('e').expect("the format has an exponent");
    let point = if digits.contains('.') { "" } else { ".0" };
    match exponent.parse::<i32>() {
        Ok(exponent @ -3..7) => {
            let decimals = shortest.saturating_sub(2) as i32 - exponent;
            format!("{number:.*}", decimals.max(1) as usize)
        }
        _ => format!("{digits}{point}E{exponent}"),
    }
}
