//! Cells that stand for no value.

use std::str::FromStr;

use anyhow::{Result, ensure};

use super::number::is_number;
use super::{Decimal, NumberStyle};
use crate::task::{Output, Text};

const COUNTER: &str = "rows with a missing value";

/// What one `--missing` names.
#[derive(Clone, Debug)]
pub struct Spellings(Vec<String>);

impl FromStr for Spellings {
    type Err = anyhow::Error;

    fn from_str(list: &str) -> Result<Self> {
        ensure!(
            !(list.contains(',') && is_number(list.as_bytes())),
            "this may be one number or two: write it with a point, or give --missing twice"
        );
        Ok(Self(list.split(',').map(|spelling| spelling.trim().to_owned()).collect()))
    }
}

/// Tells missing values from others, and counts the rows that are left out for them.
pub(crate) struct Missing {
    words: Vec<String>,
    /// They match by value: -200 is also `-200,0`.
    numbers: Vec<Decimal>,
    pub rows: i64,
}

impl Missing {
    pub fn new(spellings: &[Spellings]) -> Self {
        let words: Vec<_> = spellings.iter().flat_map(|list| list.0.clone()).collect();
        let numbers = words.iter().filter_map(|word| Text::from(word).parse().ok()).collect();
        Self { words, numbers, rows: 0 }
    }

    /// Whether only an empty cell is missing.
    #[inline]
    pub fn is_default(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    pub fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    #[inline]
    pub fn has_word(&self, cell: Text) -> bool {
        let cell = cell.trim_ascii();
        self.words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
    }

    #[inline]
    pub fn has_number(&self, number: &Decimal) -> bool {
        self.numbers.contains(number)
    }

    /// Whether a cell is one of the words or one of the numbers.
    #[inline(never)]
    pub fn holds(&self, cell: Text, numbers: NumberStyle) -> bool {
        self.has_word(cell)
            || self.has_numbers() && numbers.read(cell).is_ok_and(|value| self.has_number(&value))
    }

    pub fn report(&self, out: &mut Output) {
        if self.rows > 0 {
            out.count(COUNTER, self.rows);
        }
    }
}
