//! The plain, slow rules for a piece of a line, and a cache that makes them fast.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;
use regex::bytes::Regex;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_segmentation::UnicodeSegmentation;

use super::{TextOptions, Tokens, WordFilter, Words};
use crate::task::{Text, TextMap};

/// Longer pieces seldom come twice.
const LONGEST_CACHED_PIECE: usize = 48;
const CACHE_BYTES: usize = 24 << 20;

/// Turns pieces into words: segments, lower-cases, normalises, drops stop words and stems.
pub struct Analyzer {
    rules: PieceRules,
    /// Where each known piece's words are in `known_words`.
    known: TextMap<Range<u32>>,
    known_words: Words,
}

struct PieceRules {
    segments: bool,
    /// Finds the words within a piece.
    token_regex: Option<Regex>,
    keep_case: bool,
    filter: WordFilter,
}

impl Analyzer {
    pub fn new(options: &TextOptions, token_regex: Option<Regex>) -> Result<Self> {
        let rules = PieceRules {
            segments: options.tokens == Tokens::Words && options.token_regex.is_none(),
            token_regex,
            keep_case: options.keep_case,
            filter: WordFilter::new(options)?,
        };
        Ok(Self { rules, known: TextMap::default(), known_words: Words::default() })
    }

    /// Whether a word in its normal form can come out changed, or not at all.
    pub fn changes_words(&self) -> bool {
        !self.rules.filter.keeps_all()
    }

    /// Appends the words of `piece`.
    #[inline]
    pub fn analyze(&mut self, piece: Text, words: &mut Words) {
        if piece.len() > LONGEST_CACHED_PIECE {
            return self.analyze_long(piece, words);
        }
        let known = self.known.get_mut(piece).cloned().unwrap_or_else(|| self.learn(piece));
        for index in known {
            words.push(self.known_words.get(index as usize));
        }
    }

    /// A word always starts before a Chinese character, so a sentence falls into short pieces.
    fn analyze_long(&mut self, piece: Text, words: &mut Words) {
        let mut start = 0;
        if self.rules.segments {
            for at in 1..piece.len() {
                // U+4E00 to U+9FFF.
                if matches!(piece[at..], [0xe4, 0xb8..=0xbf, ..] | [0xe5..=0xe9, ..]) {
                    self.analyze(piece.slice(start..at), words);
                    start = at;
                }
            }
        }
        match start {
            0 => self.rules.apply(piece, words),
            _ => self.analyze(piece.slice(start..piece.len()), words),
        }
    }

    #[cold]
    fn learn(&mut self, piece: Text) -> Range<u32> {
        if self.known.bytes_needed() + self.known_words.bytes.len() > CACHE_BYTES {
            self.known = TextMap::default();
            self.known_words.clear();
        }
        let start = self.known_words.len() as u32;
        self.rules.apply(piece, &mut self.known_words);
        let range = start..self.known_words.len() as u32;
        *self.known.entry(piece) = range.clone();
        range
    }
}

impl PieceRules {
    fn apply(&self, piece: Text, words: &mut Words) {
        if let Some(regex) = &self.token_regex {
            let found = regex.find_iter(&piece).map(|found| found.as_bytes().to_str_lossy());
            return found.for_each(|word| self.finish(&word, words));
        }
        let piece = piece.to_str_lossy();
        if !self.segments {
            // A TAB would end the key.
            return self.finish(&piece.replace('\t', " "), words);
        }
        for word in piece.replace('’', "'").unicode_words() {
            // A stray mark after a space makes a "word" of the two.
            self.finish(word.trim_start(), words);
        }
    }

    fn finish(&self, word: &str, words: &mut Words) {
        let mut word = Cow::Borrowed(word);
        if !self.keep_case && !word.chars().all(is_unchanged_by_lower_casing) {
            word = word.to_lowercase().into();
        }
        if self.segments && is_nfc_quick(word.chars()) != IsNormalized::Yes {
            word = word.nfc().collect::<String>().into();
        }
        if let Some(word) = self.filter.apply(&word) {
            words.push(Text::from(&*word));
        }
    }
}

fn is_unchanged_by_lower_casing(character: char) -> bool {
    character.to_lowercase().eq([character])
}
