//! Packing edges into long lines.
//!
//! A line is `key→3-edges→from→to→weights→lone nodes→long weights→name→name…`, and can be read on
//! its own. The four fields after the kind are [`Column`]s. In them a node is twice its number or,
//! if it has another name, twice that name's place in the line and one more.

use anyhow::Result;
use itertools::Itertools;

use super::column::Column;
use super::{EDGES, NAMES_AT_ONCE, ONE_WAY, OVERFLOW, Weight, Weights};
use crate::bytes::short_number;
use crate::graph::MemoryOptions;
use crate::input::{Decimal, Item, PlainEdge, ReaderOptions};
use crate::task::{Field, MapTask, Output, Text, TextList};
use crate::text::Vocabulary;

/// A line of numbers is this short, so that it stays in the processor's cache.
const EDGES_IN_A_LINE: usize = 1 << 14;
/// Each line spells its names again, so a line with names is longer where memory allows.
const MOST_BYTES_FOR_NAMES: usize = 64 << 20;
/// The key of a graph that is one block.
const WHOLE_GRAPH: &str = "graph";

/// The options of `blocks_map`.
#[derive(clap::Args)]
pub struct PackOptions {
    #[command(flatten)]
    pub reader: ReaderOptions,
    #[command(flatten)]
    pub memory: MemoryOptions,

    /// Never give up, since the whole graph is known to be small
    #[arg(long)]
    pub send_all: bool,

    /// Tell the reducer whether any edge leads one way only
    #[arg(long)]
    pub tell_direction: bool,
}

/// Collects edges, and emits them many to a line.
pub struct Packer {
    key: Vec<u8>,
    line: Line,
    line_budget: usize,
    /// How many more edges it may emit; `None` once it has given up.
    room: Option<usize>,
    has_one_way_edges: bool,
}

#[derive(Default)]
struct Line {
    from: Vec<u32>,
    to: Vec<u32>,
    weights: Vec<u32>,
    lone: Vec<u32>,
    long: Weights,
    names: Vocabulary,
    /// The ends of edges that still lack their codes, and the places of those edges.
    waiting: TextList,
    places: Vec<usize>,
}

impl Packer {
    /// For the block with this `key`, in a task with `budget` bytes.
    pub fn new(key: impl Field, budget: usize) -> Self {
        let line_budget = (budget / 8).min(MOST_BYTES_FOR_NAMES);
        let (line, room) = (Line::default(), Some(usize::MAX));
        let mut packer =
            Self { key: Vec::new(), line, line_budget, room, has_one_way_edges: false };
        key.write(&mut packer.key);
        packer
    }

    /// For a mapper's share of a graph that may be one block. It gives up when that share alone
    /// shows that it is not, so that a huge graph is never sent to one reducer.
    pub fn for_whole_graph(budget: usize, sends_all: bool) -> Self {
        let maps = std::env::var("mapreduce_job_maps").ok().and_then(|maps| maps.parse().ok());
        // Splits differ in size, so each may have several times its even share.
        let share =
            if sends_all { usize::MAX } else { budget / (maps.unwrap_or(1_usize) / 8).max(1) };
        Self { room: Some(share / super::block::EDGE_BYTES), ..Self::new(WHOLE_GRAPH, budget) }
    }

    /// Adds a node, which may have no edge.
    pub fn add_node(&mut self, node: Text, out: &mut Output) {
        let node = code(node, &mut self.line.names);
        self.line.lone.push(node);
        self.flush_if_full(out);
    }

    /// Adds an edge. Give a weight with every edge, or with none.
    #[inline]
    pub fn add_edge(&mut self, from: Text, to: Text, weight: Option<&Decimal>, out: &mut Output) {
        let line = &mut self.line;
        let weight = weight.map(|weight| line.long.add(weight));
        if line.names.len() == 0 {
            let ends = [from, to].map(|name| code(name, &mut line.names));
            line.push(ends, weight);
        } else {
            line.places.push(line.from.len());
            line.push([0, 0], weight);
            line.waiting.push(from);
            line.waiting.push(to);
            if 2 * line.places.len() < NAMES_AT_ONCE {
                return;
            }
            line.look_up_waiting();
        }
        self.flush_if_full(out);
    }

