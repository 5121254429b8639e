//! Part files as one stream, merged by the bytes of field 1 or one after another.

use std::fs::File;
use std::hint::select_unpredictable;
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
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    reserve_room(&stdout, parts.iter().flat_map(|part| part.metadata()).map(|it| it.len()).sum());
    write(parts, shape, stdout).context("writing the result")
}

/// A file system fills a file faster if it knows its size. Anything else refuses, harmlessly.
fn reserve_room(_file: &File, _bytes: u64) {
    #[cfg(target_os = "linux")]
    if let Ok(found) = _file.metadata()
        && rustix::fs::tell(_file) == Ok(found.len())
    {
        let flags = rustix::fs::FallocateFlags::KEEP_SIZE;
        let _ = rustix::fs::fallocate(_file, flags, found.len(), _bytes);
    }
}

/// Hands `take` all the lines, many at a time.
pub fn each_block(
    parts: &[PathBuf],
    shape: &ResultShape,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    if !shape.is_concatenated {
        let mut take_all = |block: &mut Vec<u8>| take(block).map(|()| block.clear());
        return merge(parts, shape.has_wide_keys, &mut take_all)
            .and_then(|mut it| take_all(&mut it));
    }
    for part in parts {
        let mut lines = Input::verbatim(File::open(part)?);
        while lines.next_block()? {
            take(lines.block())?;
        }
    }
    Ok(())
}

/// Takes bytes from the start of a block. What it does not take stays in the block.
type Pass<'a> = &'a mut dyn FnMut(&mut Vec<u8>) -> io::Result<()>;

/// Another thread does the writing, which takes about as long as the merging.
fn write(parts: &[PathBuf], shape: &ResultShape, mut out: impl Write + Send) -> io::Result<()> {
    let (full, to_write) = mpsc::sync_channel::<Vec<u8>>(4);
    let (written, empty) = mpsc::channel();
    std::thread::scope(|scope| {
        let writer = crate::system::spawn_in(scope, move || {
            to_write
                .iter()
                .try_for_each(|block| out.write_all(&block).map(|()| _ = written.send(block)))
        })?;
        // Linux caches a file in large pages only where a write covers them whole.
        let send: Pass = &mut |block| {
            let mut rest: Vec<u8> = empty.try_recv().unwrap_or_default();
            rest.clear();
            rest.extend(block.drain(block.len() / BLOCK_LEN * BLOCK_LEN..));
            full.send(std::mem::replace(block, rest)).map_err(io::Error::other)
        };
        let rest = match shape.is_concatenated || parts.len() == 1 {
            true => concatenate(parts, send),
            false => merge(parts, shape.has_wide_keys, send),
        };
        let sent = rest.and_then(|rest| full.send(rest).map_err(io::Error::other));
        drop(full);
        writer.join().expect("writing does not panic").and(sent)
    })
}

/// Sends the parts in turn, and returns what is left of the last block.
fn concatenate(paths: &[PathBuf], send: Pass) -> io::Result<Vec<u8>> {
    let mut block = Vec::new();
    for path in paths {
        let file = File::open(path)?;
        while (&file).take((BLOCK_LEN - block.len()) as u64).read_to_end(&mut block)? > 0
            && block.len() == BLOCK_LEN
        {
            send(&mut block)?;
        }
    }
    Ok(block)
}

/// Sends the lines in the order of their first fields, and returns what is left of the last block.
fn merge(paths: &[PathBuf], with_tab: bool, send: Pass) -> io::Result<Vec<u8>> {
    let mut parts = Vec::new();
    for path in paths {
        let lines = Input::verbatim(Reopened { path: path.clone(), offset: 0 });
        let mut part = Part { lines, with_tab, groups: Vec::new(), next: 0 };
        if part.next_block()? {
            parts.push(part);
        }
    }
    let (mut merge, mut block) = (Merge::new(parts), Vec::new());
    while let Some(part) = merge.least() {
        let Group { start, end, .. } = part.groups[part.next];
        part.lines.text(start as usize..end as usize).append_to::<LANES>(&mut block);
        part.next += 1;
        let has_key = part.next < part.groups.len() || part.next_block()?;
        merge.moved_on(has_key);
        if block.len() >= BLOCK_LEN {
            send(&mut block)?;
        }
    }
    Ok(block)
}

struct Part {
    lines: Input,
    /// Whether the TAB after the first field took part in the sort. It follows a few control bytes.
    with_tab: bool,
    groups: Vec<Group>,
    next: usize,
}

/// Lines of one block that follow each other and have the same first field.
#[derive(Clone, Copy)]
struct Group {
    prefix: Prefix,
    start: u32,
    key_len: u32,
    end: u32,
}

impl Source for Part {
    #[inline]
    fn key(&self) -> Text<'_> {
        let Group { start, key_len, .. } = self.groups[self.next];
        self.lines.text(start as usize..(start + key_len) as usize)
    }

    #[inline]
    fn prefix(&self) -> Prefix {
        self.groups[self.next].prefix
    }
}

impl Part {
    /// Tells whether there is another block. Finding all its groups first leaves the merge, in
    /// which each step waits for the one before, little to do.
    #[inline(never)]
    fn next_block(&mut self) -> io::Result<bool> {
        let Self { lines, with_tab, groups, next } = self;
        if !lines.next_block()? {
            return Ok(false);
        }
        // No key has this prefix.
        let none = Group { prefix: Prefix::new(1, 0), start: 0, key_len: 0, end: 0 };
        groups.resize(lines.line_count(), none);
        let (mut count, mut last, mut last_key) = (0, none, Text::EMPTY);
        for [start, end] in lines.line_spans() {
            let line = lines.text(start as usize..end as usize);
            let key_len = line.position(b'\t').map_or(line.len(), |at| at + usize::from(*with_tab));
            let key = line.slice(0..key_len);
            let prefix = Prefix::new(key.packed().swap_bytes(), key_len);
            let goes_on = prefix.equals(last.prefix).unwrap_or_else(|| key == last_key);
            let start = select_unpredictable(goes_on, last.start, start);
            (last, last_key) =
                (Group { prefix, start, key_len: key_len as u32, end: end + 1 }, key);
            count += usize::from(!goes_on);
            groups[count - 1] = last;
        }
        groups.truncate(count);
        *next = 0;
        Ok(true)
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
fn parts_come_in_turn_or_as_a_stable_sort_on_the_first_field_puts_them() {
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
    for is_concatenated in [true, false] {
        let (shape, mut written) =
            (ResultShape { is_concatenated, ..Default::default() }, Vec::new());
        write(&paths, &shape, &mut written).unwrap();
        assert!(written == text_of(&all).as_bytes());
        all.sort_by(|a, b| a.0.cmp(&b.0));
    }

    fn text_of(records: &[(String, u32)]) -> String {
        records.iter().map(|(key, value)| format!("{key}\t{value}\n")).collect()
    }
}
