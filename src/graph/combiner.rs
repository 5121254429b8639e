//! In-mapper combining for edges: they leave as a few long lists, not as a record each.

use std::mem;

use super::blocks::inverse;
use super::lists::Lists;
use super::names::{Id, Names};
use super::wire::lighter;
use crate::bytes::memory;
use crate::input::Decimal;
use crate::task::{Field, Output, Text};
use crate::text::Words;

/// What is held for each, and what sorting it takes besides.
const BYTES_PER_EDGE: usize = 12;
const BYTES_PER_WEIGHT: usize = 20;
const BYTES_PER_NODE: usize = 24;

/// Collects edges within a memory budget. It emits `node→neighbour neighbour …` for every node
/// that it has met, with nodes and neighbours in byte order and repeated edges merged.
#[derive(Default)]
pub struct EdgeCombiner {
    names: Names,
    edges: Vec<[Id; 2]>,
    /// Each edge's place in `weight_texts`; empty without weights.
    weights: Vec<[u32; 2]>,
    weight_texts: Vec<u8>,
    budget: usize,
}

impl EdgeCombiner {
    /// An empty one that may use `budget` bytes.
    pub fn new(budget: usize) -> Self {
        Self { budget, ..Self::default() }
    }

    /// Adds a node, named as the user wrote it.
    pub fn add_node(&mut self, node: Text, out: &mut Output) {
        self.names.id_of_written(node);
        self.flush_if_full(out);
    }

    /// Adds an edge and its two nodes. All edges have a weight, or none has.
    #[inline(always)]
    pub fn add_edge(&mut self, from: Text, to: Text, weight: Option<&Decimal>, out: &mut Output) {
        self.edges.push([self.names.id_of_written(from), self.names.id_of_written(to)]);
        if let Some(weight) = weight {
            let start = self.weight_texts.len();
            weight.write(&mut self.weight_texts);
            self.weights.push([start as u32, self.weight_texts.len() as u32]);
        }
        self.flush_if_full(out);
    }

    #[inline]
    fn flush_if_full(&mut self, out: &mut Output) {
        let nodes = self.names.bytes_needed() + self.names.count() * BYTES_PER_NODE;
        let weights = self.weight_texts.len() + self.weights.len() * BYTES_PER_WEIGHT;
        if nodes + weights + self.edges.len() * BYTES_PER_EDGE > self.budget {
            self.flush(out);
        }
    }

    /// Emits all that is held. Call it when the task closes.
    #[cold]
    pub fn flush(&mut self, out: &mut Output) {
        let Self { names, mut edges, weights, weight_texts, .. } =
            mem::replace(self, Self::new(self.budget));
        let names = renumber_in_order(names, edges.as_flattened_mut());
        if weights.is_empty() {
            let incoming = edges.iter().map(|&[from, to]| (to, (from, ())));
            let incoming = Lists::collect(names.len(), incoming);
            drop(edges);
            return emit_lists(&names, incoming, out, |_, _| {});
        }
        let incoming = edges.iter().zip(&weights).map(|(&[from, to], &at)| (to, (from, at)));
        let incoming = Lists::collect(names.len(), incoming);
        drop((edges, weights));
        emit_lists(&names, incoming, out, |repeats, out| {
            let text = |[start, end]: [u32; 2]| Text::within(&weight_texts, start as _..end as _);
            let least = repeats.iter().map(|&(_, at)| text(at)).reduce(lighter);
            out.write(":");
            out.write(least.unwrap_or_default());
        });
    }
}

/// Numbers the nodes in the byte order of their names, so that all lists are then read in sequence.
fn renumber_in_order(names: Names, ends: &mut [Id]) -> Words {
    let (order, mut sorted) = (names.in_order(), Words::default());
    order.iter().for_each(|&node| sorted.push(names.name(node)));
    drop(names);
    let ranks = inverse(&order);
    ends.iter_mut().for_each(|end| *end = ranks[*end as usize]);
    sorted
}

/// Turns the lists round. Taking the targets in order leaves every new list in order.
fn emit_lists<W: Copy + Default>(
    names: &Words,
    incoming: Lists<(Id, W)>,
    out: &mut Output,
    write_weight: impl Fn(&[(Id, W)], &mut Output),
) {
    let nodes = 0..names.len() as Id;
    let edges_to = |to| incoming.of(to).iter().map(move |&(from, weight)| (from, (to, weight)));
    let outgoing = Lists::collect(names.len(), nodes.clone().flat_map(edges_to));
    // Summed over all flushes, this bounds the degree of the graph's largest hub.
    let degrees = nodes.clone().map(|node| incoming.of(node).len() + outgoing.of(node).len());
    out.count("degree bound", degrees.max().unwrap_or(0) as i64);
    drop(incoming);
    let (name, mut later) = (|node: Id| names.get(node as usize), outgoing.items().iter());
    later.nth(16);
    for node in nodes {
        out.write((name(node), ""));
        for (index, repeats) in outgoing.of(node).chunk_by(|a, b| a.0 == b.0).enumerate() {
            later.nth(repeats.len() - 1).inspect(|&&(to, _)| memory::prefetch(&name(to), 0));
            if index > 0 {
                out.write(" ");
            }
            out.write(name(repeats[0].0));
            write_weight(repeats, out);
        }
        out.emit("");
    }
}
