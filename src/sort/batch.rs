//! Sorting one cache-sized batch of records.
//!
//! Records stay where they are while 128-bit entries are sorted in their place. An entry is twelve
//! bytes of the key, taken after the prefix that all keys share, then the key's length from there,
//! then the record's offset. Entries that tie are loaded again from deeper in their keys.

use std::io;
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
    /// For each partition, an entry for each record, from the start of its key.
    entries: Vec<Vec<u128>>,
    /// How many more records it takes, which bounds the entries' memory when records are tiny.
    room: usize,
    capacity: usize,
    ties: Ties,
}

impl Batch {
    pub fn new(capacity: usize, ties: Ties) -> Self {
        assert!(capacity <= 1 << OFFSET_BITS);
        let records = Vec::with_capacity(capacity + LANES);
        Batch { records, entries: Vec::new(), room: capacity / 16, capacity, ties }
    }

    #[inline]
    pub fn has_room(&self, len: usize) -> bool {
        self.records.len() + record::stored_len(len) <= self.capacity && self.room > 0
    }

    #[inline(always)]
    pub fn push(&mut self, partition: u32, key_len: usize, pieces: &[Text]) -> io::Result<()> {
        let offset = self.records.len();
        record::append(&mut self.records, key_len, pieces)?;
        let window = match pieces {
            [first, ..] if first.len() >= key_len => first.slice(0..key_len).packed().swap_bytes(),
            _ => place(&self.records, offset as u128).window(&self.records, 0).0,
        };
        if partition as usize >= self.entries.len() {
            self.entries.resize_with(partition as usize + 1, Vec::new);
        }
        self.entries[partition as usize].push(entry(window, key_len, offset));
        self.room -= 1;
        Ok(())
    }

    /// Empties the batch into one run for each partition that has records.
    pub fn sort(&mut self) -> io::Result<Vec<SortedRun>> {
        let mut storage = Storage::memory(self.records.len())?;
        let sorted = storage.bytes_mut();
        let (mut filled, mut extents) = (0, Vec::new());
        for (partition, entries) in (0..).zip(&mut self.entries) {
            // A partition that was large once must not keep its memory.
            entries.shrink_to(2 * entries.len());
            if entries.is_empty() {
                continue;
            }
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
            entries.clear();
        }
        self.records.clear();
        self.records.shrink_to(self.capacity + LANES);
        self.room = self.capacity / 16;
        let storage = Arc::new(storage);
        let run =
            |(partition, range, shared)| SortedRun::new(storage.clone(), range, partition, shared);
        Ok(extents.into_iter().map(run).collect())
    }
}

#[inline]
fn entry(window: u128, key_len: usize, offset: usize) -> u128 {
    window >> 32 << 32 | (key_len.min(LONGER) << OFFSET_BITS | offset) as u128
}

#[inline]
fn key_len(entry: u128) -> usize {
    usize::from((entry >> OFFSET_BITS) as u8)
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
    let differences = entries.iter().fold(0, |found, entry| found | (entry ^ entries[0]));
    let lengths = entries.iter().map(|&entry| key_len(entry));
    let (shortest, longest) =
        lengths.fold((LONGER, 0), |(least, most), len| (least.min(len), most.max(len)));
    let mut shared = shortest.min(differences.leading_zeros() as usize / 8);
    let mut skipped = 0;
    if shared > 0 && longest == LONGER {
        shared = load_distinctive(entries, records, 0);
        skipped = shared;
    }
    let (mut pending, mut is_loaded) = (vec![(0..entries.len(), skipped)], true);
    while let Some((range, mut depth)) = pending.pop() {
        let mut start = range.start;
        let group = &mut entries[range];
        if !std::mem::take(&mut is_loaded) {
            depth = load_distinctive(group, records, depth);
        }
        sort_numbers(group);
        for tied in group.chunk_by_mut(|a, b| a >> OFFSET_BITS == b >> OFFSET_BITS) {
            let range = start..start + tied.len();
            start = range.end;
            if tied.len() == 1 {
                continue;
            }
            let keys_go_on = key_len(tied[0]) == LONGER;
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
    shared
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
    for held in entries {
        let (window, len) = place(records, *held).window(records, depth);
        *held = entry(window, len, offset(*held));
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
