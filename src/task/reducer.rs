//! The reduce loop.

use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Args};

use super::bad_records::BadRecords;
use super::encoding::Encoding;
use super::exit::or_fail;
use super::options::{self, Define};
use super::values::SortedInput;
use super::wiring::JobSettings;
use super::{Input, Key, Output, Padded, Text, Values, combiner, mapper, own_sort, warn};

/// The whole of a reducer's or a combiner's `main`; the arguments are those of [`mapper()`].
pub fn reducer<Options: clap::Args>(
    about: &'static str,
    body: impl FnOnce(Options, &mut ReduceTask) -> Result<()>,
) {
    let (matches, mut task) = or_fail(ReduceTask::start(about, Options::augment_args));
    or_fail(body(options::read(matches), &mut task));
    or_fail(task.finish());
}

#[derive(Args)]
struct KeyFields {
    /// How many fields the key has, for a reducer that takes any key
    #[arg(long, value_name = "N", default_value = "1")]
    key_fields: NonZeroUsize,
}

/// A reducer's input and output. Run one of its loops, once.
pub struct ReduceTask {
    read: options::ReadOptions,
    key_fields: usize,
    out: Output,
}

impl ReduceTask {
    fn start(about: &'static str, define: Define) -> Result<(&'static mut ArgMatches, Self)> {
        let (matches, read) =
            options::parse(about, &[define, KeyFields::augment_args], Vec::new())?;
        let key_fields = options::read::<KeyFields>(matches).key_fields.get();
        Ok((matches, Self { read, key_fields, out: Output::stdout()? }))
    }

    fn finish(self) -> Result<()> {
        combiner::check_all_flushed()?;
        self.out.finish();
        Ok(())
    }

    /// Runs `reduce` once for each key, in byte order. The key is the first field, or as many
    /// as `--key-fields` says. Values that `reduce` leaves unread are passed over, and an error from it ends the task.
    #[inline]
    pub fn each_group(
        &mut self,
        reduce: impl FnMut(Text, &mut Values, &mut Output) -> Result<()>,
    ) -> Result<()> {
        self.each_group_by(Key::fields(self.key_fields), reduce)
    }

    /// The same for any [`Key`]. The library sorts the records if the job does not.
    #[inline]
    pub fn each_group_by(
        &mut self,
        shape: Key,
        mut reduce: impl FnMut(Text, &mut Values, &mut Output) -> Result<()>,
    ) -> Result<()> {
        let bad_records = BadRecords::new(self.read.skip_bad_records);
        let mut records = SortedInput::new(in_order(self.read.encoding, shape)?, bad_records);
        // The key is copied, since its group may outlast the input's block.
        let (mut held_key, mut is_first) = (Padded::default(), true);
        while let Some(line) = records.peek() {
            let key = line.first_fields(shape.grouped);
            if !std::mem::take(&mut is_first) {
                check_order(held_key.text(), key)?;
            }
            let key = held_key.copy(key);
            let mut values = Values::new(&mut records, key);
            reduce(key, &mut values, &mut self.out)
                .map_err(|error| in_group(error, key.bytes()))?;
            while values.next().is_some() {}
        }
        records.bad_records.report(&mut self.out);
        Ok(())
    }

    /// The value of `--key-fields`.
    pub fn key_fields(&self) -> usize {
        self.key_fields
    }

    /// Where to emit what is left after the loop. Hadoop drops it if there were no groups.
    pub fn out(&mut self) -> &mut Output {
        &mut self.out
    }
}

#[cold]
fn in_group(error: anyhow::Error, key: &[u8]) -> anyhow::Error {
    error.context(format!("key {:?}", Text::from(key)))
}

/// Streams only where the order is promised: a late record cannot be added to an emitted result.
fn in_order(encoding: Option<&'static Encoding>, key: Key) -> Result<Input> {
    let input = mapper::stdin(encoding)?;
    let wiring = JobSettings::of_this_process();
    wiring.check_partitioning(key)?;
    if wiring.promises_order(key) {
        return Ok(input);
    }
    let (sorted, was_ordered) = own_sort::sorted(input, key.sorted).context("sorting the input")?;
    if !was_ordered {
        let advice = wiring.faster_wiring(key);
        warn(format_args!("note: sorted the input again, so the result is right; {advice}"));
    }
    Ok(sorted)
}

/// Catches a broken promise, such as a filter that changes keys in front of the reducer.
#[inline(always)]
fn check_order(previous: Text, key: Text) -> Result<()> {
    if previous < key { Ok(()) } else { check_order_with_tab(&previous, &key) }
}

#[cold]
fn check_order_with_tab(previous: &[u8], key: &[u8]) -> Result<()> {
    let (previous, key) = (Text::from(previous), Text::from(key));
    // Within a wider key, a TAB follows these fields and takes part in the order.
    let with_tab = |key: Text| [&key, &b"\t"[..]].concat();
    ensure!(
        with_tab(previous) < with_tab(key),
        "the key {key:?} came after {previous:?}, although the job's settings promise sorted \
         input; does a combiner or a filter change the keys?"
    );
    Ok(())
}
