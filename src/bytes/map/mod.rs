//! The hash table behind in-mapper combining.

mod queue;
mod sorted;

use std::hash::BuildHasher;
use std::mem;

use foldhash::fast::RandomState;

pub use queue::Queue;

use super::Text;
use crate::bytes::memory;

const FIRST_CAPACITY: usize = 64;
const ROOMY_CAPACITY: usize = 1 << 16;
/// With fewer keys, a map stays in the processor's cache.
const CACHED_KEYS: usize = 1 << 15;
/// The longest key that is kept inside its slot; the 16th byte says which kind a slot is.
const INLINE_BYTES: usize = 15;
const LONG: u8 = 0xff;

/// A map from byte strings to values, where looking up a short key touches one cache line and
/// never branches on its length.
pub struct TextMap<V> {
    /// A power of two of them, at most half used, probed in turn.
    slots: Vec<Slot<V>>,
    len: usize,
    long_keys: Vec<u8>,
    seeds: [u64; 2],
}

#[derive(Default)]
struct Slot<V> {
    key: Packed,
    value: V,
}

/// All zeros in a free slot. A short key is its bytes, zeros, and its length plus one. A long key
/// is its start and length in `long_keys`, seven bytes of its hash, and [`LONG`].
#[derive(Clone, Copy, Default, PartialEq)]
struct Packed([u64; 2]);

impl Packed {
    #[inline]
    fn kind(self) -> u8 {
        (self.0[1] >> 56) as u8
    }

    #[inline]
    fn is_free(self) -> bool {
        self.0[1] == 0
    }

    #[inline]
    fn number(self) -> u128 {
        u128::from(self.0[1]) << 64 | u128::from(self.0[0])
    }

    #[inline]
    fn long_range(self) -> std::ops::Range<usize> {
        let start = (self.0[0] >> 32) as usize;
        start..start + self.0[0] as u32 as usize
    }

    #[inline]
    fn set_long_range(&mut self, start: usize, len: usize) {
        let start = u32::try_from(start).expect("a map's keys fit 4 GiB");
        self.0[0] = u64::from(start) << 32 | len as u64;
    }
}

/// A long key, 16 bytes at a time. The last piece may overlap the one before.
#[inline(always)]
fn pieces(key: &[u8]) -> impl Iterator<Item = u128> {
    let but_last = key[..key.len() - 1].as_chunks().0;
    but_last.iter().chain(key.last_chunk()).map(|piece| u128::from_le_bytes(*piece))
}

/// For long keys. Most are too short to be worth the call that `==` makes.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    let pairs = std::iter::zip(a.as_chunks::<16>().0, b.as_chunks().0);
    a.len() == b.len() && a.last_chunk::<16>() == b.last_chunk() && { pairs }.all(|(a, b)| a == b)
}

/// A key that has been hashed for one map.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    packed: Packed,
    hash: u32,
    /// The bytes of a long key.
    long: &'a [u8],
}

impl Sought<'_> {
    /// Lends the key to `take`.
    #[inline(always)]
    pub(crate) fn with_text(self, take: impl FnOnce(Text)) {
        let mut short = [0; 32];
        short[..16].copy_from_slice(&self.packed.number().to_le_bytes());
        take(match self.packed.kind() {
            LONG => self.long.into(),
            kind => Text::within(&short, 0..usize::from(kind) - 1),
        })
    }
}

impl<V: Default> Default for TextMap<V> {
    fn default() -> Self {
        let hasher = RandomState::default();
        let seeds = [0, 1].map(|number| hasher.hash_one(number));
        let slots = memory::defaults(FIRST_CAPACITY);
        Self { slots, len: 0, long_keys: Vec::new(), seeds }
    }
}

impl<V> TextMap<V> {
    /// The number of keys.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The value of `key`, if it has one.
    #[inline(always)]
    pub fn get_mut(&mut self, key: Text) -> Option<&mut V> {
        self.get_sought(self.sought(key))
    }

    /// The same, to read.
    #[inline]
    pub fn get(&self, key: Text) -> Option<&V> {
        self.find(self.sought(key)).ok().map(|index| &self.slots[index].value)
    }

