//! Dividing the input files among map tasks, as Hadoop's local mode does.

use std::cmp::Reverse;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::compression::Codec;
use super::inputs::{self, ListedFile};
use super::lines::{self, Blocks};
use super::wiring::InputFormat;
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
}

/// The job's splits in the order of their task numbers, which is longest first.
pub fn plan(settings: &Settings) -> Result<Vec<FileSplit>> {
    let properties = &settings.properties;
    let files = inputs::list(&settings.inputs, properties)?;
    let total: u64 = files.iter().filter_map(|file| file.len).sum();
    let block = properties.number("fs.local.block.size")?.unwrap_or(BLOCK_SIZE);
    let least = properties.number("mapreduce.input.fileinputformat.split.minsize")?.unwrap_or(1);
    let size = (total / settings.runner.maps).min(block).max(least).max(1);
    ensure!(
        total / size <= MOST_SPLITS,
        "splits of {size} bytes would be over {MOST_SPLITS} tasks"
    );

    let mut splits = Vec::new();
    for ListedFile { path, len } in files {
        let is_stream = len.is_none() || is_compressed(&path);
        let len = len.unwrap_or(0);
        let ranges = match settings.wiring.input_format {
            InputFormat::NLine(count) => {
                ensure!(!is_stream, "{}: NLineInputFormat needs a plain file", path.display());
                let ranges = File::open(&path).and_then(|file| by_lines(file, count));
                ranges.with_context(|| format!("cannot read {}", path.display()))?
            }
            _ if is_stream && Codec::of(&path) != Some(Codec::Bzip2) => vec![(0, len)],
            _ => by_size(len, size),
        };
        let split = |(start, len)| FileSplit { path: path.clone(), start, len, is_stream };
        splits.extend(ranges.into_iter().map(split));
    }
    splits.sort_by_key(|split| Reverse(split.len));
    Ok(splits)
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
