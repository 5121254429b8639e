//! The tree of shortest paths within a block.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::search::Offer;
use super::{Id, Lists, Measure, Nodes};
use crate::graph::to_wire;

const NO_NODE: Id = Id::MAX;

/// The order in which the lecture's method has two stops, which it spells for the wire.
pub(super) fn by_name(a: &[u8], b: &[u8]) -> Ordering {
    to_wire(a).cmp(&to_wire(b))
}

/// Each node's predecessor. Of those that give the same distance, it is the first [`by_name`].
pub(super) struct Tree<'a> {
    predecessors: Vec<Id>,
    offers: &'a BTreeMap<Id, Offer>,
}

/// What comes before the part of a path that lies in a block.
pub(super) enum Before<'a> {
    /// That part starts at the source.
    Nothing,
    Border(&'a Offer),
}

impl<'a> Tree<'a> {
    /// `offers` are those that no path has beaten.
    pub fn of<M: Measure>(
        measure: &M,
        links: &Lists<M::Link>,
        distances: &[M::Distance],
        nodes: &Nodes,
        offers: &'a BTreeMap<Id, Offer>,
    ) -> Self {
        let sorts_before = |a: &[u8], b: Id| by_name(a, &nodes.name(b).bytes()).is_lt();
        let mut predecessors = vec![NO_NODE; distances.len()];
        for (node, distance) in (0..).zip(distances).filter(|(_, far)| **far != M::INFINITE) {
            for &link in links.of(node) {
                let (next, through_node) = measure.follow(distance, link);
                let best = &mut predecessors[next as usize];
                if through_node == distances[next as usize]
                    && (*best == NO_NODE || sorts_before(&nodes.name(node).bytes(), *best))
                {
                    *best = node;
                }
            }
        }
        for (&entry, offer) in offers {
            let best = &mut predecessors[entry as usize];
            if *best != NO_NODE && sorts_before(&offer.last_stop(), *best) {
                *best = NO_NODE;
            }
        }
        Self { predecessors, offers }
    }

    /// The last stops of the path to a node that was reached, as far as they lie in this block.
    pub fn way_to(&self, node: Id) -> (Vec<Id>, Before<'a>) {
        let earlier =
            |&stop: &Id| Some(self.predecessors[stop as usize]).filter(|&id| id != NO_NODE);
        let mut stops: Vec<_> = std::iter::successors(Some(node), earlier).collect();
        stops.reverse();
        let offer = &self.offers[&stops[0]];
        (stops, if offer.through.is_empty() { Before::Nothing } else { Before::Border(offer) })
    }
}
