//! Buffered records on stdout; counters and status on stderr.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Context, Result};

use super::exit::fail;
use super::{Field, Text};
use crate::system::say;

/// The group in which Hadoop lists the counters of [`Output::count`].
pub const COUNTER_GROUP: &str = "mrp";
/// How often a long computation sets its status. Hadoop kills a task that is silent for ten minutes.
pub const STATUS_INTERVAL: Duration = Duration::from_secs(30);
const BUFFER_BYTES: usize = 128 << 10;

/// Where a task's records go. A write that fails ends the task, so job code need not check.
pub struct Output {
    stdout: File,
    buffer: Vec<u8>,
    counters: Vec<(&'static str, i64)>,
}

impl Output {
    pub(super) fn stdout() -> Result<Self> {
        // `io::Stdout` would search every block for its last line end.
        let stdout = File::from(std::io::stdout().as_fd().try_clone_to_owned()?);
        widen_pipe(&stdout);
        Ok(Self { stdout, buffer: Vec::with_capacity(2 * BUFFER_BYTES), counters: Vec::new() })
    }

    /// Writes a record, or the last piece of one: `out.emit((word, count))`.
    #[inline(always)]
    pub fn emit(&mut self, record: impl Field) {
        record.write(&mut self.buffer);
        self.write("\n");
    }

    /// Writes a piece of a record, so that a long one is never held whole.
    #[inline(always)]
    pub fn write(&mut self, piece: impl Field) {
        piece.write(&mut self.buffer);
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush();
        }
    }

    /// As [`write`](Self::write), for a piece that may be too long to copy, such as a hub's links.
    #[inline]
    pub fn write_long(&mut self, piece: Text) {
        if piece.len() <= BUFFER_BYTES {
            return self.write(piece);
        }
        piece.chunks(BUFFER_BYTES).for_each(|part| self.write(part));
    }

    /// Adds to a counter, which is reported when the task ends.
    ///
    /// # Panics
    /// If the name holds a comma, for which Hadoop would drop the counter.
    pub fn count(&mut self, name: &'static str, amount: i64) {
        match self.counters.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => {
                let overflow = || fail(anyhow::anyhow!("the counter {name:?} overflows 64 bits"));
                *total = total.checked_add(amount).unwrap_or_else(overflow);
            }
            None => {
                assert!(!name.contains(','), "a counter's name cannot hold a comma");
                self.counters.push((name, amount));
            }
        }
    }

    /// Sets the task's status line, which also tells Hadoop that the task is alive.
    pub fn status(&mut self, status: &str) {
        say(format_args!("reporter:status:{}", status.replace(['\n', '\r'], " ")));
    }

    #[cold]
    fn flush(&mut self) {
        if let Err(error) = self.stdout.write_all(&self.buffer).context("writing the output") {
            fail(error);
        }
        self.buffer.clear();
    }

    pub(super) fn finish(mut self) {
        self.flush();
        for (name, total) in self.counters {
            say(format_args!("reporter:counter:{COUNTER_GROUP},{name},{total}"));
        }
    }
}

/// A wider pipe means fewer switches between its two programs. Anything else refuses, harmlessly.
pub(super) fn widen_pipe(_end: impl AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_end, 1 << 20);
}
