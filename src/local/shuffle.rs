//! Records on their way from mappers to reducers.
//!
//! Each is stored as the line that its next reader wants, so that after the sort it only has to be
//! copied. In the default order the line's own key is the sort key. With another comparator, the
//! key's spelling and the key's length come first.

use std::io;

use anyhow::Result;

use super::comparator::Comparator;
use super::cut::{CutLine, Joiner, KeyCutter};
use super::feed::Sink;
use crate::bytes::scan::LANES;
use crate::sort::{Merger, Record};
use crate::task::{Padded, Text};

/// Lines are passed on in blocks of about this many bytes.
pub(super) const BLOCK_LEN: usize = 128 << 10;

/// Turns the lines that one cutter has cut into records.
pub struct RecordPacker<'a> {
    cutter: &'a KeyCutter,
    joiner: &'a Joiner,
    /// `None` for the default order.
    comparator: Option<&'a Comparator>,
    lines_stay: bool,
    /// The rest of a line that is all key, as in a secondary sort.
    after_lone_key: Padded,
    head: Vec<u8>,
}

impl<'a> RecordPacker<'a> {
    /// Makes records that hold `joiner`'s lines and sort in `comparator`'s order.
    pub fn new(cutter: &'a KeyCutter, joiner: &'a Joiner, comparator: &'a Comparator) -> Self {
        let comparator = Some(comparator).filter(|order| !matches!(order, Comparator::Bytes));
        let mut after_lone_key = Padded::default();
        after_lone_key.set(joiner.join(b"", b"").concat());
        RecordPacker {
            after_lone_key,
            cutter,
            joiner,
            comparator,
            lines_stay: joiner.restores(cutter),
            head: Vec::new(),
        }
    }

    /// Gives `push` the length of the record's sort key, and the record's pieces.
    #[inline(always)]
    pub fn pack(
        &mut self,
        cut: CutLine,
        mut push: impl FnMut(usize, &[Text]) -> io::Result<()>,
    ) -> io::Result<()> {
        let stays = self.lines_stay && cut.is_cut();
        if stays && self.comparator.is_none() {
            return push(cut.key_len, &[cut.line]);
        }
        if !cut.is_cut() && self.comparator.is_none() {
            return push(cut.key_len, &[cut.key(), self.after_lone_key.text()]);
        }
        self.head.clear();
        let mut key_len = cut.key_len;
        if let Some(comparator) = self.comparator {
            comparator.spell(&cut.key(), &mut self.head);
            key_len = self.head.len();
            self.head.extend((cut.key_len as u32).to_le_bytes());
        }
        if stays {
            return push(key_len, &[Text::from(&self.head), cut.line]);
        }
        let [key, separator, value, end] =
            self.joiner.join(cut.key().bytes(), self.cutter.value(cut));
        push(key_len, &[&self.head[..], key, separator, value, end].map(Text::from))
    }
}

/// The line in a record that was packed for `comparator`.
#[inline]
pub fn unpack<'a>(record: Record<'a>, comparator: &Comparator) -> CutLine<'a> {
    if let Comparator::Bytes = comparator {
        return CutLine { line: record.bytes, key_len: record.key_len };
    }
    let key_len = record.bytes[record.key_len..].first_chunk().expect("it was packed");
    let line = record.bytes.slice(record.key_len + key_len.len()..record.bytes.len());
    CutLine { line, key_len: u32::from_le_bytes(*key_len) as usize }
}

/// How many records there were, and how many stretches of one key.
#[derive(Clone, Copy, Debug, Default)]
pub struct GroupCount {
    /// The number of records.
    pub records: u64,
    /// The number of groups.
    pub groups: u64,
    /// The length of their lines.
    pub bytes: u64,
}

/// Sends the lines of `merger`'s records to `sink`. `advance` is told how many, block by block.
pub fn deliver(
    mut merger: Merger,
    comparator: &Comparator,
    sink: &mut dyn Sink,
    advance: impl Fn(u64),
) -> Result<GroupCount> {
    let (mut tally, mut reported) = (GroupCount::default(), 0);
    let (mut block, is_plain) = (Vec::new(), matches!(comparator, Comparator::Bytes));
    // The previous key's place in `block`. It stays there until the next one has been compared.
    let mut previous = 0..0;
    while let Some(record) = merger.next_record()? {
        let cut = unpack(record, comparator);
        // Different keys can have one spelling.
        let repeats = record.repeats_key.filter(|repeats| is_plain || !repeats);
        tally.groups += u64::from(!repeats.unwrap_or_else(|| *cut.key() == block[previous]));
        if block.len() >= BLOCK_LEN {
            sink.send(&block)?;
            block.clear();
            advance(tally.records - std::mem::replace(&mut reported, tally.records));
        }
        tally.records += 1;
        tally.bytes += cut.line.len() as u64;
        previous = block.len()..block.len() + cut.key_len;
        cut.line.append_to::<LANES>(&mut block);
    }
    sink.send(&block)?;
    advance(tally.records - reported);
    Ok(tally)
}

/// The bytes that Hadoop's `Text` takes for `len` bytes.
#[inline]
pub(super) fn serialized_len(len: usize) -> u64 {
    let more = if len < 128 { 0 } else { len.ilog2() / 8 + 1 };
    len as u64 + 1 + u64::from(more)
}
