//! What the methods of joining two tables share.

mod bloom;
mod held;
mod replica;

use anyhow::{Result, bail};

pub use bloom::BloomFilter;
pub use held::HeldRows;
pub use replica::Replica;

use crate::bytes::Adjoined;
use crate::input::TableRow;
use crate::task::{Field, Text};

/// One of the two tables.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// The other one.
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    /// Its place among the job's inputs, from 0.
    pub fn index(self) -> usize {
        self as usize
    }

    /// Its mark in a record. That of the right side sorts first.
    #[inline(always)]
    pub fn tag(self) -> &'static str {
        if self == Self::Right { "0" } else { "1" }
    }

    /// A line of the result, from a `row` of this side and the cells of the `other` side.
    #[inline(always)]
    pub fn joined<'a>(self, row: TableRow<'a>, other: Text<'a>) -> impl Field {
        let (left, right) =
            if self == Self::Left { (Text::EMPTY, other) } else { (other, Text::EMPTY) };
        Joined(row.key, Adjoined(left, row.others), right)
    }

    /// Cuts `tag→cells` in two.
    #[inline(always)]
    pub fn untag(value: Text<'_>) -> Result<(Self, Text<'_>)> {
        let side = match *value {
            [b'0', b'\t', ..] => Self::Right,
            [b'1', b'\t', ..] => Self::Left,
            _ => bail!("this is not a row as join_map writes it"),
        };
        Ok((side, value.slice(2..value.len())))
    }
}

/// Which rows a join gives.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum How {
    /// Each pair of a left row and a right row with the same key
    Inner,
    /// Those pairs, and each left row that has no match
    Left,
    /// Those pairs, and each right row that has no match
    Right,
    /// Those pairs, and all the rows that have no match
    Full,
    /// Each left row that has a match, once
    Semi,
    /// Each left row that has no match
    Anti,
}

impl How {
    /// Whether the result has the cells of both sides.
    #[inline(always)]
    pub fn makes_pairs(self) -> bool {
        !matches!(self, Self::Semi | Self::Anti)
    }

    /// Whether a row of `side` is in the result by itself, given whether it has a match.
    #[inline(always)]
    pub fn keeps(self, side: Side, is_matched: bool) -> bool {
        match (self, side) {
            (Self::Semi, Side::Left) => is_matched,
            (Self::Left | Self::Anti, Side::Left)
            | (Self::Right, Side::Right)
            | (Self::Full, _) => !is_matched,
            _ => false,
        }
    }
}

/// The kind of join, and the shape of its result.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct JoinOptions {
    /// Which rows to give
    #[arg(long, default_value = "inner")]
    pub how: How,
    /// How many cells a left row has besides its key
    #[arg(long, value_name = "N", default_value = "1")]
    left_cells: usize,
    /// The same for a right row
    #[arg(long, value_name = "N", default_value = "1")]
    right_cells: usize,
}

impl JoinOptions {
    /// The empty cells that stand in the result for an absent row of `side`.
    pub fn blanks(self, side: Side) -> String {
        let right_cells = if self.how.makes_pairs() { self.right_cells } else { 0 };
        "\t".repeat([self.left_cells, right_cells][side.index()])
    }
}

/// Whether a key has an empty cell. Like SQL's NULL, such a key matches nothing.
#[inline]
pub fn has_empty_cell(key: Text) -> bool {
    key.split(b'\t').any(Text::is_empty)
}

/// A line of the result: the key, the left row's other cells, and the right row's. Each of those
/// other cells comes with a TAB after it.
pub struct Joined<'a, Left, Right>(pub Text<'a>, pub Left, pub Right);

impl<Left: Field, Right: Field> Field for Joined<'_, Left, Right> {
    #[inline(always)]
    fn write(&self, line: &mut Vec<u8>) {
        self.0.write(line);
        line.push(b'\t');
        self.1.write(line);
        self.2.write(line);
        line.pop();
    }
}
