//! How names and lists are spelled in the lines that pass between steps.

use anyhow::{Context, Result};

use crate::bytes::scan::{LANES, piece_ends};
use crate::input::{Decimal, from_wire};
use crate::task::{Field, Text};

/// Writes a name from the wire as the user wrote it: `out.emit((Shown(node), rank))`.
///
/// The two spellings sort differently, so show names before a job's last shuffle.
#[derive(Clone, Copy)]
pub struct Shown<'a>(pub Text<'a>);

impl Field for Shown<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        match self.0.position(b'%') {
            None => self.0.write(line),
            Some(_) => from_wire(&self.0).write(line),
        }
    }
}

/// Writes a number with leading zeros, so that byte order is the order of numbers.
#[derive(Clone, Copy)]
pub struct Sortable(pub u64);

impl Field for Sortable {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        const WIDEST: u32 = u64::MAX.ilog10();
        line.resize(line.len() + (WIDEST - self.0.max(1).ilog10()) as usize, b'0');
        self.0.write(line);
    }
}

/// The entries of a list, which may be empty.
#[inline]
pub fn neighbours(list: Text<'_>) -> impl Iterator<Item = Text<'_>> + Clone {
    Entries { list, start: 0, vector: 0, ends: piece_ends(list, b' ') }
}

/// Finds the ends of a list's entries a vector at a time.
#[derive(Clone)]
struct Entries<'a> {
    list: Text<'a>,
    start: usize,
    /// Where the vector starts, and its ends that are still to come.
    vector: usize,
    ends: u64,
}

impl<'a> Iterator for Entries<'a> {
    type Item = Text<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Text<'a>> {
        loop {
            while self.ends == 0 {
                self.vector += LANES;
                if self.vector > self.list.len() {
                    return None;
                }
                self.ends = piece_ends(self.list.slice(self.vector..self.list.len()), b' ');
            }
            let end = self.vector + self.ends.trailing_zeros() as usize;
            self.ends &= self.ends - 1;
            let start = std::mem::replace(&mut self.start, end + 1);
            if start < end {
                return Some(self.list.slice(start..end));
            }
        }
    }
}

/// How many entries a list has, without taking it apart.
#[inline]
pub fn list_len(list: &[u8]) -> usize {
    if list.is_empty() { 0 } else { memchr::memchr_iter(b' ', list).count() + 1 }
}

/// The name and the weight in an entry of a weighted list.
#[inline]
pub fn name_and_weight(entry: Text<'_>) -> Result<(Text<'_>, Text<'_>)> {
    entry.rsplit_once(b':').with_context(|| format!("{entry:?} is not name:weight"))
}

/// The lesser of two weights. Of two spellings of one number, the first in byte order.
pub(super) fn lighter<'a>(a: Text<'a>, b: Text<'a>) -> Text<'a> {
    std::cmp::min_by_key(a, b, |&weight| (weight.parse::<Decimal>().ok(), weight))
}

#[test]
fn a_name_comes_back_from_the_wire() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let name: Vec<u8> = (0..random.usize(..9)).map(|_| b"% 205:"[random.usize(..6)]).collect();
        let wire = crate::input::to_wire(&name);
        assert!(!wire.contains(&b' '));
        assert_eq!(from_wire(&wire), name);
    }
}

#[test]
fn a_list_has_the_entries_between_its_spaces_whatever_follows_it() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let rarity = random.usize(2..90);
        let byte = |_| if random.usize(..rarity) == 0 { b' ' } else { b'n' };
        let buffer: Vec<u8> = (0..260).map(byte).collect();
        let list = Text::within(&buffer, 0..random.usize(..=260));
        let plain = list.bytes().split(|&byte| byte == b' ').filter(|entry| !entry.is_empty());
        assert!(neighbours(list).map(Text::bytes).eq(plain), "{list:?}");
    }
}
