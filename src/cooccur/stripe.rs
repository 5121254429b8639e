//! A stripe: one word's neighbours and their counts, added element by element.

use std::io;

use anyhow::{Context, Result, anyhow};

use super::json::{self, Member};
use crate::bytes::pad;
use crate::sort::{SortedRun, Store, Ties};
use crate::task::{Field, Output, Text, fail};

/// What a stripe may hold in memory: about 300,000 neighbours.
const MEMORY_BYTES: usize = 12 << 20;
/// Hadoop holds a record whole, and several times over, so a longer stripe travels in parts.
const LINE_BYTES: usize = 1 << 20;

/// A map from neighbour to count. One that outgrows its memory goes on in temporary files.
///
/// Entries are appended, and sorted and added up now and then. Stripes arrive sorted, so that is
/// mostly a merge, and needs no hashing.
#[derive(Default)]
pub struct Stripe {
    words: Vec<u8>,
    entries: Vec<Counted>,
    /// The memory in use after the last adding up.
    tidy_bytes: usize,
    total: u64,
    spilled: Option<(Store, Vec<SortedRun>)>,
}

#[derive(Clone, Copy)]
struct Counted {
    prefix: u64,
    start: u32,
    end: u32,
    count: u64,
}

impl Counted {
    #[inline]
    fn word(self, words: &[u8]) -> Text<'_> {
        Text::within(words, self.start as usize..self.end as usize)
    }
}

impl Stripe {
    /// `H{neighbour} ← H{neighbour} + count`.
    #[inline]
    pub fn add(&mut self, neighbour: Text, count: u64) {
        self.push(neighbour, count);
        self.tidy_if_due();
    }

    /// Adds a stripe, which is a JSON object, element by element: all of it or, on an error, none.
    pub fn add_stripe(&mut self, object: Text) -> Result<()> {
        let before = (self.words.len(), self.entries.len(), self.total);
        let undo = |stripe: &mut Self| {
            stripe.words.truncate(before.0);
            stripe.entries.truncate(before.1);
            stripe.total = before.2;
        };
        if json::read_compact(object, |word, count| self.push(word, count)).is_none() {
            undo(self);
            json::read(object, |word, count| self.push(word, count)).inspect_err(|_| undo(self))?;
        }
        self.tidy_if_due();
        Ok(())
    }

