//! Reading the lines of regions, which `region.rs` describes, in each kind of step.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::region::{CUT_OFF, LEVELS, NODES, Stored};
use super::{Amount, Border, Piece, Region, ShownOptions, Tally, TerminalOptions};
use crate::graph::blocks::column::numbers;
use crate::graph::ends::{Side, SideOptions};
use crate::task::{Key, Output, ReduceTask, Text, Values};
use crate::text::Vocabulary;

/// What a round starts from.
#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Stage {
    /// The names alone: nothing flows yet
    Start,
    /// The last round
    Continue,
    /// The last round and the names: the excess that is cut off now turns back to the sink
    Return,
}

/// The options of `flow_reduce`.
#[derive(clap::Args)]
pub struct RoundOptions {
    #[command(flatten)]
    terminals: TerminalOptions,
    #[command(flatten)]
    sides: SideOptions,
    #[command(flatten)]
    pub tally: Tally,

    /// What this round starts from
    #[arg(long, default_value = "continue")]
    stage: Stage,

    /// A number that is higher than that of every block
    #[arg(long, value_name = "N")]
    pub(super) most_blocks: u32,
}

impl RoundOptions {
    fn first_excess<A: Amount>(&self, node: Text) -> A {
        if self.sides.two_sides {
            A::of(&if Side::LEFT.has(node) { -1 } else { 1 }.into())
        } else if self.terminals.is_sink(&node) {
            A::unlimited()
        } else if self.terminals.is_source(&node) {
            A::unlimited().negated()
        } else {
            A::default()
        }
    }
}

/// The options of `flow_result_reduce`.
#[derive(clap::Args)]
pub struct ResultOptions {
    #[command(flatten)]
    pub terminals: TerminalOptions,
    #[command(flatten)]
    pub sides: SideOptions,
    #[command(flatten)]
    pub shown: ShownOptions,
    #[command(flatten)]
    pub tally: Tally,
}

/// An arc after the last round.
pub struct NamedArc<'a, A> {
    pub node: Text<'a>,
    pub to: Text<'a>,
    /// Its room at the start.
    pub capacity: A,
    pub room: &'a A,
    /// Whether `to` can reach the source, and `node` cannot.
    pub leads_to_source_side: bool,
    /// That of `node`.
    pub excess: &'a A,
    /// A mark that all the arcs of `node` share. It starts as false.
    pub is_marked: &'a mut bool,
}

const BY_BLOCK: Key = Key::fields(2).grouped_by(1);

impl ReduceTask {
    /// Runs `reduce` for each region, once its mail has arrived.
    pub fn each_flow_region<A: Amount>(
        &mut self,
        options: &RoundOptions,
        mut reduce: impl FnMut(Region<A>, &mut Output) -> Result<()>,
    ) -> Result<()> {
        self.each_group_by(BY_BLOCK, |block, lines, out| {
            let mut names = Vocabulary::default();
            let mut stored = Stored::read(lines, |stored, piece, arcs| match options.stage {
                Stage::Start => stored.add_named(piece, arcs, &mut names, options),
                _ => stored.each_named(piece, arcs, |stored, arc, [node, ..]| {
                    if options.terminals.is_sink(&node) {
                        stored.excess[stored.tails[arc] as usize] = A::unlimited().negated();
                    }
                    Ok(())
                }),
            })?;
            drop(names);
            if options.stage == Stage::Return {
                // The nodes that were cut off start again, and the others have no more part.
                for level in stored.levels.iter_mut().chain(&mut stored.far_levels) {
                    *level = if *level == CUT_OFF { 0 } else { CUT_OFF };
                }
            }
            if stored.levels.is_empty() {
                Ok(())
            } else {
                reduce(Region::new(block.parse()?, stored), out)
            }
        })
    }

    /// Runs `reduce` for each arc, from the last round and the names.
    pub fn each_named_arc<A: Amount>(
        &mut self,
        mut reduce: impl FnMut(NamedArc<A>, &mut Output),
    ) -> Result<()> {
        self.each_group_by(BY_BLOCK, |_, lines, out| {
            let mut marks = Vec::new();
            let take_piece = |stored: &mut Stored<A>, piece, arcs: Text| {
                marks.resize(stored.levels.len(), false);
                stored.each_named(piece, arcs, |stored, arc, [node, to, capacity]| {
                    let tail = stored.tails[arc] as usize;
                    let leads_to_source_side =
                        stored.levels[tail] == CUT_OFF && stored.far_levels[arc] != CUT_OFF;
                    let (room, excess) = (&stored.room[arc], &stored.excess[tail]);
                    let (capacity, is_marked) = (A::of(&capacity.parse()?), &mut marks[tail]);
                    let arc = NamedArc {
                        node,
                        to,
                        capacity,
                        room,
                        leads_to_source_side,
                        excess,
                        is_marked,
                    };
                    reduce(arc, out);
                    Ok(())
                })
            };
            Stored::read(lines, take_piece).map(drop)
        })
    }
}

