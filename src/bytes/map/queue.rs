//! Look-ups that wait their turn, so that the processor fetches many slots from memory at once.

use super::{CACHED_KEYS, LONG, Packed, Sought, TextMap};
use crate::bytes::memory;
use crate::bytes::{Field, Text};

const LENGTH: usize = 64;
/// Copying a longer key costs more than waiting for its slot.
const LONGEST_KEY: usize = 1 << 10;

/// Keys of one map, each with a `T` for whoever takes it.
#[derive(Default)]
pub struct Queue<T> {
    /// A long key's range is in `long_keys` here.
    waiting: Vec<(Packed, u32, T)>,
    long_keys: Vec<u8>,
}

impl<T> Queue<T> {
    /// Whether `key` is quicker to look up by way of a queue.
    #[inline]
    pub fn pays<V>(map: &TextMap<V>, key: Text) -> bool {
        // A value that owns no memory costs so little in the queue that it pays for a smaller map too.
        let fewest_keys = if std::mem::needs_drop::<T>() { CACHED_KEYS } else { CACHED_KEYS / 8 };
        map.len >= fewest_keys && key.len() <= LONGEST_KEY
    }

    /// Whether no key waits.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Adds `key`, starts to fetch its slot, and tells whether it is time to drain the queue.
    #[inline(always)]
    pub fn push<V>(&mut self, map: &TextMap<V>, key: Text, item: T) -> bool {
        let Sought { mut packed, hash, .. } = map.sought(key);
        if packed.kind() == LONG {
            packed.set_long_range(self.long_keys.len(), key.len());
            key.write(&mut self.long_keys);
        }
        map.prefetch(hash);
        self.waiting.push((packed, hash, item));
        self.waiting.len() >= LENGTH
    }

    /// Starts to fetch the long keys that those in the queue will be compared with.
    #[inline]
    pub fn prepare<V>(&self, map: &TextMap<V>) {
        if self.long_keys.is_empty() {
            return;
        }
        for (_, hash, _) in self.waiting.iter().filter(|(key, ..)| key.kind() == LONG) {
            let held = map.slots[map.home(*hash)].key.long_range();
            memory::prefetch(&map.long_keys, held.start);
            memory::prefetch(&map.long_keys, held.end);
        }
    }

    /// Hands over the keys in the order in which they came.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(Sought, T)) {
        for (packed, hash, item) in self.waiting.drain(..) {
            let long =
                if packed.kind() == LONG { &self.long_keys[packed.long_range()] } else { &[] };
            take(Sought { packed, hash, long }, item);
        }
        self.long_keys.clear();
    }
}
