//! Lines, borrowed from one reused buffer.

use std::io::{self, Read};

use memchr::{memchr, memmem, memrchr2};

use crate::bytes::BYTE_ORDER_MARK;
use crate::bytes::Text;
use crate::bytes::scan::{self, LANES};

/// Small enough to stay in the processor's second-level cache.
const BLOCK_BYTES: usize = 256 << 10;
/// Clearing a whole block would take longer than reading a small file.
const FIRST_BYTES: usize = 8 << 10;
/// The longest line. Positions within a block must fit 32 bits.
const LINE_LIMIT_MIB: usize = 512;

/// A stream, read as blocks of whole lines.
///
/// LF, CRLF and a lone CR each end a line, as does the end of the stream. Byte order marks are
/// dropped wherever they stand, since `cat a b` leaves them in the middle.
pub struct Input {
    reader: Box<dyn Read>,
    /// The block, then the start of the next one at `unfinished`, then room for a vector.
    buffer: Vec<u8>,
    unfinished: std::ops::Range<usize>,
    at_end: bool,
    line_ends: Vec<u32>,
    lines_before_block: u64,
    is_plain: bool,
    is_verbatim: bool,
}

impl Input {
    /// Nothing is read before the first [`next_block`](Self::next_block).
    pub fn new(reader: impl Read + 'static) -> Self {
        Self {
            reader: Box::new(reader),
            buffer: vec![0; FIRST_BYTES + LANES],
            unfinished: 0..0,
            at_end: false,
            line_ends: Vec::new(),
            lines_before_block: 0,
            is_plain: true,
            is_verbatim: false,
        }
    }

    /// For a part file, whose lines end in LF and pass as they are, at any length that 32 bits hold.
    pub fn verbatim(reader: impl Read + 'static) -> Self {
        Self { is_verbatim: true, ..Self::new(reader) }
    }

    /// Moves on to the next block, and tells whether there is one. The first is always filled,
    /// so that the head of a file is the same however a pipe delivers it.
    pub fn next_block(&mut self) -> io::Result<bool> {
        self.lines_before_block += self.line_ends.len() as u64;
        let len = self.read_whole_lines()?;
        self.is_plain = scan::line_ends(&self.buffer, len, &mut self.line_ends);
        if !self.is_plain && !self.is_verbatim {
            let cleaned = clean(&mut self.buffer[..len]);
            self.is_plain = scan::line_ends(&self.buffer, cleaned, &mut self.line_ends);
        }
        Ok(len > 0)
    }

    /// The block's lines, each with its LF.
    pub fn block(&self) -> &[u8] {
        &self.buffer[..self.start_of(self.line_count())]
    }

    /// How many lines the block holds.
    #[inline]
    pub fn line_count(&self) -> usize {
        self.line_ends.len()
    }

