//! Numbers as spreadsheets print them: `1.234,5`, `$1,200`, `(3)`, `12%`.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};

use super::Decimal;
use super::plain;
use crate::task::{Text, fatal};

/// Longer than any number within the limits of a [`Decimal`], with gaps between its thousands.
const LONGEST_NUMBER: usize = 4096;
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₽'];
/// What may stand between thousands, whichever the decimal mark is.
const GAPS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];

/// What stands before the decimals.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl DecimalMark {
    /// The mark, and the other one, which then separates thousands.
    fn characters(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }

    /// The mark that a number must have been written with, if only one fits.
    pub(crate) fn shown_by(cell: &[u8]) -> Option<Self> {
        memchr::memchr2(b'.', b',', cell)?;
        match [Self::Point, Self::Comma].map(|mark| read_with(cell, mark).is_some()) {
            [true, false] => Some(Self::Point),
            [false, true] => Some(Self::Comma),
            _ => None,
        }
    }
}

/// How one file spells its numbers.
#[derive(Clone, Copy, Debug)]
pub struct NumberStyle {
    /// `None` where the head of the file does not tell. A number that needs a comma then fails.
    pub(crate) mark: Option<DecimalMark>,
    /// Whether `1.234` can be taken at face value. Between semicolons it may well be 1234.
    pub(crate) trusts_point: bool,
}

impl NumberStyle {
    pub(crate) fn new(mark: Option<DecimalMark>, has_semicolons: bool) -> Self {
        let trusts_point = mark.map_or(!has_semicolons, |mark| mark == DecimalMark::Point);
        Self { mark, trusts_point }
    }

    /// The exact value of a cell.
    #[inline(always)]
    pub fn read(self, cell: Text) -> Result<Decimal> {
        match self.read_short(cell) {
            Some(number) => Ok(number),
            None => self.read_rest(cell.detached()),
        }
    }

    /// The value of a cell such as `-12.5`; `None` for anything longer or less usual.
    #[inline(always)]
    pub(crate) fn read_short(self, cell: Text) -> Option<Decimal> {
        let (units, scale) = plain::short(cell, self.mark_byte())?;
        (Some(scale) != self.doubtful_decimals()).then(|| Decimal::new(units.into(), scale))
    }

    #[inline(always)]
    pub(crate) fn mark_byte(self) -> u8 {
        if self.mark == Some(DecimalMark::Comma) { b',' } else { b'.' }
    }

    /// The count of digits after a point at which they may be thousands instead.
    #[inline(always)]
    pub(crate) fn doubtful_decimals(self) -> Option<u32> {
        (self.mark.is_none() && !self.trusts_point).then_some(3)
    }

    #[inline(never)]
    pub(crate) fn read_rest(self, cell: Text) -> Result<Decimal> {
        if self.trusts_point
            && let Some(Ok(number)) = Decimal::parse_long(cell)
            && number.heap_bytes() == 0
        {
            return Ok(number);
        }
        self.read_unusual(cell)
    }

    #[inline(never)]
    fn read_unusual(self, cell: Text) -> Result<Decimal> {
        let number = self.read_formatted(cell)?;
        ensure!(number.heap_bytes() == 0 || is_finite(&number), "{cell:?} is too large");
        Ok(number)
    }

    fn read_formatted(self, cell: Text) -> Result<Decimal> {
        if let Some(number) = self.mark.and_then(|mark| read_with(&cell, mark)) {
            return number;
        }
        match [DecimalMark::Point, DecimalMark::Comma].map(|mark| read_with(&cell, mark)) {
            [None, None] => bail!("{cell:?} is not a number"),
            _ if self.mark.is_some() => {
                bail!("{cell:?} does not have the file's decimal mark, which --decimal sets")
            }
            [Some(point), Some(comma)] => {
                let (point, comma) = (point?, comma?);
                if point == comma || (self.trusts_point && !cell.contains(&b',')) {
                    return Ok(point);
                }
                Err(fatal(format!(
                    "{cell:?} is {point} with --decimal point and {comma} with --decimal comma; \
                     give one of them"
                )))
            }
            [Some(point), None] => point,
            [None, Some(_)] => Err(fatal(format!(
                "{cell:?} needs --decimal comma, which the first rows did not show"
            ))),
        }
    }
}

fn is_finite(number: &Decimal) -> bool {
    static LIMITS: LazyLock<[Option<Decimal>; 2]> = LazyLock::new(|| {
        ["-1.7976931348623158e308", "1.7976931348623158e308"].map(|x| Text::from(x).parse().ok())
    });
    (LIMITS[0].as_ref()..=LIMITS[1].as_ref()).contains(&Some(number))
}

/// Whether a cell is a number with either mark.
pub(crate) fn is_number(cell: &[u8]) -> bool {
    Decimal::parse_long(cell.into()).is_some()
        || [DecimalMark::Point, DecimalMark::Comma].iter().any(|&m| read_with(cell, m).is_some())
}

/// Respells a cell as a plain number, and reads that. `None` if it is not a number with `mark`.
fn read_with(cell: &[u8], mark: DecimalMark) -> Option<Result<Decimal>> {
    let is_decoration = |c: char| c.is_whitespace() || CURRENCIES.contains(&c);
    let text = str::from_utf8(cell)
        .ok()
        .filter(|text| text.len() <= LONGEST_NUMBER)?
        .trim_matches(is_decoration);
    let in_brackets = || text.strip_prefix('(')?.strip_suffix(')');
    let (sign, text) = match text.strip_prefix(['-', '−']).or_else(in_brackets) {
        Some(size) => ('-', size),
        None => ('+', text.trim_prefix('+')),
    };
    let (text, exponent) = text.strip_suffix('%').map_or((text, ""), |text| (text, "e-2"));
    let text = text.trim_matches(is_decoration);

    let (mark, other_mark) = mark.characters();
    let is_gap = |c: char| c == other_mark || GAPS.contains(&c);
    let (whole, decimals) = text.split_at(text.find([mark, 'e', 'E']).unwrap_or(text.len()));
    if decimals.contains(other_mark) || (whole.contains(is_gap) && !is_grouped(whole, is_gap)) {
        return None;
    }
    let mut plain = String::with_capacity(cell.len() + 4);
    plain.push(sign);
    plain.extend(whole.split(is_gap));
    plain.extend(decimals.chars().map(|c| if c == mark { '.' } else { c }));
    plain.push_str(exponent);
    Decimal::parse_long(Text::from(&plain))
}

/// Whether the gaps stand between thousands, or as in India: `12,34,567`.
fn is_grouped(whole: &str, is_gap: impl Fn(char) -> bool) -> bool {
    let sizes: Vec<usize> = whole.split(is_gap).map(str::len).collect();
    let [first @ 1..=3, middle @ .., 3] = sizes.as_slice() else {
        return false;
    };
    let all_have = |digits| middle.iter().all(|&size| size == digits);
    !whole.starts_with('0') && (all_have(3) || (all_have(2) && *first < 3))
}
