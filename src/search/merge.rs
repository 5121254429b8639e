//! Joining the blocks of one term into one ordered posting list.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use anyhow::Result;

use super::{DocId, Posting};
use crate::bytes::scan::LANES;
use crate::task::{Text, Values, fail};

/// Streams a term's postings in the order of their documents.
///
/// The shuffle orders blocks by their first document. Where the input's ids were in order, each
/// block ends before the next begins and passes whole. Otherwise blocks from different mappers
/// overlap and are merged, with at most one held for each time that a mapper emitted.
#[derive(Default)]
pub struct BlockMerger {
    open: BinaryHeap<Box<Open>>,
    #[expect(clippy::vec_box, reason = "they move to and from the heap, which swaps them often")]
    spare: Vec<Box<Open>>,
}

impl BlockMerger {
    /// Reads `first document's key→postings` values. Hands `take` runs of one or more postings.
    #[inline]
    pub fn merge(&mut self, blocks: &mut Values, mut take: impl FnMut(Text)) {
        blocks.each(|value| {
            let [_key, postings] = value.fields();
            self.add(postings.slice(0..postings.trim_ascii_end().len()), &mut take)
        });
        self.pass_on(None, &mut take);
    }

    #[inline]
    fn add(&mut self, postings: Text, take: &mut impl FnMut(Text)) -> Result<()> {
        let first = Posting::parse(postings.split_once(b' ').map_or(postings, |(first, _)| first))?;
        // No later block holds a document before this one's first.
        self.pass_on(Some(first.doc), take);
        let mut block = self.spare.pop().unwrap_or_default();
        block.fill(postings, first.doc);
        self.open.push(block);
        Ok(())
    }

    /// Passes on the held postings that come before `limit`.
    fn pass_on(&mut self, limit: Option<DocId>, take: &mut impl FnMut(Text)) {
        let is_due = |least: &Open| limit.is_none_or(|limit| is_before(least.head(), limit));
        while self.open.peek().is_some_and(|least| is_due(least))
            && let Some(mut block) = self.open.pop()
        {
            let next = self.open.peek().map(|other| other.head());
            take(block.take_before(next.into_iter().chain(limit).min()));
            if block.start < block.end { self.open.push(block) } else { self.spare.push(block) }
        }
    }
}

#[inline]
fn is_before(doc: DocId, limit: DocId) -> bool {
    match doc.cmp(&limit) {
        Ordering::Equal => fail(doc.repeated()),
        order => order.is_lt(),
    }
}

/// A copy of a block, of which `start..end` is still to be passed on.
#[derive(Default)]
struct Open {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    head_len: usize,
    head_rank: u64,
    last_start: usize,
}

impl Open {
    #[inline]
    fn fill(&mut self, postings: Text, first: DocId) {
        self.bytes.clear();
        self.bytes.extend_from_slice(&postings);
        self.bytes.extend_from_slice(&[0; LANES]);
        (self.start, self.end) = (0, postings.len());
        (self.head_len, self.head_rank) = (first.encoded().len(), first.rank());
        self.last_start = postings.iter().rposition(|&byte| byte == b' ').map_or(0, |at| at + 1);
    }

    #[inline]
    fn head(&self) -> DocId<'_> {
        let encoded = Text::within(&self.bytes, self.start..self.start + self.head_len);
        DocId::with_rank(self.head_rank, encoded)
    }

    #[inline]
    fn doc_at(&self, start: usize) -> DocId<'_> {
        let rest = Text::within(&self.bytes, start..self.end);
        DocId::new(rest.split_once(b':').map_or(rest, |(doc, _)| doc))
    }

    /// Takes the postings before `limit`, of which the head is one.
    #[inline]
    fn take_before(&mut self, limit: Option<DocId>) -> Text<'_> {
        let from = self.start;
        let Some(limit) = limit.filter(|&limit| !is_before(self.doc_at(self.last_start), limit))
        else {
            self.start = self.end;
            return Text::within(&self.bytes, from..self.end);
        };
        if self.head() == limit {
            fail(limit.repeated());
        }
        while let Some(space) = Text::within(&self.bytes, self.start..self.end).position(b' ') {
            self.start += space + 1;
            let doc = self.doc_at(self.start);
            if !is_before(doc, limit) {
                (self.head_len, self.head_rank) = (doc.encoded().len(), doc.rank());
                break;
            }
        }
        Text::within(&self.bytes, from..self.start - 1)
    }
}

/// The block with the least head is the greatest, and so on top of the heap.
impl Ord for Open {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.head_rank.cmp(&self.head_rank).then_with(|| other.head().cmp(&self.head()))
    }
}

impl PartialOrd for Open {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Open {}

#[test]
fn overlapping_blocks_come_out_in_order() {
    use itertools::Itertools;

    let mut random = fastrand::Rng::with_seed(9);
    let list = |docs: &[u32]| docs.iter().map(|doc| format!("{doc}:{}", doc % 12 + 1)).join(" ");
    for _ in 0..300 {
        let mut mappers = vec![Vec::new(); random.usize(1..6)];
        let docs = (0..400).filter(|_| random.bool()).collect_vec();
        let (mut mapper, stickiness) = (0, random.usize(1..40));
        for &doc in &docs {
            if random.usize(..stickiness) == 0 {
                mapper = random.usize(..mappers.len());
            }
            mappers[mapper].push(doc);
        }
        let size = random.usize(1..30);
        let (mut merger, mut runs) = (BlockMerger::default(), Vec::new());
        let mut take = |run: Text| runs.push(run.to_string());
        for block in mappers.iter().flat_map(|docs| docs.chunks(size)).sorted() {
            merger.add(Text::from(&list(block)), &mut take).unwrap();
            assert!(merger.open.len() <= mappers.len());
        }
        merger.pass_on(None, &mut take);
        assert_eq!(runs.join(" "), list(&docs));
    }
}
