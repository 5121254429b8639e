//! Cutting a line with vector instructions, 64 bytes at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::{Tokens, Words};
use crate::bytes::scan::{LANES, between, equal, first_lanes, load, push_positions};
use crate::task::Text;

/// How far the characters of a line go.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Ascii,
    /// They lie below U+3000, where the alphabets and their punctuation are.
    Alphabets,
    Further,
}

/// Cuts `line` by `rule`, lower-casing ASCII letters if asked. The word rule is only right for a
/// line that is all ASCII.
#[inline]
pub fn cut(level: Level, line: Text, rule: Tokens, lower_case: bool, words: &mut Words) -> Reach {
    dispatch!(level, simd => cut_with(simd, line, rule, lower_case, words))
}

#[inline(always)]
fn cut_with<S: Simd>(
    simd: S,
    line: Text,
    rule: Tokens,
    lower_case: bool,
    words: &mut Words,
) -> Reach {
    words.clear();
    let mut rule_state = WordRule::default();
    let (mut not_ascii, mut further, mut was_in_word) = (0, 0, 0);
    // An empty last round closes a word that ends with its vector.
    for at in (0..=line.len()).step_by(LANES) {
        let rest = line.slice(at..line.len());
        let bytes = load(simd, rest);
        let inside = first_lanes(rest.len());
        not_ascii |= between(bytes, 0x80, 0xff).to_bitmask() & inside;
        if not_ascii != 0 {
            further |= between(bytes, 0xe3, 0xff).to_bitmask() & inside;
        }

        let in_word = match rule {
            Tokens::Words => rule_state.in_word(bytes, inside, rest.get(LANES).copied()),
            Tokens::Whitespace => {
                !(equal(bytes, b' ') | equal(bytes, b'\t') | equal(bytes, b'\x0c')) & inside
            }
        };
        push_positions::<8>(in_word ^ (in_word << 1 | was_in_word), at, &mut words.edges);
        was_in_word = in_word >> 63;

        let case_bit = if lower_case { 0x20 } else { 0 };
        let folded = between(bytes, b'A', b'Z').select(bytes | case_bit, bytes);
        words.bytes.extend_from_slice(folded.as_slice());
    }
    words.pad();
    if rule_state.underscores != 0 {
        words.retain(|word| word.iter().any(|&byte| byte != b'_'));
    }
    match (not_ascii, further) {
        (0, _) => Reach::Ascii,
        (_, 0) => Reach::Alphabets,
        _ => Reach::Further,
    }
}

/// UAX #29 within ASCII: letters, digits and `_` join; so do `'.:` between two letters and `'.,;`
/// between two digits.
#[derive(Default)]
struct WordRule {
    last_was_letter: u64,
    last_was_digit: u64,
    underscores: u64,
}

impl WordRule {
    #[inline(always)]
    fn in_word<S: Simd>(&mut self, bytes: u8x64<S>, inside: u64, next: Option<u8>) -> u64 {
        let letters = between(bytes | 0x20, b'a', b'z').to_bitmask() & inside;
        let digits = between(bytes, b'0', b'9').to_bitmask() & inside;
        let underscores = equal(bytes, b'_') & inside;
        let joins_both = equal(bytes, b'\'') | equal(bytes, b'.');
        let joins_letters = joins_both | equal(bytes, b':');
        let joins_digits = joins_both | equal(bytes, b',') | equal(bytes, b';');

        let next = next.unwrap_or(b' ');
        let flanked = |mask: u64, before: u64, after: bool| {
            (mask << 1 | before) & (mask >> 1 | u64::from(after) << 63)
        };
        let joined = joins_letters
            & flanked(letters, self.last_was_letter, next.is_ascii_alphabetic())
            | joins_digits & flanked(digits, self.last_was_digit, next.is_ascii_digit());

        self.last_was_letter = letters >> 63;
        self.last_was_digit = digits >> 63;
        self.underscores |= underscores;
        letters | digits | underscores | joined
    }
}
