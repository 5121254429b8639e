//! The spelling and the order of document ids.

use std::borrow::Cow;
use std::cmp::Ordering;

use percent_encoding::{percent_decode, percent_encode_byte};

use crate::bytes::{Field, Padded, Text};
use crate::sort::Prefix;

/// The rank of a number of more than [`RANKED_DIGITS`] digits.
const LONG_NUMBER: u64 = u64::MAX - 1;
const NOT_A_NUMBER: u64 = u64::MAX;
pub(super) const RANKED_DIGITS: usize = 19;

/// A document's id as a posting spells it, with space, `:` and `%` percent-encoded.
///
/// Ids made of digits come first, in the order of their values; all others follow, in the byte
/// order of their plain spelling.
#[derive(Clone, Copy, Debug)]
pub struct DocId<'a> {
    /// Settles most comparisons: the value of a number.
    rank: u64,
    encoded: Text<'a>,
}

impl<'a> DocId<'a> {
    /// The id that is spelled `encoded` in a posting.
    #[inline]
    pub fn new(encoded: Text<'a>) -> Self {
        let mut value = 0_u64;
        for &byte in encoded.iter() {
            if !byte.is_ascii_digit() {
                return Self { rank: NOT_A_NUMBER, encoded };
            }
            value = value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
        }
        let is_long = encoded.len() > RANKED_DIGITS && significant(&encoded).len() > RANKED_DIGITS;
        Self { rank: if is_long { LONG_NUMBER } else { value }, encoded }
    }

    /// Spells the id `plain` in `buffer`.
    #[inline]
    pub fn encode(plain: Text, buffer: &'a mut Padded) -> Self {
        buffer.fill(|buffer| {
            for &byte in plain.iter() {
                match byte {
                    b' ' | b':' | b'%' => percent_encode_byte(byte).write(buffer),
                    _ => buffer.push(byte),
                }
            }
        });
        Self::new(buffer.text())
    }

    /// As a posting spells it.
    #[inline]
    pub fn encoded(self) -> Text<'a> {
        self.encoded
    }

    /// As the user spells it.
    #[inline]
    pub fn plain(self) -> Plain<'a> {
        Plain(self)
    }

    /// A key whose byte order is the order of the ids, so that any shuffle sorts them.
    #[inline]
    pub fn sort_key(self) -> SortKey<'a> {
        SortKey(self)
    }

    /// The same id, borrowed from a copy of its spelling, without reading it again.
    #[inline]
    pub(super) fn with_rank(rank: u64, encoded: Text<'a>) -> Self {
        Self { rank, encoded }
    }

    #[inline]
    pub(super) fn rank(self) -> u64 {
        self.rank
    }

    /// What a merge orders it by. Only a short number is told from all other ids by that alone.
    #[inline]
    pub(super) fn prefix(self) -> Prefix {
        let rank = u128::from(self.rank) << 64;
        match self.rank {
            ..LONG_NUMBER => Prefix::new(rank | self.encoded.len() as u128, 0),
            _ => Prefix::new(rank, usize::MAX),
        }
    }

    /// The error for an id that was met twice.
    #[cold]
    pub fn repeated(self) -> anyhow::Error {
        let plain = self.plain().bytes();
        anyhow::anyhow!(
            "two documents have the id {:?}; give each its own, or name lines by their place with \
             --doc-id offset, or whole files by their paths with --doc-id file; if it is a column's \
             name, give --header yes",
            Text::from(&plain)
        )
    }

    #[inline(never)]
    fn break_tie(self, other: Self) -> Ordering {
        let (a, b) = (self.encoded, other.encoded);
        match self.rank {
            NOT_A_NUMBER if a.position(b'%').or(b.position(b'%')).is_none() => a.cmp(&b),
            NOT_A_NUMBER => percent_decode(&a).cmp(percent_decode(&b)),
            _ => {
                let order =
                    |id: Text<'a>| (significant(&id).len(), significant(id.bytes()), id.len());
                order(a).cmp(&order(b))
            }
        }
    }
}

/// Digits without their leading zeros.
fn significant(digits: &[u8]) -> &[u8] {
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}

impl Ord for DocId<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.rank.cmp(&other.rank) {
            // 7 comes before 007.
            Ordering::Equal if self.rank < LONG_NUMBER => {
                self.encoded.len().cmp(&other.encoded.len())
            }
            Ordering::Equal => self.break_tie(*other),
            unequal => unequal,
        }
    }
}

impl PartialEq for DocId<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
            && self.encoded.len() == other.encoded.len()
            && (self.rank < LONG_NUMBER || self.encoded == other.encoded)
    }
}

impl Eq for DocId<'_> {}

impl PartialOrd for DocId<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Field for DocId<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        self.encoded.write(line);
    }
}

/// See [`DocId::plain`].
pub struct Plain<'a>(DocId<'a>);

impl<'a> Plain<'a> {
    /// The id's own bytes.
    pub fn bytes(&self) -> Cow<'a, [u8]> {
        percent_decode(self.0.encoded.bytes()).into()
    }
}

impl Field for Plain<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        if self.0.rank == NOT_A_NUMBER { self.bytes().write(line) } else { self.0.write(line) }
    }
}

/// A number is a letter that tells its length, then its digits (`A7`, `B12`), with any leading
/// zeros moved to the end. Another id is `_` and its plain spelling.
pub struct SortKey<'a>(DocId<'a>);

impl Field for SortKey<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        let id = self.0;
        if id.rank == NOT_A_NUMBER {
            line.push(b'_');
            return id.plain().write(line);
        }
        let zeros = id.encoded.len() - significant(&id.encoded).len();
        match id.encoded.len() - zeros {
            digits @ ..26 => line.push(b'@' + digits as u8),
            digits => format!("Z{digits:010}").write(line),
        }
        id.encoded.slice(zeros..id.encoded.len()).write(line);
        line.resize(line.len() + zeros, b'0');
    }
}

#[test]
fn ids_and_their_keys_sort_as_numbers_then_text() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut make = || {
        let alphabet: &[u8] = [&b"00019"[..], b"0", b"01 :%!a~2"][random.usize(..3)];
        let longest = [2, 4, 30][random.usize(..3)];
        (0..random.usize(1..=longest)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
    };
    let plain_order = |id: &Vec<u8>| match str::from_utf8(id).unwrap().parse::<u128>() {
        Ok(number) => (number, id.len(), Vec::new()),
        Err(_) => (u128::MAX, 0, id.clone()),
    };
    fn spelled(field: impl Field) -> Vec<u8> {
        let mut bytes = Vec::new();
        field.write(&mut bytes);
        bytes
    }
    for _ in 0..30_000 {
        let (a, b, mut buffer_a, mut buffer_b) =
            (make(), make(), Padded::default(), Padded::default());
        let id_a = DocId::encode(Text::from(&a), &mut buffer_a);
        let id_b = DocId::encode(Text::from(&b), &mut buffer_b);
        let expected = plain_order(&a).cmp(&plain_order(&b));
        assert_eq!(id_a.cmp(&id_b), expected, "{id_a:?} {id_b:?}");
        assert_eq!(spelled(id_a.sort_key()).cmp(&spelled(id_b.sort_key())), expected);
        assert_eq!(id_a == id_b, a == b);
        assert_eq!(spelled(id_a.plain()), a);
        assert!(!id_a.encoded().iter().any(|byte| b" :".contains(byte)));
    }
}
