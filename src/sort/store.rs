//! The memory budget of a sort, and its spill files.
//!
//! Half the budget keeps finished runs. The other half is shared out among the workers, for
//! their batches and fresh runs and later for their read buffers. Runs are appended to at most
//! one file per writer and read by position, so a merge of any width opens no further file. The
//! files have no names, so no kind of exit leaves them behind.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::run::{SortedRun, Storage};
use super::{Merger, Ties, by_partition, record};
use crate::bytes::{Text, shared_len};

const SMALLEST_BUFFER: usize = 16 << 10;
const LARGEST_BUFFER: usize = 256 << 10;

/// Where the runs of one sort live. All its threads share it.
pub struct Store {
    worker_bytes: usize,
    /// Memory still free for finished runs.
    room: AtomicUsize,
    ties: Ties,
    folder: PathBuf,
    idle_files: Mutex<Vec<SpillFile>>,
    spilled: AtomicU64,
}

struct SpillFile {
    file: Arc<File>,
    len: u64,
}

impl Store {
    /// A store for `workers` threads that together use about `budget` bytes and spill to `folder`.
    pub fn new(budget: usize, workers: usize, folder: PathBuf, ties: Ties) -> Store {
        Store {
            worker_bytes: (budget / 2 / workers).max(4 * SMALLEST_BUFFER),
            room: AtomicUsize::new(budget / 2),
            ties,
            folder,
            idle_files: Mutex::default(),
            spilled: AtomicU64::new(0),
        }
    }

    pub(super) fn ties(&self) -> Ties {
        self.ties
    }

    pub(super) fn batch_bytes(&self) -> usize {
        (self.worker_bytes / 8).min(4 << 20)
    }

    /// What is left of a worker's share beside its batch, whose entries can take twice its bytes.
    pub(super) fn working_bytes(&self) -> usize {
        self.worker_bytes - 3 * self.batch_bytes()
    }

    /// The bytes written to spill files so far.
    pub fn spilled_bytes(&self) -> u64 {
        self.spilled.load(Relaxed)
    }

    /// Takes charge of fresh `runs`, given oldest first. They stay in memory if there is room,
    /// and otherwise become one run on disk for each partition.
    pub fn keep(&self, runs: Vec<SortedRun>) -> io::Result<Vec<SortedRun>> {
        if self.reserve(runs.iter().map(SortedRun::footprint).sum()) {
            return Ok(runs);
        }
        by_partition(runs).into_iter().map(|group| self.spill(group)).collect()
    }

    /// Merges the `runs` of one partition, given oldest first. If the budget cannot give each a
    /// read buffer, they are first merged on disk.
    pub fn merge(&self, runs: Vec<SortedRun>) -> io::Result<Merger> {
        self.merge_with_helpers(runs, 0)
    }

    /// The same, with most of the work done by up to `helpers` more threads.
    pub fn merge_with_helpers(
        &self,
        mut runs: Vec<SortedRun>,
        helpers: usize,
    ) -> io::Result<Merger> {
        let widest = self.working_bytes() / SMALLEST_BUFFER;
        let on_disk = |runs: &[SortedRun]| runs.iter().filter(|run| run.is_on_disk()).count();
        while on_disk(&runs) > widest {
            let narrower = runs.chunks(widest).map(|group| self.spill(group.to_vec()));
            runs = narrower.collect::<io::Result<_>>()?;
        }
        let buffer_len = LARGEST_BUFFER.min(self.working_bytes() / on_disk(&runs).max(1));
        if self.ties == Ties::Reversed {
            runs.reverse();
        }
        let helpers = helpers.min(runs.len() / 4);
        if helpers < 2 {
            return Merger::new(&runs, buffer_len);
        }
        let shares = runs.chunks(runs.len().div_ceil(helpers));
        Merger::above(shares.map(|runs| Merger::new(runs, buffer_len)).collect::<Result<_, _>>()?)
    }

