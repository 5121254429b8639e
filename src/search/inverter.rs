//! In-mapper combining for an index: documents in, posting lists out.

use std::ops::Range;

use anyhow::Result;

use super::posting::write_posting;
use super::terms::STOPPED;
use super::{DocId, PostingOptions, Terms};
use crate::bytes::memory;
use crate::bytes::{Padded, pad};
use crate::input::Document;
use crate::task::{CombineOptions, Field, Scope, Text, fail};
use crate::text::{TextOptions, WordId};

/// A block ends with the document that brings it to this many occurrences. Longer blocks would
/// save the shuffle little, and a reducer may hold one from every mapper.
const BLOCK_OCCURRENCES: usize = 512;

/// Holds documents as lists of term numbers, and inverts them with one counting sort.
pub struct Inverter {
    terms: Terms,
    has_positions: bool,
    scope: Scope,
    budget: usize,
    /// The words of all held documents.
    words: Vec<WordId>,
    documents: Vec<Held>,
    ids: Vec<u8>,
    id_buffer: Padded,
    /// For each term, its count and then its place in `inverted`; all zero between drains.
    places: Vec<u32>,
    inverted: Inverted,
}

struct Held {
    id: Range<u32>,
    id_rank: u64,
    words: Range<u32>,
}

/// Every occurrence, by term, then document, then position.
#[derive(Default)]
struct Inverted {
    /// The documents' numbers, in the order of their ids.
    documents: Vec<u32>,
    /// Empty unless positions were asked for.
    positions: Vec<u32>,
    /// The id of document `n` runs from `id_edges[n]` to `id_edges[n + 1]` in `ids`.
    ids: Vec<u8>,
    id_edges: Vec<u32>,
}

fn widened(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Inverter {
    /// An empty one.
    pub fn new(
        text: &TextOptions,
        postings: PostingOptions,
        combine: CombineOptions,
    ) -> Result<Self> {
        Ok(Self {
            terms: Terms::new(text)?,
            has_positions: postings.positions,
            scope: combine.combine,
            budget: combine.budget(),
            words: Vec::new(),
            documents: Vec::new(),
            ids: Vec::new(),
            id_buffer: Padded::default(),
            places: Vec::new(),
            inverted: Inverted::default(),
        })
    }

    /// Adds a posting of `document` to the list of each of its terms.
    #[inline]
    pub fn add_postings_of(&mut self, document: Document) {
        let (first_word, id_start) = (self.words.len() as u32, self.ids.len() as u32);
        self.terms.append(document.text, &mut self.words);
        let id = DocId::encode(document.id, &mut self.id_buffer);
        id.write(&mut self.ids);
        self.documents.push(Held {
            id: id_start..self.ids.len() as u32,
            id_rank: id.rank(),
            words: first_word..self.words.len() as u32,
        });
    }

    /// Whether it is time to [`drain`](Self::drain): the scope has ended, or memory is used up.
    #[inline]
    pub fn is_full(&self) -> bool {
        let words = size_of_val(&self.words[..]) * (2 + usize::from(self.has_positions));
        let documents = size_of_val(&self.documents[..]) + 2 * self.ids.len();
        self.scope != Scope::Task || words + documents + self.terms.bytes_needed() > self.budget
    }

    /// Empties it, handing over each term's postings in the byte order of the terms.
    pub fn drain(&mut self, mut take: impl FnMut(PostingList)) {
        self.order_documents();
        let terms = self.place_terms();
        self.invert();
        let mut start = 0;
        for term in terms {
            let end = std::mem::take(&mut self.places[term as usize]) as usize;
            let term = self.terms.vocabulary.word(term);
            take(PostingList { term, all: PostingBlock { inverted: &self.inverted, start, end } });
            start = end;
        }
        self.words.clear();
        self.documents.clear();
        self.ids.clear();
        if self.terms.bytes_needed() > self.budget / 2 {
            self.terms.forget();
        }
    }

    fn order_documents(&mut self) {
        let id = |held: &Held| {
            DocId::with_rank(held.id_rank, Text::within(&self.ids, widened(&held.id)))
        };
        self.documents.sort_unstable_by(|a, b| id(a).cmp(&id(b)));
        if let Some(twins) = self.documents.windows(2).find(|pair| id(&pair[0]) == id(&pair[1])) {
            fail(id(&twins[0]).repeated());
        }
        let Inverted { ids, id_edges, .. } = &mut self.inverted;
        ids.clear();
        id_edges.clear();
        id_edges.push(0);
        for held in &self.documents {
            id(held).write(ids);
            id_edges.push(ids.len() as u32);
        }
        pad(ids);
    }

    /// Gives each term that occurs its first place, and returns those terms in byte order.
    fn place_terms(&mut self) -> Vec<WordId> {
        self.places.resize(self.terms.vocabulary.len(), 0);
        let mut terms = Vec::new();
        for &term in self.words.iter().filter(|&&term| term != STOPPED) {
            let count = &mut self.places[term as usize];
            if *count == 0 {
                terms.push(term);
            }
            *count += 1;
        }
        self.terms.vocabulary.sort(&mut terms);
        let mut total = 0;
        for &term in &terms {
            total += std::mem::replace(&mut self.places[term as usize], total);
        }
        memory::resize(&mut self.inverted.documents, total as usize);
        self.inverted.positions.resize(if self.has_positions { total as usize } else { 0 }, 0);
        terms
    }

    /// Puts each occurrence in its term's next place, which leaves `places` at each term's end.
    fn invert(&mut self) {
        let Inverted { documents, positions, .. } = &mut self.inverted;
        for (number, held) in (0..).zip(&self.documents) {
            for (position, &term) in (1..).zip(&self.words[widened(&held.words)]) {
                // A stop word has no place.
                if let Some(place) = self.places.get_mut(term as usize) {
                    documents[*place as usize] = number;
                    if let Some(slot) = positions.get_mut(*place as usize) {
                        *slot = position;
                    }
                    *place += 1;
                }
            }
        }
    }
}

/// The postings of one term among the documents that a mapper held.
pub struct PostingList<'a> {
    /// The term.
    pub term: Text<'a>,
    all: PostingBlock<'a>,
}

