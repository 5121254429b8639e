//! Graphs: the files that they are published in, and the lines that pass between steps.
//!
//! The lecture's graph jobs start with `adjacency_map` and `adjacency_reduce`, which leave one line
//! `node→neighbour neighbour …` for each node. Neighbours are in byte order and occur once. With
//! `--weighted` each is `name:weight`. In a name, a space is `%20` and `%` is `%25`.

#[doc(hidden)]
pub mod blocks;
mod combiner;
#[doc(hidden)]
pub mod community;
#[doc(hidden)]
pub mod convergence;
#[doc(hidden)]
pub mod ends;
#[doc(hidden)]
pub mod flow;
#[doc(hidden)]
pub mod forest;
#[doc(hidden)]
pub mod label;
mod lists;
mod matcher;
#[doc(hidden)]
pub mod messages;
mod names;
mod node;
mod options;
#[doc(hidden)]
pub mod pages;
#[doc(hidden)]
pub mod pairing;
mod partition;
mod pattern;
#[doc(hidden)]
pub mod rank;
#[doc(hidden)]
pub mod route;
#[doc(hidden)]
pub mod spanning;
#[doc(hidden)]
pub mod teleport;
#[doc(hidden)]
pub mod total;
#[doc(hidden)]
pub mod triangles;
mod union;
mod wire;

pub use node::{Inbox, Node};
pub use wire::Shown;

// Public only for this package's own executables.
#[doc(hidden)]
pub use {
    combiner::EdgeCombiner,
    matcher::Matcher,
    node::is_record,
    options::{Direction, DirectionOptions, MemoryOptions},
    partition::{EdgePartitioner, GraphPart, GraphSize, GroupOptions},
    pattern::PatternOptions,
    union::Union,
    wire::{Sortable, list_len, neighbours},
};

use names::{Id, Names};
pub(crate) use wire::name_and_weight;

pub use crate::input::{from_wire, to_wire};
