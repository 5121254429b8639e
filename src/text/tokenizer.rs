//! The one tokenizer of all text jobs.

use anyhow::{Context, Result};
use fearless_simd::Level;
use regex::bytes::Regex;

use super::alphabets::Alphabets;
use super::analyzer::Analyzer;
use super::ascii::{self, Reach};
use super::{TextOptions, Tokens, Words, pattern};
use crate::task::Text;

/// Cuts lines into words.
///
/// Vector instructions cut a line into pieces. In an alphabet those are already the words; other
/// pieces, and all that need a stem or a stop list, go through the Unicode rules and their cache.
pub struct Tokenizer {
    level: Level,
    cut: Cutting,
    lower_case: bool,
    delete: Option<Regex>,
    alphabets: Alphabets,
    analyzer: Analyzer,
    pieces: Words,
    words: Words,
}

/// What the pieces of a line are.
enum Cutting {
    Rule(Tokens),
    /// What lies between blanks, for a regular expression that the analyzer runs on each.
    Blanks,
    Matches(Regex),
}

impl Tokenizer {
    /// Fails on a bad regular expression or an unreadable list of stop words.
    pub fn new(options: &TextOptions) -> Result<Self> {
        let compile = |pattern: &String| pattern::compile(pattern, options.keep_case);
        let regex =
            options.token_regex.as_ref().map(compile).transpose().context("--token-regex")?;
        let is_cached = options.token_regex.as_deref().is_some_and(pattern::stays_between_blanks);
        let (cut, piece_regex) = match regex {
            None => (Cutting::Rule(options.tokens), None),
            Some(regex) if is_cached => (Cutting::Blanks, Some(regex)),
            Some(regex) => (Cutting::Matches(regex), None),
        };
        Ok(Self {
            level: Level::new(),
            cut,
            lower_case: !options.keep_case,
            delete: options.delete.as_ref().map(compile).transpose().context("--delete")?,
            alphabets: Alphabets::default(),
            analyzer: Analyzer::new(options, piece_regex)?,
            pieces: Words::default(),
            words: Words::default(),
        })
    }

