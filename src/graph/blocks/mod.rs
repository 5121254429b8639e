//! Graph jobs whose record is a block of the graph, as large as a task can hold.
//!
//! A mapper packs edges into long lines with a [`Packer`]. A reducer reads the lines of one key
//! with a [`Loader`], and gets a [`Block`]: numbered [`Nodes`], and their links as [`Lists`]. It
//! then runs a plain sequential algorithm, and writes the names back in order.

mod block;
pub(super) mod column;
mod measure;
mod nearest;
mod nodes;
mod order;
mod pack;
pub mod regions;
mod search;
mod tree;
mod weight;

pub use super::lists::Lists;
pub use super::names::{Id, Names};
pub(super) use block::EDGE_BYTES;
pub use block::{Block, Loader};
pub use measure::{Hops, Measure};
pub use nearest::Nearest;
pub use nodes::{Name, Nodes};
pub use order::{NameOrder, WeightOrder, inverse};
pub use pack::{PackOptions, Packer};
pub use search::BlockSearchOptions;
pub use weight::{Weight, Weights};

/// Names are looked up this many at a time, so that their waits for memory overlap.
const NAMES_AT_ONCE: usize = 32;

/// The second field of a line of packed edges. A block's records sort by this field.
pub const EDGES: &str = "3-edges";
/// The second field of the line with which a mapper gives up: the graph is more than one block.
const OVERFLOW: &str = "0-overflow";
/// That of the line with which a mapper says that it has read an edge which leads one way only.
const ONE_WAY: &str = "0-one-way";
/// The other kinds of record, which `search.rs` describes.
pub const OFFER: &str = "1-offer";
const KEPT: &str = "2-kept";
pub const BORDER: &str = "4-border";
const TRACE: &str = "5-trace";
pub const ANSWER: &str = "6-answer";
/// The counter that tells a script that the graph is more than one block.
pub const TOO_LARGE: &str = "too large";
