//! The external sorter, shared by the local engine and by reducers.
//!
//! A [`Sorter`] collects records in a batch that fits the processor's cache and turns each full
//! batch into [`SortedRun`]s, one per partition. A [`Store`] keeps runs in memory while its
//! budget lasts and on disk after that. A [`Merger`] reads runs back as one sorted stream, by
//! the k-way [`Merge`] that anything else with sorted sources uses too.
//!
//! Only runs that arrived next to each other are ever merged, so the order of equal keys depends
//! on [`Ties`] alone, never on the budget or on timing.

mod batch;
mod merge;
mod merger;
mod record;
mod run;
mod store;
#[cfg(test)]
mod tests;

pub use merge::{Merge, Prefix, Source};
pub use merger::Merger;
pub use record::Record;
pub use run::SortedRun;
pub use store::Store;

use std::io;

use batch::Batch;
use itertools::Itertools;

use crate::bytes::Text;

/// The order of records whose keys are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// As they arrived.
    Arrival,
    /// The latest first.
    Reversed,
}

/// One thread's share of a sort. It can be reused, and keeps its buffers.
pub struct Sorter {
    batch: Batch,
    runs: Vec<SortedRun>,
    run_bytes: usize,
    limit: usize,
}

impl Sorter {
    /// A sorter that is full once it holds one worker's share of `store`'s budget.
    pub fn new(store: &Store) -> Self {
        Sorter {
            batch: Batch::new(store.batch_bytes(), store.ties()),
            runs: Vec::new(),
            run_bytes: 0,
            limit: store.working_bytes(),
        }
    }

    /// Adds the record made of `pieces`, whose first `key_len` bytes are its key.
    #[inline(always)]
    pub fn push(&mut self, partition: u32, key_len: usize, pieces: &[Text]) -> io::Result<()> {
        if !self.batch.has_room(pieces.iter().map(|piece| piece.len()).sum()) {
            self.sort_batch()?;
        }
        self.batch.push(partition, key_len, pieces)
    }

    /// Whether it is time to [`take`](Self::take) the runs.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.run_bytes >= self.limit
    }

    /// Everything pushed since the last call, as runs in memory, oldest first.
    pub fn take(&mut self) -> io::Result<Vec<SortedRun>> {
        self.sort_batch()?;
        self.run_bytes = 0;
        Ok(std::mem::take(&mut self.runs))
    }

    #[cold]
    fn sort_batch(&mut self) -> io::Result<()> {
        let runs = self.batch.sort()?;
        self.run_bytes += runs.iter().map(SortedRun::footprint).sum::<usize>();
        self.runs.extend(runs);
        Ok(())
    }
}

/// Groups `runs` by partition, in rising order. Each group keeps its runs' order.
pub fn by_partition(mut runs: Vec<SortedRun>) -> Vec<Vec<SortedRun>> {
    runs.sort_by_key(SortedRun::partition);
    let groups = runs.into_iter().chunk_by(SortedRun::partition);
    groups.into_iter().map(|(_, group)| group.collect()).collect()
}
