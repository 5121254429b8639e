//! Counts of pairs, in a hash table that is far larger than the processor's cache.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::bytes::memory;
use crate::text::WordId;

pub type Pair = (WordId, WordId);

/// So many slots are on their way from memory before the first one is changed.
const WAITING: usize = 64;
const FEWEST_SLOTS: usize = 32;

/// A table of 32-bit counts. A pair with a larger count has several entries.
#[derive(Default)]
pub struct PairCounts {
    /// At most three quarters are used. A free one has the count 0.
    slots: Vec<(Pair, u32)>,
    used: usize,
    waiting: Vec<(Pair, u64)>,
    /// Each stands for `u32::MAX` more than its slot holds.
    overflows: Vec<Pair>,
    hasher: RandomState,
}

impl PairCounts {
    /// Adds `count`, which is not 0.
    #[inline]
    pub fn add(&mut self, pair: Pair, count: u64) {
        memory::prefetch(&self.slots, self.home(pair));
        memory::prefetch(&self.slots, self.home(pair) + 3);
        self.waiting.push((pair, count));
        if self.waiting.len() == WAITING {
            self.add_waiting();
        }
    }

    /// The memory needed to take `more` pairs, and then to copy each into `copy_bytes`.
    #[inline]
    pub fn bytes_needed(&self, more: usize, copy_bytes: usize) -> usize {
        let (table, pairs) = (size_of_val(&self.slots[..]), self.used + self.waiting.len() + more);
        // While the table grows, the old one stands beside one of twice its size.
        if self.holds(pairs) { table + copy_bytes * pairs } else { 3 * table }
    }

    /// Shows `take` the entries, in no order, and forgets them.
    pub fn drain<T>(&mut self, take: impl FnOnce(&[(Pair, u32)]) -> T) -> T {
        self.add_waiting();
        let (capacity, mut used) = (self.slots.len(), 0);
        // Unlike `retain`, this has no branch on whether a slot is free.
        for index in 0..capacity {
            self.slots[used] = self.slots[index];
            used += usize::from(self.slots[used].1 > 0);
        }
        self.slots.truncate(used);
        self.slots.extend(self.overflows.drain(..).map(|pair| (pair, u32::MAX)));
        let outcome = take(&self.slots);
        // One large context must not make every later small one clear a large table.
        self.slots.clear();
        self.slots.resize(capacity.min(4 * used + FEWEST_SLOTS), Default::default());
        self.slots.shrink_to_fit();
        self.used = 0;
        outcome
    }

    fn add_waiting(&mut self) {
        while !self.holds(self.used + self.waiting.len()) {
            self.grow();
        }
        for index in 0..self.waiting.len() {
            let (pair, count) = self.waiting[index];
            let slot = self.slot_of(pair);
            let mut sum = u64::from(self.slots[slot].1) + count;
            self.used += usize::from(sum == count);
            while sum > u32::MAX.into() {
                self.overflows.push(pair);
                sum -= u64::from(u32::MAX);
            }
            self.slots[slot] = (pair, sum as u32);
        }
        self.waiting.clear();
    }

    #[inline]
    fn holds(&self, pairs: usize) -> bool {
        4 * pairs <= 3 * self.slots.len()
    }

    /// Slots are in the order of their hashes, so growing goes through both tables from start to end.
    #[inline]
    fn home(&self, pair: Pair) -> usize {
        ((u128::from(self.hasher.hash_one(pair)) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot of `pair`, or else the free one where it would go.
    #[inline]
    fn slot_of(&self, pair: Pair) -> usize {
        let mut slot = self.home(pair);
        while (self.slots[slot].0 != pair) & (self.slots[slot].1 > 0) {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[cold]
    fn grow(&mut self) {
        let larger = memory::defaults(FEWEST_SLOTS.max(2 * self.slots.len()));
        for entry @ (pair, count) in std::mem::replace(&mut self.slots, larger) {
            if count > 0 {
                let slot = self.slot_of(pair);
                self.slots[slot] = entry;
            }
        }
    }
}

#[test]
fn counts_as_a_plain_map_does() {
    use std::collections::HashMap;

    let (mut random, mut counts) = (fastrand::Rng::with_seed(1), PairCounts::default());
    for (adds, words) in [(0, 1), (50_000, 300), (3, 2), (1000, 5), (20_000, 9000)] {
        let (mut plain, mut drained) = (HashMap::<Pair, u64>::new(), HashMap::new());
        for _ in 0..adds {
            let pair = (random.u32(..words), random.u32(..words));
            let count = [1, 7, u32::MAX.into(), 10_000_000_000][random.usize(..4)];
            counts.add(pair, count);
            *plain.entry(pair).or_default() += count;
        }
        for (pair, count) in counts.drain(<[_]>::to_vec) {
            *drained.entry(pair).or_default() += u64::from(count);
        }
        assert!(drained == plain, "{adds} additions");
    }
}
