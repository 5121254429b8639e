//! A mapper's copy of one whole side of a join.

use std::cell::RefCell;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use foldhash::fast::RandomState;

use crate::bytes::{memory, pad};
use crate::input::{Selection, TableRow, TableRows};
use crate::task::{MapTask, Output, Text};

/// A table with more slots does not stay in the processor's cache.
const CACHED_SLOTS: usize = 1 << 16;
/// So many reads of memory are started before the first is needed.
const BATCH: usize = 64;

/// A hash table over a file of `key→other cells` lines, each cell with a TAB after it.
pub struct Replica {
    lines: Vec<u8>,
    /// For each key, the low half of its hash and where its last line starts, counted from 1.
    slots: Vec<[u32; 2]>,
    /// For a line, the one before it with the same key.
    earlier: HashMap<u32, u32>,
    hasher: RandomState,
}

impl Replica {
    /// The memory that it needs for so many bytes and lines, if no key is repeated.
    pub fn bytes_needed(bytes: usize, lines: usize) -> usize {
        bytes + 12 * lines
    }

    /// Reads the file, whose keys have so many fields.
    pub fn read(path: &Path, key_fields: usize) -> Result<Self> {
        let mut file = File::open(path).with_context(|| path.display().to_string())?;
        let len = file.metadata()?.len() as usize;
        ensure!(len < u32::MAX as usize, "a replicated side may have up to 4 GiB");
        let mut lines = memory::defaults(len + 64);
        lines.truncate(len);
        file.read_exact(&mut lines)?;
        let count = memchr::memchr_iter(b'\n', &lines).count();
        pad(&mut lines);
        let slots =
            memory::defaults(if count < CACHED_SLOTS { 4 * count + 1 } else { count * 3 / 2 });
        let (earlier, hasher) = Default::default();
        let mut replica = Self { lines: Vec::new(), slots, earlier, hasher };

        let (mut batch, mut start) = (Vec::with_capacity(BATCH), 0);
        for end in memchr::memchr_iter(b'\n', &lines) {
            let key = Text::within(&lines, start..end).first_fields(key_fields);
            let hash = replica.hash(key);
            memory::prefetch(&replica.slots, replica.home(hash));
            batch.push((key, hash, start as u32 + 1));
            start = end + 1;
            if batch.len() == BATCH || start == len {
                for (key, hash, line) in batch.drain(..) {
                    let slot = replica.slot_of(key, hash, &lines);
                    if let [_, last @ (1..)] =
                        std::mem::replace(&mut replica.slots[slot], [hash as u32, line])
                    {
                        replica.earlier.insert(line, last);
                    }
                }
            }
        }
        Ok(Self { lines, ..replica })
    }

    /// The other cells of each row that has `key`.
    #[inline(always)]
    pub fn rows_with(&self, key: Text) -> impl Iterator<Item = Text<'_>> {
        let [_, mut line] = self.slots[self.slot_of(key, self.hash(key), &self.lines)];
        std::iter::from_fn(move || {
            let start = (line as usize).checked_sub(1)? + key.len() + 1;
            line = if self.earlier.is_empty() { 0 } else { *self.earlier.get(&line).unwrap_or(&0) };
            let rest = Text::within(&self.lines, start..self.lines.len());
            Some(rest.slice(0..rest.position(b'\n')?))
        })
    }

    #[inline(always)]
    fn hash(&self, key: Text) -> u64 {
        match key.len() {
            ..=16 => self.hasher.hash_one(key.packed()),
            _ => self.hasher.hash_one(key.bytes()),
        }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The first slot from the hash's own that is empty, or that `is_sought`.
    #[inline(always)]
    fn probe(&self, hash: u64, is_sought: impl Fn(usize) -> bool) -> usize {
        let mut slot = self.home(hash);
        while let [tag, line @ (1..)] = self.slots[slot]
            && !(tag == hash as u32 && is_sought(line as usize - 1))
        {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline(always)]
    fn slot_of(&self, key: Text, hash: u64, lines: &[u8]) -> usize {
        self.probe(hash, |start| {
            let end = start + key.len();
            lines.get(end) == Some(&b'\t') && Text::within(lines, start..end) == key
        })
    }

    /// Starts to fetch the slot of a key that will soon be sought, and the line of a nearer one.
    #[inline(always)]
    fn expect(&self, later_hashes: &[u64]) {
        if let Some(&far) = later_hashes.get(BATCH / 2) {
            memory::prefetch(&self.slots, self.home(far));
            let [_, line] = self.slots[self.probe(later_hashes[BATCH / 4], |_| true)];
            memory::prefetch(&self.lines, line as usize);
            memory::prefetch(&self.lines, line as usize + 47);
        }
    }
}

impl MapTask {
    /// Runs `map` for each row of a table whose keys will be sought in `replica`.
    #[doc(hidden)]
    #[inline]
    pub fn each_row_beside(
        &mut self,
        replica: &Replica,
        selection: &Selection,
        mut map: impl FnMut(TableRow, &mut Output),
    ) -> Result<()> {
        // The hashes of a block's keys, and how many of its rows have passed.
        let ahead = RefCell::new((Vec::new(), 0));
        let hash_ahead = |rows: &TableRows| {
            *ahead.borrow_mut() = (rows.keys_ahead().map(|key| replica.hash(key)).collect(), 0);
        };
        self.each_table_row_after(selection, hash_ahead, |row, out| {
            let (hashes, passed) = &mut *ahead.borrow_mut();
            *passed += 1;
            replica.expect(hashes.get(*passed..).unwrap_or_default());
            map(row, out);
            Ok(())
        })
    }
}
