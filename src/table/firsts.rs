//! In-mapper combining for the first K rows of each group.

use std::collections::BinaryHeap;

use crate::task::{CombineOptions, Scope, Text, TextMap};

/// What a heap and the allocator need for a row, besides its bytes.
const ROW_OVERHEAD: usize = 64;

/// For each group, a heap of at most K rows with the last of them on top.
pub struct Firsts {
    groups: TextMap<BinaryHeap<(u64, Vec<u8>)>>,
    most: usize,
    combine: CombineOptions,
    row_bytes: usize,
}

impl Firsts {
    /// It keeps the `most` first rows of a group.
    pub fn new(most: usize, combine: CombineOptions) -> Self {
        Self { groups: TextMap::default(), most, combine, row_bytes: 0 }
    }

    /// Keeps `row` if it is among the first of its group so far, in byte order.
    #[inline(always)]
    pub fn offer(&mut self, group: Text, row: Text) {
        let heap = self.groups.entry(group);
        if heap.len() < self.most {
            heap.push((row.prefix(), row.to_vec()));
            self.row_bytes += row.len() + ROW_OVERHEAD;
        } else if let Some(mut last) = heap.peek_mut()
            && row.prefix() <= last.0
            && *row < *last.1
        {
            self.row_bytes += row.len().saturating_sub(last.1.capacity());
            last.0 = row.prefix();
            row.bytes().clone_into(&mut last.1);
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
        self.groups
            .drain_sorted(|group, rows| rows.iter().for_each(|(_, row)| take(group, row.into())));
        self.row_bytes = 0;
    }
}
