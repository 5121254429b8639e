//! PageRank on a graph that is several blocks. The links stay put, and only ranks move.
//!
//! The hash of a page's name chooses its block, and within that block the page has a number. The
//! links are translated to those numbers once, first their targets and then their sources. The
//! lines, in which a word in the plural is a packed [`Column`]:
//!
//! | Line | Written | Read |
//! | --- | --- | --- |
//! | `block→names→first→name name …` | once | to translate sources, and for the result |
//! | `block→target block→sources→counts→targets` | once | by each round's mappers |
//! | `block→pages→first→degrees→marks→ranks` | by each round | by the next, as a side file |
//! | `block→targets→masses` | by a round's mappers | by its reducers |

mod cut;
mod links;
mod mail;
mod round;

use anyhow::{Result, ensure};

pub use cut::{ListsByBlock, Numbering};
pub use links::{LinkPacker, Links};
pub use mail::{Mail, add_mail};
pub use round::{LastRound, LastRoundOptions, Page, emit_pages};

use super::blocks::column::{self, Column, numbers};
use super::rank::Mass;
use crate::task::{Field, Text};

/// The second fields. A block's names sort before its links, whose field starts with `to-`.
pub const NAMES: &str = "names";
const PAGES: &str = "pages";
/// A line has about this many pages or links, so that it stays in the processor's cache.
const IN_A_LINE: usize = 1 << 14;

/// Writes masses as two columns: their high halves, and their low halves.
struct Masses<Items>(Items);

impl<Items: Iterator<Item = Mass> + Clone> Field for Masses<Items> {
    fn write(&self, line: &mut Vec<u8>) {
        let halves = |shift: u32| Vec::from_iter(self.0.clone().map(|mass| (mass >> shift) as u32));
        (Column(&halves(32)), Column(&halves(0))).write(line);
    }
}

fn masses(fields: Text, count: usize) -> Result<impl Iterator<Item = Mass> + use<>> {
    let [high, low] = fields.fields();
    let (high, low) = (numbers(high)?, numbers(low)?);
    ensure!(high.len() == count && low.len() == count, "a mass is missing");
    Ok(high.into_iter().zip(low).map(|(high, low)| Mass::from(high) << 32 | Mass::from(low)))
}