    /// The words of a line of UTF-8, until the next call. None is empty or holds a TAB.
    pub fn words(&mut self, line: Text) -> &Words {
        let shortened = self.delete.as_ref().map(|regex| regex.replace_all(&line, b""));
        let line = shortened.as_ref().map_or(line, Text::from);
        let Self { level, cut, lower_case, alphabets, analyzer, pieces, words, .. } = self;

        match cut {
            Cutting::Rule(rule) => {
                let are_words = match ascii::cut(*level, line, *rule, *lower_case, pieces) {
                    Reach::Ascii => true,
                    Reach::Alphabets if *rule == Tokens::Words => {
                        alphabets.cut(*level, line, *lower_case, pieces)
                    }
                    _ => false,
                };
                if are_words && !analyzer.changes_words() {
                    return pieces;
                }
                if !are_words && *rule == Tokens::Words {
                    // No word runs across a space, so the pieces between spaces can be cached.
                    ascii::cut(*level, line, Tokens::Whitespace, *lower_case, pieces);
                }
            }
            Cutting::Blanks => _ = ascii::cut(*level, line, Tokens::Whitespace, false, pieces),
            Cutting::Matches(regex) => {
                pieces.clear();
                regex.find_iter(&line).for_each(|found| pieces.push(line.slice(found.range())));
            }
        }
        words.clear();
        pieces.iter().for_each(|piece| analyzer.analyze(piece, words));
        words.pad();
        words
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use unicode_normalization::UnicodeNormalization;
    use unicode_segmentation::UnicodeSegmentation;

    use super::*;
    use crate::text::Stopwords;

    fn words_at(level: Level, options: &TextOptions, line: &str) -> Vec<String> {
        // What follows a line in its buffer must not join its last word.
        let buffer = format!("{line}{}", "x1".repeat(line.len() % 50));
        let mut tokenizer = Tokenizer { level, ..Tokenizer::new(options).unwrap() };
        let words = tokenizer.words(Text::within(buffer.as_bytes(), 0..line.len()));
        words.iter().map(|word| word.to_string()).collect()
    }

    fn words(options: &TextOptions, line: &str) -> Vec<String> {
        words_at(Level::new(), options, line)
    }

    /// The library's general rules: `unicode_words` has an ASCII shortcut of its own.
    fn plain_words(line: &str) -> Vec<String> {
        line.replace('’', "'")
            .split_word_bounds()
            .filter(|word| word.unicode_words().next().is_some())
            .map(|word| word.trim_start().to_lowercase().nfc().collect())
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 1500, ..ProptestConfig::default() })]

        #[test]
        fn ascii_follows_the_unicode_library(line in "([aZ09_'.,:; ]{1,6}|[\\x01-\\x09\\x0b\\x0c\\x0e-\\x7f]){0,70}") {
            for level in [Level::new(), Level::baseline()] {
                prop_assert_eq!(words_at(level, &TextOptions::default(), &line), plain_words(&line));
            }
        }

        #[test]
        fn other_scripts_follow_it_too(line in "[aZ1_'’.:, \téÉΣİя中カא\"\u{301}\u{93e}\u{a0}\u{200d}😀]{0,90}") {
            prop_assert_eq!(words(&TextOptions::default(), &line), plain_words(&line));
        }

        #[test]
        fn so_do_alphabets_with_their_punctuation(line in "[aZ1_'.:, яЯпПрРёЁéÉßωΩςაệ«»—…\u{a0}]{0,150}") {
            for level in [Level::new(), Level::baseline()] {
                prop_assert_eq!(words_at(level, &TextOptions::default(), &line), plain_words(&line));
            }
        }

        #[test]
        fn so_do_long_chinese_sentences(line in "[中一鿿䷿ꀀ，。a1'カ\u{301}\u{200d}]{0,60}") {
            prop_assert_eq!(words(&TextOptions::default(), &line), plain_words(&line));
        }

        #[test]
        fn whitespace_is_what_java_takes_for_it(line in "[aÉ, \t\x0b\x0c\u{a0}]{0,200}") {
            let options = TextOptions { tokens: Tokens::Whitespace, keep_case: true, ..TextOptions::default() };
            let plain: Vec<_> = line.split([' ', '\t', '\x0c']).filter(|word| !word.is_empty()).collect();
            prop_assert_eq!(words(&options, &line), plain);
        }
    }

    #[test]
    fn so_does_each_character_beside_each_kind_of_neighbour() {
        let mut tokenizer = Tokenizer::new(&TextOptions::default()).unwrap();
        for it in '\u{80}'..'\u{3100}' {
            let line =
                format!("{it} a{it}я 1{it}2 _{it} {it}:{it},{it} {it}'{it}' 3.{it}\"{it}{it}");
            let words = tokenizer.words(Text::from(&line)).iter().map(|word| word.to_string());
            assert_eq!(Vec::from_iter(words), plain_words(&line), "{it:?}");
        }
    }

    #[test]
    fn a_regular_expression_finds_what_it_finds_in_the_whole_line() {
        let line = "Ab, 'ab' É1 a-b  x.y ab";
        for pattern in
            [r"\w+", r"\bab\b", r"^\w+", r"\w+$", r"\w \w", "[^,]+", r"\pL(\S*\pL)?", "(?-i)A."]
        {
            let regex = regex::RegexBuilder::new(pattern).case_insensitive(true).build().unwrap();
            let plain: Vec<_> =
                regex.find_iter(line).map(|found| found.as_str().to_lowercase()).collect();
            let options =
                TextOptions { token_regex: Some(pattern.into()), ..TextOptions::default() };
            assert_eq!(words(&options, line), plain, "{pattern}");
        }
    }

    #[test]
    fn stop_words_go_before_stemming() {
        let options = TextOptions {
            stopwords: Some(Stopwords::English),
            stem: true,
            ..TextOptions::default()
        };
        assert_eq!(
            words(&options, "Green eggs and THE ham’s being"),
            ["green", "egg", "ham", "be"]
        );
    }

    #[test]
    fn a_regular_expression_sees_the_line_after_deletions() {
        let options = TextOptions {
            token_regex: Some("[a-z\t]*".into()),
            delete: Some("-".into()),
            ..TextOptions::default()
        };
        assert_eq!(words(&options, "E-mail 4 a\tb"), ["email", "a b"]);
    }
}
