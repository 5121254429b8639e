//! The two ways to get a key's readings in order of time.

use anyhow::Result;

use crate::input::{ReadingOptions, Timeline};
use crate::task::{Text, fail};

/// Who sorts by time.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum SortMethod {
    /// The shuffle: the time is part of the key, and the reducer holds nothing
    ValueToKey,
    /// The reducer, which holds all of one key's readings
    Buffered,
}

/// The option of secondary sort that its mapper and reducer share.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct SortOptions {
    /// Who sorts by time
    #[arg(long, default_value = "value-to-key")]
    pub method: SortMethod,
}

/// The options of secondary sort, for the job and for its mapper.
#[derive(clap::Args, Clone, Debug)]
pub struct SecondarySortOptions {
    #[command(flatten)]
    pub sort: SortOptions,
    #[command(flatten)]
    pub readings: ReadingOptions,
}

/// One key's readings, in order of time.
pub struct Series<'a> {
    key: Text<'a>,
    timeline: Timeline,
}

impl<'a> Series<'a> {
    /// Before the first reading.
    #[inline]
    pub fn new(key: Text<'a>) -> Self {
        Self { key, timeline: Timeline::default() }
    }

    /// Fails unless `reading` is `sortable time→value`.
    #[inline]
    pub fn check(reading: Text) -> Result<()> {
        Timeline::default().as_given(reading).map(drop)
    }

    /// `sortable time→value` as `time→value`. An error means a bad record. Times that cannot be
    /// compared end the task instead, since neither is more wrong than the other.
    #[inline(always)]
    pub fn as_given<'r>(&mut self, reading: Text<'r>) -> Result<Text<'r>> {
        self.timeline.as_given(reading).map_err(|error| {
            if Self::check(reading).is_ok() {
                fail(error.context(format!("key {:?}", self.key)));
            }
            error
        })
    }
}
