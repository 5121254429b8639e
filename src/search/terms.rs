//! From text to terms, the same way for documents and for queries.

use anyhow::Result;
use bstr::ByteSlice;

use crate::task::{Text, TextMap};
use crate::text::{Stopwords, TextOptions, Tokenizer, Vocabulary, WordFilter, WordId};

/// Stands for a stop word, which keeps its position so that a phrase cannot match across it.
pub(super) const STOPPED: WordId = WordId::MAX;
/// The most memory for known words while texts are taken one at a time.
const CACHE_BYTES: usize = 75 << 20;

/// Turns stems and English stop words on, unless the user has said otherwise.
pub fn with_retrieval_defaults(mut options: TextOptions) -> TextOptions {
    options.stem = !options.no_stem;
    options.stopwords.get_or_insert(Stopwords::English);
    options
}

/// Numbers the terms of texts. Each distinct word is stemmed once, so stems cost almost nothing.
pub struct Terms {
    tokenizer: Tokenizer,
    filter: WordFilter,
    term_of_word: TextMap<WordId>,
    pub(super) vocabulary: Vocabulary,
}

impl Terms {
    /// Fails on a bad regular expression or an unreadable list of stop words.
    pub fn new(options: &TextOptions) -> Result<Self> {
        let unfiltered = TextOptions { stem: false, stopwords: None, ..options.clone() };
        Ok(Self {
            tokenizer: Tokenizer::new(&unfiltered)?,
            filter: WordFilter::new(options)?,
            term_of_word: TextMap::default(),
            vocabulary: Vocabulary::default(),
        })
    }

    /// How many terms `text` holds: its words, less the stop words.
    #[inline]
    pub fn count(&mut self, text: Text) -> usize {
        let words = self.tokenizer.words(text);
        words.len()
            - words.iter().map(|word| usize::from(self.filter.is_stop_word(word))).sum::<usize>()
    }

    /// The terms of `text`, each with the number of its word, from 1. Stop words are left out.
    #[inline]
    pub fn of(&mut self, text: Text) -> impl Iterator<Item = (u32, Text<'_>)> {
        if self.bytes_needed() > CACHE_BYTES {
            self.forget();
        }
        let mut terms = Vec::with_capacity(64);
        self.append(text, &mut terms);
        let kept = (1..).zip(terms).filter(|&(_, term)| term != STOPPED);
        kept.map(|(position, term)| (position, self.vocabulary.word(term)))
    }

    /// The same, as strings.
    pub fn spelled(&mut self, text: &str) -> Vec<(u32, String)> {
        self.of(text.into()).map(|(position, term)| (position, term.to_string())).collect()
    }

    /// Appends one number for each word of `text`: its term's, or [`STOPPED`].
    #[inline]
    pub(super) fn append(&mut self, text: Text, terms: &mut Vec<WordId>) {
        let Self { tokenizer, filter, term_of_word, vocabulary } = self;
        let words = tokenizer.words(text).iter();
        if filter.keeps_all() {
            return terms.extend(vocabulary.ids(words));
        }
        term_of_word.expect(words.clone());
        terms.extend(words.map(|word| match term_of_word.get_mut(word) {
            Some(term) => *term,
            None => learn(word, filter, term_of_word, vocabulary),
        }));
    }

    pub(super) fn bytes_needed(&self) -> usize {
        self.term_of_word.bytes_needed() + self.vocabulary.bytes_needed()
    }

    /// Frees the memory, after which earlier numbers mean nothing.
    pub(super) fn forget(&mut self) {
        (self.term_of_word, self.vocabulary) = Default::default();
    }
}

#[inline(never)]
fn learn(
    word: Text,
    filter: &WordFilter,
    known: &mut TextMap<WordId>,
    terms: &mut Vocabulary,
) -> WordId {
    let term =
        filter.apply(&word.to_str_lossy()).map_or(STOPPED, |term| terms.id(Text::from(&*term)));
    *known.entry(word) = term;
    term
}
