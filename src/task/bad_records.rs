//! A bad record fails the task or, on request, is counted and shown.

use anyhow::anyhow;

use super::exit::{fail, warn};
use super::{Output, Text};

/// The counter of the records that `--skip-bad-records` left out.
pub const SKIPPED_COUNTER: &str = "bad records skipped";
const SHOWN_SAMPLES: i64 = 3;

#[derive(Debug)]
struct Fatal(String);

impl std::fmt::Display for Fatal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Fatal {}

/// An error about a record that cannot be skipped, since it casts doubt on the others too.
#[cold]
pub fn fatal(message: impl Into<String>) -> anyhow::Error {
    Fatal(message.into()).into()
}

pub fn is_fatal(error: &anyhow::Error) -> bool {
    error.is::<Fatal>()
}

pub(super) struct BadRecords {
    pub skip: bool,
    skipped: i64,
}

impl BadRecords {
    pub fn new(skip: bool) -> Self {
        Self { skip, skipped: 0 }
    }

    /// `place` is lazy, since finding a line's number can mean reading the file again.
    #[cold]
    pub fn reject(&mut self, place: impl FnOnce() -> String, record: Text, error: anyhow::Error) {
        if is_fatal(&error) {
            fail(anyhow!("{}: {error:#}, in the record {record:?}", place()));
        } else if !self.skip {
            fail(anyhow!(
                "{}: {error:#}, in the record {record:?}; --skip-bad-records would leave it out",
                place()
            ));
        }
        self.skipped += 1;
        if self.skipped <= SHOWN_SAMPLES {
            warn(format_args!("{}: skipped the record {record:?}: {error:#}", place()));
        }
    }

    pub fn report(&self, out: &mut Output) {
        if self.skipped > 0 {
            out.count(SKIPPED_COUNTER, self.skipped);
        }
    }
}
