//! Flow within one task, by shortest augmenting paths: the method of Ahuja and Orlin. Each node has
//! a height, and a path that only goes downhill is a shortest one.

use super::Amount;
use crate::bytes::memory;
use crate::graph::blocks::{Id, Lists};

/// The height of a node that is not known to reach a node that wants flow.
const FAR: u32 = u32::MAX - 1;
/// The height of a node that takes no more part.
const CLOSED: u32 = u32::MAX;

/// Nodes and arcs. The arcs 2i and 2i + 1 are twins.
pub struct Network<A> {
    /// How much more each arc can take.
    pub room: Vec<A>,
    /// How much each node holds. A node that wants flow has less than nothing.
    pub excess: Vec<A>,
    /// For each node, where each of its arcs leads, and that arc's number.
    arcs: Lists<(Id, u32)>,
    heights: Vec<u32>,
    /// The place in each node's list before which no arc leads downhill.
    current: Vec<u32>,
    /// How many nodes had some excess at the start. No others ever get any.
    holders: usize,
}

/// What is known between one search for the heights and the next.
#[derive(Default)]
struct Pass {
    /// The nodes that the search met, and those of them that have some excess.
    reached: Vec<Id>,
    holders: Vec<Id>,
    /// How many nodes have each height.
    crowds: Vec<u32>,
    /// The lowest height that all its nodes have left. No path leads down from above it.
    gap: u32,
    /// How many more arcs may be looked at to lift nodes, before a new search is the cheaper way.
    patience: usize,
    /// Whether a path may remain that leads through a node without a height.
    has_left_out_nodes: bool,
}

impl<A: Amount> Network<A> {
    /// `tails` has the node where each arc starts. Any further arcs in `room` are left alone.
    pub(super) fn new(tails: &[Id], room: Vec<A>, excess: Vec<A>) -> Self {
        let numbered = (0..tails.len()).map(|arc| (tails[arc], (tails[arc ^ 1], arc as u32)));
        Self {
            arcs: Lists::collect(excess.len(), numbered),
            heights: memory::filled(excess.len(), FAR),
            current: memory::defaults(excess.len()),
            holders: excess.iter().filter(|&held| *held > A::default()).count(),
            room,
            excess,
        }
    }

    /// Moves as much excess as it can to `outlets`, until they want no more.
    pub fn drain(&mut self, outlets: &[Id]) {
        // The nodes that are no farther away than the excess are often enough, so they come first.
        let mut enough = self.holders;
        while enough > 0 {
            let mut pass = self.measure_heights(self.wanting(outlets), enough);
            for holder in std::mem::take(&mut pass.holders) {
                self.send(holder, &mut pass);
            }
            self.set_heights(pass.reached, FAR);
            if !pass.has_left_out_nodes {
                return;
            }
            enough = usize::MAX;
        }
    }

    /// Those of `nodes` that want flow.
    pub fn wanting(&self, nodes: &[Id]) -> Vec<Id> {
        nodes.iter().copied().filter(|&node| self.excess[node as usize] < A::default()).collect()
    }

    /// Closes the open nodes that can reach one of the distinct `nodes`, and returns them.
    pub(super) fn close(&mut self, nodes: &[Id]) -> Vec<Id> {
        let reached = self.measure_heights(nodes.to_vec(), usize::MAX).reached;
        self.set_heights(reached, CLOSED)
    }

    /// Closes just this node.
    pub(super) fn leave_out(&mut self, node: Id) {
        self.heights[node as usize] = CLOSED;
    }

    /// Whether it still takes part.
    #[inline]
    pub(super) fn is_open(&self, node: Id) -> bool {
        self.heights[node as usize] != CLOSED
    }

    /// Sends a node's excess down one path after another. A dead end is lifted, and left.
    fn send(&mut self, start: Id, pass: &mut Pass) {
        let (zero, mut path) = (A::default(), Vec::<(Id, u32)>::new());
        while self.excess[start as usize] > zero && self.heights[start as usize] < pass.gap {
            let end = path.last().map_or(start, |&(end, _)| end);
            if self.excess[end as usize] < zero {
                self.augment(start, end, &mut path);
            } else if let Some(step) = self.way_down(end) {
                path.push(step);
            } else {
                self.lift(end, pass);
                path.pop();
            }
        }
    }

