//! Graphs: the files that they are published in, and the lines that pass between steps.
//!
//! Every graph job starts with `adjacency_map` and `adjacency_reduce`, which leave one line
//! `node→neighbour neighbour …` for each node. Neighbours are in byte order and occur once. With
//! `--weighted` each is `name:weight`. Names are spelled by [`to_wire`].

mod combiner;
mod each_edge;
mod file;
pub mod forest;
pub mod label;
mod lists;
mod matcher;
pub mod messages;
mod names;
mod node;
mod options;
mod partition;
mod pattern;
pub mod rank;
pub mod route;
pub mod teleport;
pub mod triangles;
mod union;
mod wire;

pub use combiner::EdgeCombiner;
pub use file::{Item, Layout, OwnLists, Reader, ReaderOptions};
pub use matcher::Matcher;
pub use names::{Id, Names};
pub use node::{Inbox, Node, is_record};
pub use options::{Direction, DirectionOptions, Format, GraphOptions, MemoryOptions};
pub use partition::{EdgePartitioner, GraphPart, GraphSize, GroupOptions};
pub use pattern::{Pattern, PatternOptions};
pub use union::Union;
pub use wire::{Shown, Sortable, from_wire, list_len, name_and_weight, neighbours, to_wire};
