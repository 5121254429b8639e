//! A region of a network in a reducer's memory, and what it writes for the next round.
//!
//! A region's lines have its number as their key, and sort by their second field. A word in the
//! plural is a packed column.
//!
//! | Line | Means |
//! | --- | --- |
//! | `levels→levels` | Some region has nodes on these levels |
//! | `nodes-N→levels→excesses` | The region's nodes, from the number N on |
//! | `piece-…-arcs→nodes→rooms` | The node where each arc starts, and its room |
//! | `piece-…-mail→levels→places→amounts` | The levels where these arcs end, and what came back over them |
//! | `piece-…-names→node→to→capacity→…` | Written once, and read by the first and the last step |

use std::ops::Range;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::amount::Amounts;
use super::{ARCS_IN_A_PIECE, Amount, Border, Network, Piece, RoundOptions, Tally};
use crate::graph::blocks::column::Column;
use crate::graph::blocks::{Id, Lists};
use crate::graph::options::beside_program;
use crate::task::{Output, Text};

/// The level of a node that can reach no node that wants flow. It is 0 on the wire.
pub(super) const CUT_OFF: u32 = u32::MAX;
pub(super) const LEVELS: &str = "levels";
pub(super) const NODES: &str = "nodes-";

/// The memory that a node takes in a region, with its name, its arcs and its share of the task's own.
pub fn bytes_in_region(name: Text, arcs: usize, tally: Tally, budget: usize) -> usize {
    let bytes = 160 + 2 * name.len() + tally.bytes() + arcs * (28 + 2 * tally.bytes());
    bytes * budget / beside_program(budget)
}

/// What a region's lines hold. Its own arcs come first, each beside its twin.
#[derive(Default)]
pub(super) struct Stored<A> {
    pub levels: Vec<u32>,
    pub excess: Vec<A>,
    /// Each piece, and the numbers of its arcs.
    pub pieces: Vec<(Piece, Range<usize>)>,
    pub tails: Vec<Id>,
    pub room: Vec<A>,
    /// The level of the node where each arc ends.
    pub far_levels: Vec<u32>,
    /// How many levels have changed in this round.
    pub changes: usize,
}

/// A region during a round.
pub struct Region<A> {
    /// Its nodes, and the arcs between them.
    pub network: Network<A>,
    block: u32,
    /// The network has taken its amounts.
    stored: Stored<A>,
    first_exit: usize,
    /// What has been pushed over each arc of the border.
    pushed: Vec<(u32, A)>,
}

/// Arcs of the border whose room has been turned into a want of the nodes where they start.
pub struct Outlets {
    pub nodes: Vec<Id>,
    arcs: Vec<u32>,
}

impl<A: Amount> Region<A> {
    pub(super) fn new(block: u32, mut stored: Stored<A>) -> Self {
        let own = stored.pieces.iter().take_while(|(piece, _)| piece.border == Border::NONE);
        let first_exit = own.last().map_or(0, |(_, arcs)| arcs.end);
        let (room, excess) = (std::mem::take(&mut stored.room), std::mem::take(&mut stored.excess));
        let mut network = Network::new(&stored.tails[..first_exit], room, excess);
        let cut_off = stored.levels.iter().positions(|&level| level == CUT_OFF);
        cut_off.for_each(|node| network.leave_out(node as Id));
        Self { network, block, stored, first_exit, pushed: Vec::new() }
    }

    /// The highest level of a node that is not cut off.
    pub fn highest_level(&self) -> u32 {
        self.stored.levels.iter().copied().filter(|&level| level != CUT_OFF).max().unwrap_or(0)
    }

    /// The nodes on each level.
    pub fn nodes_by_level(&self) -> Lists<Id> {
        let nodes = self.stored.levels.iter().copied().zip(0..);
        Lists::collect(self.highest_level() as usize + 1, nodes.filter(|it| it.0 != CUT_OFF))
    }

    /// For each level below `end`, the arcs of the border that lead there and have room.
    pub fn exits_by_level(&self, end: u32) -> Lists<u32> {
        let Stored { far_levels, tails, .. } = &self.stored;
        let is_exit = |&arc: &usize| {
            far_levels[arc] < end
                && self.network.room[arc] > A::default()
                && self.network.is_open(tails[arc])
        };
        let exits = (self.first_exit..tails.len()).filter(is_exit);
        Lists::collect(end as usize, exits.map(|arc| (far_levels[arc], arc as u32)))
    }

