//! A reducer's records, one key's at a time.

use anyhow::{Context, Result};

use super::bad_records::BadRecords;
use super::exit::or_fail;
use super::{Input, Parse, Text};

/// The lines that reach a reducer, less the blank ones.
pub(super) struct SortedInput {
    input: Input,
    /// The next line's number in the block, and its first byte.
    next: usize,
    start: usize,
    pub bad_records: BadRecords,
}

impl SortedInput {
    pub fn new(input: Input, bad_records: BadRecords) -> Self {
        Self { input, next: 0, start: 0, bad_records }
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<Text<'_>> {
        let end = self.end_of_next()?;
        Some(self.input.text(self.start..end))
    }

    #[inline(always)]
    fn end_of_next(&mut self) -> Option<usize> {
        match self.input.end_of(self.next) {
            Some(end) if end > self.start + 1 => Some(end),
            _ => self.pass_blank_lines(),
        }
    }

    #[cold]
    fn pass_blank_lines(&mut self) -> Option<usize> {
        loop {
            if self.next == self.input.line_count() {
                self.next = 0;
                or_fail(self.input.next_block().context("reading the input")).then_some(())?;
            }
            if !matches!(*self.input.line(self.next), [] | [b'\t']) {
                self.start = self.input.start_of(self.next);
                return self.input.end_of(self.next);
            }
            self.next += 1;
        }
    }
}

/// The values of one key: what follows the key and its TAB on each line. They are read as they
/// are asked for, so a group may be larger than memory.
pub struct Values<'a> {
    records: &'a mut SortedInput,
    key: Text<'a>,
    packed_key: u128,
    pub(crate) is_done: bool,
}

impl<'a> Values<'a> {
    #[inline]
    pub(super) fn new(records: &'a mut SortedInput, key: Text<'a>) -> Self {
        Self { records, key, packed_key: key.packed(), is_done: false }
    }

    /// The next value, borrowed until the next call: `while let Some(value) = values.next()`.
    /// To read values that may be bad, use [`each`](Self::each) or [`parsed`](Self::parsed).
    #[inline(always)]
    #[expect(clippy::should_implement_trait, reason = "an Iterator cannot lend its items")]
    pub fn next(&mut self) -> Option<Text<'_>> {
        let (key, records) = (self.key, &mut *self.records);
        if !self.is_done
            && let Some(end) = records.end_of_next()
            && let line = records.input.text(records.start..end)
            && line.get(key.len()).map_or(line.len() == key.len(), |&byte| byte == b'\t')
            && line.slice(0..key.len()).packed() == self.packed_key
            && (key.len() <= 16 || line[16..key.len()] == key[16..])
        {
            (records.next, records.start) = (records.next + 1, end + 1);
            return Some(line.slice(line.len().min(key.len() + 1)..line.len()));
        }
        self.is_done = true;
        None
    }

    /// Adds up the counts that come first, under an empty key field: order inversion's marginal.
    #[inline]
    pub fn leading_total(&mut self) -> Result<u64> {
        let mut total = 0_u64;
        while let Some(value) = self.next() {
            let [marker, count] = value.fields();
            if !marker.is_empty() {
                self.records.next -= 1;
                self.records.start = self.records.input.start_of(self.records.next);
                break;
            }
            match count.parse() {
                Ok(count) => {
                    total = total.checked_add(count).context("the total overflows 64 bits")?
                }
                Err(error) => self.reject(error),
            }
        }
        Ok(total)
    }

    /// The values as an iterator of numbers, or of any [`Parse`] type. One that does not parse
    /// is a bad record.
    #[inline]
    pub fn parsed<T: Parse>(&mut self) -> impl Iterator<Item = T> {
        std::iter::from_fn(|| {
            loop {
                match self.next()?.parse() {
                    Ok(value) => return Some(value),
                    Err(error) => self.reject(error),
                }
            }
        })
    }

    /// Hands each value, borrowed, to `take`. An error marks that value as a bad record.
    #[inline]
    pub fn each(&mut self, mut take: impl FnMut(Text) -> Result<()>) {
        while let Some(value) = self.next() {
            if let Err(error) = take(value) {
                self.reject(error);
            }
        }
    }

    /// The key as a number, or as any [`Parse`] type. If it does not parse, all its records are bad.
    pub fn parsed_key<T: Parse>(&mut self) -> Option<T> {
        let key = self.key;
        let parsed = key.parse().ok();
        if parsed.is_none() {
            self.each(|_| key.parse::<T>().map(drop));
        }
        parsed
    }

    /// Whether a bad record would be left out, and the task would go on.
    pub(crate) fn skips_bad_records(&self) -> bool {
        self.records.bad_records.skip
    }

    /// Marks the value that was handed over last as a bad record.
    #[cold]
    pub(crate) fn reject(&mut self, error: anyhow::Error) {
        let SortedInput { input, next, bad_records, .. } = self.records;
        let index = *next - 1;
        let place = || format!("line {} of the sorted input", input.line_number(index));
        bad_records.reject(place, input.line(index), error);
    }
}
