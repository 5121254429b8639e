//! The word rule for other alphabets, by way of a line of ASCII that has the same word boundaries.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use unicode_normalization::{IsNormalized, char::canonical_combining_class, is_nfc_quick};
use unicode_segmentation::UnicodeSegmentation;

use super::{Tokens, Words, ascii};
use crate::bytes::pad;
use crate::bytes::scan::{LANES, between, equal, first_lanes, load};
use crate::task::Text;

/// Small Cyrillic and Greek letters, as a first byte and a range of second ones. They are most of
/// their texts, so they are not looked up one by one.
const SMALL_LETTERS: [(u8, u8, u8); 4] =
    [(0xd0, 0xb0, 0xbf), (0xd1, 0x80, 0x9f), (0xce, 0xac, 0xbf), (0xcf, 0x80, 0x8e)];
/// The alphabets and their punctuation lie below this character.
const KNOWN_CHARACTERS: usize = 0x3000;

/// What a character outside ASCII is to the word rule.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// It acts as `a` does, and has this small form of the same length.
    Letter(char),
    /// It acts as a space does.
    Gap,
    /// It depends on its neighbours, as a mark or `’` does.
    Other,
}

/// Cuts the lines in which every character is ASCII, a letter or a gap.
#[derive(Default)]
pub struct Alphabets {
    /// Of the characters that have been met.
    roles: Vec<Option<Role>>,
    shadow: Vec<u8>,
    text: Vec<u8>,
}

impl Alphabets {
    /// `words` holds the line as [`ascii::cut`] left it. Tells whether it now holds its words.
    pub fn cut(&mut self, level: Level, line: Text, lower_case: bool, words: &mut Words) -> bool {
        self.roles.resize(KNOWN_CHARACTERS, None);
        std::mem::swap(&mut self.text, &mut words.bytes);
        if dispatch!(level, simd => self.cast_shadow(simd, line, lower_case)).is_none() {
            return false;
        }
        pad(&mut self.shadow);
        ascii::cut(level, Text::within(&self.shadow, 0..line.len()), Tokens::Words, false, words);
        std::mem::swap(&mut self.text, &mut words.bytes);
        true
    }

    /// Puts `a` in the shadow for each byte of a letter and a space for each of a gap, and makes
    /// the letters of the text small.
    #[inline(always)]
    fn cast_shadow<S: Simd>(&mut self, simd: S, line: Text, lower_case: bool) -> Option<()> {
        self.shadow.clear();
        for at in (0..line.len()).step_by(LANES) {
            let bytes = load(simd, line.slice(at..line.len()));
            let next = load(simd, line.slice(at + 1..line.len()));
            let shadow = between(bytes, 0x80, 0xff).select(u8x64::splat(simd, b'a'), bytes);
            let mut unknown =
                between(bytes, 0xc0, 0xff).to_bitmask() & first_lanes(line.len() - at);
            for (first, low, high) in SMALL_LETTERS {
                unknown &= !(equal(bytes, first) & between(next, low, high).to_bitmask());
            }
            // A gap may have reached into this vector already.
            self.shadow.extend_from_slice(&shadow.as_slice()[self.shadow.len() - at..]);
            while unknown != 0 {
                self.look_up(&line, at + unknown.trailing_zeros() as usize, lower_case)?;
                unknown &= unknown - 1;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn look_up(&mut self, line: &[u8], at: usize, lower_case: bool) -> Option<()> {
        let (code, len) = match line[at..] {
            [first @ ..0xe0, last, ..] => (u32::from(first & 31) << 6 | u32::from(last & 63), 2),
            [first @ ..0xf0, second, last, ..] => {
                let high = u32::from(first & 15) << 12 | u32::from(second & 63) << 6;
                (high | u32::from(last & 63), 3)
            }
            _ => return None,
        };
        match *self.roles.get_mut(code as usize)?.get_or_insert_with(|| role_of(code)) {
            Role::Letter(small) if lower_case => _ = small.encode_utf8(&mut self.text[at..]),
            Role::Letter(_) => {}
            Role::Gap => {
                self.shadow.resize(self.shadow.len().max(at + len), 0);
                self.shadow[at..at + len].fill(b' ');
            }
            Role::Other => return None,
        }
        Some(())
    }
}

/// Asks the library how it cuts the character beside each kind of neighbour.
#[cold]
fn role_of(code: u32) -> Role {
    let Some(character) = char::from_u32(code) else { return Role::Other };
    let cuts_as = |model: char| {
        ["#", "a#a", "1#1", "_#_", "#.#", "#:#", "#,#", "#'", "#\"#", "-#-", "##"].iter().all(
            |probe| {
                let lengths = |it: char| {
                    let text = probe.replace('#', it.encode_utf8(&mut [0; 4]));
                    Vec::from_iter(text.split_word_bounds().map(|piece| piece.chars().count()))
                };
                lengths(character) == lengths(model)
            },
        )
    };
    let is_stable = |it: char| {
        is_nfc_quick([it].into_iter()) == IsNormalized::Yes && canonical_combining_class(it) == 0
    };
    let is_word = character.to_string().unicode_words().next().is_some();
    match *Vec::from_iter(character.to_lowercase()) {
        _ if !is_word && cuts_as('!') => Role::Gap,
        // The small form of sigma depends on its place in the word.
        [small]
            if is_word
                && character != 'Σ'
                && cuts_as('a')
                && small.len_utf8() == character.len_utf8()
                && [character, small].into_iter().all(is_stable) =>
        {
            Role::Letter(small)
        }
        _ => Role::Other,
    }
}

#[test]
fn the_small_letters_are_what_the_library_says() {
    for (first, low, high) in SMALL_LETTERS {
        for last in low..=high {
            let letter = str::from_utf8(&[first, last]).unwrap().chars().next().unwrap();
            assert_eq!(role_of(letter.into()), Role::Letter(letter));
        }
    }
}
