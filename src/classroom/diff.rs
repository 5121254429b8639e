//! Comparing two results, whatever the order of their lines, in bounded memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::likeness::Likeness;
use super::{sample, tolerance};
use crate::bytes::BYTE_ORDER_MARK;
use crate::driver;
use crate::local::lines::{self, Blocks};
use crate::sort::{Merger, Sorter, Store, Ties};
use crate::task::Text;

const MEMORY_PER_SIDE: usize = 96 << 20;
/// How many unmatched lines of one key wait for a partner that rounding has put out of order.
const MOST_WAITING: usize = 256;

/// How two results compare. Each pair is of the left one and the right one.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiffCount {
    /// Their lines, apart from blank ones.
    pub lines: [u64; 2],
    /// The lines that the other lacks.
    pub unmatched: [u64; 2],
}

impl DiffCount {
    /// Whether the results are the same.
    pub fn is_same(&self) -> bool {
        self.unmatched == [0, 0]
    }
}

/// Compares two files, folders or globs. `report` gets each unmatched line, in the order of the
/// keys, with 0 if it is on the left and 1 if it is on the right.
pub fn diff(
    results: [&Path; 2],
    likeness: Likeness,
    report: impl FnMut(usize, &[u8]) -> Result<()>,
) -> Result<DiffCount> {
    let sort = |result| SortedResult::sort(result, likeness);
    let (left, right) = std::thread::scope(|scope| {
        let right = crate::system::spawn_in(scope, || sort(results[1]))?;
        anyhow::Ok((sort(results[0]), right.join().expect("sorting does not panic")))
    })?;
    let mut sides = [left?, right?];
    let same = |left: &[u8], right: &[u8]| likeness.same_line(left, right);
    let mut waiting =
        Waiting { key: Vec::new(), lines: Default::default(), counts: [0, 0], report };
    loop {
        let side = match &sides {
            [left, right] if left.is_done && right.is_done => break,
            [left, _] if left.is_done => 1,
            [_, right] if right.is_done => 0,
            [left, right] if same(left.line(), right.line()) => {
                sides.iter_mut().try_for_each(SortedResult::advance)?;
                continue;
            }
            [left, right] => usize::from(left.sort_key() > right.sort_key()),
        };
        let (cursor, line) = (&sides[side], sides[side].line());
        waiting.turn_to(cursor.sort_key())?;
        let others = &mut waiting.lines[1 - side];
        match likeness.tolerance.and_then(|_| others.iter().position(|other| same(other, line))) {
            Some(partner) => _ = others.remove(partner),
            None => waiting.lines[side].push(line.to_vec()),
        }
        sides[side].advance()?;
    }
    waiting.flush()?;
    Ok(DiffCount { lines: sides.map(|side| side.count), unmatched: waiting.counts })
}

/// The first field of a line.
pub fn key_of(line: &[u8]) -> &[u8] {
    &line[..line.find_byteset(b"\t\n").unwrap_or(line.len())]
}

/// The unmatched lines of the current key.
struct Waiting<Report> {
    key: Vec<u8>,
    lines: [Vec<Vec<u8>>; 2],
    counts: [u64; 2],
    report: Report,
}

impl<Report: FnMut(usize, &[u8]) -> Result<()>> Waiting<Report> {
    fn turn_to(&mut self, sort_key: &[u8]) -> Result<()> {
        let is_full = self.lines.iter().any(|lines| lines.len() >= MOST_WAITING);
        if is_full || self.key != key_of(sort_key) {
            self.flush()?;
            key_of(sort_key).clone_into(&mut self.key);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        for (side, lines) in self.lines.iter_mut().enumerate() {
            self.counts[side] += lines.len() as u64;
            lines.drain(..).try_for_each(|line| (self.report)(side, &line))?;
        }
        Ok(())
    }
}

/// One result's lines in order. A record is a line, behind a sort key unless it is its own.
struct SortedResult {
    merger: Merger,
    record: Vec<u8>,
    key_len: usize,
    is_done: bool,
    count: u64,
}

impl SortedResult {
    fn sort(result: &Path, likeness: Likeness) -> Result<SortedResult> {
        let store = Store::new(MEMORY_PER_SIDE, 1, crate::system::temp_folder(), Ties::Arrival);
        let (mut sorter, mut runs, mut key, mut count) =
            (Sorter::new(&store), Vec::new(), Vec::new(), 0);
        for file in driver::list_inputs(&[PathBuf::from(result)])? {
            let read = for_each_line(&file.path, |line| {
                count += 1;
                let plain = likeness.plain(line);
                if likeness.tolerance.is_some() || *plain != *line {
                    key.clear();
                    match likeness.tolerance {
                        Some(_) => tolerance::spell(&plain, &mut key),
                        None => key.extend_from_slice(&plain),
                    }
                    sorter.push(0, key.len(), &[Text::from(&key), line.into()])?;
                } else {
                    sorter.push(0, line.len(), &[line.into()])?;
                }
                if sorter.is_full() {
                    runs.extend(store.keep(sorter.take()?)?);
                }
                Ok(())
            });
            read.context(file.name)?;
        }
        runs.extend(sorter.take()?);
        let merger = store.merge(runs)?;
        let mut cursor =
            SortedResult { merger, record: Vec::new(), key_len: 0, is_done: false, count };
        cursor.advance()?;
        Ok(cursor)
    }

    fn advance(&mut self) -> Result<()> {
        match self.merger.next_record()? {
            Some(record) => {
                record.bytes.bytes().clone_into(&mut self.record);
                self.key_len = record.key_len;
            }
            None => self.is_done = true,
        }
        Ok(())
    }

    fn sort_key(&self) -> &[u8] {
        &self.record[..self.key_len]
    }

    fn line(&self) -> &[u8] {
        if self.key_len == self.record.len() { &self.record } else { &self.record[self.key_len..] }
    }
}

/// Leaves out what Hadoop and editors add: TABs at the end, blank lines, byte order marks.
pub(super) fn for_each_line(path: &Path, mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut blocks = Blocks::new(sample::open(path, None)?);
    while let Some(block) = blocks.next_block()? {
        for (line, _) in lines::split(block) {
            let line = line.trim_prefix(BYTE_ORDER_MARK);
            if !line.trim_ascii().is_empty() {
                each(line.trim_end_with(|character| character == '\t'))?;
            }
        }
    }
    Ok(())
}
