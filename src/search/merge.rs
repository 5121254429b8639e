//! Joining the blocks of one term into one ordered posting list.

use std::cmp::Ordering;

use anyhow::Result;

use super::{DocId, Posting};
use crate::sort::{Merge, Prefix, Source};
use crate::task::{Padded, Text, Values, fail};

/// Streams a term's postings in the order of their documents.
///
/// The shuffle orders blocks by their first document. Where the input's ids were in order, each
/// block ends before the next begins and passes whole. Otherwise blocks from different mappers
/// overlap and are merged, with at most one held for each time that a mapper emitted.
#[derive(Default)]
pub struct BlockMerger {
    open: Merge<OpenBlock>,
}

impl BlockMerger {
    /// Reads `first document's key→postings` values. Hands `take` runs of one or more postings.
    #[inline]
    pub fn each_run(&mut self, blocks: &mut Values, take: impl FnMut(Text)) {
        self.merge(blocks, false, take);
    }

    /// The same, a posting at a time.
    #[inline]
    pub fn each_posting(&mut self, blocks: &mut Values, mut take: impl FnMut(Posting)) {
        // Only a block that may be left out has to be read twice.
        self.merge(blocks, blocks.skips_bad_records(), |postings| {
            for posting in Posting::each_in(postings) {
                take(posting.unwrap_or_else(|error| fail(error)));
            }
        });
    }

    #[inline]
    fn merge(&mut self, blocks: &mut Values, checks_all: bool, mut take: impl FnMut(Text)) {
        blocks.each(|value| {
            let [_key, postings] = value.fields();
            let postings = postings.slice(0..postings.trim_ascii_end().len());
            if checks_all {
                Posting::each_in(postings).try_for_each(|posting| posting.map(drop))?;
            }
            self.add(postings, &mut take)
        });
        self.pass_on(None, &mut take);
    }

    #[inline]
    fn add(&mut self, postings: Text, take: &mut impl FnMut(Text)) -> Result<()> {
        let first = Posting::parse(postings.split_once(b' ').map_or(postings, |(first, _)| first))?;
        // No later block holds a document before this one's first.
        if !self.open.is_finished() {
            self.pass_on(Some(first.doc), take);
        }
        self.open.add(|block| block.fill(postings, first.doc));
        Ok(())
    }

    /// Passes on the held postings that come before `limit`.
    fn pass_on(&mut self, limit: Option<DocId>, take: &mut impl FnMut(Text)) {
        while !self.open.is_finished()
            && let Some((block, second)) = self.open.two_least()
            && limit.is_none_or(|limit| is_before(block.head(), limit))
        {
            take(block.take_before(second.map(OpenBlock::head).into_iter().chain(limit).min()));
            let has_more = block.start < block.postings.text().len();
            self.open.moved_on(has_more);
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

/// A copy of a block, which is still to be passed on from `start`.
#[derive(Default)]
struct OpenBlock {
    postings: Padded,
    start: usize,
    head_len: usize,
    head_rank: u64,
    last_start: usize,
}

impl OpenBlock {
    #[inline]
    fn fill(&mut self, postings: Text, first: DocId) {
        self.postings.set(postings);
        (self.start, self.head_len, self.head_rank) = (0, first.encoded().len(), first.rank());
        self.last_start = postings.iter().rposition(|&byte| byte == b' ').map_or(0, |at| at + 1);
    }

    #[inline]
    fn head(&self) -> DocId<'_> {
        DocId::with_rank(self.head_rank, self.key())
    }

    /// Takes the postings before `limit`, of which the head is one.
    #[inline]
    fn take_before(&mut self, limit: Option<DocId>) -> Text<'_> {
        let (postings, from) = (self.postings.text(), self.start);
        let rest = |start| postings.slice(start..postings.len());
        let doc_at =
            |start| DocId::new(rest(start).split_once(b':').map_or(rest(start), |(doc, _)| doc));
        let Some(limit) = limit.filter(|&limit| !is_before(doc_at(self.last_start), limit)) else {
            self.start = postings.len();
            return rest(from);
        };
        if self.head() == limit {
            fail(limit.repeated());
        }
        while let Some(space) = rest(self.start).position(b' ') {
            self.start += space + 1;
            let doc = doc_at(self.start);
            if !is_before(doc, limit) {
                (self.head_len, self.head_rank) = (doc.encoded().len(), doc.rank());
                break;
            }
        }
        postings.slice(from..self.start - 1)
    }
}

impl Source for OpenBlock {
    #[inline]
    fn key(&self) -> Text<'_> {
        self.postings.text().slice(self.start..self.start + self.head_len)
    }

    #[inline]
    fn prefix(&self) -> Prefix {
        self.head().prefix()
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.head().cmp(&other.head())
    }
}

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
            assert!(merger.open.source_count() <= mappers.len());
        }
        merger.pass_on(None, &mut take);
        assert_eq!(runs.join(" "), list(&docs));
    }
}
