//! What follows the cutting of words: stop words go, and the rest are stemmed.

use std::borrow::Cow;

use anyhow::Result;
use bstr::ByteSlice;
use frostem::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::TextOptions;
use crate::task::Text;

/// Marks a slot that several stop words want. No ASCII word is packed like this.
const CONTESTED: u128 = u128::MAX;
const SLOT_BITS: u32 = 11;

/// The stop list and the stemmer of some [`TextOptions`].
pub struct WordFilter {
    stopwords: foldhash::HashSet<String>,
    /// The short ASCII stop words again, packed, each in the one slot that its hash names. Asking
    /// it takes no branch on the answer, which in running text cannot be predicted.
    slots: Box<[u128; 1 << SLOT_BITS]>,
    keep_case: bool,
    stemmer: Option<Stemmer>,
}

impl WordFilter {
    /// Fails on an unreadable list of stop words.
    pub fn new(options: &TextOptions) -> Result<Self> {
        let listed = options.stopwords.as_ref().map(|list| list.load()).transpose()?;
        let stopwords: foldhash::HashSet<_> =
            listed.iter().flatten().map(|word| stopword_form(word)).collect();
        let mut slots = Box::new([0; 1 << SLOT_BITS]);
        for (slot, packed) in stopwords.iter().filter_map(|word| slot_of(word.into())) {
            slots[slot] = if slots[slot] == 0 { packed } else { CONTESTED };
        }
        let stemmer = options.stem.then(|| Stemmer::new(Algorithm::English));
        Ok(Self { stopwords, slots, keep_case: options.keep_case, stemmer })
    }

    /// Whether every word passes unchanged.
    #[inline]
    pub fn keeps_all(&self) -> bool {
        self.stemmer.is_none() && self.stopwords.is_empty()
    }

    /// Whether a word, as the tokenizer spells it, is on the stop list.
    #[inline]
    pub fn is_stop_word(&self, word: Text) -> bool {
        !self.stopwords.is_empty()
            && match slot_of(word) {
                Some((slot, packed)) if !self.keep_case && self.slots[slot] != CONTESTED => {
                    self.slots[slot] == packed
                }
                _ => self.is_listed(word),
            }
    }

    #[inline(never)]
    fn is_listed(&self, word: Text) -> bool {
        self.stopwords.contains(&stopword_form(&word.to_str_lossy()))
    }

    /// What is left of such a word, if anything.
    pub fn apply<'a>(&self, word: &'a str) -> Option<Cow<'a, str>> {
        if self.is_stop_word(word.into()) {
            return None;
        }
        let stem = self.stemmer.as_ref().map_or(word.into(), |stemmer| stemmer.stem(word));
        Some(stem).filter(|stem| !stem.is_empty())
    }
}

/// The slot and the packed form of a short ASCII word.
#[inline]
fn slot_of(word: Text) -> Option<(usize, u128)> {
    const HIGH_BITS: u128 = u128::MAX / 255 * 0x80;
    let packed = word.packed();
    let hash = (packed as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS);
    (word.len() <= 16 && packed & HIGH_BITS == 0).then_some((hash as usize, packed))
}

/// Stop words match in any case and any spelling of accents and apostrophes.
fn stopword_form(word: &str) -> String {
    let lower = word.to_lowercase();
    if lower.is_ascii() { lower } else { lower.replace('’', "'").nfc().collect() }
}

#[test]
fn a_long_stop_list_holds_just_its_words() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut word = || -> String {
        (0..random.usize(1..20))
            .map(|_| ['a', 'b', 'c', 'a', 'b', 'é'][random.usize(..6)])
            .collect()
    };
    let listed: Vec<_> = (0..1500).map(|_| word()).collect();
    let stopwords = Some(super::Stopwords::Listed(listed.clone()));
    let filter = WordFilter::new(&TextOptions { stopwords, ..TextOptions::default() }).unwrap();
    for word in listed.iter().cloned().chain((0..3000).map(|_| word())) {
        assert_eq!(filter.is_stop_word(Text::from(&word)), listed.contains(&word), "{word}");
    }
}
