//! Edges that have been sent to both their ends: the lines of `ends_map`.

use anyhow::Result;

use super::MemoryOptions;
use super::blocks::EDGE_BYTES;
use crate::bytes::Adjoined;
use crate::input::{Decimal, ReaderOptions};
use crate::task::{Field, Output, Padded, Text, Values};

/// The option that makes a task of the flow code find a matching.
#[derive(clap::Args, Clone, Copy)]
pub struct SideOptions {
    /// Edges lead from a left side to a right side, whose nodes differ even if their names do not
    #[arg(long)]
    pub two_sides: bool,
}

/// The options of `ends_map`.
#[derive(clap::Args)]
pub struct EndsOptions {
    #[command(flatten)]
    pub reader: ReaderOptions,
    #[command(flatten)]
    pub sides: SideOptions,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

/// Counts the least that so many edges would take in a block.
pub fn count_load(edges: u64, memory: MemoryOptions, out: &mut Output) {
    let millionths = u128::from(edges) * EDGE_BYTES as u128 * 1_000_000 / memory.budget() as u128;
    out.count("millionths of a task", millionths as i64);
}

/// What stands before a name to keep the two sides of a matching apart.
#[derive(Clone, Copy)]
pub struct Side(&'static str);

impl Side {
    /// For a graph with one kind of node.
    pub const NONE: Self = Self("");
    /// Where edges start.
    pub const LEFT: Self = Self("L");
    /// Where edges end.
    pub const RIGHT: Self = Self("R");

    /// Writes the node of this side that has `name`.
    #[inline]
    pub fn of(self, name: &[u8]) -> impl Field {
        Adjoined(self.0, name)
    }

    /// Whether a node is on this side.
    pub fn has(self, node: Text) -> bool {
        node.starts_with(self.0.as_bytes())
    }

    /// The name of a node on the left or the right.
    pub fn strip(node: Text<'_>) -> Text<'_> {
        node.slice(1..node.len())
    }
}

/// The edges between a node and one of its neighbours.
#[derive(Default)]
pub struct Between {
    /// The sum of the weights of those that start at the node.
    pub outgoing: Option<Decimal>,
    /// Whether any starts at the neighbour.
    pub has_incoming: bool,
}

/// Gathers the repeats among a reducer's sorted neighbours.
#[derive(Default)]
pub struct Neighbours(Padded);

impl Neighbours {
    /// Hands over each neighbour once.
    pub fn each(
        &mut self,
        ends: &mut Values,
        mut take: impl FnMut(Text, Between) -> Result<()>,
    ) -> Result<()> {
        let mut edges = Between::default();
        self.0.clear();
        loop {
            let next = ends.next();
            // A node's own line has no neighbour, and sorts first.
            let [neighbour, weight] = next.map_or([Text::EMPTY; 2], Text::fields);
            if neighbour != self.0.text() {
                let edges = std::mem::take(&mut edges);
                if !self.0.is_empty() {
                    take(self.0.text(), edges)?;
                }
                self.0.set(neighbour);
            }
            match next {
                None => return Ok(()),
                Some(_) if weight.is_empty() => edges.has_incoming = true,
                Some(_) => *edges.outgoing.get_or_insert_default() += &weight.parse()?,
            }
        }
    }
}
