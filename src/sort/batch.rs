//! Sorting one cache-sized batch of records.
//!
//! Records stay where they are while 128-bit entries are sorted in their place. An entry is twelve
//! bytes of the key, taken after the prefix that all keys share, then the key's length from there,
//! then the record's offset. Entries that tie are loaded again from deeper in their keys.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::Ties;
use super::record::{self, Place};
use super::run::{SortedRun, Storage};
use crate::bytes::memory;
use crate::bytes::scan::LANES;
use crate::bytes::{Text, shared_len};

const KEY_BYTES: usize = 12;
const OFFSET_BITS: u32 = 24;
/// The length in an entry whose key goes on past the entry's bytes.
const LONGER: usize = KEY_BYTES + 1;
/// Up to this many tied entries are cheaper to compare whole than to load again.
const FEW: usize = 6;

pub(super) struct Batch {
    records: Vec<u8>,
    /// Each record's partition and offset.
    slots: Vec<(u32, u32)>,
    entries: Vec<u128>,
    capacity: usize,
    ties: Ties,
}

impl Batch {
    pub fn new(capacity: usize, ties: Ties) -> Self {
        assert!(capacity <= 1 << OFFSET_BITS);
        let records = Vec::with_capacity(capacity + LANES);
        Batch { records, slots: Vec::new(), entries: Vec::new(), capacity, ties }
    }

    #[inline]
    pub fn has_room(&self, len: usize) -> bool {
        // The second test bounds the entries' memory when records are tiny.
        self.records.len() + record::stored_len(len) <= self.capacity
            && self.slots.len() < self.capacity / 12
    }

    #[inline(always)]
    pub fn push(&mut self, partition: u32, key_len: usize, pieces: &[Text]) -> io::Result<()> {
        self.slots.push((partition, self.records.len() as u32));
        record::append(&mut self.records, key_len, pieces)
    }

    /// Empties the batch into one run for each partition that has records.
    pub fn sort(&mut self) -> io::Result<Vec<SortedRun>> {
        let partitions = self.distribute();
        let mut storage = Storage::memory(self.records.len())?;
        let sorted = storage.bytes_mut();
        let mut filled = 0;
        let mut extents = Vec::with_capacity(partitions.len());
        for (partition, range) in partitions {
            let entries = &mut self.entries[range];
            let shared = sort_entries(entries, &self.records, self.ties);
            let start = filled;
            for (index, &entry) in entries.iter().enumerate() {
                if let Some(&later) = entries.get(index + 16) {
                    memory::prefetch(&self.records, offset(later));
                    memory::prefetch(&self.records, offset(later) + 32);
                }
                let end = place(&self.records, entry).end;
                let record = Text::within(&self.records, offset(entry)..end);
                // The next record overwrites the excess of a fixed size, which needs no call.
                match (record.window::<LANES>(), sorted[filled..].first_chunk_mut()) {
                    (Some(window), Some(room)) if record.len() <= LANES => *room = *window,
                    _ => sorted[filled..filled + record.len()].copy_from_slice(&record),
                }
                filled += record.len();
            }
            extents.push((partition, start as u64..filled as u64, shared));
        }
        self.records.clear();
        self.records.shrink_to(self.capacity + LANES);
        self.slots.clear();
        let storage = Arc::new(storage);
        let run =
            |(partition, range, shared)| SortedRun::new(storage.clone(), range, partition, shared);
        Ok(extents.into_iter().map(run).collect())
    }

    /// Makes an entry for each record, grouped by partition, and tells where the groups are.
    fn distribute(&mut self) -> Vec<(u32, Range<usize>)> {
        let Some(last) = self.slots.iter().map(|slot| slot.0).max() else {
            return Vec::new();
        };
        self.entries.clear();
        if last == 0 {
            self.entries.extend(self.slots.iter().map(|slot| u128::from(slot.1)));
            return vec![(0, 0..self.entries.len())];
        }
        let mut next = vec![0; last as usize + 1];
        for &(partition, _) in &self.slots {
            next[partition as usize] += 1;
        }
        let mut groups = Vec::new();
        let mut start = 0;
        for (partition, next) in (0..).zip(&mut next) {
            let count = std::mem::replace(next, start);
            if count > 0 {
                groups.push((partition, start..start + count));
            }
            start += count;
        }
        self.entries.resize(start, 0);
        for &(partition, offset) in &self.slots {
            self.entries[next[partition as usize]] = offset.into();
            next[partition as usize] += 1;
        }
        groups
    }
}

#[inline]
fn offset(entry: u128) -> usize {
    entry as usize & ((1 << OFFSET_BITS) - 1)
}

#[inline]
fn place(records: &[u8], entry: u128) -> Place {
    Place::read(records, offset(entry)).expect("a batch holds whole records")
}

/// Sorts `entries` by their records' keys, and returns the length of a prefix that all share.
fn sort_entries(entries: &mut [u128], records: &[u8], ties: Ties) -> usize {
    let mut pending = vec![(0..entries.len(), 0)];
    let mut shared_by_all = None;
    while let Some((range, depth)) = pending.pop() {
        let mut start = range.start;
        let group = &mut entries[range];
        let depth = load_distinctive(group, records, depth);
        shared_by_all.get_or_insert(depth);
        sort_numbers(group);
        for tied in group.chunk_by_mut(|a, b| a >> OFFSET_BITS == b >> OFFSET_BITS) {
            let range = start..start + tied.len();
            start = range.end;
            if tied.len() == 1 {
                continue;
            }
            let keys_go_on = usize::from((tied[0] >> OFFSET_BITS) as u8) == LONGER;
            if keys_go_on && tied.len() > FEW {
                pending.push((range, depth + KEY_BYTES));
                continue;
            }
            if ties == Ties::Reversed {
                tied.reverse();
            }
            if keys_go_on {
                tied.sort_by_key(|&entry| &place(records, entry).key(records)[depth..]);
            }
        }
    }
    shared_by_all.unwrap_or(0)
}

/// Fills the entries from the first place, at `depth` or later, where their keys differ or one
/// ends, and returns that place.
fn load_distinctive(entries: &mut [u128], records: &[u8], depth: usize) -> usize {
    let mut shared = &place(records, entries[0]).key(records)[depth..];
    let (first, _) = place(records, entries[0]).window(records, depth);
    let mut differences = 0;
    let mut shortest = shared.len();
    for &entry in &*entries {
        let place = place(records, entry);
        let (window, len) = place.window(records, depth);
        differences |= window ^ first;
        shortest = shortest.min(len);
        if differences >> 120 != 0 {
            break;
        }
        if differences == 0 && shortest > 16 {
            let key = &place.key(records)[depth..];
            if !key.starts_with(shared) {
                shared = &shared[..shared_len(shared, key)];
            }
        }
    }
    let in_window = shortest.min(differences.leading_zeros() as usize / 8);
    let depth = depth + if differences == 0 && shortest > 16 { shared.len() } else { in_window };
    for entry in entries {
        let (window, len) = place(records, *entry).window(records, depth);
        let tail = len.min(LONGER) << OFFSET_BITS | offset(*entry);
        *entry = window >> 32 << 32 | tail as u128;
    }
    depth
}

fn sort_numbers(entries: &mut [u128]) {
    let descents = entries.windows(2).filter(|pair| pair[0] > pair[1]).count();
    if descents * 1024 < entries.len() {
        // The stable sort finds stretches that are in order and only merges them.
        entries.sort();
    } else {
        entries.sort_unstable();
    }
}
