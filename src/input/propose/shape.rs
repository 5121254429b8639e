//! What the spelling of a cell shows.

use itertools::Itertools;

use super::Line;
use crate::input::values::{TimeOptions, is_number};

/// Cells that stand for a value, and so never make a header.
const PLACEHOLDERS: [&str; 11] =
    ["na", "n/a", "nan", "null", "none", "nil", "inf", "-inf", "infinity", "missing", r"\N"];

/// `d` for `d17`.
pub fn stem(cell: &str) -> Option<&str> {
    Some(cell.trim_end_matches(|last: char| last.is_ascii_digit()))
        .filter(|stem| (1..cell.len()).contains(&stem.len()))
}

/// Whether a row is like `town,2023,2024`.
pub fn has_years(row: &Line) -> bool {
    let years = row
        .cells
        .iter()
        .map(|cell| cell.parse::<u32>().ok().filter(|year| (1800..2100).contains(year)));
    years.tuple_windows().any(|(one, next)| one.zip(next).is_some_and(|(one, next)| one < next))
        && is_name(row.cell(0))
}

/// How a cell is spelled.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Empty,
    /// A number or a time.
    Value,
    /// With digits, as ids have, or with signs, as addresses have.
    Code,
    Letter,
    Word,
    Capitalised,
    Capitals,
    Prose,
}

impl Shape {
    pub fn of(cell: &str) -> Self {
        // A header may number its columns, as in `user1,user2`.
        let unnumbered = cell.trim_suffix(['1', '2']);
        if cell.is_empty() || is_placeholder(cell.as_bytes()) {
            Self::Empty
        } else if is_number(cell.as_bytes()) || TimeOptions::default().is_time(cell.as_bytes()) {
            Self::Value
        } else if cell.split(' ').count() > 2 {
            Self::Prose
        } else if unnumbered.len() < 2 && unnumbered != cell
            || unnumbered.contains(|sign: char| sign.is_ascii_digit() || "@/".contains(sign))
        {
            Self::Code
        } else if cell.len() == 1 {
            Self::Letter
        } else if cell.chars().all(char::is_uppercase) {
            Self::Capitals
        } else if cell.starts_with(char::is_uppercase) {
            Self::Capitalised
        } else {
            Self::Word
        }
    }
}

pub fn is_placeholder(cell: &[u8]) -> bool {
    let cell = cell.trim_prefix(b"#");
    PLACEHOLDERS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
}

/// Whether a cell could name a column, rather than being a value, mistyped or absent.
pub fn is_name(cell: &str) -> bool {
    let start = cell.trim_start_matches(['-', '+', '.', '<', '>', '~', '$']);
    (cell.contains(char::is_alphabetic) || cell == "%")
        && !start.starts_with(|character: char| character.is_ascii_digit())
        && !is_placeholder(cell.as_bytes())
}
