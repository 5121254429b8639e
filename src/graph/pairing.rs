//! A block as a bipartite graph, and a matching of it. Each name is two nodes: a left one, where
//! its edges start, and a right one, where its edges end.

use itertools::Itertools;

use super::blocks::{Block, Id, Lists, NameOrder};
use crate::task::Output;

/// In place of a partner.
pub const FREE: Id = Id::MAX;

/// The nodes of each side are numbered in the byte order of their names.
pub struct Bipartite {
    /// The right nodes that each left node may be paired with, in no fixed order.
    pub choices: Lists<Id>,
    names: NameOrder,
}

impl Bipartite {
    /// Turns the edges into lists.
    pub fn of(mut block: Block) -> Self {
        let names = NameOrder::take(&mut block);
        let choices = Lists::collect(names.count(), block.edges());
        Self { choices, names }
    }

    /// How many nodes each side has.
    pub fn count(&self) -> usize {
        self.names.count()
    }

    /// How many edges end at each right node.
    pub fn right_degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.count()];
        let rights = (0..self.count() as Id).flat_map(|left| self.choices.of(left));
        rights.for_each(|&right| degrees[right as usize] += 1);
        degrees
    }

    /// The left nodes by their degrees.
    pub fn fewest_choices_first(&self) -> Vec<Id> {
        let keyed = |left| (self.choices.of(left).len() as u64) << 32 | u64::from(left);
        let keys = (0..self.count() as Id).map(keyed).sorted_unstable();
        keys.map(|key| key as Id).collect()
    }

    /// Writes the job's result, and counts it.
    pub fn emit(&self, matching: &Matching, out: &mut Output) {
        let mut pairs = 0;
        for (left, &right) in (0..).zip(&matching.right_of).filter(|(_, right)| **right != FREE) {
            out.emit((self.names.name(left), self.names.name(right)));
            pairs += 1;
        }
        out.count("pairs", pairs);
    }
}

/// Each node's partner, or [`FREE`].
pub struct Matching {
    right_of: Vec<Id>,
    left_of: Vec<Id>,
}

impl Matching {
    /// For `count` nodes on each side.
    pub fn empty(count: usize) -> Self {
        Self { right_of: vec![FREE; count], left_of: vec![FREE; count] }
    }

    /// How many nodes each side has.
    pub fn count(&self) -> usize {
        self.left_of.len()
    }

    /// A right node's partner.
    #[inline]
    pub fn left_of(&self, right: Id) -> Id {
        self.left_of[right as usize]
    }

    /// The left nodes that have no partner.
    pub fn free_lefts(&self) -> impl Iterator<Item = Id> {
        self.right_of.iter().positions(|&right| right == FREE).map(|left| left as Id)
    }

    /// Pairs two nodes. It returns the old partner of `left`, which must be paired again.
    #[inline]
    pub fn pair(&mut self, left: Id, right: Id) -> Id {
        self.left_of[right as usize] = left;
        std::mem::replace(&mut self.right_of[left as usize], right)
    }
}