fn levels(field: Text) -> Result<impl ExactSizeIterator<Item = u32> + use<>> {
    Ok(numbers(field)?.into_iter().map(|level| level.wrapping_sub(1)))
}

impl<A: Amount> Stored<A> {
    /// `take_names` gets each line of names, after the other lines of its piece.
    fn read(
        lines: &mut Values,
        mut take_names: impl FnMut(&mut Self, Piece, Text) -> Result<()>,
    ) -> Result<Self> {
        let (mut stored, mut present) = (Self::default(), BTreeSet::new());
        while let Some(line) = lines.next() {
            let [kind, rest] = line.fields();
            match str::from_utf8(kind.bytes())? {
                LEVELS => present.extend(levels(rest)?),
                kind if kind.starts_with(NODES) => {
                    let [own_levels, excess] = rest.fields();
                    let own_levels = levels(own_levels)?;
                    A::read_all(excess, own_levels.len(), &mut stored.excess)?;
                    stored.levels.extend(own_levels);
                }
                kind => match Piece::of_field(kind)? {
                    (piece, Piece::ARCS) => stored.add_arcs(piece, rest)?,
                    (piece, Piece::MAIL) => stored.add_mail(piece, rest)?,
                    (piece, Piece::NAMES) => take_names(&mut stored, piece, rest)?,
                    _ => bail!("{kind:?} is not a line of a region"),
                },
            }
        }
        ensure!(stored.far_levels.len() == stored.tails.len(), "a border has got no mail");

        // A path falls by at most one level at a time, so it cannot cross a level that has no node.
        let gap = (0..).zip(present).take_while(|(expected, level)| expected == level).count();
        let is_above = |level: u32| level != CUT_OFF && level as usize > gap;
        stored.changes = stored.levels.iter().filter(|&&level| is_above(level)).count();
        for level in stored.levels.iter_mut().chain(&mut stored.far_levels) {
            *level = if is_above(*level) { CUT_OFF } else { *level };
        }
        Ok(stored)
    }

    fn add_arcs(&mut self, piece: Piece, line: Text) -> Result<()> {
        let [nodes, rooms] = line.fields();
        let (nodes, start) = (numbers(nodes)?, self.tails.len());
        let reach = nodes.iter().fold(0, |reach, &node| reach.max(node as usize + 1));
        ensure!(reach <= self.levels.len(), "an arc starts at a node that the region lacks");
        A::read_all(rooms, nodes.len(), &mut self.room)?;
        if piece.border == Border::NONE {
            let heads = nodes.iter().tuples().flat_map(|(&a, &b)| [b, a]);
            self.far_levels.extend(heads.map(|head| self.levels[head as usize]));
        }
        self.tails.extend(nodes);
        self.pieces.push((piece, start..self.tails.len()));
        Ok(())
    }

    /// The numbers of the arcs of `piece`, which must be the one that was read last.
    fn arcs_of(&self, piece: Piece) -> Result<std::ops::Range<usize>> {
        let last = self.pieces.last().filter(|(last, _)| *last == piece);
        Ok(last.context("the arcs of a piece are missing")?.1.clone())
    }

    fn add_mail(&mut self, piece: Piece, line: Text) -> Result<()> {
        let (arcs, [far_levels, places, field]) = (self.arcs_of(piece)?, line.fields());
        self.far_levels.extend(levels(far_levels)?);
        ensure!(self.far_levels.len() == arcs.end, "two blocks disagree about their border");
        let (places, mut amounts) = (numbers(places)?, Vec::new());
        A::read_all(field, places.len(), &mut amounts)?;
        for (place, amount) in places.into_iter().zip(amounts) {
            let arc = arcs.clone().nth(place as usize).context("the piece has no such arc")?;
            self.room[arc] += &amount;
            self.excess[self.tails[arc] as usize] += &amount;
        }
        Ok(())
    }

    /// Adds a piece as it is before the first round, when every node is on level 0.
    fn add_named(
        &mut self,
        piece: Piece,
        arcs: Text,
        names: &mut Vocabulary,
        options: &RoundOptions,
    ) -> Result<()> {
        let start = self.tails.len();
        for (node, _, capacity) in arcs.split(b'\t').tuples() {
            self.tails.push(names.id(node));
            self.room.push(A::of(&capacity.parse()?));
            self.excess.resize_with(names.len(), || options.first_excess(node));
        }
        self.levels.resize(names.len(), 0);
        self.far_levels.resize(self.tails.len(), 0);
        self.pieces.push((piece, start..self.tails.len()));
        Ok(())
    }

    /// Hands over the number of each arc of a piece, with its node, its end and its capacity.
    fn each_named(
        &mut self,
        piece: Piece,
        arcs: Text,
        mut take: impl FnMut(&mut Self, usize, [Text; 3]) -> Result<()>,
    ) -> Result<()> {
        let mut named = self.arcs_of(piece)?.zip(arcs.split(b'\t').tuples());
        named.try_for_each(|(arc, (node, to, capacity))| take(self, arc, [node, to, capacity]))
    }
}
