//! What label propagation needs besides its rule: a block's neighbours, and the modularity.

use anyhow::Result;

use super::blocks::{Block, Id, Lists, Nodes};
use super::label::label;
use super::total;
use crate::input::Decimal;
use crate::task::Output;

/// The counter of the edges' ends whose other end has the same label.
pub const ENDS_WITHIN: &str = "ends within a community";
const ENDS: &str = "ends";
const SQUARES: &str = "squared ends";
/// The counter of the labels that are left.
pub const COMMUNITIES: &str = "communities";

/// Each node's neighbours, once for each direction in which an edge joins them. Loops are left out.
pub fn neighbours_both_ways(block: &mut Block) -> Lists<Id> {
    let (count, links) = (block.nodes.count(), block.take_links().without_repeats());
    let edges = (0..count as Id).flat_map(|from| links.of(from).iter().map(move |&to| (from, to)));
    Lists::collect(count, edges.filter(|(from, to)| from != to).flat_map(|(a, b)| [(a, b), (b, a)]))
}

/// All nodes, from the one with the smallest label on.
pub fn in_label_order(nodes: &Nodes) -> Vec<Id> {
    let mut order: Vec<_> = (0..nodes.count() as Id).collect();
    order.sort_by_cached_key(|&node| label(&nodes.name(node).bytes()).into_owned());
    order
}

/// Newman's modularity: the share of the edges that lie within communities, less the share that
/// would if the edges were drawn at random between nodes of the same degrees.
#[derive(Default)]
pub struct Modularity {
    communities: i64,
    ends: u64,
    squares: i128,
}

impl Modularity {
    /// Adds a community whose members' degrees have this sum.
    pub fn add_community(&mut self, degrees: u64) {
        self.communities += 1;
        self.ends += degrees;
        self.squares += i128::from(degrees).pow(2);
    }

    /// Adds a task's communities to the counters.
    pub fn count(self, out: &mut Output) {
        out.count(COMMUNITIES, self.communities);
        out.count(ENDS, self.ends as i64);
        total::count(SQUARES, &Decimal::new(self.squares, 0), out);
    }

    /// Counts all of a graph that is one block.
    pub fn count_block(neighbours: &Lists<Id>, labels: &[Id], out: &mut Output) {
        let (mut degrees, mut within) = (vec![None; labels.len()], 0);
        for (node, &label) in (0..).zip(labels) {
            let list = neighbours.of(node);
            *degrees[label as usize].get_or_insert(0) += list.len() as u32;
            within += list.iter().filter(|&&other| labels[other as usize] == label).count();
        }
        let mut modularity = Self::default();
        degrees.into_iter().flatten().for_each(|sum| modularity.add_community(sum.into()));
        modularity.count(out);
        out.count(ENDS_WITHIN, within as i64);
    }

    /// The modularity, from a way to read the job's totals. A graph without edges has 0.
    pub fn of_totals(total: impl Fn(&str) -> Result<Decimal>) -> Result<f64> {
        let ends = total(ENDS)?.to_f64().max(1.0);
        Ok(total(ENDS_WITHIN)?.to_f64() / ends - total(SQUARES)?.to_f64() / (ends * ends))
    }
}
