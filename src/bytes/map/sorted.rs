//! Emptying a map in the order of its keys.

use std::mem;

use super::{FIRST_CAPACITY, LONG, Slot, TextMap};
use crate::bytes::memory;
use crate::bytes::{Text, shared_len};

/// Up to this many long keys are cheaper to compare whole than to sort by their next bytes.
const FEW: usize = 4;

impl<V: Default> TextMap<V> {
    /// Empties the map, handing over its entries in the byte order of their keys.
    pub fn drain_sorted(&mut self, mut take: impl FnMut(Text, V)) {
        let capacity = self.slots.len();
        let mut used = 0;
        // Unlike `retain`, this has no branch on whether a slot is free.
        for index in 0..capacity {
            let is_used = !self.slots[index].key.is_free();
            self.slots.swap(used, index);
            used = std::hint::select_unpredictable(is_used, used + 1, used);
        }
        let (slots, long_keys) = (&mut self.slots[..used], &self.long_keys);
        // Each kind of key has a quick comparison of its own, so the two are sorted apart.
        let short_count = itertools::partition(&mut *slots, |slot| slot.key.kind() != LONG);
        let (short, long) = slots.split_at_mut(short_count);
        short.sort_unstable_by_key(|slot| slot.key.number().swap_bytes());
        sort_long(long, long_keys);

        let text = |slot: &Slot<V>| Text::within(long_keys, slot.key.long_range());
        let mut next_long = 0;
        let mut take_long_before = |key: Option<Text>, take: &mut dyn FnMut(Text, V)| {
            while let Some(slot) = long.get_mut(next_long)
                && key.is_none_or(|key| text(slot) < key)
            {
                take(text(slot), mem::take(slot).value);
                next_long += 1;
                if let Some(later) = long.get(next_long + 8) {
                    memory::prefetch(long_keys, later.key.long_range().start);
                }
            }
        };
        for slot in short {
            let Slot { key, value } = mem::take(slot);
            let mut inline = [0; 32];
            inline[..16].copy_from_slice(&key.number().to_le_bytes());
            let key = Text::within(&inline, 0..usize::from(key.kind()) - 1);
            take_long_before(Some(key), &mut take);
            take(key, value);
        }
        take_long_before(None, &mut take);

        // One large document must not make every later small one go through a large map.
        self.slots.truncate((4 * self.len).next_power_of_two().clamp(FIRST_CAPACITY, capacity));
        self.slots.shrink_to_fit();
        self.long_keys.clear();
        self.len = 0;
    }
}

/// Sorts by the first eight bytes in which keys differ, and those that tie by their next eight.
/// The bytes take the place of the hash, so that a comparison seldom has to fetch a key.
fn sort_long<V>(slots: &mut [Slot<V>], long_keys: &[u8]) {
    let mut unsorted = vec![(slots, 0)];
    while let Some((slots, mut depth)) = unsorted.pop() {
        let rest = |slot: &Slot<V>, depth: usize| {
            let key = slot.key.long_range();
            Text::within(long_keys, key.end.min(key.start + depth)..key.end)
        };
        if slots.len() <= FEW || slots.iter().all(|slot| rest(slot, depth).is_empty()) {
            slots.sort_unstable_by_key(|slot| rest(slot, 0));
            continue;
        }
        let shared = slots.iter().fold(rest(&slots[0], depth).bytes(), |shared, slot| {
            let key = rest(slot, depth).bytes();
            if key.starts_with(shared) { shared } else { &shared[..shared_len(shared, key)] }
        });
        depth += shared.len();
        slots.iter_mut().for_each(|slot| slot.key.0[1] = rest(slot, depth).prefix());
        slots.sort_unstable_by_key(|slot| slot.key.0[1]);
        let ties = slots.chunk_by_mut(|a, b| a.key.0[1] == b.key.0[1]);
        unsorted.extend(ties.filter(|tied| tied.len() > 1).map(|tied| (tied, depth + 8)));
    }
}
