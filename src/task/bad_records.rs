//! A bad record fails the task or, on request, is counted and shown.

use anyhow::anyhow;

use super::exit::{fail, warn};
use super::{Output, Text};

/// The counter of the records that `--skip-bad-records` left out.
pub const SKIPPED_COUNTER: &str = "bad records skipped";
const SHOWN_SAMPLES: i64 = 3;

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
        if !self.skip {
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
