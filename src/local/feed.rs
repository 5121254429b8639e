//! Reading a split, and giving its lines to a mapper.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result};

use super::bzip2_split;
use super::compression::Codec;
use super::lines::{self, Blocks};
use super::splits::FileSplit;
use super::wiring::{InputFormat, Wiring};

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Takes blocks of whole, LF-ended lines.
pub trait Sink {
    /// Takes `lines`.
    fn send(&mut self, lines: &[u8]) -> Result<()>;

    /// Takes `lines`, which are also the bytes of `file` at `offset`.
    fn send_from(&mut self, lines: &[u8], _file: &File, _offset: u64) -> Result<()> {
        self.send(lines)
    }
}

impl<F: FnMut(&[u8]) -> Result<()>> Sink for F {
    fn send(&mut self, lines: &[u8]) -> Result<()> {
        self(lines)
    }
}

/// Sends `sink` what the mapper of `split` reads, and returns the number of records. `advance`
/// is told of each block's length in the file.
pub fn feed(
    split: &FileSplit,
    wiring: &Wiring,
    sink: &mut dyn Sink,
    advance: impl Fn(u64),
) -> Result<u64> {
    let cannot_read = || format!("cannot read {}", split.path.display());
    let file = (!split.is_stream)
        .then(|| File::open(&split.path))
        .transpose()
        .with_context(cannot_read)?;
    let (mut offset, input) = match &file {
        Some(file) => owned_lines(file, split),
        None => decoded_lines(split),
    }
    .with_context(cannot_read)?;

    let values_are_lines = !matches!(wiring.input_format, InputFormat::KeyValue(_));
    let mut blocks = Blocks::new(input);
    let (mut records, mut scratch) = (0, Vec::new());
    while let Some(raw) = blocks.next_block().with_context(cannot_read)? {
        let block = if offset == 0 { raw.strip_prefix(BOM).unwrap_or(raw) } else { raw };
        let skipped = (raw.len() - block.len()) as u64;
        if !values_are_lines || wiring.map_input.is_some() {
            records += format_records(block, offset, skipped, wiring, &mut scratch);
            sink.send(&scratch)?;
        } else if let Some(file) = file.as_ref().filter(|_| lines::is_clean(block)) {
            records += lines::count(block);
            sink.send_from(block, file, offset + skipped)?;
        } else {
            let block = lines::cleaned(block, &mut scratch);
            records += lines::count(block);
            sink.send(block)?;
        }
        offset += raw.len() as u64;
        advance(if split.is_stream { 0 } else { raw.len() as u64 });
    }
    advance(if split.is_stream { split.len } else { 0 });
    Ok(records)
}

/// The offset and the bytes of the lines that `split` owns.
fn owned_lines<'a>(mut file: &'a File, split: &FileSplit) -> io::Result<(u64, Box<dyn Read + 'a>)> {
    let start = if split.start == 0 { 0 } else { next_line(file, split.start)? };
    let end = next_line(file, split.start + split.len)?;
    file.seek(SeekFrom::Start(start))?;
    Ok((start, Box::new(file.take(end.saturating_sub(start)))))
}

/// The same for a stream. Of those, only bzip2 files can have several splits.
fn decoded_lines<'a>(split: &FileSplit) -> io::Result<(u64, Box<dyn Read + 'a>)> {
    if Codec::of(&split.path) == Some(Codec::Bzip2) && split.len < split.path.metadata()?.len() {
        let (offset, lines) = bzip2_split::owned_lines(split)?;
        return Ok((offset, Box::new(lines)));
    }
    Ok((0, super::open(&split.path)?))
}

/// The offset of the first line that starts after `offset`, or of the file's end.
fn next_line(mut file: &File, offset: u64) -> io::Result<u64> {
    file.seek(SeekFrom::Start(offset))?;
    let mut blocks = Blocks::new(file);
    let first_line = blocks.next_block()?.and_then(|block| lines::split(block).next());
    Ok(offset + first_line.map_or(0, |(_, len)| len as u64))
}

/// Writes the records of `block` to `output`, and counts them. The first line's key is `offset`,
/// though it starts `skipped` bytes later.
fn format_records(
    block: &[u8],
    offset: u64,
    skipped: u64,
    wiring: &Wiring,
    output: &mut Vec<u8>,
) -> u64 {
    output.clear();
    let (mut records, mut position, mut next) = (0, offset, offset + skipped);
    let mut digits = itoa::Buffer::new();
    for (line, len) in lines::split(block) {
        let (key, value) = match wiring.input_format {
            InputFormat::KeyValue(separator) => match memchr::memchr(separator, line) {
                Some(at) => (&line[..at], &line[at + 1..]),
                None => (line, &[][..]),
            },
            _ => (digits.format(position).as_bytes(), line),
        };
        let pieces = match &wiring.map_input {
            Some(joiner) => joiner.join(key, value),
            None => [b"", b"", value, b"\n"],
        };
        pieces.iter().for_each(|piece| output.extend_from_slice(piece));
        next += len as u64;
        (records, position) = (records + 1, next);
    }
    records
}
