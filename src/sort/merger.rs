//! Runs, read back as one sorted stream.

use std::io;
use std::sync::mpsc;

use super::record::{self, Record};
use super::run::{RunReader, SortedRun};
use super::{Merge, Source};
use crate::bytes::{Text, shared_len};

const BLOCK_LEN: usize = 64 << 10;

/// The [`Merge`] of some runs. It compares keys from the end of the prefix that they all share.
pub struct Merger {
    merge: Merge<RunReader>,
    shared: usize,
    started: bool,
}

impl Merger {
    pub(super) fn new(runs: &[SortedRun], buffer_len: usize) -> io::Result<Merger> {
        let shared = runs.iter().map(SortedRun::shared).min().unwrap_or(0);
        Merger::of_readers(runs.iter().map(|run| RunReader::new(run.clone(), buffer_len)), shared)
    }

    /// Runs each of `mergers` on a thread of its own, and merges what they give. A thread ends
    /// when its records do, or when nobody wants them any more.
    pub(super) fn above(mergers: Vec<Merger>) -> io::Result<Merger> {
        let shared = mergers.iter().map(Merger::shared).min().unwrap_or(0);
        let start = |mut merger: Merger| {
            let (sender, blocks) = mpsc::sync_channel(2);
            crate::system::spawn(move || {
                while let Some(block) = merger.next_block().transpose()
                    && sender.send(block).is_ok()
                {}
            })?;
            Ok(RunReader::receiving(blocks))
        };
        let readers: io::Result<Vec<_>> = mergers.into_iter().map(start).collect();
        Merger::of_readers(readers?.into_iter(), shared)
    }

    /// Within each reader, all keys agree on `shared` leading bytes.
    fn of_readers(all: impl Iterator<Item = RunReader>, mut shared: usize) -> io::Result<Merger> {
        let mut readers = Vec::new();
        for mut reader in all {
            if reader.advance()? {
                readers.push(reader);
            }
        }
        for reader in &readers {
            shared = shared_len(&readers[0].key()[..shared], &reader.key());
        }
        readers.iter_mut().for_each(|reader| reader.shared = shared);
        Ok(Merger { merge: Merge::new(readers), shared, started: false })
    }

    /// The next record, or `None` after the last.
    #[inline(always)]
    pub fn next_record(&mut self) -> io::Result<Option<Record<'_>>> {
        let previous = self.merge.least_prefix();
        let started = std::mem::replace(&mut self.started, true);
        if started && let Some(reader) = self.merge.least() {
            let has_key = reader.advance()?;
            self.merge.moved_on(has_key);
        }
        let repeats_key = self.merge.least_prefix().equals(previous).map(|equal| started & equal);
        Ok(self.merge.least().map(|reader| {
            let bytes = Text::within(reader.bytes(), reader.place.start..reader.place.end);
            Record { bytes, key_len: reader.place.key_len, repeats_key }
        }))
    }

    /// The next records as a run holds them, or `None` after the last.
    pub(super) fn next_block(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut block = Vec::with_capacity(BLOCK_LEN + BLOCK_LEN / 8);
        while block.len() < BLOCK_LEN
            && let Some(record) = self.next_record()?
        {
            record::append(&mut block, record.key_len, &[record.bytes])?;
        }
        Ok((!block.is_empty()).then_some(block))
    }

    /// Whether it is known that no record is left, as it is at once for runs without records.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.merge.is_finished()
    }

    /// The length of a prefix that all keys share.
    pub(super) fn shared(&self) -> usize {
        self.shared
    }
}
