//! Co-occurrence: which words are neighbours, and their counts as pairs and as stripes.
//!
//! A mapper gets each word with its neighbours from `each_neighbourhood`. A reducer of stripes adds
//! them up in a [`Stripe`].

mod counts;
mod json;
mod matrix;
mod neighbourhood;
mod options;
mod reader;
mod stripe;
mod whole_context;

pub use options::{
    FrequencyFilter, MapOptions, NeighbourOptions, PairFilter, PmiMapOptions, Window,
};
pub use reader::Neighbours;
pub use stripe::Stripe;

use crate::task::Text;
use crate::text::WordId;

/// The lecture's `*`, which stands for all words. Being empty, it sorts first and is no word.
pub const ANY: Text = Text::EMPTY;
/// The number of [`ANY`] in a mapper's vocabulary.
const ANY_ID: WordId = 0;

/// A neighbour and its count: one cell of a row of the matrix.
type Cell = (WordId, u64);
