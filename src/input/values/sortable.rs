//! Numbers and texts, spelled so that their byte order is the order that is wanted.
//!
//! A number becomes a letter that counts its whole digits, then those digits: 9 is `a9` and 10.5 is
//! `b10.5`. A negative one counts down from `Z` and has its digits taken from nine: -10.5 is
//! `Y89.4~`. What follows a spelling must be a space or less.

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::Decimal;
use crate::bytes::scan::run_in_window;
use crate::task::{Field, Parse, Text};

/// Longer numbers have the last letter, and their length in three digits.
const LETTERS: usize = 26;
/// Stands before a byte of a text that would sort below what follows the text.
const ESCAPE: u8 = 0x0c;

/// Appends `number`, or its negation if the order `is_reversed`.
#[inline]
pub fn write_sortable(number: &Decimal, is_reversed: bool, line: &mut Vec<u8>) {
    let start = line.len();
    line.push(0);
    if let (Some((whole @ 0.., 0)), false) = (number.to_i64_units(), is_reversed) {
        whole.write(line);
        line[start] = b'a' + (line.len() - start - 2) as u8;
        return;
    }
    number.write_size(line);
    let whole_digits = line[start + 1..].iter().take_while(|&&byte| byte != b'.').count();
    let letter = whole_digits.min(LETTERS) as u8 - 1;
    if whole_digits >= LETTERS {
        line.splice(start + 1..start + 1, format!("{whole_digits:03}").into_bytes());
    }
    if number.is_negative() == is_reversed {
        line[start] = b'a' + letter;
        return;
    }
    line[start] = b'Z' - letter;
    for digit in line[start + 1..].iter_mut().filter(|byte| **byte != b'.') {
        *digit = b'9' - (*digit - b'0');
    }
    // It sorts after every digit, so that -1 follows -1.5.
    line.push(b'~');
}

/// The same for a short cell such as `12.50`, straight from its digits. False for any other.
#[inline(always)]
pub fn write_sortable_digits(cell: Text, is_reversed: bool, line: &mut Vec<u8>) -> bool {
    const ONES: u128 = u128::MAX / 255;
    let digits_from =
        |at: usize| cell.window_at(at).map(|bytes| run_in_window(bytes, b'0'..=b'9', []));
    let (Some(whole @ 1..), ..15) = (digits_from(0), cell.len()) else { return false };
    let has_decimals = whole < cell.len();
    let is_plain = match has_decimals {
        true => cell[whole] == b'.' && digits_from(whole + 1) == Some(cell.len() - whole - 1),
        false => whole == cell.len(),
    };
    if !is_plain || (cell[0] == b'0') & (whole > 1) {
        return false;
    }
    // The last decimal that is not 0 ends the number, or else its whole part does.
    let bytes = cell.packed();
    let last = (bytes & (ONES * 0x0f)).checked_ilog2().map_or(0, |bit| bit as usize / 8 + 1);
    let len = if last > whole + 1 { last } else { whole };
    let (letter, digits) = match is_reversed {
        false => (b'a' - 1 + whole as u8, bytes),
        // Taking a point from 0x69 gives a semicolon, which the XOR makes a point again.
        true => (b'Z' + 1 - whole as u8, (ONES * 0x69 - bytes) ^ (0x15 << (8 * whole))),
    };
    let end = line.len() + 1 + len;
    line.extend_from_slice(&(digits << 8 | u128::from(letter)).to_le_bytes());
    line.truncate(end);
    if is_reversed {
        line.push(b'~');
    }
    true
}

/// Appends `=` and the text. If the order `is_reversed`, two letters stand for each of its bytes.
/// What follows must be less than [`ESCAPE`].
#[inline(always)]
pub fn write_sortable_text(text: Text, is_reversed: bool, line: &mut Vec<u8>) {
    line.push(b'=');
    // The symbols for a TAB and a line break start with 0xE2.
    let plain_len = |bytes| run_in_window(bytes, ESCAPE + 1..=0xff, [0xe2]);
    if !is_reversed && text.window().is_some_and(|bytes| plain_len(bytes) >= text.len()) {
        return text.write(line);
    }
    write_unusual_text(text.bytes(), is_reversed, line);
}

#[inline(never)]
fn write_unusual_text(text: &[u8], is_reversed: bool, line: &mut Vec<u8>) {
    for &byte in &*without_symbols(text) {
        match byte {
            _ if is_reversed => line.extend([b'p' - byte / 16, b'p' - byte % 16]),
            ..=ESCAPE => line.extend([ESCAPE, b'@' + byte]),
            _ => line.push(byte),
        }
    }
    line.extend(is_reversed.then_some(b'~'));
}

/// A cell with the TABs and line breaks that `␉` and `␊` stand for.
pub fn without_symbols(cell: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    match cell.contains(&0xe2) {
        true => cell.replace("␉", "\t").replace("␊", "\n").into(),
        false => cell.into(),
    }
}

/// A number in a key: its sortable spelling, a space, and its plain one.
pub struct Sortable<Number>(pub Number);

impl Field for Sortable<&Decimal> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        write_sortable(self.0, false, line);
        line.push(b' ');
        self.0.write(line);
    }
}

impl Parse for Sortable<Decimal> {
    #[inline]
    fn parse(text: Text) -> Result<Self> {
        let (_, plain) =
            text.split_once(b' ').context("this is not a value as stats_map writes it")?;
        plain.parse().map(Self)
    }
}

#[test]
fn digits_are_spelled_as_their_number_is() {
    let (mut random, mut taken) = (fastrand::Rng::with_seed(3), 0);
    for round in 0..30_000 {
        let len = random.usize(..18);
        let mut buffer = Vec::from_iter((0..len).map(|_| b"00001234599..-e"[random.usize(..15)]));
        buffer.extend(b"\t1.5".repeat(9));
        let (cell, mut quick, mut plain) = (Text::within(&buffer, 0..len), Vec::new(), Vec::new());
        if write_sortable_digits(cell, round % 2 == 0, &mut quick) {
            write_sortable(&cell.parse().unwrap(), round % 2 == 0, &mut plain);
            taken += 1;
        }
        assert_eq!(quick.as_bstr(), plain.as_bstr(), "{cell:?}");
    }
    assert!(taken > 3000, "{taken}");
}
