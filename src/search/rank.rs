//! Ranked retrieval, a document at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::store::{Description, Index};
use super::{DocId, Posting, PostingsIn};

/// A formula for the score of a document.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Ranking {
    /// Okapi BM25, with idf = ln(1 + (N - n + 0.5) / (n + 0.5))
    Bm25,
    /// The sum of tf × ln(N / n)
    Tfidf,
}

/// How documents are scored.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct RankingOptions {
    /// How to score documents
    #[arg(long, value_name = "FORMULA", default_value = "bm25")]
    pub rank: Ranking,

    /// BM25: how much repeating a term adds, from 0 up
    #[arg(long, value_name = "X", default_value = "1.2", value_parser = |text: &str| up_to(1e6, text))]
    pub k1: f64,

    /// BM25: how much a document's length counts against it, from 0 to 1
    #[arg(long, value_name = "X", default_value = "0.75", value_parser = |text: &str| up_to(1.0, text))]
    pub b: f64,
}

fn up_to(most: f64, text: &str) -> Result<f64> {
    let number = text.parse()?;
    ensure!((0.0..=most).contains(&number), "not between 0 and {most}");
    Ok(number)
}

impl RankingOptions {
    fn idf(&self, index: &Description, holding: usize) -> f64 {
        let (all, holding) = (index.documents as f64, holding as f64);
        match self.rank {
            Ranking::Bm25 => libm::log(1.0 + (all - holding + 0.5) / (holding + 0.5)),
            Ranking::Tfidf => libm::log(all / holding),
        }
    }

    /// The score of a document from its `(idf, tf)` for each term and its length over the mean.
    #[inline]
    fn score(&self, found: &[(f64, f64)], relative_length: f64) -> f64 {
        let Self { rank, k1, b } = *self;
        let damping = k1 * (1.0 - b + b * relative_length);
        let term_score = |&(idf, tf): &(f64, f64)| match rank {
            Ranking::Bm25 => idf * tf * (k1 + 1.0) / (tf + damping),
            Ranking::Tfidf => idf * tf,
        };
        found.iter().map(term_score).sum()
    }
}

/// Hands `take` the `top` best documents among those that hold any of `terms`, best first and
/// ties by id. A repeated term counts each time.
pub fn best(
    index: &Index,
    terms: &[String],
    options: RankingOptions,
    top: usize,
    mut take: impl FnMut(DocId, f64) -> Result<()>,
) -> Result<()> {
    let (repeats, terms): (Vec<_>, Vec<_>) =
        terms.iter().map(String::as_str).sorted().dedup_with_count().unzip();
    let lists = index.postings(&terms)?;
    let mut cursors = Vec::new();
    for (list, repeats) in lists.iter().zip(repeats) {
        let idf = repeats as f64 * options.idf(&index.description, list.document_count());
        let mut rest = Posting::each_in(list.text());
        if let Some(Posting { doc, frequency, .. }) = rest.next().transpose()? {
            cursors.push(TermCursor { idf, doc, frequency, rest });
        }
    }

    let per_length = index.description.documents as f64 / index.description.total_length as f64;
    let mut lengths = index.lengths()?;
    // No score is negative, so their bits sort as they do.
    let mut kept = BinaryHeap::<(Reverse<u64>, DocId)>::new();
    let (mut found, mut to_beat) = (Vec::new(), -1.0);
    while let Some(doc) = next_document(&mut cursors, &mut found)? {
        // A document is at least as long as what was found in it, so most need no look-up.
        let least_length: f64 = found.iter().map(|(_, tf)| tf).sum();
        let mut score = options.score(&found, least_length * per_length);
        if score > to_beat && options.rank == Ranking::Bm25 {
            score = options.score(&found, f64::from(lengths.of(doc)?) * per_length);
        }
        if score > to_beat {
            if kept.len() == top {
                kept.pop();
            }
            kept.push((Reverse(score.to_bits()), doc));
            to_beat = kept
                .peek()
                .filter(|_| kept.len() == top)
                .map_or(to_beat, |(worst, _)| f64::from_bits(worst.0));
        }
    }
    kept.into_sorted_vec()
        .into_iter()
        .try_for_each(|(score, doc)| take(doc, f64::from_bits(score.0)))
}

/// A term's place in its postings.
struct TermCursor<'a> {
    idf: f64,
    doc: DocId<'a>,
    frequency: u32,
    rest: PostingsIn<'a>,
}

/// Moves past the least document, and leaves in `found` the `(idf, tf)` of its terms. They keep
/// one order, so that equal documents get equal scores.
///
/// A query has few terms, so looking at each is quicker than a [`Merge`](crate::sort::Merge).
#[inline]
fn next_document<'a>(
    cursors: &mut Vec<TermCursor<'a>>,
    found: &mut Vec<(f64, f64)>,
) -> Result<Option<DocId<'a>>> {
    let Some(&doc) = cursors.iter().map(|cursor| &cursor.doc).min() else { return Ok(None) };
    found.clear();
    let mut has_ended = false;
    for cursor in cursors.iter_mut().filter(|cursor| cursor.doc == doc) {
        found.push((cursor.idf, f64::from(cursor.frequency)));
        match cursor.rest.next().transpose()? {
            Some(next) => (cursor.doc, cursor.frequency) = (next.doc, next.frequency),
            None => has_ended = true,
        }
    }
    if has_ended {
        cursors.retain(|cursor| cursor.doc != doc);
    }
    Ok(Some(doc))
}
