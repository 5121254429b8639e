//! Reading a split, and giving its lines to a mapper.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::bzip2_split;
use super::compression::Codec;
use super::console::Console;
use super::input_format::{InputKey, LINE_LIMIT};
use super::inputs::STANDARD_INPUT;
use super::lines::{self, Blocks};
use super::records::{Found, Marks, Records};
use super::shuffle::BLOCK_LEN;
use super::splits::FileSplit;
use super::wiring::Wiring;
use crate::bytes::BYTE_ORDER_MARK;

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

/// Sends `sink` what the mapper of `split` reads, and returns the number of records.
pub fn feed(
    split: &FileSplit,
    wiring: &Wiring,
    sink: &mut dyn Sink,
    console: &Console,
) -> Result<u64> {
    let feed_piece = |piece| match &wiring.input_format.marks {
        None => feed_lines(piece, wiring, sink, console),
        Some(marks) => feed_records(piece, marks, wiring, sink, console),
    };
    split.pieces().map(feed_piece).sum()
}

fn feed_lines(
    split: &FileSplit,
    wiring: &Wiring,
    sink: &mut dyn Sink,
    console: &Console,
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

    let format = &wiring.input_format;
    let mut blocks = Blocks::new(input);
    let (mut records, mut scratch) = (0, Vec::new());
    while let Some(raw) = blocks.next_block().with_context(cannot_read)? {
        let block = if offset == 0 { raw.trim_prefix(BYTE_ORDER_MARK) } else { raw };
        let skipped = (raw.len() - block.len()) as u64;
        if format.key != InputKey::Offset || format.limit.is_some() || wiring.map_input.is_some() {
            scratch.clear();
            // The first line's key is `offset`, though it starts `skipped` bytes later.
            let (mut key, mut next) = (offset, offset + skipped);
            for (line, len) in lines::split(block) {
                if format.limit.is_some_and(|limit| len >= limit) {
                    warn_of_length(split, console);
                } else {
                    write_record(key, line, wiring, &mut scratch);
                    records += 1;
                }
                next += len as u64;
                key = next;
            }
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
        console.advance(if split.is_stream { 0 } else { raw.len() as u64 });
    }
    console.advance(if split.is_stream { split.len } else { 0 });
    Ok(records)
}

fn feed_records(
    split: &FileSplit,
    marks: &Marks,
    wiring: &Wiring,
    sink: &mut dyn Sink,
    console: &Console,
) -> Result<u64> {
    let path = split.path.display();
    let open = || -> io::Result<(Box<dyn Read>, u64)> {
        if split.is_stream {
            return Ok((decoded_lines(split)?.1, u64::MAX));
        }
        let mut file = File::open(&split.path)?;
        file.seek(SeekFrom::Start(split.start))?;
        Ok((Box::new(file), split.start + split.len))
    };
    let (input, end) = open().with_context(|| format!("cannot read {path}"))?;
    let limit = wiring.input_format.limit.unwrap_or(lines::LONGEST_LINE);
    let input = BufReader::with_capacity(BLOCK_LEN, input);
    let mut records = Records::new(input, marks, split.start..end, limit);
    let (mut count, mut block) = (0, Vec::new());
    while let Some(found) = records.next_record().with_context(|| format!("cannot read {path}"))? {
        match found {
            Found::Record(offset, record) => {
                write_record(offset, record, wiring, &mut block);
                count += 1;
            }
            Found::TooLong => warn_of_length(split, console),
            Found::Unclosed => {
                console.warn(&format!("{path} ends inside a record, which Hadoop leaves out"));
            }
        }
        if block.len() >= BLOCK_LEN {
            sink.send(&block)?;
            block.clear();
        }
    }
    if count == 0 && split.start == 0 && split.len > 0 && matches!(marks, Marks::Enclosing(..)) {
        console
            .warn(&format!("{path} has no record in its first split; marks match byte for byte"));
    }
    sink.send(&block)?;
    console.advance(split.len);
    Ok(count)
}

fn warn_of_length(split: &FileSplit, console: &Console) {
    let path = split.path.display();
    console.warn(&format!("{path} has records that reach {LINE_LIMIT}, which Hadoop leaves out"));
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
    if split.path.as_os_str() == STANDARD_INPUT {
        return Ok((0, Box::new(io::stdin())));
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

/// Adds the record at `offset` to `output`, as the mapper gets it.
fn write_record(offset: u64, record: &[u8], wiring: &Wiring, output: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    let (key, value) = match wiring.input_format.key {
        InputKey::Offset => (digits.format(offset).as_bytes(), record),
        InputKey::Before(byte) => record.split_once_str(&[byte]).unwrap_or((record, b"")),
        InputKey::Whole => (record, &b""[..]),
    };
    let pieces = match &wiring.map_input {
        Some(joiner) => joiner.join(key, value),
        None => [b"", b"", value, b"\n"],
    };
    pieces.iter().for_each(|piece| output.extend_from_slice(piece));
}