    /// A line of the block, without its LF.
    #[inline]
    pub fn line(&self, index: usize) -> Text<'_> {
        Text::within(&self.buffer, self.start_of(index)..self.line_ends[index] as usize)
    }

    /// The lines of the block, without their LFs.
    #[inline]
    pub fn lines(&self) -> impl ExactSizeIterator<Item = Text<'_>> {
        self.line_spans().map(|[start, end]| self.text(start as usize..end as usize))
    }

    /// Where each line of the block starts, and where its LF is.
    #[inline]
    pub(crate) fn line_spans(&self) -> impl ExactSizeIterator<Item = [u32; 2]> {
        let mut start = 0;
        self.line_ends.iter().map(move |&end| [std::mem::replace(&mut start, end + 1), end])
    }

    /// Where a line starts in the block.
    #[inline]
    pub fn start_of(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.line_ends[previous] as usize + 1)
    }

    /// Where a line's LF is, if the block has that line.
    #[inline]
    pub(super) fn end_of(&self, index: usize) -> Option<usize> {
        self.line_ends.get(index).map(|&end| end as usize)
    }

    /// Some bytes of the block.
    #[inline]
    pub(crate) fn text(&self, range: std::ops::Range<usize>) -> Text<'_> {
        Text::within(&self.buffer, range)
    }

    /// The number in the whole stream, from 1, of a line of the block.
    pub fn line_number(&self, index: usize) -> u64 {
        self.lines_before_block + index as u64 + 1
    }

    /// Whether the block is ASCII with no NUL.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Reads until the buffer starts with whole lines, and returns their length.
    fn read_whole_lines(&mut self) -> io::Result<usize> {
        self.buffer.copy_within(self.unfinished.clone(), 0);
        let mut filled = self.unfinished.len();
        let mut searched = 0;
        let len = loop {
            if self.at_end {
                if filled > 0 && !matches!(self.buffer[filled - 1], b'\n' | b'\r') {
                    self.make_room(filled)?[0] = b'\n';
                    filled += 1;
                }
                break filled;
            }
            let may_stop = self.lines_before_block > 0 || filled >= BLOCK_BYTES;
            if may_stop && filled > 0 {
                // A final CR may be half of a CRLF.
                let settled = filled - usize::from(self.buffer[filled - 1] == b'\r');
                let other_end = if self.is_verbatim { b'\n' } else { b'\r' };
                if let Some(last) = memrchr2(b'\n', other_end, &self.buffer[searched..settled]) {
                    break searched + last + 1;
                }
                searched = settled;
            }
            let room = self.make_room(filled)?.len();
            match self.reader.read(&mut self.buffer[filled..filled + room]) {
                Ok(0) => self.at_end = true,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        };
        self.unfinished = len..filled;
        Ok(len)
    }

    fn make_room(&mut self, filled: usize) -> io::Result<&mut [u8]> {
        let limit = if self.is_verbatim { 4095 } else { LINE_LIMIT_MIB };
        if filled > limit << 20 {
            let number = self.line_number(0);
            return Err(io::Error::other(format!(
                "line {number} is longer than {limit} MiB, the limit for one record"
            )));
        }
        if filled + LANES == self.buffer.len() {
            // The vector doubles its capacity, but only what is written becomes resident.
            self.buffer.resize((filled + 1).next_multiple_of(BLOCK_BYTES) + LANES, 0);
        }
        let end = (self.buffer.len() - LANES).min(filled + BLOCK_BYTES);
        Ok(&mut self.buffer[filled..end])
    }
}

/// Makes every line end an LF and drops byte order marks, in place. Returns the new length.
fn clean(block: &mut [u8]) -> usize {
    let marks = memmem::Finder::new(BYTE_ORDER_MARK);
    let len = cut_out(block, |rest| {
        let at = memchr(b'\r', rest)?;
        let is_crlf = rest.get(at + 1) == Some(&b'\n');
        rest[at] = b'\n';
        Some((at + 1, usize::from(is_crlf)))
    });
    cut_out(&mut block[..len], |rest| Some((marks.find(rest)?, BYTE_ORDER_MARK.len())))
}

/// Closes the gaps that `next_gap` finds, each a start and a length. Returns the new length.
fn cut_out(block: &mut [u8], next_gap: impl Fn(&mut [u8]) -> Option<(usize, usize)>) -> usize {
    let (mut read, mut written) = (0, 0);
    while read < block.len() {
        let (kept, dropped) = next_gap(&mut block[read..]).unwrap_or((block.len() - read, 0));
        if read != written {
            block.copy_within(read..read + kept, written);
        }
        read += kept + dropped;
        written += kept;
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out its bytes in pieces of random sizes, as a pipe does.
    struct Trickle(io::Cursor<String>, fastrand::Rng);

    impl Read for Trickle {
        fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
            let most = self.1.usize(1..200).min(target.len());
            self.0.read(&mut target[..most])
        }
    }

    #[test]
    fn every_line_end_gives_the_lines_of_a_clean_file() {
        let mut random = fastrand::Rng::with_seed(3);
        let long = "x".repeat(3 * BLOCK_BYTES);
        for pieces in [0, 1, 2, 3, 5, 50, 300_000] {
            let alphabet = ["a", "é", "word ", "\n", "\r", "\r\n", "\u{feff}"];
            let mut text: String = (0..pieces).map(|_| alphabet[random.usize(..7)]).collect();
            text += if pieces >= 50 { &long } else { "z" };
            let clean = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");

            let mut input = Input::new(Trickle(io::Cursor::new(text), random.fork()));
            let mut lines = Vec::new();
            while input.next_block().unwrap() {
                assert_eq!(input.line_number(0), lines.len() as u64 + 1);
                lines.extend(input.lines().map(|line| line.to_string()));
            }
            assert!(lines.iter().eq(clean.lines()), "{pieces} pieces");
        }
    }

    #[test]
    fn an_empty_stream_has_no_lines() {
        assert!(!Input::new(io::empty()).next_block().unwrap());
    }
}
