//! The order of keys. Each key is spelled once as bytes that sort as Hadoop's comparator would
//! sort it, so the sorter only ever compares bytes.

use super::key_fields::KeyFields;

/// A job's comparator.
#[derive(Clone, Debug)]
pub enum Comparator {
    /// The default: the key's own bytes.
    Bytes,
    /// `KeyFieldBasedComparator` with options.
    Fields(KeyFields),
    /// The default, for keys that are byte offsets.
    Offset,
}

impl Comparator {
    /// Appends to `spelling` the bytes by which `key` sorts.
    #[inline]
    pub fn spell(&self, key: &[u8], spelling: &mut Vec<u8>) {
        let fields = match self {
            Comparator::Bytes => return spelling.extend_from_slice(key),
            Comparator::Offset => return spell_number(key, spelling),
            Comparator::Fields(fields) => fields,
        };
        for range in &fields.ranges {
            let start = spelling.len();
            let selected = fields.select(range, key);
            match selected {
                None => spelling.push(MISSING),
                Some(number) if range.numeric => spell_number(number, spelling),
                Some(text) => spell_text(text, spelling),
            }
            if range.reverse {
                invert(&mut spelling[start..]);
            }
            // Hadoop looks no further than a missing range.
            if selected.is_none() {
                return;
            }
        }
    }

    /// The `-k` ranges, if there are any.
    pub fn fields(&self) -> Option<&KeyFields> {
        match self {
            Comparator::Fields(fields) => Some(fields),
            _ => None,
        }
    }
}

const MISSING: u8 = 0;
const END: u8 = 1;
const ESCAPE: u8 = 2;

fn invert(bytes: &mut [u8]) {
    bytes.iter_mut().for_each(|byte| *byte = !*byte);
}

/// No spelling is a prefix of another, so one can follow another and each can be inverted.
#[inline]
fn spell_text(text: &[u8], spelling: &mut Vec<u8>) {
    if text.iter().all(|byte| *byte > ESCAPE) {
        spelling.extend_from_slice(text);
    } else {
        for &byte in text {
            if byte <= ESCAPE {
                spelling.push(ESCAPE);
            }
            spelling.push(byte);
        }
    }
    spelling.push(END);
}

/// Spells the `-?digits[.digits]` at the start of `text`: its sign and number of whole digits,
/// its digits, and the byte by which Hadoop settles a tie.
#[inline]
fn spell_number(text: &[u8], spelling: &mut Vec<u8>) {
    const MANY_DIGITS: usize = 0x70;
    let unsigned = text.trim_prefix(b"-");
    let significant = &unsigned[unsigned.iter().take_while(|byte| **byte == b'0').count()..];
    let (whole, rest) = leading_digits(significant);
    let mut fraction = rest.strip_prefix(b".").map_or(&[][..], |rest| leading_digits(rest).0);
    while let [shorter @ .., b'0'] = fraction {
        fraction = shorter;
    }
    let is_zero = whole.is_empty() && fraction.is_empty();
    let is_negative = unsigned.len() < text.len() && !is_zero;
    // Hadoop compares the bytes at which the digits stop or, at the range's end, its first bytes.
    // So `007` is less than `7`, and words fall on either side of `0`.
    let tie = match rest.first() {
        _ if is_zero && unsigned.len() < text.len() => b'0',
        Some(b'.') if is_negative => b'-',
        Some(b'.') => *whole.first().unwrap_or(&b'0'),
        stop => *stop.or(text.first()).unwrap_or(&b'\t'),
    };

    let start = spelling.len();
    spelling.push(0x80 + whole.len().min(MANY_DIGITS) as u8);
    if whole.len() >= MANY_DIGITS {
        spelling.extend((whole.len() as u32).to_be_bytes());
    }
    spelling.extend_from_slice(whole);
    spelling.extend_from_slice(fraction);
    spelling.extend([END, tie ^ 0x80]);
    if is_negative {
        invert(&mut spelling[start..]);
    }
}

#[inline]
fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