    /// The nodes that have less than nothing.
    pub fn nodes_that_want_flow(&self) -> Vec<Id> {
        let wanting = self.network.excess.iter().positions(|excess| *excess < A::default());
        wanting.map(|node| node as Id).collect()
    }

    /// Makes outlets of those `exits` whose nodes have no new level yet.
    pub fn open_exits(&mut self, exits: &[u32]) -> Outlets {
        let (network, zero) = (&mut self.network, A::default());
        let mut outlets = Outlets { nodes: Vec::new(), arcs: Vec::new() };
        for &arc in exits {
            let node = self.stored.tails[arc as usize];
            if network.is_open(node) {
                let excess = &mut network.excess[node as usize];
                let was_outlet = *excess < zero;
                *excess -= &network.room[arc as usize];
                outlets.nodes.extend((!was_outlet && *excess < zero).then_some(node));
                outlets.arcs.push(arc);
            }
        }
        outlets
    }

    /// Pushes over the border what the outlets have got. What they still want is room again.
    pub fn push_through(&mut self, outlets: Outlets) {
        let Network { room, excess, .. } = &mut self.network;
        for arc in outlets.arcs {
            let excess = &mut excess[self.stored.tails[arc as usize] as usize];
            let room = &mut room[arc as usize];
            let unused = excess.negated().clamp(A::default(), room.clone());
            *excess += &unused;
            let mut amount = std::mem::replace(room, unused);
            amount -= room;
            if amount > A::default() {
                self.pushed.push((arc, amount));
            }
        }
    }

    /// Gives `level` to all nodes that can reach one of `nodes` and have no new level yet.
    pub fn set_level(&mut self, nodes: &[Id], level: u32) {
        for node in self.network.close(nodes) {
            let old = std::mem::replace(&mut self.stored.levels[node as usize], level);
            self.stored.changes += usize::from(old != level);
        }
    }

    /// Writes the region and its mail, and counts what has changed.
    pub fn emit(mut self, options: &RoundOptions, out: &mut Output) -> Result<()> {
        let (block, Stored { levels, pieces, tails, changes, .. }) = (self.block, &self.stored);
        let Network { room, excess, .. } = &self.network;
        out.count("changes", (changes + self.pushed.len()) as i64);
        out.count("blocks", 1);

        ensure!(block < options.most_blocks, "--most-blocks is too low for this block");
        let on_wire = levels.iter().map(|level| level.wrapping_add(1)).collect_vec();
        let present = on_wire.iter().copied().sorted_unstable().dedup().collect_vec();
        (0..options.most_blocks).for_each(|other| out.emit((other, LEVELS, Column(&present))));
        for start in (0..levels.len()).step_by(ARCS_IN_A_PIECE) {
            let nodes = start..levels.len().min(start + ARCS_IN_A_PIECE);
            let amounts = Amounts(&excess[nodes.clone()]);
            out.emit((block, format!("{NODES}{start:08x}"), Column(&on_wire[nodes]), amounts));
        }

        self.pushed.sort_unstable_by_key(|&(arc, _)| arc);
        let mut pushed = self.pushed.into_iter().peekable();
        for (piece, arcs) in pieces {
            let (nodes, rooms) = (&tails[arcs.clone()], Amounts(&room[arcs.clone()]));
            out.emit((block, piece.field(Piece::ARCS), Column(nodes), rooms));
            if piece.border != Border::NONE {
                let levels = nodes.iter().map(|&node| on_wire[node as usize]).collect_vec();
                let own = pushed.peeking_take_while(|&(arc, _)| arcs.contains(&(arc as usize)));
                let (places, amounts): (Vec<_>, Vec<_>) =
                    own.map(|(arc, amount)| (arc - arcs.start as u32, amount)).unzip();
                let (far_block, twin) = piece.twin(block);
                out.write((far_block, twin.field(Piece::MAIL), ""));
                out.emit((Column(&levels), Column(&places), Amounts(&amounts)));
            }
        }
        Ok(())
    }
}
