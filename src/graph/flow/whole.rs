//! A graph that is one block as a [`Network`], and the result's lines for it.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::{Amount, Network, ShownOptions, Tally, TerminalOptions};
use crate::bytes::memory;
use crate::graph::blocks::{Block, Id, Lists, NameOrder, TOO_LARGE};
use crate::graph::{MemoryOptions, total};
use crate::input::Decimal;
use crate::task::Output;

/// Besides three amounts, an edge takes its two ends and two entries in lists.
const BYTES_PER_EDGE: usize = 24;

/// A block that has both terminals.
pub struct Whole {
    pub source: Id,
    sink: Id,
    block: Block,
    names: NameOrder,
    tally: Tally,
}

impl Whole {
    /// The share of a task's memory that the block may take, since its network is much larger.
    pub fn budget(memory: MemoryOptions) -> usize {
        memory.budget() / 5 * 2
    }

    /// `None` if a terminal is missing or the network would not fit. Counters tell the script which.
    pub fn of(
        mut block: Block,
        terminals: &TerminalOptions,
        memory: MemoryOptions,
        out: &mut Output,
    ) -> Result<Option<Self>> {
        let (names, edges) = (NameOrder::take(&mut block), block.edge_weights().len());
        let [source, sink] = [&terminals.source, &terminals.sink]
            .map(|name| name.as_ref().context("give --source and --sink").map(|it| names.find(it)));
        let (source, sink) = (source?, sink?);
        out.count("source found", source.is_some().into());
        out.count("sink found", sink.is_some().into());
        let Some((source, sink)) = source.zip(sink) else { return Ok(None) };
        ensure!(source != sink, "the source and the sink are the same node");
        ensure!(edges == block.edges().count(), "the mapper needs --weighted");

        let mut tally = Tally::default();
        for &weight in block.edge_weights() {
            let capacity = block.weights.exact(weight);
            ensure!(!capacity.is_negative(), "the capacity {capacity} is negative");
            tally.add(&capacity)?;
        }
        if edges * (BYTES_PER_EDGE + 3 * tally.bytes()) > memory.budget() {
            out.count(TOO_LARGE, 1);
            return Ok(None);
        }
        Ok(Some(Self { source, sink, block, names, tally }))
    }

    /// Whether `i64` holds every amount.
    pub fn is_in_millionths(&self) -> bool {
        self.tally.is_in_millionths()
    }

    /// The sink holds an unlimited amount, and the source wants one.
    ///
    /// Arcs are in the order of their nodes' names, so the flows do not depend on the splits.
    pub fn into_network<A: Amount>(self, shown: ShownOptions) -> (Network<A>, Edges<A>) {
        let Self { source, sink, mut block, names, .. } = self;
        let edges = block.edges().zip(block.edge_weights());
        // No flow needs to leave the sink or to enter the source.
        let useful = edges.filter(|&((from, to), _)| from != to && from != sink && to != source);
        let by_first_end = Lists::collect(
            names.count(),
            useful.map(|((a, b), &weight)| (a.min(b), (2 * a.max(b) + Id::from(a < b), weight))),
        );
        let (most_arcs, weights) =
            (2 * block.edge_weights().len(), std::mem::take(&mut block.weights));
        drop(block);

        let (mut tails, mut room) =
            (memory::with_capacity(most_arcs), memory::with_capacity(most_arcs));
        let mut sorted = Vec::new();
        for low in 0..names.count() as Id {
            by_first_end.of(low).clone_into(&mut sorted);
            sorted.sort_unstable_by_key(|&(code, _)| code);
            for edges in sorted.chunk_by(|a, b| a.0 / 2 == b.0 / 2) {
                let mut twins = [A::default(), A::default()];
                for &(code, weight) in edges {
                    twins[code as usize % 2] += &A::of(&weights.exact(weight));
                }
                tails.extend([low, edges[0].0 / 2]);
                room.extend(twins);
            }
        }
        drop(by_first_end);

        let mut first_rooms = Vec::new();
        if shown.cut || shown.flows {
            first_rooms = memory::with_capacity(room.len() / 2);
            first_rooms.extend(room.iter().step_by(2).cloned());
        }
        let mut excess = memory::defaults(names.count());
        excess[sink as usize] = A::unlimited();
        excess[source as usize] = A::unlimited().negated();
        let network = Network::new(&tails, room, excess);
        (network, Edges { terminals: [source, sink], names, tails, first_rooms, shown })
    }
}

/// What turns a network's arcs back into the graph's edges.
pub struct Edges<A> {
    terminals: [Id; 2],
    names: NameOrder,
    tails: Vec<Id>,
    /// The room that the first of each two twins had at the start, if the result shows edges.
    first_rooms: Vec<A>,
    shown: ShownOptions,
}

impl<A: Amount> Edges<A> {
    /// Writes the job's result, and counts the value.
    pub fn emit(self, mut network: Network<A>, value: Decimal, out: &mut Output) {
        let Self { terminals: [source, sink], names, tails, first_rooms, shown } = self;
        total::count("flow", &value, out);
        if !shown.cut && !shown.flows {
            return out.emit((names.name(source), names.name(sink), value));
        }
        let mut is_near = vec![false; names.count()];
        if shown.cut {
            network.close(&[source]).into_iter().for_each(|node| is_near[node as usize] = true);
        }
        let rooms = |pair: usize| (&first_rooms[pair], &network.room[2 * pair]);
        // Arcs point against the edges, so the twin that has gained room has its edge's direction.
        let ends = |pair: usize| {
            let ((before, after), low, high) = (rooms(pair), tails[2 * pair], tails[2 * pair + 1]);
            if after > before { (low, high) } else { (high, low) }
        };
        // The edges of a cut are full, and no flow comes back across it.
        let is_shown = |&pair: &usize| {
            let ((before, after), (from, to)) = (rooms(pair), ends(pair));
            before != after && (shown.flows || is_near[from as usize] != is_near[to as usize])
        };
        let pairs = (0..first_rooms.len()).filter(is_shown).map(|pair| pair as u32);
        for pair in pairs.sorted_unstable_by_key(|&pair| ends(pair as usize)) {
            let ((before, after), (from, to)) = (rooms(pair as usize), ends(pair as usize));
            let mut flow = before.max(after).clone();
            flow -= before.min(after);
            out.emit((names.name(from), names.name(to), flow.exact()));
        }
    }
}
