//! Part files as one stream, merged by the bytes of field 1 or one after another.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::{Context, Result};

use super::destination::ResultShape;
use crate::bytes::scan::LANES;
use crate::sort::{Merge, Prefix, Source};
use crate::task::{Input, Text};

const BLOCK_LEN: usize = 256 << 10;

pub fn to_stdout(parts: &[PathBuf], shape: &ResultShape) -> Result<()> {
    let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let written = match shape.is_concatenated || parts.len() == 1 {
        true => parts
            .iter()
            .try_for_each(|part| io::copy(&mut File::open(part)?, &mut stdout).map(drop)),
        false => merge(parts, shape.has_wide_keys, stdout),
    };
    written.context("writing the result")
}

/// Hands `take` all the lines, many at a time.
pub fn each_block(
    parts: &[PathBuf],
    shape: &ResultShape,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    if !shape.is_concatenated {
        return merge_into_blocks(parts, shape.has_wide_keys, |block| take(block));
    }
    for part in parts {
        let mut lines = Input::verbatim(File::open(part)?);
        while lines.next_block()? {
            take(lines.block())?;
        }
    }
    Ok(())
}

/// Another thread does the writing, which takes about as long as the merging.
fn merge(paths: &[PathBuf], with_tab: bool, mut out: impl Write + Send) -> io::Result<()> {
    let (full, to_write) = mpsc::sync_channel::<Vec<u8>>(4);
    let (written, empty) = mpsc::channel();
    std::thread::scope(|scope| {
        let writer = crate::system::spawn_in(scope, move || {
            to_write
                .iter()
                .try_for_each(|block| out.write_all(&block).map(|()| _ = written.send(block)))
        })?;
        let merged = merge_into_blocks(paths, with_tab, move |block| {
            full.send(std::mem::replace(block, empty.try_recv().unwrap_or_default()))
                .map_err(io::Error::other)
        });
        writer.join().expect("writing does not panic").and(merged)
    })
}

fn merge_into_blocks(
    paths: &[PathBuf],
    with_tab: bool,
    mut send: impl FnMut(&mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    let mut parts = Vec::new();
    for path in paths {
        let lines = Input::verbatim(Reopened { path: path.clone(), offset: 0 });
        let mut part =
            PartLines { lines, with_tab, next: 0, key_len: 0, prefix: Prefix::new(0, 0) };
        if part.skip_to(0)? {
            parts.push(part);
        }
    }
    let (mut merge, mut block, mut last_prefix) = (Merge::new(parts), Vec::new(), None);
    loop {
        // A key that has had a second line may well have thousands.
        let is_repeated = last_prefix.replace(merge.least_prefix()) == last_prefix;
        let Some(part) = merge.least() else { return send(&mut block) };
        let end = if is_repeated { part.end_of_key() } else { part.next + 1 };
        let lines = part.lines.start_of(part.next)..part.lines.start_of(end);
        Text::within(part.lines.block(), lines).append_to::<LANES>(&mut block);
        let has_key = part.skip_to(end)?;
        merge.moved_on(has_key);
        if block.len() >= BLOCK_LEN {
            send(&mut block)?;
            block.clear();
        }
    }
}

struct PartLines {
    lines: Input,
    /// Whether the TAB after the first field took part in the sort. It follows a few control bytes.
    with_tab: bool,
    next: usize,
    /// The length of the next line's first field.
    key_len: usize,
    prefix: Prefix,
}

impl Source for PartLines {
    #[inline]
    fn key(&self) -> Text<'_> {
        self.lines.line(self.next).slice(0..self.key_len)
    }

    #[inline]
    fn prefix(&self) -> Prefix {
        self.prefix
    }
}

impl PartLines {
    /// Tells whether there is such a line, in this block or as the first of the next.
    #[inline]
    fn skip_to(&mut self, line: usize) -> io::Result<bool> {
        self.next = if line < self.lines.line_count() { line } else { 0 };
        if self.next == 0 && !self.lines.next_block()? {
            return Ok(false);
        }
        let key = self.key_of(self.next);
        (self.key_len, self.prefix) =
            (key.len(), Prefix::new(key.packed().swap_bytes(), key.len()));
        Ok(true)
    }

    #[inline(always)]
    fn key_of(&self, index: usize) -> Text<'_> {
        let line = self.lines.line(index);
        line.slice(0..line.position(b'\t').map_or(line.len(), |at| at + usize::from(self.with_tab)))
    }

    /// The end of the block's lines with the next key, found by doubling and then halving a stride.
    fn end_of_key(&self) -> usize {
        let has_key = |index| index < self.lines.line_count() && self.key_of(index) == self.key();
        let (mut last, mut stride) = (self.next, 1);
        while has_key(last + stride) {
            last += stride;
            stride *= 2;
        }
        while stride > 1 {
            stride /= 2;
            if has_key(last + stride) {
                last += stride;
            }
        }
        last + 1
    }
}

/// Holds no descriptor between reads, since there may be more parts than open files allowed.
struct Reopened {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = File::open(&self.path)?.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

#[test]
fn merges_as_a_stable_sort_on_the_first_field_does() {
    let mut random = fastrand::Rng::with_seed(6);
    let folder = tempfile::tempdir().unwrap();
    let key = |number: usize| format!("{}{number}", "k".repeat(number % 20));
    let (mut paths, mut all) = (Vec::new(), Vec::new());
    for (lines, keys) in [(60_000, 40), (0, 1), (30_000, 5_000), (1, 9)] {
        let mut part: Vec<_> =
            (0..lines).map(|_| (key(random.usize(..keys)), random.u32(..))).collect();
        part.sort_by(|a, b| a.0.cmp(&b.0));
        paths.push(folder.path().join(paths.len().to_string()));
        std::fs::write(paths.last().unwrap(), text_of(&part)).unwrap();
        all.extend(part);
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    let mut merged = Vec::new();
    merge(&paths, false, &mut merged).unwrap();
    assert!(merged == text_of(&all).as_bytes());

    fn text_of(records: &[(String, u32)]) -> String {
        records.iter().map(|(key, value)| format!("{key}\t{value}\n")).collect()
    }
}