impl<'a> PostingList<'a> {
    /// How many of those documents hold the term.
    #[inline]
    pub fn document_count(&self) -> usize {
        1 + self.all.documents().windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    /// The postings in order, some hundreds at a time.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = PostingBlock<'a>> {
        let mut rest = self.all;
        std::iter::from_fn(move || {
            let documents = rest.documents();
            let last = documents[..documents.len().min(BLOCK_OCCURRENCES)].last()?;
            let more = documents.iter().skip(BLOCK_OCCURRENCES).take_while(|&next| next == last);
            let end = rest.end.min(rest.start + BLOCK_OCCURRENCES + more.count());
            let block = PostingBlock { end, ..rest };
            rest.start = end;
            Some(block)
        })
    }
}

/// One or more postings, written with spaces between them.
#[derive(Clone, Copy)]
pub struct PostingBlock<'a> {
    inverted: &'a Inverted,
    start: usize,
    end: usize,
}

impl<'a> PostingBlock<'a> {
    /// The least of its documents.
    #[inline]
    pub fn first_doc(&self) -> DocId<'a> {
        DocId::new(self.id(self.inverted.documents[self.start]))
    }

    #[inline]
    fn documents(&self) -> &'a [u32] {
        &self.inverted.documents[self.start..self.end]
    }

    #[inline]
    fn id(&self, document: u32) -> Text<'a> {
        let Inverted { ids, id_edges, .. } = self.inverted;
        let number = document as usize;
        Text::within(ids, id_edges[number] as usize..id_edges[number + 1] as usize)
    }
}

impl Field for PostingBlock<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        let mut start = self.start;
        for occurrences in self.documents().chunk_by(u32::eq) {
            let positions = self.inverted.positions.get(start..start + occurrences.len());
            let positions = positions.unwrap_or_default();
            write_posting(self.id(occurrences[0]), occurrences.len(), positions, line);
            line.push(b' ');
            start += occurrences.len();
        }
        line.pop();
    }
}
