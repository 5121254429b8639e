//! Numbers for a block's nodes and weights that follow from the graph alone, and not from the order
//! in which its edges reached the task.

use itertools::Itertools;

use super::{Block, Id, Name, Nodes, Weight, Weights};
use crate::bytes::memory;
use crate::input::Decimal;

/// The nodes, numbered again in the byte order of their names.
pub struct NameOrder {
    nodes: Nodes,
    by_rank: Vec<Id>,
    ranks: Vec<Id>,
}

impl NameOrder {
    /// Takes the nodes out of `block`, whose edges then have the new numbers.
    pub fn take(block: &mut Block) -> Self {
        let nodes = std::mem::take(&mut block.nodes);
        let by_rank = nodes.in_order();
        let ranks = inverse(&by_rank);
        block.renumber(&ranks);
        Self { nodes, by_rank, ranks }
    }

    /// How many nodes there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.ranks.len()
    }

    /// The node with this name.
    pub fn find(&self, name: &str) -> Option<Id> {
        self.nodes.find(name.into()).map(|node| self.ranks[node as usize])
    }

    /// A node's name.
    #[inline]
    pub fn name(&self, rank: Id) -> Name<'_> {
        self.nodes.name(self.by_rank[rank as usize])
    }
}

/// For each node, its place in `order`.
pub fn inverse(order: &[Id]) -> Vec<Id> {
    let mut places = memory::defaults(order.len());
    order.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
    places
}

/// What the keys stand for that [`WeightOrder::take`] gives to weights.
pub enum WeightOrder {
    /// A key is a number of units of this scale.
    Units(u32),
    /// A key is a place among the distinct weights.
    Ranks(Vec<Weight>, Weights),
}

impl WeightOrder {
    /// Also returns a key for each edge. Keys compare as the weights do.
    pub fn take(block: &mut Block) -> (Self, Vec<u32>) {
        let (long, weights) = (std::mem::take(&mut block.weights), block.edge_weights());
        let parts = weights.iter().map(|weight| weight.units_and_scale());
        let (most, scale) = parts.clone().fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        if long.long.is_empty() && most.checked_mul(10_u32.pow(scale)).is_some() {
            let factors: [u32; 8] =
                std::array::from_fn(|own| 10_u32.pow(scale.saturating_sub(own as u32)));
            let keys = parts.map(|(units, own)| units * factors[own as usize]).collect();
            return (Self::Units(scale), keys);
        }

        let exact = |edge: &u32| long.exact(weights[*edge as usize]);
        let (mut distinct, mut keys) = (Vec::new(), vec![0; weights.len()]);
        for edge in (0..weights.len() as u32).sorted_unstable_by_key(exact) {
            if distinct.last().is_none_or(|&last| long.exact(last) != exact(&edge)) {
                distinct.push(weights[edge as usize]);
            }
            keys[edge as usize] = distinct.len() as u32 - 1;
        }
        (Self::Ranks(distinct, long), keys)
    }

    /// The weight with this key.
    #[inline]
    pub fn exact(&self, key: u32) -> Decimal {
        match self {
            Self::Units(scale) => Decimal::new(key.into(), *scale),
            Self::Ranks(distinct, long) => long.exact(distinct[key as usize]),
        }
    }
}