    /// The sum of the counts.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Empties the stripe, handing over its neighbours in byte order.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(Text, u64)) {
        self.add_up();
        if self.spilled.is_some() {
            or_fail(self.spill().and_then(|()| self.drain_spilled(&mut take)));
        }
        self.entries.drain(..).for_each(|entry| take(entry.word(&self.words), entry.count));
        self.words.clear();
        (self.tidy_bytes, self.total) = (0, 0);
    }

    /// Empties the stripe into a `word→{"neighbour":count,…}` record, or several if it is long.
    pub fn emit(&mut self, word: Text, out: &mut Output) {
        let may_need_escapes = self.spilled.is_some() || json::needs_escapes(&self.words);
        let mut line_bytes = 0;
        self.drain(|neighbour, count| {
            if line_bytes > LINE_BYTES {
                out.emit("}");
                line_bytes = 0;
            }
            if line_bytes == 0 {
                out.write((word, "{"))
            } else {
                out.write(",")
            }
            out.write(Member { word: neighbour, count, may_need_escapes });
            line_bytes += neighbour.len() + r#""":1,"#.len();
        });
        if line_bytes > 0 {
            out.emit("}");
        }
    }

    #[inline]
    fn push(&mut self, word: Text, count: u64) {
        // No single count can overflow unless the total does.
        let overflow = || fail(anyhow!("a stripe's counts overflow 64 bits"));
        self.total = self.total.checked_add(count).unwrap_or_else(overflow);
        let start = self.words.len() as u32;
        word.write(&mut self.words);
        let end = self.words.len() as u32;
        self.entries.push(Counted { prefix: word.prefix(), start, end, count });
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.words.len() + size_of_val(&self.entries[..])
    }

    #[inline]
    fn tidy_if_due(&mut self) {
        if self.bytes() > 2 * self.tidy_bytes + MEMORY_BYTES / 4 {
            self.tidy();
        }
    }

    /// Frees what repeated neighbours take, and moves the rest to disk if it is still too much.
    #[cold]
    fn tidy(&mut self) {
        self.add_up();
        let old_words = std::mem::take(&mut self.words);
        for entry in &mut self.entries {
            let start = self.words.len() as u32;
            entry.word(&old_words).write(&mut self.words);
            (entry.start, entry.end) = (start, self.words.len() as u32);
        }
        if self.bytes() > MEMORY_BYTES {
            or_fail(self.spill());
        }
        self.tidy_bytes = self.bytes();
    }

    /// Leaves one entry for each neighbour, in byte order.
    fn add_up(&mut self) {
        pad(&mut self.words);
        let word = |entry: &Counted| entry.word(&self.words);
        self.entries.sort_by(|a, b| a.prefix.cmp(&b.prefix).then_with(|| word(a).cmp(&word(b))));
        self.entries.dedup_by(|next, kept| {
            let is_same = next.prefix == kept.prefix && word(next) == word(kept);
            kept.count += if is_same { next.count } else { 0 };
            is_same
        });
    }

    /// Moves the entries, which are in order, into a run of the external sorter.
    #[cold]
    fn spill(&mut self) -> io::Result<()> {
        let new_store = || Store::new(MEMORY_BYTES, 1, crate::system::temp_folder(), Ties::Arrival);
        let (store, runs) = self.spilled.get_or_insert_with(|| (new_store(), Vec::new()));
        let mut run = store.writer(0);
        for entry in self.entries.drain(..) {
            let word = entry.word(&self.words);
            run.push(word.len(), &[word, Text::from(&entry.count.to_le_bytes())])?;
        }
        runs.push(run.finish()?);
        self.words.clear();
        Ok(())
    }

    #[cold]
    fn drain_spilled(&mut self, take: &mut dyn FnMut(Text, u64)) -> io::Result<()> {
        let (store, runs) = self.spilled.take().expect("the stripe has spilled");
        let mut merger = store.merge(runs)?;
        let (mut held, mut sum) = (Vec::new(), None);
        while let Some(record) = merger.next_record()? {
            let (word, count) = record.bytes.split_last_chunk().expect("a count ends each record");
            if word != held {
                sum.take().into_iter().for_each(|sum| take(Text::from(&held), sum));
                word.clone_into(&mut held);
            }
            *sum.get_or_insert(0) += u64::from_le_bytes(*count);
        }
        sum.into_iter().for_each(|sum| take(Text::from(&held), sum));
        Ok(())
    }
}

fn or_fail(outcome: io::Result<()>) {
    outcome.context("keeping a large stripe on disk").unwrap_or_else(|error| fail(error));
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn drained(stripe: &mut Stripe) -> Vec<(String, u64)> {
        let mut entries = Vec::new();
        stripe.drain(|word, count| entries.push((word.to_string(), count)));
        entries
    }

    #[test]
    fn adds_as_a_btree_does_in_memory_and_on_disk() {
        let mut random = fastrand::Rng::with_seed(11);
        let mut stripe = Stripe::default();
        for (additions, words, spills) in
            [(30_000, 30_000, true), (9_000, 50, false), (0, 1, false)]
        {
            let mut plain = BTreeMap::new();
            for _ in 0..additions {
                let (number, count) = (random.usize(..words), random.u64(1..9));
                let word = format!("{}{number}", "x".repeat(number % 3 * 1500));
                stripe.add(Text::from(&word), count);
                *plain.entry(word).or_default() += count;
            }
            assert_eq!(stripe.spilled.is_some(), spills);
            assert_eq!(stripe.total(), plain.values().sum::<u64>());
            assert!(drained(&mut stripe).into_iter().eq(plain));
        }
    }

    #[test]
    fn a_bad_stripe_adds_nothing() {
        let mut stripe = Stripe::default();
        stripe.add_stripe(r#"{"b":1,"\u00e9": 2, "b": 4}"#.into()).unwrap();
        for bad in [r#"{"b":1,"c":-1}"#, r#"{"b":1,"c\td":1}"#, r#"{"b":1}x"#, r#"{"b":1"#, "7", ""]
        {
            assert!(stripe.add_stripe(bad.into()).is_err(), "{bad}");
        }
        assert_eq!(stripe.total(), 7);
        assert_eq!(drained(&mut stripe), [("b".into(), 5), ("é".into(), 2)]);
    }
}
