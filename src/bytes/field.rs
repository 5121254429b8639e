//! How values are spelled on the wire.

use anyhow::{Context, Result};

use super::Text;

/// A value that can be written into a record. A tuple is its members with TABs between them.
pub trait Field {
    /// Appends the value's spelling, which holds no line end.
    fn write(&self, line: &mut Vec<u8>);
}

/// A value that can be read from a field.
pub trait Parse: Sized {
    /// Reads the whole of `text`, or says what was expected.
    fn parse(text: Text) -> Result<Self>;
}

impl Field for Text<'_> {
    #[inline(always)]
    fn write(&self, line: &mut Vec<u8>) {
        self.append_to::<32>(line);
    }
}

impl<T: Field + ?Sized> Field for &T {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        T::write(self, line);
    }
}

macro_rules! bytes_are_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            #[inline]
            fn write(&self, line: &mut Vec<u8>) {
                line.extend_from_slice(self.as_ref());
            }
        }
    )*};
}
bytes_are_fields!([u8], Vec<u8>, str, String);

macro_rules! integers_are_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            #[inline]
            fn write(&self, line: &mut Vec<u8>) {
                match u8::try_from(*self) {
                    Ok(digit @ 0..10) => line.push(b'0' + digit),
                    _ => itoa::Buffer::new().format(*self).write(line),
                }
            }
        }

        impl Parse for $type {
            #[inline]
            fn parse(text: Text) -> Result<Self> {
                match short_number(text).or_else(|| long_number(text)).and_then(|number| Self::try_from(number).ok()) {
                    Some(number) => Ok(number),
                    None => parse_slowly(text, concat!("a whole number (", stringify!($type), ")")),
                }
            }
        }
    )*};
}
integers_are_fields!(u32, u64, u128, usize, i32, i64, i128);

/// The shortest spelling that reads back as the same number.
impl Field for f64 {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        zmij::Buffer::new().format(*self).write(line);
    }
}

impl Parse for f64 {
    #[inline]
    fn parse(text: Text) -> Result<Self> {
        let number = fast_float2::parse(text.bytes()).ok().filter(|number: &f64| !number.is_nan());
        number.with_context(|| format!("{text:?} is not a number"))
    }
}

/// Two pieces with nothing between them.
pub(crate) struct Adjoined<A, B>(pub A, pub B);

impl<A: Field, B: Field> Field for Adjoined<A, B> {
    #[inline(always)]
    fn write(&self, line: &mut Vec<u8>) {
        self.0.write(line);
        self.1.write(line);
    }
}

macro_rules! tuple_is_a_field {
    ($first:ident $(, $rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Field $(, $rest: Field)*> Field for ($first, $($rest),*) {
            #[inline(always)]
            fn write(&self, line: &mut Vec<u8>) {
                let ($first, $($rest),*) = self;
                $first.write(line);
                $(line.push(b'\t'); $rest.write(line);)*
            }
        }
    };
}
tuple_is_a_field!(A, B);
tuple_is_a_field!(A, B, C);
tuple_is_a_field!(A, B, C, D);
tuple_is_a_field!(A, B, C, D, E);
tuple_is_a_field!(A, B, C, D, E, F);

/// Reads one to eight digits at once, by adding neighbouring digits, then pairs, then fours.
#[inline]
pub(crate) fn short_number(text: Text) -> Option<u64> {
    const ONES: u64 = u64::MAX / 255;
    if !(1..=8).contains(&text.len()) {
        return None;
    }
    // The shift drops whatever follows the text.
    let word =
        text.window().map_or_else(|| text.packed() as u64, |bytes| u64::from_le_bytes(*bytes));
    let digits = (word ^ (ONES * u64::from(b'0'))) << (64 - 8 * text.len());
    if (digits | digits.wrapping_add(ONES * 6)) & (ONES * 0xf0) != 0 {
        return None;
    }
    Some(value_of_digits(digits))
}

/// The number whose eight digits are these bytes, the lowest byte first.
#[inline(always)]
pub(crate) fn value_of_digits(digits: u64) -> u64 {
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    (fours & 0xffff_ffff) * 10_000 + (fours >> 32)
}

/// Reads nine to nineteen digits, eight at a time.
#[inline(never)]
fn long_number(text: Text) -> Option<u64> {
    if !(9..=19).contains(&text.len()) {
        return None;
    }
    let (head, tail) = (text.slice(0..text.len() - 8), text.slice(text.len() - 8..text.len()));
    Some(short_number(head).or_else(|| long_number(head))? * 100_000_000 + short_number(tail)?)
}

fn parse_slowly<T: std::str::FromStr>(text: Text, expected: &str) -> Result<T> {
    // Trimming takes off the TAB that Hadoop adds to a line which is all key.
    let number = str::from_utf8(text.trim_ascii()).ok().and_then(|digits| digits.parse().ok());
    number.with_context(|| format!("{text:?} is not {expected}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_read_as_the_standard_library_reads_them() {
        let mut random = fastrand::Rng::with_seed(2);
        let alphabet: Vec<char> = "0123456789998877-/:é".chars().collect();
        for _ in 0..50_000 {
            let text: String =
                (0..random.usize(..23)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            assert_eq!(Text::from(&text).parse::<u32>().ok(), text.parse().ok(), "{text}");
            assert_eq!(Text::from(&text).parse::<u64>().ok(), text.parse().ok(), "{text}");
            assert_eq!(Text::from(&text).parse::<i64>().ok(), text.parse().ok(), "{text}");
        }
    }

    #[test]
    fn a_tuple_is_tab_separated() {
        let mut line = Vec::new();
        (Text::within(&[b'a'; 40], 0..2), 7, -12, 0.1).write(&mut line);
        assert_eq!(line, b"aa\t7\t-12\t0.1");
    }
}
