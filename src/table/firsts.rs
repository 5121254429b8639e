//! In-mapper combining for the first K rows of each group.

use std::collections::BinaryHeap;

use crate::task::{CombineOptions, Scope, Text, TextMap};

/// What a heap and the allocator need for a row, besides its bytes.
const ROW_OVERHEAD: usize = 128;

/// For each group, a heap of at most K rows with the last of them on top.
pub struct Firsts {
    groups: TextMap<Group>,
    most: usize,
    combine: CombineOptions,
    row_bytes: usize,
}

struct Group {
    /// Once the heap is full, the first 8 bytes of its last row. They turn away nearly all others.
    bar: u64,
    heap: Option<Box<Heap>>,
}

type Heap = BinaryHeap<Vec<u8>>;

impl Default for Group {
    fn default() -> Self {
        Self { bar: u64::MAX, heap: None }
    }
}

impl Firsts {
    /// It keeps the `most` first rows of a group.
    pub fn new(most: usize, combine: CombineOptions) -> Self {
        Self { groups: TextMap::default(), most, combine, row_bytes: 0 }
    }

    /// Keeps `row` if it is among the first of its group so far, in byte order.
    #[inline(always)]
    pub fn offer(&mut self, group: Text, row: Text) {
        if self.groups.get_mut(group).is_none_or(|group| row.prefix() <= group.bar) {
            self.compare_with_last(group.detached(), row.bytes());
        }
    }

    #[inline(never)]
    fn compare_with_last(&mut self, group: Text, row: &[u8]) {
        let Group { bar, heap } = self.groups.entry(group);
        let heap = heap.get_or_insert_default();
        if heap.len() < self.most {
            heap.push(row.to_vec());
            self.row_bytes += row.len() + ROW_OVERHEAD;
        } else if let Some(mut last) = heap.peek_mut().filter(|last| *row < ***last) {
            self.row_bytes += row.len().saturating_sub(last.capacity());
            row.clone_into(&mut last);
        }
        if let Some(last) = heap.peek().filter(|_| heap.len() == self.most) {
            *bar = Text::from(last).prefix();
        }
    }

    /// Whether it is time to [`drain`](Self::drain): the scope has ended, or memory is used up.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.combine.combine != Scope::Task
            || self.groups.bytes_needed() + self.row_bytes > self.combine.budget()
    }

    /// Empties it, handing over each row with its group.
    pub fn drain(&mut self, mut take: impl FnMut(Text, Text)) {
        self.groups.drain_sorted(|group, Group { heap, .. }| {
            heap.iter().flat_map(|heap| heap.iter()).for_each(|row| take(group, row.into()));
        });
        self.row_bytes = 0;
    }
}