    /// Starts to fetch the slots of keys that are about to be looked up, if that pays.
    #[inline]
    pub(crate) fn expect<'a>(&self, keys: impl Iterator<Item = Text<'a>>) {
        if self.len >= CACHED_KEYS {
            keys.for_each(|key| self.prefetch(self.sought(key).hash));
        }
    }

    /// A slot can straddle two cache lines, and the next one is often probed too.
    #[inline(always)]
    fn prefetch(&self, hash: u32) {
        memory::prefetch(&self.slots, self.home(hash));
        memory::prefetch(&self.slots, self.home(hash) + 1);
    }

    #[inline(always)]
    pub(crate) fn get_sought(&mut self, key: Sought) -> Option<&mut V> {
        // With an index of its own, the short key's path needs no second check of it.
        if key.long.is_empty() {
            let index = self.find(key).ok()?;
            return Some(&mut self.slots[index].value);
        }
        let index = self.find_long(key.packed.0[1], key.hash, key.long).ok()?;
        self.slots.get_mut(index).map(|slot| &mut slot.value)
    }

    /// The memory needed to take one more key, which counts old and new slots if it must grow.
    #[inline]
    pub(crate) fn bytes_needed(&self) -> usize {
        let slots = mem::size_of_val(self.slots.as_slice());
        self.long_keys.len() + if self.must_grow() { 3 * slots } else { slots }
    }

    #[inline(always)]
    pub(crate) fn sought<'a>(&self, key: Text<'a>) -> Sought<'a> {
        if key.len() > INLINE_BYTES {
            let packed = Packed([0, self.mark_of_long(key.bytes())]);
            return Sought { packed, hash: self.hash(0, packed.0[1]), long: key.bytes() };
        }
        let bytes = key.packed();
        let packed = Packed([bytes as u64, (bytes >> 64) as u64 | (key.len() as u64 + 1) << 56]);
        Sought { packed, hash: self.hash(packed.0[0], packed.0[1]), long: &[] }
    }

    #[inline(always)]
    fn mark_of_long(&self, key: &[u8]) -> u64 {
        let mix = |hash, piece: u128| self.mix(piece as u64 ^ hash, (piece >> 64) as u64);
        pieces(key).fold(key.len() as u64, mix) | u64::from(LONG) << 56
    }

    #[inline(always)]
    fn mix(&self, low: u64, high: u64) -> u64 {
        let product = u128::from(low ^ self.seeds[0]) * u128::from(high ^ self.seeds[1]);
        product as u64 ^ (product >> 64) as u64
    }

    #[inline(always)]
    fn hash(&self, low: u64, high: u64) -> u32 {
        // The second multiplication spreads keys that differ little, whatever the seeds are.
        (self.mix(low, high).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        hash as usize & (self.slots.len() - 1)
    }

    /// The slot of `key`, or else the free slot where it would go.
    #[inline(always)]
    fn find(&self, Sought { packed, hash, long }: Sought) -> Result<usize, usize> {
        if long.is_empty() {
            self.probe(hash, |held| held.number() == packed.number())
        } else {
            self.find_long(packed.0[1], hash, long)
        }
    }

    #[inline(never)]
    fn find_long(&self, mark: u64, hash: u32, key: &[u8]) -> Result<usize, usize> {
        self.probe(hash, |held| {
            held.0[1] == mark && are_equal(&self.long_keys[held.long_range()], key)
        })
    }

    #[inline(always)]
    fn probe(&self, mut hash: u32, is_it: impl Fn(Packed) -> bool) -> Result<usize, usize> {
        loop {
            let index = self.home(hash);
            let held = self.slots[index].key;
            if is_it(held) {
                return Ok(index);
            }
            if held.is_free() {
                return Err(index);
            }
            hash = hash.wrapping_add(1);
        }
    }

    #[inline]
    fn must_grow(&self) -> bool {
        // While a map is small, more room is cheap and saves mispredicted probes.
        let slots_per_key = if self.slots.len() < ROOMY_CAPACITY { 4 } else { 2 };
        slots_per_key * self.len >= self.slots.len()
    }
}

impl<V: Default> TextMap<V> {
    /// The value of `key`, which starts as the default.
    #[inline]
    pub fn entry(&mut self, key: Text) -> &mut V {
        self.entry_sought(self.sought(key))
    }

    #[inline]
    pub(crate) fn entry_sought(&mut self, key: Sought) -> &mut V {
        let index = self.find(key).unwrap_or_else(|vacancy| self.insert(key, vacancy));
        &mut self.slots[index].value
    }

    #[inline]
    fn insert(&mut self, Sought { mut packed, hash, long }: Sought, mut index: usize) -> usize {
        if self.must_grow() {
            self.grow();
            index = self.free_slot(hash);
        }
        if !long.is_empty() {
            packed.set_long_range(self.long_keys.len(), long.len());
            self.long_keys.extend_from_slice(long);
        }
        self.slots[index].key = packed;
        self.len += 1;
        index
    }

    #[cold]
    fn grow(&mut self) {
        let larger = memory::defaults(2 * self.slots.len());
        for slot in mem::replace(&mut self.slots, larger) {
            if !slot.key.is_free() {
                let [low, high] = slot.key.0;
                let hash = self.hash(if slot.key.kind() == LONG { 0 } else { low }, high);
                let index = self.free_slot(hash);
                self.slots[index] = slot;
            }
        }
    }

    #[inline]
    fn free_slot(&self, hash: u32) -> usize {
        self.probe(hash, |_| false).unwrap_or_else(|index| index)
    }
}

#[test]
fn counts_and_orders_as_a_btree_does() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut map = TextMap::<u64>::default();
    for (keys, longest) in [(0, 1), (30_000, 40), (10, 20), (30_000, 15), (9_000, 90)] {
        let mut plain = std::collections::BTreeMap::<Vec<u8>, u64>::new();
        for _ in 0..keys {
            let byte = |random: &mut fastrand::Rng| b"\0aaaaaaaaa\xff"[random.usize(..11)];
            let key: Vec<u8> = (0..random.usize(..=longest)).map(|_| byte(&mut random)).collect();
            *map.entry(Text::from(&key)) += 1;
            *plain.entry(key).or_default() += 1;
        }
        let mut drained = Vec::new();
        map.drain_sorted(|key, count| drained.push((key.to_vec(), count)));
        assert!(drained.into_iter().eq(plain));
    }
}
