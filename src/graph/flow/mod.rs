//! Maximum flow, in one block and in regions. A matching in regions is a flow too.
//!
//! Two neighbours are joined by two arcs, which are twins. An arc has room for as much as the edges
//! in the other direction can carry, and what is pushed over it becomes room in its twin. Arcs
//! point against the edges because push-relabel finds the minimum cut nearest to where the excess
//! goes, and the job promises the one nearest to the source.

mod amount;
mod network;
mod piece;
mod region;
mod round;
mod whole;

pub use amount::{Amount, Tally};
pub use network::Network;
pub use piece::{ARCS_IN_A_PIECE, Border, Piece};
pub use region::{Region, bytes_in_region};
pub use round::{ResultOptions, RoundOptions};
pub use whole::Whole;

/// The two ends of a flow.
#[derive(clap::Args, Clone)]
pub struct TerminalOptions {
    /// The node where the flow starts [default: as a DIMACS file says]
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    pub source: Option<String>,

    /// The node where it ends [default: as a DIMACS file says]
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    pub sink: Option<String>,
}

impl TerminalOptions {
    /// Whether this is the source's name.
    #[inline]
    pub fn is_source(&self, name: &[u8]) -> bool {
        self.source.as_ref().is_some_and(|source| source.as_bytes() == name)
    }

    /// Whether this is the sink's name.
    #[inline]
    pub fn is_sink(&self, name: &[u8]) -> bool {
        self.sink.as_ref().is_some_and(|sink| sink.as_bytes() == name)
    }
}

/// What the result shows in place of the value.
#[derive(clap::Args, Clone, Copy)]
pub struct ShownOptions {
    /// Give a→b→capacity for each edge of the minimum cut nearest to the source
    #[arg(long, conflicts_with = "flows")]
    pub cut: bool,

    /// Give a→b→flow for each edge that carries some
    #[arg(long)]
    pub flows: bool,
}
