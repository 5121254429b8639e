//! When two lines differ only by rounding.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// Whole words, so that no part of `10.0.0.1` or `doc2` is taken for a number.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"-?(?:[0-9.]+[eE][-+][0-9]+|[0-9A-Za-z_.]+)").expect("the pattern is well formed")
});

/// How far apart two numbers may be. A line's key, before its first TAB, is always text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// The largest difference.
    pub absolute: f64,
    /// The same as a share of the larger number. It never applies to two whole numbers.
    pub relative: f64,
    /// Whether the last printed digit may be off by one, as when 2.675 is rounded either way.
    pub last_digit: bool,
}

/// The options that give a [`Tolerance`].
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct ToleranceOptions {
    /// Take numbers as equal if they are at most this far apart
    #[arg(long, value_name = "GAP", value_parser = non_negative)]
    tolerance: Option<f64>,

    /// The same as a share of the larger number, such as 1e-6; whole numbers stay exact
    #[arg(long, value_name = "SHARE", value_parser = non_negative)]
    relative_tolerance: Option<f64>,
}

impl ToleranceOptions {
    /// The tolerance, if one was asked for.
    pub fn given(&self) -> Option<Tolerance> {
        self.tolerance.or(self.relative_tolerance).map(|_| self.or(Tolerance::default()))
    }

    pub(super) fn or(&self, default: Tolerance) -> Tolerance {
        let absolute = self.tolerance.unwrap_or(default.absolute);
        let relative = self.relative_tolerance.unwrap_or(default.relative);
        Tolerance { absolute, relative, ..default }
    }
}

fn non_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("expected a number such as 0.001 or 1e-9")
}

struct Number<'a> {
    text: &'a [u8],
    value: f64,
}

impl Tolerance {
    pub(super) fn same_line(&self, left: &[u8], right: &[u8]) -> bool {
        let mut rights = pieces(right);
        pieces(left).all(|(text, number)| {
            rights.next().is_some_and(|(other_text, other)| {
                text == other_text
                    && match (number, other) {
                        (Some(number), Some(other)) => self.same_number(&number, &other),
                        (number, other) => number.is_none() && other.is_none(),
                    }
            })
        })
    }

    fn same_number(&self, left: &Number, right: &Number) -> bool {
        if left.text == right.text {
            return true;
        }
        if let (Some(left), Some(right)) = (left.whole(), right.whole()) {
            // `007` and `7` are different names.
            return left != right && left.abs_diff(right) as f64 <= self.absolute;
        }
        let (gap, size) =
            ((left.value - right.value).abs(), left.value.abs().max(right.value.abs()));
        let digit = left.last_digit().min(right.last_digit());
        // With only one digit, a step is the whole difference between two answers.
        let is_a_step = self.last_digit && digit < 0.5 && gap < 1.5 * digit && size > 9.5 * digit;
        // In binary, 0.4 − 0.3 is a little over 0.1.
        let slack = if self.absolute > 0.0 { size * f64::EPSILON } else { 0.0 };
        (left.is_decimal() || right.is_decimal())
            && (gap <= self.absolute + slack || gap <= self.relative * size || is_a_step)
    }
}

impl Number<'_> {
    fn whole(&self) -> Option<i128> {
        str::from_utf8(self.text).ok()?.parse().ok()
    }

    fn is_decimal(&self) -> bool {
        self.text.iter().any(|byte| b".eE".contains(byte))
    }

    /// What one step in the last printed place is worth.
    fn last_digit(&self) -> f64 {
        let text = String::from_utf8_lossy(self.text);
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        10f64.powf(exponent.parse().unwrap_or(0.0) - decimals as f64)
    }
}

/// Appends a key that puts nearly equal lines side by side: the text, then the numbers' values.
pub(super) fn spell(line: &[u8], key: &mut Vec<u8>) {
    let mut values = Vec::new();
    for (text, number) in pieces(line) {
        key.extend_from_slice(text);
        if let Some(Number { value, .. }) = number {
            let bits = value.to_bits();
            values.extend((if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }).to_be_bytes());
            key.push(b'0');
        }
    }
    key.push(b'\n');
    key.append(&mut values);
}

/// Each number with the text before it, and then the text after the last.
fn pieces(line: &[u8]) -> impl Iterator<Item = (&[u8], Option<Number<'_>>)> {
    let key_len = memchr::memchr(b'\t', line).unwrap_or(0);
    let numbers = WORD.find_iter(&line[key_len..]).filter_map(move |word| {
        let value =
            fast_float2::parse(word.as_bytes()).ok().filter(|value| f64::is_finite(*value))?;
        Some((key_len + word.start(), Some(Number { text: word.as_bytes(), value })))
    });
    numbers.chain([(line.len(), None)]).scan(0, |done, (start, number)| {
        let text = &line[*done..start];
        *done = start + number.as_ref().map_or(0, |number| number.text.len());
        Some((text, number))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(tolerance: Tolerance, left: &str, right: &str) -> bool {
        let verdict = tolerance.same_line(left.as_bytes(), right.as_bytes());
        assert_eq!(verdict, tolerance.same_line(right.as_bytes(), left.as_bytes()));
        verdict
    }

    #[test]
    fn numbers_are_found_anywhere_but_in_the_key_and_in_words() {
        let tenth = Tolerance { absolute: 0.1, ..Tolerance::default() };
        assert!(same(tenth, "k\t0.3", "k\t0.4"));
        assert!(same(tenth, "k\td1:0.31 (2, 1e-3)", "k\td1:0.3 (2.0, -0.001)"));
        assert!(!same(tenth, "k\t0.3", "k\t0.41"));
        assert!(!same(tenth, "1.0\t5", "1.01\t5"));
        assert!(!same(tenth, "k\t10.0.0.11", "k\t10.0.0.12"));
        assert!(!same(tenth, "k\t007", "k\t7"));
        assert!(!same(tenth, "k\t1", "k\t1 2"));
        assert!(!same(tenth, "k\tinf", "k\t1e308"));
    }

    #[test]
    fn rounding_never_excuses_a_whole_number() {
        let noise = Tolerance { absolute: 1e-12, relative: 1e-9, last_digit: true };
        assert!(same(noise, "k\t0.30000000000000004", "k\t0.3"));
        assert!(same(noise, "k\t5.5e-17", "k\t0"));
        assert!(same(noise, "k\t2.67", "k\t2.68"));
        assert!(same(noise, "k\t0.12346", "k\t0.123459"));
        assert!(!same(noise, "k\t2.67", "k\t2.69"));
        assert!(same(noise, "k\t0.92", "k\t0.93"));
        assert!(!same(noise, "k\t0.1", "k\t0.2"));
        assert!(!same(noise, "k\t9007199254740992", "k\t9007199254740993"));
        assert!(!same(noise, "k\t1000.0", "k\t1001.0"));
        assert!(!same(noise, &format!("k\t{:0<50}", 1), &format!("k\t{:0<49}1", 1)));
    }
}
