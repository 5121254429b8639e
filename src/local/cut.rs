//! Cutting a program's lines into keys and values, and joining those into lines again.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use memchr::memmem;

use crate::bytes::scan::{LANES, equal};
use crate::task::Text;

/// A line, with its LF, and where its key ends.
#[derive(Clone, Copy, Debug)]
pub struct CutLine<'a> {
    /// The whole line.
    pub line: Text<'a>,
    /// With too few separators, the key is all of the line but its LF.
    pub key_len: usize,
}

impl<'a> CutLine<'a> {
    /// The key.
    #[inline]
    pub fn key(&self) -> Text<'a> {
        self.line.slice(0..self.key_len)
    }

    /// Whether a separator follows the key.
    #[inline]
    pub fn is_cut(&self) -> bool {
        self.key_len + 1 < self.line.len()
    }
}

#[inline(always)]
fn find<S: Simd>([low, high]: [u8x64<S>; 2], byte: u8) -> u128 {
    u128::from(equal(high, byte)) << LANES | u128::from(equal(low, byte))
}

/// Cuts each line at the Nth separator.
#[derive(Clone, Debug)]
pub struct KeyCutter {
    separator: Vec<u8>,
    fields: usize,
    finder: memmem::Finder<'static>,
}

impl KeyCutter {
    /// Keys have `fields` fields. With an empty separator, lines are keys without values.
    pub fn new(separator: Vec<u8>, fields: usize) -> KeyCutter {
        KeyCutter { finder: memmem::Finder::new(&separator).into_owned(), separator, fields }
    }

    /// The number of fields in a key.
    pub fn fields(&self) -> usize {
        self.fields
    }

    /// What ends a field.
    pub fn separator(&self) -> &[u8] {
        &self.separator
    }

    /// Whether this is `keyonlytext`.
    pub fn is_key_only(&self) -> bool {
        self.separator.is_empty()
    }

    /// Calls `each` with every one of the LF-ended `lines`.
    #[inline]
    pub fn cut<'a, E>(
        &self,
        lines: &'a [u8],
        mut each: impl FnMut(CutLine<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        dispatch!(Level::new(), simd => self.cut_with(simd, lines, &mut each))
    }

    #[inline(always)]
    fn cut_with<'a, S: Simd, E>(
        &self,
        simd: S,
        mut lines: &'a [u8],
        each: &mut impl FnMut(CutLine<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        while !lines.is_empty() {
            let cut = self.cut_short_line(simd, lines).unwrap_or_else(|| self.cut_line(lines));
            lines = &lines[cut.line.len()..];
            each(cut)?;
        }
        Ok(())
    }

    /// Cuts the first line with one look, if it fits two vectors and has no longer separator to find.
    #[inline(always)]
    fn cut_short_line<'a, S: Simd>(&self, simd: S, lines: &'a [u8]) -> Option<CutLine<'a>> {
        let [low, high] = [0, LANES].map(|at| lines.get(at..at + LANES));
        let (low, high) = (u8x64::from_slice(simd, low?), u8x64::from_slice(simd, high?));

        let end = std::num::NonZero::new(find([low, high], b'\n'))?.trailing_zeros();
        let later = match (&self.separator[..], self.fields) {
            ([], _) | (_, 128..) => 0,
            (&[separator], fields) => (1..fields)
                .fold(find([low, high], separator), |mask, _| mask & mask.wrapping_sub(1)),
            _ => return None,
        };
        let key_len = later.trailing_zeros().min(end) as usize;
        Some(CutLine { line: Text::within(lines, 0..end as usize + 1), key_len })
    }

    #[inline(never)]
    fn cut_line<'a>(&self, lines: &'a [u8]) -> CutLine<'a> {
        let end = memchr::memchr(b'\n', lines).expect("every line has an end");
        let key_len = match self.separator[..] {
            [] => None,
            [byte] => memchr::memchr_iter(byte, &lines[..end]).nth(self.fields - 1),
            _ => self.finder.find_iter(&lines[..end]).nth(self.fields - 1),
        };
        CutLine { line: Text::within(lines, 0..end + 1), key_len: key_len.unwrap_or(end) }
    }

    /// The value of a line that this has cut.
    #[inline]
    pub fn value<'a>(&self, cut: CutLine<'a>) -> &'a [u8] {
        cut.line
            .bytes()
            .get(cut.key_len + self.separator.len()..cut.line.len() - 1)
            .unwrap_or_default()
    }
}

/// Writes a record as key, separator, value and LF, even if the value is empty.
#[derive(Clone, Debug)]
pub struct Joiner {
    /// What follows the key.
    pub separator: Vec<u8>,
    /// False for `keyonlytext`.
    pub with_value: bool,
}

impl Joiner {
    /// Joins with `separator`.
    pub fn new(separator: Vec<u8>) -> Joiner {
        Joiner { separator, with_value: true }
    }

    /// Writes keys alone.
    pub fn key_only() -> Joiner {
        Joiner { separator: Vec::new(), with_value: false }
    }

    /// The pieces of a record's line.
    #[inline]
    pub fn join<'a>(&'a self, key: &'a [u8], value: &'a [u8]) -> [&'a [u8]; 4] {
        [key, &self.separator, if self.with_value { value } else { b"" }, b"\n"]
    }

    /// Whether joining gives back any line in which `cutter` found its separator.
    pub fn restores(&self, cutter: &KeyCutter) -> bool {
        self.with_value && self.separator == cutter.separator
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;

    #[test]
    fn lines_of_any_length_are_cut_at_the_nth_separator() {
        let mut random = fastrand::Rng::with_seed(0);
        for (separator, fields) in itertools::iproduct!([":", "::"], [1, 2, 5, 70]) {
            let mut text = Vec::from_iter(
                (0..20_000).map(|_| b"\n::::::::abcdefghijklmnopqrstuvwxyz"[random.usize(..35)]),
            );
            text.push(b'\n');
            let mut expected = text.lines();
            let check = |cut: CutLine| {
                let line = expected.next().unwrap();
                let key = bstr::join(separator, line.split_str(separator).take(fields));
                assert_eq!((cut.key().bytes(), &cut.line[..line.len()]), (&key[..], line));
                anyhow::Ok(())
            };
            KeyCutter::new(separator.into(), fields).cut(&text, check).unwrap();
            assert_eq!(expected.next(), None);
        }
    }
}
