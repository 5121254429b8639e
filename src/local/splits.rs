//! Dividing the input files among map tasks, as Hadoop's local mode does.

use std::cmp::Reverse;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::compression::Codec;
use super::input_format::{InputKey, Splits};
use super::inputs::{self, ListedFile};
use super::lines::{self, Blocks};
use super::{Settings, is_compressed};

const BLOCK_SIZE: u64 = 32 << 20;
const MOST_SPLITS: u64 = 1_000_000;

/// The part of a file that one map task reads: the lines that start after `start` and no later
/// than `start + len`, and the file's first line if `start` is 0.
#[derive(Clone, Debug)]
pub struct FileSplit {
    /// The file.
    pub path: PathBuf,
    /// The offset of the first byte.
    pub start: u64,
    /// The number of bytes.
    pub len: u64,
    /// Whether the file is compressed or a pipe, so that its lines are not at its offsets.
    pub is_stream: bool,
    /// What the same task reads next, under `CombineTextInputFormat`.
    pub followers: Vec<FileSplit>,
}

impl FileSplit {
    /// This piece of a file, and those that follow it.
    pub fn pieces(&self) -> impl Iterator<Item = &FileSplit> {
        std::iter::once(self).chain(&self.followers)
    }

    /// The length of all its pieces.
    pub fn bytes(&self) -> u64 {
        self.pieces().map(|piece| piece.len).sum()
    }
}

impl std::fmt::Display for FileSplit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}, bytes {}-{}", self.path.display(), self.start, self.start + self.len)?;
        match self.followers.len() {
            0 => Ok(()),
            more => write!(f, ", and {more} more"),
        }
    }
}

/// The job's splits in the order of their task numbers, which is longest first.
pub fn plan(settings: &Settings) -> Result<Vec<FileSplit>> {
    let properties = &settings.properties;
    let files = inputs::list(&settings.inputs, properties)?;
    let total: u64 = files.iter().filter_map(|file| file.len).sum();
    let block = properties.number("fs.local.block.size")?.unwrap_or(BLOCK_SIZE);
    let least = properties.number("mapreduce.input.fileinputformat.split.minsize")?.unwrap_or(1);
    let size = (total / settings.runner.maps).min(block).max(least).max(1);
    let format = &settings.wiring.input_format;
    let size = match format.splits {
        Splits::Combined => {
            let most = properties.number("mapreduce.input.fileinputformat.split.maxsize")?;
            most.filter(|&most| most > 0).unwrap_or(u64::MAX)
        }
        _ => size,
    };
    ensure!(
        total / size <= MOST_SPLITS,
        "splits of {size} bytes would be over {MOST_SPLITS} tasks"
    );

    let mut splits = Vec::new();
    for ListedFile { path, len } in files {
        let is_stream = len.is_none() || is_compressed(&path);
        let len = len.unwrap_or(0);
        ensure!(
            format.key != InputKey::Whole || !is_compressed(&path),
            "{}: StreamXmlRecordReader does not decompress, so Hadoop would find no record",
            path.display()
        );
        let is_split =
            !is_stream || (Codec::of(&path) == Some(Codec::Bzip2) && format.marks.is_none());
        let ranges = match format.splits {
            Splits::ByLines(count) => {
                ensure!(!is_stream, "{}: NLineInputFormat needs a plain file", path.display());
                let ranges = File::open(&path).and_then(|file| by_lines(file, count));
                ranges.with_context(|| format!("cannot read {}", path.display()))?
            }
            _ if !is_split => vec![(0, len)],
            Splits::BySize => by_size(len, size),
            Splits::Combined => by_halving(len, size),
        };
        let split = |(start, len)| FileSplit {
            path: path.clone(),
            start,
            len,
            is_stream,
            followers: Vec::new(),
        };
        splits.extend(ranges.into_iter().map(split));
    }
    if format.splits == Splits::Combined {
        splits = combine(splits, size);
    }
    splits.sort_by_cached_key(|split| Reverse(split.bytes()));
    Ok(splits)
}

/// A split takes pieces until it has `size` bytes. Empty files go to the last one.
fn combine(pieces: Vec<FileSplit>, size: u64) -> Vec<FileSplit> {
    let (mut groups, mut open, mut empty, mut bytes) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (index, piece) in pieces.into_iter().enumerate() {
        bytes += piece.len;
        if piece.len == 0 { &mut empty } else { &mut open }.push((index, piece));
        if bytes >= size {
            groups.push(std::mem::take(&mut open));
            bytes = 0;
        }
    }
    groups.push(open.into_iter().merge_by(empty, |a, b| a.0 < b.0).collect());
    let split = |group: Vec<(usize, FileSplit)>| {
        let mut pieces = group.into_iter().map(|(_, piece)| piece);
        let first = pieces.next()?;
        Some(FileSplit { followers: pieces.collect(), ..first })
    };
    groups.into_iter().filter_map(split).collect()
}

/// No piece is larger than `size`, and the last two share what is left.
fn by_halving(len: u64, size: u64) -> Vec<(u64, u64)> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while len - start > size {
        let piece = size.min((len - start) / 2);
        ranges.push((start, piece));
        start += piece;
    }
    ranges.push((start, len - start));
    ranges
}

/// The last split may be a tenth larger, so that no sliver gets a task.
fn by_size(len: u64, size: u64) -> Vec<(u64, u64)> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while (len - start) as f64 / size as f64 > 1.1 {
        ranges.push((start, size));
        start += size;
    }
    ranges.push((start, len - start));
    ranges
}

/// Each split ends on the last byte of its last line, where the next one starts.
fn by_lines(file: File, count: u64) -> io::Result<Vec<(u64, u64)>> {
    let mut blocks = Blocks::new(file);
    let (mut ranges, mut start, mut end, mut seen) = (Vec::new(), 0, 0, 0);
    while let Some(block) = blocks.next_block()? {
        for (_, len) in lines::split(block) {
            (end, seen) = (end + len as u64, seen + 1);
            if seen % count == 0 {
                ranges.push((start, end - 1 - start));
                start = end - 1;
            }
        }
    }
    if seen % count != 0 {
        ranges.push((start, end - 1 - start));
    }
    Ok(ranges)
}
