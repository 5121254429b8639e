//! The edges of a minimum spanning forest's search, in one block and on the wire.
//!
//! Edges are ordered by weight and then by their names, so no two tie and the forest is unique.
//! Between steps an edge is `u→v→weight→a→b`: it now joins the trees `u` and `v`, and the graph
//! has it between `a` and `b`. An edge that has been chosen is the result's line, `a→b→weight`.

use anyhow::{Context, Result};

use super::MemoryOptions;
use super::blocks::regions::lot;
use super::blocks::{Block, Id, Lists, NameOrder, WeightOrder};
use super::forest::root;
use super::options::beside_program;
use super::partition::{SizeOptions, group_of};
use crate::input::Decimal;
use crate::task::{Field, Output, Text};
use crate::text::Vocabulary;

/// The key of the one part of a graph that needs no more filtering.
pub const ALL_EDGES: &str = "all";
/// So many batches can be filled at once within the processor's cache.
const MOST_BATCHES: u64 = 1024;
/// What a filter holds for a tree, with room for an unlucky hash. Its name counts twice besides.
const BYTES_PER_TREE: u64 = 150;

/// An edge of a block. It compares by its weight's key, then its first end, then its second.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge(u128);

impl Edge {
    /// The end whose name sorts first.
    #[inline]
    pub fn a(self) -> Id {
        (self.0 >> 32) as Id
    }

    /// The other end.
    #[inline]
    pub fn b(self) -> Id {
        self.0 as Id
    }

    /// Its key in the block's [`WeightOrder`].
    #[inline]
    pub fn weight(self) -> u32 {
        (self.0 >> 64) as u32
    }
}

/// A block's edges in batches. Each edge comes before all those of later batches.
pub struct Batches(Lists<[u32; 3]>);

impl Batches {
    /// The share of a task's memory that the block may take, since these are a copy of it.
    pub fn budget(memory: MemoryOptions) -> usize {
        memory.budget() / 8 * 5
    }

    /// Sorts the edges into batches by counting.
    pub fn of(mut block: Block) -> (Self, NameOrder, WeightOrder) {
        let (names, (weights, keys)) = (NameOrder::take(&mut block), WeightOrder::take(&mut block));
        let (least, most) =
            keys.iter().fold((u32::MAX, 0), |(a, b), &key| (a.min(key), b.max(key)));
        // Where many edges have the same weight, their first ends spread them over the batches.
        let node_bits = names.count().next_power_of_two().ilog2();
        let span = (u64::from(most.saturating_sub(least)) + 1) << node_bits;
        let shift = span.div_ceil(MOST_BATCHES).next_power_of_two().ilog2();
        let batched = block.edges().zip(&keys).map(|((a, b), &key)| {
            let place = u64::from(key - least) << node_bits | u64::from(a.min(b));
            ((place >> shift) as Id, [key, a.min(b), a.max(b)])
        });
        (Self(Lists::collect(MOST_BATCHES as usize, batched)), names, weights)
    }

    /// The batches, the lightest first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = Edge>> {
        let edge = |parts: &[u32; 3]| Edge(parts.iter().fold(0, |all, &it| all << 32 | it as u128));
        (0..MOST_BATCHES as Id).map(move |batch| self.0.of(batch).iter().map(edge))
    }
}

/// Writes a forest as the job's result, and counts it.
pub fn emit_forest(
    mut forest: Vec<Edge>,
    names: &NameOrder,
    weights: &WeightOrder,
    out: &mut Output,
) {
    forest.sort_unstable_by_key(|edge| edge.0 as u64);
    let mut total = Decimal::default();
    for edges in forest.chunks(1024) {
        // In a loop of their own, these reads from all over the memory overlap.
        let ends: Vec<_> =
            edges.iter().map(|edge| (names.name(edge.a()), names.name(edge.b()))).collect();
        for ((a, b), edge) in ends.into_iter().zip(edges) {
            let weight = weights.exact(edge.weight());
            total += &weight;
            out.emit((a, b, weight));
        }
    }
    out.count("forest edges", forest.len() as i64);
    super::total::count("weight", &total, out);
}

/// The result's line for the edge `weight→a→b`.
pub fn chosen(edge: Text<'_>) -> Result<impl Field> {
    let [weight, ends] = edge.fields();
    Ok((ends, weight.split_once(b' ').context("this is not a sortable weight")?.1))
}

/// The two trees and the `weight→a→b` of a line, or `None` if its edge has been chosen.
#[inline]
pub fn open_edge(line: Text<'_>) -> Option<[Text<'_>; 3]> {
    let [u, v, edge] = line.fields();
    edge.position(b'\t').map(|_| [u, v, edge])
}

/// The toss of a tree's coin in this round, which every task sees alike.
pub fn is_heads(tree: Text, round: u64) -> bool {
    lot(tree, round) >> 63 == 1
}

/// A union-find over the names that a filter has met.
#[derive(Default)]
pub struct Trees {
    names: Vocabulary,
    parents: Vec<Id>,
}

impl Trees {
    /// Makes one tree of two. It tells whether they were two.
    #[inline]
    pub fn join(&mut self, u: Text, v: Text) -> bool {
        let ends = [u, v].map(|name| self.names.id(name));
        self.parents.extend(self.parents.len() as Id..self.names.len() as Id);
        let [a, b] = ends.map(|end| root(&mut self.parents, end));
        self.parents[a.max(b) as usize] = a.min(b);
        a != b
    }
}

/// Trees are hashed into groups, and a part of the graph is the edges between two groups.
pub struct Parts(usize);

impl Parts {
    /// Enough groups for a task to hold the trees of two, and for tasks to share a dense graph.
    pub fn new(SizeOptions { size, memory }: SizeOptions) -> Self {
        let bytes = BYTES_PER_TREE * size.nodes + 2 * size.name_bytes;
        let budget = beside_program(memory.budget()) as u64;
        let for_memory = if bytes <= budget { 1 } else { (2 * bytes).div_ceil(budget) };
        Self(for_memory.max((size.edges / size.nodes.max(1)).isqrt() / 2) as usize)
    }

    /// Writes the key of the part that has the edge between `u` and `v`, and a TAB.
    #[inline]
    pub fn write_key(&self, u: Text, v: Text, out: &mut Output) {
        if self.0 == 1 {
            return out.write((ALL_EDGES, ""));
        }
        let [a, b] = [u, v].map(|tree| group_of(tree, self.0));
        let (low, high) = (a.min(b), a.max(b));
        out.write((high * (high + 1) / 2 + low, ""));
    }
}
