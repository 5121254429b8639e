//! Cutting a graph into regions, each of which fits a task.
//!
//! Neighbours are contracted into clusters, level by level, until one task can hold the clusters.
//! That task lays them along a line, on which each takes as many bytes as its nodes will need in a
//! block. Each cluster then shares out its stretch among its members, down to the nodes. A block
//! is a stretch as long as a task's memory. The cut decides how many rounds a search takes, and
//! never its answer.

use anyhow::Result;

use super::block::{EDGE_BYTES, NODE_BYTES, WEIGHT_BYTES};
use super::{Id, Lists};
use crate::graph::{name_and_weight, neighbours};
use crate::input::Decimal;
use crate::task::{Field, Text};

/// A few neighbours show where a cluster lies, so a hub need not keep all of its own.
const MOST_NEIGHBOURS: usize = 24;
/// A weight of up to this many characters fits a [`Weight`](super::Weight).
const SHORT_WEIGHT: usize = 8;

/// The option of a task that reads the lists of `adjacency_reduce`.
#[derive(clap::Args, Clone, Copy)]
pub struct LinkOptions {
    /// Each neighbour is name:weight
    #[arg(long)]
    weighted: bool,
}

impl LinkOptions {
    /// Each name in a list, and its weight, which is empty if the lists have none.
    pub fn links(self, list: Text<'_>) -> impl Iterator<Item = Result<(Text<'_>, Text<'_>)>> {
        let split =
            move |link| if self.weighted { name_and_weight(link) } else { Ok((link, Text::EMPTY)) };
        neighbours(list).map(split)
    }
}

/// The memory that a node takes in a block, with its name and an offer.
pub fn node_bytes(name: Text) -> usize {
    NODE_BYTES + 40 + 2 * name.len()
}

/// The memory that an edge takes in a block.
pub fn edge_bytes(weight: Text) -> usize {
    match weight.len() {
        0 => EDGE_BYTES,
        1..=SHORT_WEIGHT => EDGE_BYTES + WEIGHT_BYTES,
        len => EDGE_BYTES + WEIGHT_BYTES + size_of::<Decimal>() + len / 2,
    }
}

/// The memory that a cluster takes in the task that lays the clusters out.
pub fn cluster_bytes(name: Text, neighbours: &FewNeighbours) -> usize {
    96 + name.len() + 16 * neighbours.count
}

/// A number that looks random, and is the same in every task on every machine.
pub fn lot(name: Text, level: u64) -> u64 {
    let mix = |hash: u64| (hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(name.iter().fold(mix(level + 1), |hash, &byte| mix(hash ^ u64::from(byte)))))
}

/// The first few of a cluster's neighbours in byte order, whatever order they come in.
#[derive(Default)]
pub struct FewNeighbours {
    /// Those past `count` only keep their memory.
    names: [Vec<u8>; MOST_NEIGHBOURS],
    count: usize,
}

impl FewNeighbours {
    /// Adds a neighbour, unless it is there already or sorts too late.
    pub fn add(&mut self, name: Text) {
        let found = self.names[..self.count].binary_search_by(|held| held[..].cmp(&name));
        if let Err(place @ ..MOST_NEIGHBOURS) = found {
            self.count = (self.count + 1).min(MOST_NEIGHBOURS);
            self.names[place..self.count].rotate_right(1);
            name.bytes().clone_into(&mut self.names[place]);
        }
    }

    /// Starts again.
    pub fn clear(&mut self) {
        self.count = 0;
    }
}

impl Field for FewNeighbours {
    fn write(&self, line: &mut Vec<u8>) {
        for (index, name) in self.names[..self.count].iter().enumerate() {
            line.extend((index > 0).then_some(b' '));
            line.extend_from_slice(name);
        }
    }
}

/// Puts `part` in the order of a breadth-first search from its first cluster, which stays within
/// it. Where the search ends, it goes on from the next cluster. `is_open` is all false before and after.
pub fn sort_by_search(part: &mut [Id], links: &Lists<Id>, is_open: &mut [bool]) {
    part.iter().for_each(|&cluster| is_open[cluster as usize] = true);
    let mut take = |cluster: &Id| std::mem::take(&mut is_open[*cluster as usize]);
    let (mut order, mut next) = (Vec::with_capacity(part.len()), 0);
    for start in part.iter() {
        order.extend(Some(*start).filter(&mut take));
        while let Some(&cluster) = order.get(next) {
            order.extend(links.of(cluster).iter().copied().filter(&mut take));
            next += 1;
        }
    }
    part.copy_from_slice(&order);
}
