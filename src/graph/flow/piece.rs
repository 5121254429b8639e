//! The names of the pieces in which a region's arcs travel.

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::task::{Field, Parse, Text};

/// It is even, so that twins within a region stay in one piece.
pub const ARCS_IN_A_PIECE: usize = 1 << 11;

/// The arcs from one block to another, known by how far the second block's number is past the
/// first's. So a block's own arcs come first, and blocks do not all prefer the same neighbour.
#[derive(Clone, Copy, PartialEq)]
pub struct Border(u32);

impl Border {
    /// The arcs that stay within a block.
    pub(super) const NONE: Self = Self(0);

    /// As the block `own` knows it.
    pub fn between(own: u32, far: u32) -> Self {
        Self(far.wrapping_sub(own))
    }
}

impl Field for Border {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        (self.0 as i32).write(line);
    }
}

impl Parse for Border {
    fn parse(text: Text) -> Result<Self> {
        Ok(Self(text.parse::<i32>()? as u32))
    }
}

/// Some consecutive arcs of a border.
#[derive(Clone, Copy, PartialEq)]
pub struct Piece {
    pub(super) border: Border,
    number: u32,
}

impl Piece {
    /// The second fields of a piece's lines end with these, and sort in this order.
    pub(super) const ARCS: &str = "arcs";
    pub(super) const MAIL: &str = "mail";
    pub(super) const NAMES: &str = "names";

    /// Pieces are numbered from 0 in each border.
    pub fn new(border: Border, number: usize) -> Self {
        Self { border, number: number as u32 }
    }

    /// The second field of the line with its names and capacities.
    pub fn names(self) -> String {
        self.field(Self::NAMES)
    }

    pub(super) fn field(self, kind: &str) -> String {
        format!("piece-{:08x}-{:08x}-{kind}", self.border.0, self.number)
    }

    /// The piece and the kind of line that a second field names.
    pub(super) fn of_field(field: &str) -> Result<(Self, &str)> {
        let parts = field.strip_prefix("piece-").and_then(|rest| rest.split('-').collect_tuple());
        let (border, number, kind) = parts.with_context(|| format!("{field:?} is not a piece"))?;
        let border = Border(u32::from_str_radix(border, 16)?);
        Ok((Self { border, number: u32::from_str_radix(number, 16)? }, kind))
    }

    /// The block on the other side of the border, and its piece with the twins of these arcs.
    pub(super) fn twin(self, own_block: u32) -> (u32, Self) {
        let Border(offset) = self.border;
        (own_block.wrapping_add(offset), Self { border: Border(offset.wrapping_neg()), ..self })
    }
}
