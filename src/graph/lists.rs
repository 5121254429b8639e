//! A list for each node, all in one array.

use super::names::Id;
use crate::bytes::memory;

/// Lists numbered from 0: the "compressed sparse row" layout.
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts `(list, item)` pairs into `count` lists by counting. Each list keeps its items' order.
    #[inline]
    pub fn collect(count: usize, pairs: impl Iterator<Item = (Id, T)> + Clone) -> Self {
        // Two places ahead, so that filling the lists leaves each start where it belongs.
        let mut starts = memory::defaults::<u32>(count + 2);
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        let mut total = 0_u32;
        for start in &mut starts {
            total = total.checked_add(*start).expect("a task holds fewer than 2³² edges");
            *start = total;
        }
        // An item waits while its place is fetched. The first to leave are blanks, for a spare place.
        let mut items = memory::defaults(total as usize + 1);
        let mut waiting = [(total, T::default()); 32];
        pairs.enumerate().for_each(|(index, (list, item))| {
            let next = &mut starts[list as usize + 1];
            memory::prefetch(&items, *next as usize);
            let (place, item) = std::mem::replace(&mut waiting[index % 32], (*next, item));
            items[place as usize] = item;
            *next += 1;
        });
        waiting.into_iter().for_each(|(place, item)| items[place as usize] = item);
        items.pop();
        starts.pop();
        Self { starts, items }
    }

    /// Starts to fetch a list that will soon be read.
    #[inline]
    pub fn prefetch(&self, list: Id) {
        memory::prefetch(&self.items, self.starts[list as usize] as usize);
    }

    /// Starts to fetch only where a list lies, which [`prefetch`](Self::prefetch) would wait for.
    #[inline]
    pub fn prefetch_start(&self, list: Id) {
        memory::prefetch(&self.starts, list as usize);
    }

    /// The items of all lists, one list after another.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// One list.
    #[inline]
    pub fn of(&self, list: Id) -> &[T] {
        let list = list as usize;
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

impl Lists<Id> {
    /// For lists of the lists' own numbers: keeps only the first of each number in a list.
    pub fn without_repeats(mut self) -> Self {
        let mut last_list = vec![Id::MAX; self.starts.len()];
        let (mut start, mut kept) = (0, 0);
        for (list, end) in (0..).zip(&mut self.starts[1..]) {
            for index in std::mem::replace(&mut start, *end as usize)..*end as usize {
                let item = self.items[index];
                self.items[kept] = item;
                kept += usize::from(std::mem::replace(&mut last_list[item as usize], list) != list);
            }
            *end = kept as u32;
        }
        self.items.truncate(kept);
        self
    }
}
