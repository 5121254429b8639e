//! Hadoop's lines: LF, CRLF and a lone CR each end one, and the last needs no end.

use std::io::{self, Read};

use memchr::{memchr, memchr2, memrchr2};

const BLOCK_LEN: usize = 256 << 10;
/// Java's arrays end here.
pub(super) const LONGEST_LINE: usize = i32::MAX as usize;

/// Reads a stream in blocks of whole lines, with their ends as they are.
pub struct Blocks<R> {
    input: R,
    buffer: Vec<u8>,
    /// `buffer[taken..filled]` has not been handed out yet.
    taken: usize,
    filled: usize,
}

impl<R: Read> Blocks<R> {
    /// Reads from `input`.
    pub fn new(input: R) -> Self {
        Blocks { input, buffer: vec![0; 4096], taken: 0, filled: 0 }
    }

    /// What it reads from.
    pub fn input(&self) -> &R {
        &self.input
    }

    /// The next lines, or `None` after the last.
    pub fn next_block(&mut self) -> io::Result<Option<&[u8]>> {
        // Many tasks are tiny, so the buffer grows only when reads fill it.
        if self.filled == self.buffer.len() && self.buffer.len() < BLOCK_LEN {
            self.buffer.resize(8 * self.buffer.len(), 0);
        }
        self.buffer.copy_within(self.taken..self.filled, 0);
        self.filled -= self.taken;
        self.taken = 0;
        while self.taken == 0 {
            if self.filled == self.buffer.len() {
                if self.filled >= LONGEST_LINE {
                    return Err(io::Error::other("a line is longer than 2 GiB, Hadoop's limit"));
                }
                self.buffer.resize(self.filled + self.filled.min(16 << 20), 0);
            }
            let searched = self.filled.saturating_sub(1);
            match self.input.read(&mut self.buffer[self.filled..]) {
                Ok(0) if self.filled == 0 => return Ok(None),
                Ok(0) => self.taken = self.filled,
                Ok(len) => {
                    self.filled += len;
                    // A CR at the very end may be half of a CRLF.
                    let fresh = &self.buffer[searched..self.filled];
                    let fresh = fresh.trim_suffix(b"\r");
                    self.taken = memrchr2(b'\n', b'\r', fresh).map_or(0, |at| searched + at + 1);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Some(&self.buffer[..self.taken]))
    }
}

/// Whether each line of `block` ends with LF alone.
pub fn is_clean(block: &[u8]) -> bool {
    block.ends_with(b"\n") && memchr(b'\r', block).is_none()
}

/// `block` with each line ended by LF alone. Only a block that needs it is copied, to `scratch`.
pub fn cleaned<'a>(block: &'a [u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    if is_clean(block) {
        return block;
    }
    scratch.clear();
    for (line, _) in split(block) {
        scratch.extend_from_slice(line);
        scratch.push(b'\n');
    }
    scratch
}

/// Each line of `block` without its end, and its length with it.
pub fn split(mut block: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    std::iter::from_fn(move || {
        let (line, rest) = block.split_at(memchr2(b'\n', b'\r', block).unwrap_or(block.len()));
        let len = line.len() + if rest.starts_with(b"\r\n") { 2 } else { rest.len().min(1) };
        block = &block[len..];
        (len > 0).then_some((line, len))
    })
}

/// The number of LFs in `lines`.
pub fn count(lines: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', lines).count() as u64
}