    /// Sends as much as the path can take, and cuts it short before the first arc that is full.
    fn augment(&mut self, start: Id, end: Id, path: &mut Vec<(Id, u32)>) {
        let Self { room, excess, .. } = self;
        let most = excess[end as usize].negated().min(excess[start as usize].clone());
        let amount = path.iter().map(|&(_, arc)| &room[arc as usize]).fold(&most, Ord::min).clone();
        excess[start as usize] -= &amount;
        excess[end as usize] += &amount;
        for &(_, arc) in path.iter() {
            room[arc as usize] -= &amount;
            room[arc as usize ^ 1] += &amount;
        }
        let full = path.iter().position(|&(_, arc)| room[arc as usize] == A::default());
        path.truncate(full.unwrap_or(path.len()));
    }

    /// An arc with room that leads one step down from `node`.
    #[inline]
    fn way_down(&mut self, node: Id) -> Option<(Id, u32)> {
        let below = self.heights[node as usize].checked_sub(1)?;
        let rest = &self.arcs.of(node)[self.current[node as usize] as usize..];
        let place = rest.iter().position(|&(next, arc)| {
            self.heights[next as usize] == below && self.room[arc as usize] > A::default()
        })?;
        self.current[node as usize] += place as u32;
        Some(rest[place])
    }

    /// Puts a node just above its lowest neighbour. Without patience, it gives the node up for now.
    fn lift(&mut self, node: Id, pass: &mut Pass) {
        let list = self.arcs.of(node);
        pass.patience = pass.patience.saturating_sub(list.len());
        let tried = if pass.patience > 0 { list } else { &[] };
        let with_room = tried.iter().filter(|&&(_, arc)| self.room[arc as usize] > A::default());
        let lowest = with_room.map(|&(next, _)| self.heights[next as usize]).min();
        let above = lowest.map(|low| low.saturating_add(1));
        let height = above.filter(|&height| height < pass.gap).unwrap_or(FAR);
        pass.has_left_out_nodes |= pass.patience == 0 || above == Some(pass.gap);
        self.current[node as usize] = 0;

        let old = std::mem::replace(&mut self.heights[node as usize], height);
        if height != FAR {
            pass.enter(height);
        }
        pass.crowds[old as usize] -= 1;
        if pass.crowds[old as usize] == 0 {
            pass.gap = old;
        }
    }

    /// A breadth-first search backwards from `starts`, over open nodes and arcs with room. It stops
    /// early once it has met `enough` more nodes with some excess.
    fn measure_heights(&mut self, starts: Vec<Id>, enough: usize) -> Pass {
        let Self { room, excess, arcs, heights, current, .. } = self;
        let mut pass = Pass { reached: starts, gap: FAR, ..Pass::default() };
        pass.reached.retain(|&node| heights[node as usize] == FAR);
        pass.reached.iter().for_each(|&node| heights[node as usize] = 0);
        let (zero, mut next) = (A::default(), 0);
        while let Some(&node) = pass.reached.get(next) {
            next += 1;
            let height = heights[node as usize];
            current[node as usize] = 0;
            pass.enter(height);
            if pass.holders.len() >= enough {
                pass.has_left_out_nodes = true;
                continue;
            }
            if let Some(&[sooner, .., later]) = pass.reached[next..].get(6..14) {
                arcs.prefetch(later);
                for &(other, arc) in arcs.of(sooner).iter().take(4) {
                    memory::prefetch(heights, other as usize);
                    memory::prefetch(room, arc as usize);
                }
            }
            for &(other, arc) in arcs.of(node) {
                if heights[other as usize] == FAR && room[arc as usize ^ 1] > zero {
                    heights[other as usize] = height + 1;
                    pass.reached.push(other);
                    pass.holders.extend((excess[other as usize] > zero).then_some(other));
                    arcs.prefetch_start(other);
                }
            }
            pass.patience += arcs.of(node).len();
        }
        pass
    }

    fn set_heights(&mut self, nodes: Vec<Id>, height: u32) -> Vec<Id> {
        nodes.iter().for_each(|&node| self.heights[node as usize] = height);
        nodes
    }
}

impl Pass {
    /// Counts a node at `height`.
    #[inline]
    fn enter(&mut self, height: u32) {
        if height as usize == self.crowds.len() {
            self.crowds.push(0);
        }
        self.crowds[height as usize] += 1;
    }
}
