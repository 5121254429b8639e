//! A reducer's records, one key's at a time.

use anyhow::{Context, Result};

use super::bad_records::BadRecords;
use super::{Input, Parse, Text, fail};

pub(super) struct SortedInput {
    input: Input,
    next: usize,
    pub bad_records: BadRecords,
}

impl SortedInput {
    pub fn new(input: Input, bad_records: BadRecords) -> Self {
        Self { input, next: 0, bad_records }
    }

    /// The next line that is not blank.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<Text<'_>> {
        loop {
            if self.next == self.input.line_count() && !self.next_block() {
                return None;
            }
            if !matches!(*self.input.line(self.next), [] | [b'\t']) {
                return Some(self.input.line(self.next));
            }
            self.next += 1;
        }
    }

    #[cold]
    fn next_block(&mut self) -> bool {
        self.next = 0;
        self.input.next_block().context("reading the input").unwrap_or_else(|error| fail(error))
    }
}

/// The values of one key: what follows the key and its TAB on each line. They are read as they
/// are asked for, so a group may be larger than memory.
pub struct Values<'a> {
    records: &'a mut SortedInput,
    key: Text<'a>,
    pub(crate) is_done: bool,
}

impl<'a> Values<'a> {
    #[inline]
    pub(super) fn new(records: &'a mut SortedInput, key: Text<'a>) -> Self {
        Self { records, key, is_done: false }
    }

    /// The next value, borrowed until the next call: `while let Some(value) = values.next()`.
    /// To read values that may be bad, use [`each`](Self::each) or [`parsed`](Self::parsed).
    #[inline(always)]
    #[expect(clippy::should_implement_trait, reason = "an Iterator cannot lend its items")]
    pub fn next(&mut self) -> Option<Text<'_>> {
        let key = self.key;
        let has_key = |line: Text| {
            line.len() >= key.len()
                && line.slice(0..key.len()) == key
                && line.get(key.len()).is_none_or(|&byte| byte == b'\t')
        };
        self.is_done = self.is_done || !self.records.peek().is_some_and(has_key);
        if self.is_done {
            return None;
        }
        let line = self.records.input.line(self.records.next);
        self.records.next += 1;
        Some(line.slice(line.len().min(key.len() + 1)..line.len()))
    }

    /// Adds up the counts that come first, under an empty key field: order inversion's marginal.
    #[inline]
    pub fn leading_total(&mut self) -> Result<u64> {
        let mut total = 0_u64;
        while let Some(value) = self.next() {
            let [marker, count] = value.fields();
            if !marker.is_empty() {
                self.records.next -= 1;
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
        let SortedInput { input, next, bad_records } = self.records;
        let index = *next - 1;
        let place = || format!("line {} of the sorted input", input.line_number(index));
        bad_records.reject(place, input.line(index), error);
    }
}