    /// Starts a run whose records stay in the order in which they are pushed.
    pub fn writer(&self, partition: u32) -> RunWriter<'_> {
        RunWriter { output: Spill::new(self), partition, shared: None, reserved: 0 }
    }

    fn reserve(&self, bytes: usize) -> bool {
        self.room.try_update(Relaxed, Relaxed, |room| room.checked_sub(bytes)).is_ok()
    }

    fn spill(&self, runs: Vec<SortedRun>) -> io::Result<SortedRun> {
        let partition = runs[0].partition();
        let mut merger = self.merge(runs)?;
        let mut output = Spill::new(self);
        while let Some(record) = merger.next_record()? {
            record::append(&mut output.buffer, record.key_len, &[record.bytes])?;
            if output.buffer.len() >= LARGEST_BUFFER {
                output.flush()?;
            }
        }
        output.finish(partition, merger.shared())
    }

    fn idle_file(&self) -> io::Result<SpillFile> {
        if let Some(file) = self.idle_files.lock().unwrap().pop() {
            return Ok(file);
        }
        Ok(SpillFile { file: Arc::new(tempfile::tempfile_in(&self.folder)?), len: 0 })
    }
}

/// A run on its way to the end of a spill file.
struct Spill<'a> {
    store: &'a Store,
    buffer: Vec<u8>,
    file: Option<SpillFile>,
    written: u64,
}

impl<'a> Spill<'a> {
    fn new(store: &'a Store) -> Self {
        Spill { store, buffer: Vec::new(), file: None, written: 0 }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_buffer().map_err(|error| {
            let folder = self.store.folder.display();
            io::Error::new(error.kind(), format!("cannot spill sorted data to {folder}: {error}"))
        })
    }

    fn write_buffer(&mut self) -> io::Result<()> {
        let spill = match &mut self.file {
            Some(spill) => spill,
            none => none.insert(self.store.idle_file()?),
        };
        spill.file.write_all_at(&self.buffer, spill.len)?;
        spill.len += self.buffer.len() as u64;
        self.written += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }

    fn finish(mut self, partition: u32, shared: usize) -> io::Result<SortedRun> {
        self.flush()?;
        let spill = self.file.expect("flushing takes a file");
        let storage = Arc::new(Storage::Disk(spill.file.clone()));
        let run = SortedRun::new(storage, spill.len - self.written..spill.len, partition, shared);
        self.store.spilled.fetch_add(self.written, Relaxed);
        self.store.idle_files.lock().unwrap().push(spill);
        Ok(run)
    }
}

/// Writes one run, in memory while the store has room and on disk after that.
pub struct RunWriter<'a> {
    output: Spill<'a>,
    partition: u32,
    /// What all keys so far begin with.
    shared: Option<Vec<u8>>,
    reserved: usize,
}

impl RunWriter<'_> {
    /// Adds the record made of `pieces`, whose first `key_len` bytes are its key.
    #[inline]
    pub fn push(&mut self, key_len: usize, pieces: &[Text]) -> io::Result<()> {
        let buffer = &mut self.output.buffer;
        let at = buffer.len();
        record::append(buffer, key_len, pieces)?;
        let key = record::Place::read(buffer, at).expect("it was just written").key(buffer);
        let shared = self.shared.get_or_insert_with(|| key.to_vec());
        shared.truncate(shared_len(shared, key));
        if buffer.len() >= self.reserved + LARGEST_BUFFER && !self.stay_in_memory() {
            self.output.flush()?;
            self.output.buffer.shrink_to(2 * LARGEST_BUFFER);
        }
        Ok(())
    }

    /// The finished run, which the store has taken charge of.
    pub fn finish(mut self) -> io::Result<SortedRun> {
        let shared = self.shared.as_ref().map_or(0, Vec::len);
        if !self.stay_in_memory() {
            return self.output.finish(self.partition, shared);
        }
        let mut bytes = self.output.buffer;
        bytes.shrink_to_fit();
        let range = 0..bytes.len() as u64;
        Ok(SortedRun::new(Arc::new(Storage::Heap(bytes)), range, self.partition, shared))
    }

    fn stay_in_memory(&mut self) -> bool {
        let Spill { store, buffer, file, .. } = &self.output;
        let stays = file.is_none() && store.reserve(buffer.len() - self.reserved);
        if stays {
            self.reserved = buffer.len();
        } else {
            store.room.fetch_add(std::mem::take(&mut self.reserved), Relaxed);
        }
        stays
    }
}
