//! A window that slides over the words of a context.

use anyhow::anyhow;
use itertools::Itertools;

use super::matrix::Orientation;
use super::{ANY, Cell, NeighbourOptions, Window, whole_context};
use crate::task::{Field, Scope, Text, fail};
use crate::text::{Vocabulary, WordId};

/// The most words of one context that are held at once. A window of N words holds few.
const LONGEST_HELD_CONTEXT: usize = 64_000_000;

/// Turns the words of contexts into rows of the matrix. No row is empty.
pub struct Neighbourhood {
    options: NeighbourOptions,
    orientation: Orientation,
    /// Whether there is one row for each distinct word of a context, and not for each occurrence.
    takes_whole_contexts: bool,
    /// How many words before and after an occurrence are in its row.
    before: usize,
    after: usize,
    vocabulary: Vocabulary,
    /// The end of the context so far. The first `finished` words have had their rows.
    held: Vec<WordId>,
    finished: usize,
    /// How many more words `--max-words` lets into this context.
    room: usize,
    row: Vec<Cell>,
    phrase: Vec<u8>,
}

impl Neighbourhood {
    pub fn new(options: NeighbourOptions, scope: Scope, orientation: Orientation) -> Self {
        let after = options.ngram.map_or(options.window.0, |length| usize::from(length) - 1);
        // A mirrored matrix gets the words before from their own rows.
        let looks_back = options.is_symmetric() && orientation != Orientation::Mirrored;
        Self {
            options,
            orientation,
            takes_whole_contexts: options.distinct
                || (options.window == Window::ALL && scope != Scope::None),
            before: if looks_back { after } else { 0 },
            after,
            vocabulary: new_vocabulary(),
            held: Vec::new(),
            finished: 0,
            room: options.max_words.map_or(usize::MAX, Into::into),
            row: Vec::new(),
            phrase: Vec::new(),
        }
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Adds words to the context.
    #[inline]
    pub fn extend<'a>(&mut self, words: impl ExactSizeIterator<Item = Text<'a>> + Clone) {
        let taken = words.len().min(self.room);
        self.room -= taken;
        self.held.extend(self.vocabulary.ids(words.take(taken)));
        if self.held.len() > LONGEST_HELD_CONTEXT {
            fail(anyhow!(
                "a context has over {LONGEST_HELD_CONTEXT} words, the limit for --distinct and \
                 --window all; choose a smaller --context, or set --max-words"
            ));
        }
    }

    /// Hands over the rows that no later word can change.
    #[inline]
    pub fn finished_rows(&mut self, take: impl FnMut(WordId, &[Cell], &Vocabulary)) {
        if !self.takes_whole_contexts {
            self.rows_up_to(self.held.len().saturating_sub(self.after), take);
            let unneeded = self.finished.saturating_sub(self.before);
            self.held.drain(..unneeded);
            self.finished -= unneeded;
        }
    }

    /// The words of a context that is taken whole, once each.
    pub fn distinct_words(&self) -> impl Iterator<Item = WordId> {
        self.held.iter().copied().sorted_unstable().dedup()
    }

    /// Hands over the remaining rows, and starts a new context.
    #[inline]
    pub fn end_context(&mut self, mut take: impl FnMut(WordId, &[Cell], &Vocabulary)) {
        if self.takes_whole_contexts {
            let take = |word, row: &[Cell]| take(word, row, &self.vocabulary);
            whole_context::rows(&self.held, &self.options, self.orientation, take);
        } else {
            if self.options.window == Window::ALL {
                whole_context::check_size(self.held.len(), "words");
            }
            self.rows_up_to(self.held.len(), take);
        }
        self.held.clear();
        self.finished = 0;
        self.room = self.options.max_words.map_or(usize::MAX, Into::into);
    }

    /// Whether few words are held, so that [`forget`](Self::forget) is worth its time.
    pub fn can_forget(&self) -> bool {
        self.held.is_empty() || !(self.takes_whole_contexts || self.options.window == Window::ALL)
    }

    /// Starts a new vocabulary, which changes every word's number.
    pub fn forget(&mut self) {
        let old = std::mem::replace(&mut self.vocabulary, new_vocabulary());
        self.held.iter_mut().for_each(|id| *id = self.vocabulary.id(old.word(*id)));
    }

    #[inline]
    fn rows_up_to(&mut self, end: usize, mut take: impl FnMut(WordId, &[Cell], &Vocabulary)) {
        let Self { held, row, vocabulary, .. } = self;
        let is_mirrored = self.orientation == Orientation::Mirrored;
        for at in self.finished..end {
            let word = held[at];
            let (earlier, later) = (&held[at.saturating_sub(self.before)..at], &held[at + 1..]);
            let later = &later[..later.len().min(self.after)];
            row.clear();
            if self.options.ngram.is_none() {
                // The diagonal has no mirror image to supply the other direction.
                let cell = |&other: &WordId| (other, 1 + u64::from(is_mirrored && other == word));
                row.extend(earlier.iter().map(cell));
                row.extend(later.iter().map(cell));
            } else if later.len() == self.after {
                row.push((phrase_id(later, vocabulary, &mut self.phrase), 1));
            }
            if !row.is_empty() {
                take(word, row, vocabulary);
            }
        }
        self.finished = self.finished.max(end);
    }
}

/// The number of `words`, joined by spaces.
fn phrase_id(words: &[WordId], vocabulary: &mut Vocabulary, phrase: &mut Vec<u8>) -> WordId {
    if let [only] = words {
        return *only;
    }
    phrase.clear();
    for &word in words {
        vocabulary.word(word).write(phrase);
        phrase.push(b' ');
    }
    vocabulary.id(Text::within(phrase, 0..phrase.len() - 1))
}

fn new_vocabulary() -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.id(ANY);
    vocabulary
}
