//! Borrowed bytes that are quick to cut, compare and copy.

use std::fmt;
use std::ops::{Deref, Range};

use bstr::ByteSlice;

/// A line, a field or a word, borrowed from a buffer. It works wherever a `&[u8]` does.
///
/// It also sees what follows it in that buffer, so a short text is loaded as one 16-byte number
/// with no branch on its length.
#[derive(Clone, Copy, Default)]
pub struct Text<'a> {
    with_tail: &'a [u8],
    len: usize,
}

/// `LOW_BYTES[n]` keeps the first `n` bytes of a little-endian number.
const LOW_BYTES: [u128; 17] = {
    let mut masks = [u128::MAX; 17];
    let mut n = 0;
    while n < 16 {
        masks[n] = (1 << (8 * n)) - 1;
        n += 1;
    }
    masks
};

impl<'a> Text<'a> {
    /// No bytes.
    pub const EMPTY: Self = Self { with_tail: &[0; 32], len: 0 };

    /// The bytes of `buffer` in `range`. Fastest when 32 more bytes follow its start.
    #[inline]
    pub fn within(buffer: &'a [u8], range: Range<usize>) -> Self {
        Self { with_tail: &buffer[range.start..], len: range.end - range.start }
    }

    /// The bytes, for as long as their buffer lives.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.with_tail[..self.len]
    }

    /// The length in bytes.
    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are no bytes.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// A part of this text.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        // Two checks compile to fewer instructions than one with `&&`.
        assert!(range.start <= range.end);
        assert!(range.end <= self.len, "a part of a text lies within it");
        Self::within(self.with_tail, range)
    }

    /// The first 16 bytes as a little-endian number, with zeros past the end.
    #[inline]
    pub(crate) fn packed(self) -> u128 {
        match self.window() {
            Some(window) => u128::from_le_bytes(*window) & LOW_BYTES[self.len.min(16)],
            None => Self::packed_at_end_of_buffer(self.bytes()),
        }
    }

    /// The first 8 bytes as a number. Texts whose prefixes differ are in the same order as those.
    #[inline]
    pub(crate) fn prefix(self) -> u64 {
        (self.packed() as u64).swap_bytes()
    }

    #[cold]
    fn packed_at_end_of_buffer(bytes: &[u8]) -> u128 {
        let mut padded = [0; 16];
        padded[..bytes.len()].copy_from_slice(bytes);
        u128::from_le_bytes(padded)
    }

    /// A copy to hand to a function that is not inlined. Handing over the text itself would keep
    /// it in memory on the hot path too, where reading it back stalls the processor.
    #[inline(always)]
    pub(crate) fn detached(self) -> Self {
        Self { with_tail: self.with_tail, len: std::hint::black_box(self.len) }
    }

    /// `N` bytes from the start of this text, which may run past its end.
    #[inline]
    pub(crate) fn window<const N: usize>(self) -> Option<&'a [u8; N]> {
        self.with_tail.first_chunk()
    }

    /// 16 bytes from `start`, which may run or lie past the end of this text.
    #[inline(always)]
    pub(crate) fn window_at(self, start: usize) -> Option<&'a [u8; 16]> {
        self.with_tail.get(start..start + 16)?.first_chunk()
    }

    /// Appends it to `buffer`. Up to `N` bytes are copied as a fixed size and the excess dropped,
    /// which avoids a call and a branch on the length.
    #[inline(always)]
    pub(crate) fn append_to<const N: usize>(self, buffer: &mut Vec<u8>) {
        match self.window::<N>() {
            Some(window) if self.len <= N => {
                let end = buffer.len() + self.len;
                buffer.extend_from_slice(window);
                buffer.truncate(end);
            }
            _ => buffer.extend_from_slice(self.bytes()),
        }
    }

    /// Where `byte` first occurs.
    #[inline(always)]
    pub fn position(self, byte: u8) -> Option<usize> {
        let Some(window) = self.window() else {
            return self.iter().position(|&other| other == byte);
        };
        let at = super::scan::find_in_window(window, byte).trailing_zeros() as usize;
        if at < self.len.min(16) {
            Some(at)
        } else if self.len <= 16 {
            None
        } else {
            Self::position_after_window(self.with_tail, self.len, byte)
        }
    }

    /// A second window is quicker than a search that is made for long texts.
    #[inline(never)]
    fn position_after_window(with_tail: &[u8], len: usize, byte: u8) -> Option<usize> {
        match with_tail[16..].first_chunk().map(|it| super::scan::find_in_window(it, byte)) {
            Some(found @ 1..) => Some(16 + found.trailing_zeros() as usize).filter(|&at| at < len),
            _ => memchr::memchr(byte, &with_tail[16..len]).map(|at| at + 16),
        }
    }

    /// What comes before and after the first `separator`.
    #[inline]
    pub fn split_once(self, separator: u8) -> Option<(Self, Self)> {
        let at = self.position(separator)?;
        Some((self.slice(0..at), self.slice(at + 1..self.len)))
    }

    /// What comes before and after the last `separator`.
    #[inline]
    pub fn rsplit_once(self, separator: u8) -> Option<(Self, Self)> {
        let at = self.iter().rposition(|&byte| byte == separator)?;
        Some((self.slice(0..at), self.slice(at + 1..self.len)))
    }

    /// The pieces between separators, empty ones too.
    #[inline]
    pub fn split(self, separator: u8) -> impl Iterator<Item = Self> + Clone {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let text = rest?;
            let halves = text.split_once(separator);
            rest = halves.map(|(_, after)| after);
            Some(halves.map_or(text, |(before, _)| before))
        })
    }

    /// The first TAB-separated fields, with all that is left as the last. Missing ones are empty,
    /// as they are for Hadoop: `let [key, value] = line.fields();`
    #[inline]
    pub fn fields<const N: usize>(self) -> [Self; N] {
        // A plain loop, since the closure of `array::from_fn` is not inlined.
        let mut fields = [self; N];
        for index in 1..N {
            let rest = fields[index - 1];
            (fields[index - 1], fields[index]) =
                rest.split_once(b'\t').unwrap_or((rest, rest.slice(0..0)));
        }
        fields
    }

    /// The first `count` TAB-separated fields as one text.
    #[inline]
    pub fn first_fields(self, count: usize) -> Self {
        let mut start = 0;
        for _ in 0..count {
            match self.slice(start..self.len).position(b'\t') {
                Some(at) => start += at + 1,
                None => return self,
            }
        }
        self.slice(0..start.saturating_sub(1))
    }

    /// Reads the text as a number, or as any other type that knows its spelling.
    #[inline]
    pub fn parse<T: super::Parse>(self) -> anyhow::Result<T> {
        T::parse(self)
    }
}

