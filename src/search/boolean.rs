//! Boolean retrieval: unions and intersections of posting lists.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::{EitherOrBoth, Itertools};

use super::store::{Index, Postings};
use super::{DocId, Posting, Query};

type PostingsByTerm<'a> = BTreeMap<&'a str, &'a Postings>;

/// Hands `take` each document that matches `query`, in the order of the ids.
pub fn matching(
    index: &Index,
    query: &Query,
    mut take: impl FnMut(DocId) -> Result<()>,
) -> Result<()> {
    let terms = query.terms().into_iter().sorted().dedup().collect_vec();
    let lists = index.postings(&terms)?;
    let found = evaluate(query, &terms.into_iter().zip(&lists).collect())?;
    if !found.is_complement {
        return found.docs.into_iter().try_for_each(take);
    }
    let mut excluded = found.docs.into_iter().peekable();
    index.lengths()?.each_document(|doc| {
        if excluded.next_if(|next| next.encoded() == doc.encoded()).is_some() {
            Ok(())
        } else {
            take(doc)
        }
    })
}

/// These documents, or all others: so `a AND NOT b` never lists every document.
struct Set<'a> {
    docs: Vec<DocId<'a>>,
    is_complement: bool,
}

impl Set<'_> {
    const EVERYTHING: Self = Self { docs: Vec::new(), is_complement: true };

    fn not(self) -> Self {
        Self { is_complement: !self.is_complement, ..self }
    }

    fn and(self, other: Self) -> Self {
        let is_complement = self.is_complement && other.is_complement;
        let is_listed = |doc: &EitherOrBoth<DocId>| {
            let is_in_both =
                doc.has_left() != self.is_complement && doc.has_right() != other.is_complement;
            is_in_both != is_complement
        };
        let merged = self.docs.iter().copied().merge_join_by(other.docs.iter().copied(), Ord::cmp);
        Self {
            docs: merged.filter(is_listed).map(EitherOrBoth::into_left).collect(),
            is_complement,
        }
    }
}

fn evaluate<'a>(query: &Query, lists: &PostingsByTerm<'a>) -> Result<Set<'a>> {
    let all_of = |parts: &[Query], change: fn(Set<'a>) -> Set<'a>| {
        let sets = parts.iter().map(|part| evaluate(part, lists).map(change));
        sets.into_iter().fold_ok(Set::EVERYTHING, Set::and)
    };
    Ok(match query {
        Query::Phrase(terms) => Set { docs: with_phrase(terms, lists)?, is_complement: false },
        Query::Not(part) => evaluate(part, lists)?.not(),
        Query::And(parts) => all_of(parts, |set| set)?,
        Query::Or(parts) => all_of(parts, Set::not)?.not(),
    })
}

/// The documents in which each term stands at its offset from one start.
fn with_phrase<'a>(terms: &[(u32, String)], lists: &PostingsByTerm<'a>) -> Result<Vec<DocId<'a>>> {
    let postings = |term: &str| Posting::each_in(lists[term].text());
    if let [(_, term)] = terms {
        return postings(term).map_ok(|posting| posting.doc).collect();
    }
    // The rarest term goes first, and each later one only strikes starts out.
    let rarest_first = terms.iter().sorted_by_key(|(_, term)| lists[term.as_str()].text().len());
    let mut starts: Vec<(DocId, i64)> = Vec::new();
    for (number, (offset, term)) in rarest_first.enumerate() {
        let mut earlier = std::mem::take(&mut starts).into_iter().peekable();
        for posting in postings(term) {
            let posting = posting?;
            while earlier.next_if(|(doc, _)| *doc < posting.doc).is_some() {}
            match earlier.peek() {
                None if number > 0 => break,
                Some((doc, _)) if *doc != posting.doc => continue,
                _ => {}
            }
            for position in posting.positions() {
                let start = (posting.doc, i64::from(position?) - i64::from(*offset));
                while earlier.next_if(|other| *other < start).is_some() {}
                if number == 0 || earlier.peek() == Some(&start) {
                    starts.push(start);
                }
            }
        }
    }
    Ok(starts.into_iter().map(|(doc, _)| doc).dedup().collect())
}
