//! How a record is laid out in batches and runs: a header of two lengths, then its bytes.

use std::io;

use crate::bytes::Text;
use crate::bytes::scan::LANES;

/// A header is two 16-bit lengths, or this mark followed by two 32-bit ones.
const LONG_MARK: [u8; 4] = [0xFF; 4];
const LONG_HEADER: usize = 12;

/// A record: bytes that begin with their sort key.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// The whole record.
    pub bytes: Text<'a>,
    /// How many of the bytes are the key.
    pub key_len: usize,
    /// Whether the previous record had the same key, if that is known without comparing them.
    pub repeats_key: Option<bool>,
}

impl<'a> Record<'a> {
    /// The bytes by which the record is sorted.
    #[inline]
    pub fn key(&self) -> &'a [u8] {
        &self.bytes.bytes()[..self.key_len]
    }
}

/// Where a record's bytes lie in a buffer.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub start: usize,
    pub key_len: usize,
    pub end: usize,
}

impl Place {
    /// Reads the header at `at`, unless the buffer ends inside it.
    #[inline]
    pub fn read(buffer: &[u8], at: usize) -> Option<Place> {
        let short = *buffer.get(at..)?.first_chunk::<4>()?;
        let (start, key_len, len) = if short != LONG_MARK {
            let lengths = u32::from_le_bytes(short) as usize;
            (at + 4, lengths & 0xFFFF, lengths >> 16)
        } else {
            let lengths = u64::from_le_bytes(*buffer[at + 4..].first_chunk()?);
            (at + LONG_HEADER, lengths as u32 as usize, (lengths >> 32) as usize)
        };
        Some(Place { start, key_len, end: start + len })
    }

    #[inline]
    pub fn key(self, buffer: &[u8]) -> &[u8] {
        &buffer[self.start..self.start + self.key_len]
    }

    /// Sixteen bytes of the key from `depth` on, padded with zeros, as a number that sorts as
    /// they do; and how many bytes the key has from there.
    #[inline]
    pub fn window(self, buffer: &[u8], depth: usize) -> (u128, usize) {
        let rest = Text::within(buffer, self.start + depth..self.start + self.key_len);
        (rest.packed().swap_bytes(), rest.len())
    }

    /// The same, as a merge compares it.
    #[inline]
    pub fn prefix(self, buffer: &[u8], depth: usize) -> super::Prefix {
        let (window, len) = self.window(buffer, depth);
        super::Prefix::new(window, len)
    }
}

/// The most bytes that a record of `len` bytes takes with its header.
#[inline]
pub(super) fn stored_len(len: usize) -> usize {
    len + LONG_HEADER
}

/// Appends the record made of `pieces`, with its header.
#[inline(always)]
pub(super) fn append(buffer: &mut Vec<u8>, key_len: usize, pieces: &[Text]) -> io::Result<()> {
    let len: usize = pieces.iter().map(|piece| piece.len()).sum();
    if len < 0xFFFF {
        buffer.extend_from_slice(&((len << 16 | key_len) as u32).to_le_bytes());
    } else {
        let len = u32::try_from(len).map_err(|_| io::Error::other("a record is over 4 GiB"))?;
        buffer.extend_from_slice(&LONG_MARK);
        buffer.extend_from_slice(&(u64::from(len) << 32 | key_len as u64).to_le_bytes());
    }
    for piece in pieces {
        piece.append_to::<LANES>(buffer);
    }
    Ok(())
}