    /// Adds all that a graph file declares. An edge that leads both ways becomes two.
    pub fn add_file(&mut self, options: ReaderOptions, task: &mut MapTask) -> Result<()> {
        let add_plain = |packer: &mut Self, edge: PlainEdge, out: &mut Output| {
            let [from, to] = edge.ends.map(|number| 2 * number);
            let weight = edge.weight.map(Weight::whole);
            packer.line.push([from, to], weight);
            packer.has_one_way_edges |= !edge.is_mutual;
            if edge.is_mutual {
                packer.line.push([to, from], weight);
            }
            packer.flush_if_full(out);
        };
        task.each_edge_or_plain(options, self, Some(add_plain), |packer, item, out| match item {
            Item::Node(node) => packer.add_node(node, out),
            Item::Edge { from, to, weight, is_mutual } => {
                packer.add_edge(from, to, weight.as_ref(), out);
                packer.has_one_way_edges |= !is_mutual;
                if is_mutual {
                    packer.add_edge(to, from, weight.as_ref(), out);
                }
            }
        })
    }

    /// Sets [`Block::has_one_way_edges`](super::Block::has_one_way_edges) if its file had one.
    pub fn tell_direction(&self, out: &mut Output) {
        if self.has_one_way_edges {
            out.emit((&self.key, ONE_WAY, ""));
        }
    }

    #[inline(always)]
    fn flush_if_full(&mut self, out: &mut Output) {
        let Line { from, lone, names, long, .. } = &self.line;
        let items = from.len() + lone.len();
        let is_full = match names.len() {
            0 => items >= EDGES_IN_A_LINE,
            _ => 32 * (items + long.long.len()) + 2 * names.bytes_needed() >= self.line_budget,
        };
        if is_full {
            self.flush(out);
        }
    }

    /// Emits what it holds. Call it after the last edge.
    #[cold]
    pub fn flush(&mut self, out: &mut Output) {
        self.line.look_up_waiting();
        let Line { from, to, weights, lone, long, names, .. } = &mut self.line;
        let had_room = self.room.is_some();
        self.room = self.room.and_then(|room| room.checked_sub(from.len()));
        if self.room.is_some() && from.len() + lone.len() > 0 {
            out.write((&self.key, EDGES, ""));
            [&*from, to, weights, lone].iter().for_each(|column| out.write((Column(column), "")));
            for weight in &long.long {
                out.write(weight);
                out.write(" ");
            }
            (0..names.len() as u32).for_each(|name| out.write(("", names.word(name))));
            out.emit("");
        } else if self.room.is_none() && had_room {
            out.emit((&self.key, OVERFLOW, ""));
        }
        [from, to, weights, lone].into_iter().for_each(Vec::clear);
        long.long.clear();
        if names.len() > 0 {
            *names = Vocabulary::default();
        }
    }
}

#[inline(always)]
fn code(name: Text, names: &mut Vocabulary) -> u32 {
    match number_of(name) {
        Some(number) => 2 * number,
        None => 2 * names.id(name) + 1,
    }
}

impl Line {
    fn look_up_waiting(&mut self) {
        let Self { from, to, names, waiting, places, .. } = self;
        names.expect(waiting.iter());
        for (place, (start, end)) in places.drain(..).zip(waiting.iter().tuples()) {
            (from[place], to[place]) = (code(start, names), code(end, names));
        }
        waiting.clear();
    }

    #[inline(always)]
    fn push(&mut self, [from, to]: [u32; 2], weight: Option<Weight>) {
        self.from.push(from);
        self.to.push(to);
        if let Some(weight) = weight {
            self.weights.push(weight.0);
        }
    }
}

/// The number that a name is, if it has up to eight digits. `007` is not the node `7`.
#[inline(always)]
pub(super) fn number_of(name: Text) -> Option<u32> {
    short_number(name).filter(|_| name[0] != b'0' || name.len() == 1).map(|number| number as u32)
}