/// How many leading bytes `a` and `b` share.
pub fn shared_len(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

impl Deref for Text<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.bytes()
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Text<'a> {
    #[inline]
    fn from(bytes: &'a T) -> Self {
        let bytes = bytes.as_ref();
        Self { with_tail: bytes, len: bytes.len() }
    }
}

impl PartialEq for Text<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len
            && self.packed() == other.packed()
            && (self.len <= 16 || self[16..] == other[16..])
    }
}

impl Eq for Text<'_> {}

impl Ord for Text<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let prefix = |text: &Self| text.packed().swap_bytes();
        prefix(self).cmp(&prefix(other)).then_with(|| self.bytes().cmp(other.bytes()))
    }
}

impl PartialOrd for Text<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self.as_bstr(), formatter)
    }
}

/// For messages: quoted, with odd bytes escaped, and cut short.
impl fmt::Debug for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN_CHARACTERS: usize = 120;
        match self.char_indices().nth(SHOWN_CHARACTERS) {
            Some((end, ..)) => write!(formatter, "{:?}…", self[..end].as_bstr()),
            None => write!(formatter, "{:?}", self.as_bstr()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_plain_slices_whatever_follows_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let buffer: Vec<u8> =
                (0..60).map(|_| b"\0\x01\t\x08aaaaaa\xff"[random.usize(..11)]).collect();
            let [a, b] = [(); 2].map(|()| {
                let start = random.usize(..60);
                start..random.usize(start..=60)
            });
            let (text, plain) = (Text::within(&buffer, a.clone()), &buffer[a]);
            let (other, other_plain) = (Text::within(&buffer, b.clone()), &buffer[b]);
            for byte in [0, b'\t', 0xff] {
                assert_eq!(text.position(byte), plain.iter().position(|&b| b == byte));
            }
            let pieces: Vec<_> = plain.split(|&b| b == b'\t').collect();
            assert_eq!(text.split(b'\t').map(Text::bytes).collect::<Vec<_>>(), pieces);
            assert_eq!(text.first_fields(2).bytes(), pieces[..pieces.len().min(2)].join(&b'\t'));
            assert_eq!(text.cmp(&other), plain.cmp(other_plain));
            assert_eq!(text == other, plain == other_plain);
        }
    }

    #[test]
    fn the_last_field_takes_the_rest_and_missing_ones_are_empty() {
        assert_eq!(Text::from("a\tb\tc").fields().map(Text::bytes), [&b"a"[..], b"b\tc"]);
        assert_eq!(Text::from("a").fields().map(Text::bytes), [&b"a"[..], b"", b""]);
    }
}
