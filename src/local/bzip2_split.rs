//! Reading one split of a bzip2 file.
//!
//! The file's blocks can be decoded apart, and each starts with a 48-bit mark, at any bit. A split
//! owns the blocks whose marks start in it, and their lines by the rule for plain files: not the
//! first one, but the first that starts in the next block.

use std::fs::File;
use std::io::{self, BufReader, Bytes, ErrorKind, Read, Seek, SeekFrom};

use super::lines::{self, Blocks};
use super::splits::FileSplit;

const BLOCK_MARK: u64 = 0x3141_5926_5359;
const END_MARK: u64 = 0x1772_4538_5090;
const MARK_BITS: u64 = 48;
/// `BZh` and the block size.
const HEADER_BITS: u64 = 32;
const CHECKSUM_BITS: u64 = 32;
/// No block is nearly this long.
const LONGEST_BLOCK: usize = 4 << 20;

/// The lines that `split` owns, and the offset that Hadoop gives the first.
pub fn owned_lines(split: &FileSplit) -> io::Result<(u64, impl Read + use<>)> {
    let decoder = Decoder::new(split)?;
    let mut offset = split.start;
    let mut lines =
        OwnedLines { blocks: Blocks::new(decoder), position: 0, ready: Default::default() };
    lines.refill()?;
    if split.start > 0 {
        let skipped = lines::split(lines.ready.get_ref()).next().map_or(0, |(_, len)| len as u64);
        lines.ready.set_position(skipped);
        offset += skipped;
    }
    Ok((offset, lines))
}

struct OwnedLines {
    blocks: Blocks<Decoder>,
    /// How many decoded bytes have been through `ready`.
    position: u64,
    ready: io::Cursor<Vec<u8>>,
}

impl OwnedLines {
    fn refill(&mut self) -> io::Result<()> {
        let mut block = Vec::new();
        if self.position <= self.blocks.input().owned {
            block.extend_from_slice(self.blocks.next_block()?.unwrap_or_default());
        }
        let (start, limit) = (self.position, self.blocks.input().owned);
        for (_, len) in lines::split(&block) {
            self.position += if self.position <= limit { len as u64 } else { break };
        }
        block.truncate((self.position - start) as usize);
        self.ready = io::Cursor::new(block);
        Ok(())
    }
}

impl Read for OwnedLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            self.refill()?;
        }
        self.ready.read(buffer)
    }
}

/// Decodes from a split's first block to the end of the file.
struct Decoder {
    file: Bytes<BufReader<File>>,
    /// The file's bytes from offset `base` on, as far as they have been read.
    bytes: Vec<u8>,
    base: u64,
    /// The bit at which the next mark starts, and which mark it is.
    mark: Option<(u64, u64)>,
    /// Blocks from this offset on belong to later splits.
    end: u64,
    /// How many decoded bytes came from the split's own blocks.
    owned: u64,
    decoded: io::Cursor<Vec<u8>>,
}

impl Decoder {
    fn new(split: &FileSplit) -> io::Result<Decoder> {
        // However small the splits, the first block belongs to the first of them.
        let boundary = |offset: u64| offset.max(HEADER_BITS / 8 + 1);
        let base = if split.start == 0 { 0 } else { boundary(split.start) };
        let mut file = File::open(&split.path)?;
        file.seek(SeekFrom::Start(base))?;
        let (file, end) = (BufReader::new(file).bytes(), boundary(split.start + split.len));
        let mut decoder = Decoder {
            file,
            bytes: Vec::new(),
            base,
            mark: None,
            end,
            owned: 0,
            decoded: Default::default(),
        };
        decoder.mark = decoder.find_mark()?;
        if base == 0 && decoder.mark.is_none_or(|(bit, _)| bit != HEADER_BITS) {
            return Err(damaged());
        }
        Ok(decoder)
    }

    fn find_mark(&mut self) -> io::Result<Option<(u64, u64)>> {
        let last = self.bytes.last().copied().unwrap_or(0);
        let mut recent = u64::from(last);
        for byte in self.file.by_ref().take(LONGEST_BLOCK) {
            let byte = byte?;
            self.bytes.push(byte);
            recent = recent << 8 | u64::from(byte);
            for after in 0..8 {
                let mark = recent >> after & ((1 << MARK_BITS) - 1);
                let start = (8 * self.bytes.len() as u64).checked_sub(after + MARK_BITS);
                if let (BLOCK_MARK | END_MARK, Some(start)) = (mark, start) {
                    return Ok(Some((8 * self.base + start, mark)));
                }
            }
        }
        Ok(None)
    }

    /// Decodes what lies between this mark and the next, which after an end mark is nothing.
    fn advance(&mut self, (start, mark): (u64, u64)) -> io::Result<()> {
        self.bytes.drain(..(start / 8 - self.base) as usize);
        self.base = start / 8;
        self.mark = self.find_mark()?;
        let next = self.mark.map(|(bit, _)| bit);
        if mark == END_MARK {
            let end = (start + MARK_BITS + CHECKSUM_BITS).next_multiple_of(8);
            let read = 8 * (self.base + self.bytes.len() as u64);
            let is_sound = next.map_or(read == end, |next| next == end + HEADER_BITS);
            return if is_sound { Ok(()) } else { Err(damaged()) };
        }
        let len =
            next.filter(|next| *next > start + MARK_BITS + CHECKSUM_BITS).ok_or_else(damaged)?
                - start;
        let stream = one_block_stream(&self.bytes, (start % 8) as u32, len as usize);
        let mut decoded = Vec::new();
        bzip2::bufread::BzDecoder::new(&stream[..]).read_to_end(&mut decoded)?;
        if start / 8 < self.end {
            self.owned += decoded.len() as u64;
        }
        self.decoded = io::Cursor::new(decoded);
        Ok(())
    }
}

impl Read for Decoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.position() == self.decoded.get_ref().len() as u64
            && let Some(mark) = self.mark
        {
            self.advance(mark)?;
        }
        self.decoded.read(buffer)
    }
}

/// A whole bzip2 stream around the block of `len` bits that starts `shift` bits into `bytes`.
fn one_block_stream(bytes: &[u8], shift: u32, len: usize) -> Vec<u8> {
    let aligned =
        bytes.windows(2).map(|pair| (u16::from_be_bytes([pair[0], pair[1]]) << shift >> 8) as u8);
    let mut stream = Vec::from_iter(b"BZh9".iter().copied().chain(aligned.take(len / 8 + 1)));
    // The checksum of a stream of one block is the block's, which follows its mark.
    let checksum =
        u32::from_be_bytes(*stream[10..].first_chunk().expect("the block has a checksum"));
    let (last, spare) = (stream.pop().unwrap_or(0), len % 8);
    let ending = (u128::from(END_MARK) << CHECKSUM_BITS | u128::from(checksum)) << MARK_BITS;
    let ending = u128::from(last & !(0xFF >> spare)) << 120 | ending >> spare;
    stream.extend(ending.to_be_bytes());
    stream
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "it is not bzip2 data, or is damaged or cut short")
}
