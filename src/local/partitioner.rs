//! Which reducer gets a key: Hadoop's hashes, to the bit.

use super::key_fields::KeyFields;
use crate::task::Text;

/// A job's partitioner.
#[derive(Clone, Debug)]
pub enum Partitioner {
    /// The default: a hash of the key's bytes.
    Hash,
    /// `KeyFieldBasedPartitioner` with options.
    Fields(KeyFields),
    /// `KeyFieldBasedPartitioner` without options: Java's hash of the key as a string.
    Utf16,
    /// The default, for keys that are byte offsets.
    Offset,
}

impl Partitioner {
    /// The reducer, out of `reducers`, that gets `key`.
    #[inline(always)]
    pub fn partition(&self, key: Text, reducers: u32) -> u32 {
        if reducers == 1 {
            return 0;
        }
        let quick = match self {
            Partitioner::Hash => hash_ascii(1, key),
            Partitioner::Fields(fields) => fields.only_first(key).and_then(|it| hash_ascii(0, it)),
            _ => None,
        };
        let hash = (quick.unwrap_or_else(|| self.hash(key.bytes())) & i32::MAX) as u32;
        if reducers.is_power_of_two() { hash & (reducers - 1) } else { hash % reducers }
    }

    #[inline(never)]
    fn hash(&self, key: &[u8]) -> i32 {
        match self {
            Partitioner::Hash => hash_bytes(1, key),
            Partitioner::Fields(fields) if key.is_ascii() => hash_fields(fields, key),
            Partitioner::Fields(fields) => hash_fields(fields, java_string(key).as_bytes()),
            Partitioner::Utf16 => {
                java_string(key).encode_utf16().fold(0, |hash, unit| mix(hash, unit.into()))
            }
            Partitioner::Offset => key
                .iter()
                .fold(0i32, |n, digit| n.wrapping_mul(10).wrapping_add((digit - b'0').into())),
        }
    }

    /// The `-k` ranges, if there are any.
    pub fn fields(&self) -> Option<&KeyFields> {
        match self {
            Partitioner::Fields(fields) => Some(fields),
            _ => None,
        }
    }
}

#[inline]
fn mix(hash: i32, next: i32) -> i32 {
    hash.wrapping_mul(31).wrapping_add(next)
}

/// Java's bytes are signed.
#[inline]
fn hash_bytes(hash: i32, bytes: &[u8]) -> i32 {
    bytes.iter().fold(hash, |hash, &byte| mix(hash, (byte as i8).into()))
}

/// As [`hash_bytes`], sixteen bytes at a time, where all are ASCII.
#[inline(always)]
fn hash_ascii(mut hash: i32, mut text: Text) -> Option<i32> {
    const POWERS: [i32; 17] = {
        let (mut powers, mut n) = ([1_i32; 17], 1);
        while n <= 16 {
            powers[n] = powers[n - 1].wrapping_mul(31);
            n += 1;
        }
        powers
    };
    let of_eight = |bytes: u64| {
        const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
        const EVEN_PAIRS: u64 = 0x0000_ffff_0000_ffff;
        let pairs = (bytes & EVEN) * 31 + (bytes >> 8 & EVEN);
        let fours = (pairs & EVEN_PAIRS) * 31 * 31 + (pairs >> 16 & EVEN_PAIRS);
        (fours as i32).wrapping_mul(POWERS[4]).wrapping_add((fours >> 32) as i32)
    };
    loop {
        let len = text.len().min(16);
        // Leading zeros add nothing, so the last byte can always stand in the last place.
        let bytes = text.packed().unbounded_shl(128 - 8 * len as u32);
        let [first, second] = [bytes as u64, (bytes >> 64) as u64];
        if (first | second) & 0x8080_8080_8080_8080 != 0 {
            return None;
        }
        let more = of_eight(first).wrapping_mul(POWERS[8]).wrapping_add(of_eight(second));
        hash = hash.wrapping_mul(POWERS[len]).wrapping_add(more);
        if text.len() <= 16 {
            return Some(hash);
        }
        text = text.slice(16..text.len());
    }
}

#[inline]
fn hash_fields(fields: &KeyFields, key: &[u8]) -> i32 {
    fields.ranges.iter().filter_map(|range| fields.select(range, key)).fold(0, hash_bytes)
}

/// `bytes` as Java decodes them. It differs from Rust only in giving an encoded surrogate one
/// U+FFFD, not one for each byte.
pub(super) fn java_string(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let (mut text, mut rest) = (String::new(), bytes);
    while let Some(chunk) = rest.utf8_chunks().next() {
        text.push_str(chunk.valid());
        rest = &rest[chunk.valid().len()..];
        let invalid = match rest {
            [] => break,
            [0xED, 0xA0..=0xBF, 0x80..=0xBF, ..] => 3,
            [0xED, 0xA0..=0xBF, ..] => 2,
            _ => chunk.invalid().len(),
        };
        text.push(char::REPLACEMENT_CHARACTER);
        rest = &rest[invalid..];
    }
    text.into()
}

#[test]
fn the_quick_hashes_are_the_plain_ones() {
    let mut random = fastrand::Rng::with_seed(0);
    let by = |options, separator: &str| {
        Partitioner::Fields(KeyFields::parse(options, separator.into(), &mut Vec::new()).unwrap())
    };
    let ranges = ["-k1,1", "-k1,1 -k2,2", "-k1.2,1", "-k1,1.2", "-k1", "-k2,2"];
    let all = ranges.map(|range| by(range, "\t")).into_iter();
    for partitioner in all.chain([by("-k1,1", "a\t"), by("-k1,1", "é"), Partitioner::Hash]) {
        for _ in 0..5000 {
            let alphabet = b"\t\0\x7faaaaaaaaabcdefghijklmnopqrstuvw\xc3\xa9";
            let buffer: Vec<u8> = (0..60).map(|_| *random.choice(alphabet).unwrap()).collect();
            let key = Text::within(&buffer, 0..random.usize(..=60));
            let plain = (partitioner.hash(&key) & i32::MAX) as u32 % 1_000_003;
            assert_eq!(partitioner.partition(key, 1_000_003), plain, "{partitioner:?} {key:?}");
        }
    }
}
