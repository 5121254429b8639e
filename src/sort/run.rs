//! Runs of records, in memory or in a spill file, and reading them.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use memmap2::MmapMut;

use super::record::{self, Place};
use super::{Prefix, Source};
use crate::bytes::Text;
use crate::bytes::memory::{self, HUGE_PAGE};

const RELEASE_STEP: u64 = 2 << 20;

/// What holds the bytes of one or more runs.
pub(super) enum Storage {
    Heap(Vec<u8>),
    /// Mapped directly, so that it can use huge pages and goes back to the system when dropped.
    Mapped(MmapMut),
    /// Each run on disk has a storage of its own, though runs share files.
    Disk(Arc<File>),
}

impl Storage {
    /// At least `len` bytes of memory.
    pub fn memory(len: usize) -> io::Result<Storage> {
        if len < HUGE_PAGE / 8 {
            return Ok(Storage::Heap(vec![0; len]));
        }
        // A huge page that would stay nearly empty is not worth its memory.
        let rounded = len.next_multiple_of(HUGE_PAGE);
        let map = MmapMut::map_anon(if rounded - len < len / 8 { rounded } else { len })?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Storage::Mapped(map))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Storage::Heap(bytes) => bytes,
            Storage::Mapped(map) => map,
            Storage::Disk(_) => &[],
        }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Storage::Heap(bytes) => bytes,
            Storage::Mapped(map) => map,
            Storage::Disk(_) => &mut [],
        }
    }

    pub fn file(&self) -> Option<&File> {
        match self {
            Storage::Disk(file) => Some(file),
            _ => None,
        }
    }
}

/// Records of one partition, in order. A clone shares the bytes.
#[derive(Clone)]
pub struct SortedRun {
    storage: Arc<Storage>,
    range: Range<u64>,
    partition: u32,
    /// All keys agree on at least this many leading bytes.
    shared: u32,
}

impl SortedRun {
    pub(super) fn new(
        storage: Arc<Storage>,
        range: Range<u64>,
        partition: u32,
        shared: usize,
    ) -> SortedRun {
        SortedRun { storage, range, partition, shared: shared as u32 }
    }

    /// The partition that the records belong to.
    pub fn partition(&self) -> u32 {
        self.partition
    }

    /// The memory that the run takes.
    pub fn footprint(&self) -> usize {
        let len = self.range.end - self.range.start;
        size_of::<SortedRun>() + if self.is_on_disk() { 0 } else { len as usize }
    }

    pub(super) fn is_on_disk(&self) -> bool {
        self.storage.file().is_some()
    }

    pub(super) fn shared(&self) -> usize {
        self.shared as usize
    }
}

/// Handover of whole records from another thread.
pub(super) type Handover = Receiver<io::Result<Vec<u8>>>;

/// Where a reader's records come from once its buffer is used up.
enum Supply {
    Nowhere,
    /// The part of a run on disk that has not been read, and the offset up to which its space
    /// has been given back.
    Disk(SortedRun, u64),
    Thread(Handover),
}

/// A position in a run. It starts before the first record.
pub(super) struct RunReader {
    /// The run's own memory, or a buffer that is filled from `supply`.
    buffer: Arc<Storage>,
    filled: usize,
    pub place: Place,
    /// How many leading bytes of its keys a merge can leave out.
    pub shared: usize,
    supply: Supply,
}

impl RunReader {
    pub fn new(run: SortedRun, buffer_len: usize) -> RunReader {
        let Range { start, end } = run.range;
        if run.is_on_disk() {
            let len = (end - start).min(buffer_len as u64) as usize;
            return RunReader::buffered(
                vec![0; len],
                Supply::Disk(run, start.next_multiple_of(RELEASE_STEP)),
            );
        }
        let place = Place { end: start as usize, ..Place::default() };
        RunReader {
            buffer: run.storage,
            filled: end as usize,
            place,
            shared: 0,
            supply: Supply::Nowhere,
        }
    }

    pub fn receiving(blocks: Handover) -> RunReader {
        RunReader::buffered(Vec::new(), Supply::Thread(blocks))
    }

    fn buffered(buffer: Vec<u8>, supply: Supply) -> RunReader {
        let buffer = Arc::new(Storage::Heap(buffer));
        RunReader { buffer, filled: 0, place: Place::default(), shared: 0, supply }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.buffer.bytes()
    }

    /// Moves to the next record, and tells whether there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> io::Result<bool> {
        let bytes = self.buffer.bytes();
        match Place::read(bytes, self.place.end) {
            Some(place) if place.end <= self.filled => {
                // A merge reads from more places than the processor can follow by itself.
                memory::prefetch(bytes, place.end + 64);
                memory::prefetch(bytes, place.end + 128);
                self.place = place;
                Ok(true)
            }
            _ => self.refill(),
        }
    }

    #[cold]
    #[inline(never)]
    fn refill(&mut self) -> io::Result<bool> {
        let filled = match (&mut self.supply, Arc::get_mut(&mut self.buffer)) {
            (Supply::Disk(run, released), Some(Storage::Heap(buffer))) if !run.range.is_empty() => {
                release_read_part(run, released);
                buffer.copy_within(self.place.end..self.filled, 0);
                Some(read_more(run, buffer, self.filled - self.place.end)?)
            }
            (Supply::Thread(blocks), Some(Storage::Heap(buffer))) => {
                let block = blocks.recv().ok().transpose()?;
                block.map(|block| {
                    *buffer = block;
                    buffer.len()
                })
            }
            _ => None,
        };
        let Some(filled) = filled else {
            *self = RunReader::buffered(Vec::new(), Supply::Nowhere);
            return Ok(false);
        };
        (self.filled, self.place) = (filled, Place::default());
        self.advance()
    }
}

impl Source for RunReader {
    #[inline]
    fn key(&self) -> Text<'_> {
        self.place.key(self.bytes()).into()
    }

    #[inline(always)]
    fn prefix(&self) -> Prefix {
        self.place.prefix(self.bytes(), self.shared)
    }
}

/// Reads from `run` into `buffer`, after the `kept` first bytes of a record. Returns how much of
/// the buffer is then filled.
fn read_more(run: &mut SortedRun, buffer: &mut Vec<u8>, kept: usize) -> io::Result<usize> {
    let needed = Place::read(&buffer[..kept], 0).map_or(record::stored_len(0), |next| next.end);
    if buffer.len() < needed {
        buffer.resize(needed, 0);
    }
    let len = (run.range.end - run.range.start).min((buffer.len() - kept) as u64);
    let file = run.storage.file().expect("the run is on disk");
    file.read_exact_at(&mut buffer[kept..kept + len as usize], run.range.start)?;
    run.range.start += len;
    Ok(kept + len as usize)
}

/// Gives back the disk space and file cache of what has been read, unless the run has a clone.
/// The result of a merge can then take their place.
fn release_read_part(run: &SortedRun, released: &mut u64) {
    let end = run.range.start - run.range.start % RELEASE_STEP;
    if end > *released && Arc::strong_count(&run.storage) == 1 {
        #[cfg(target_os = "linux")]
        if let Some(file) = run.storage.file() {
            use rustix::fs::{FallocateFlags, fallocate};
            let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
            // Not every file system can.
            let _ = fallocate(file, hole, *released, end - *released);
        }
        *released = end;
    }
}
