//! A block of a graph in a reducer's memory.

use anyhow::{Context, Result, ensure};
use itertools::izip;

use super::{EDGES, Id, Lists, Nodes, ONE_WAY, OVERFLOW, TOO_LARGE, Weight, Weights, column};
use crate::input::Decimal;
use crate::task::{Output, ReduceTask, Text};

/// An edge's two ends as they are read, and one of them again in a list.
pub(in crate::graph) const EDGE_BYTES: usize = 12;
/// A weight, in both those places.
pub(super) const WEIGHT_BYTES: usize = 8;
/// What an algorithm may keep for a node, besides its name.
pub(super) const NODE_BYTES: usize = 56;

/// Numbered nodes, and edges in no order. An edge is there as often as the input has it.
#[derive(Default)]
pub struct Block {
    pub nodes: Nodes,
    pub weights: Weights,
    /// False unless the mappers had `--tell-direction`.
    pub has_one_way_edges: bool,
    from: Vec<Id>,
    to: Vec<Id>,
    edge_weights: Vec<Weight>,
}

impl Block {
    /// The two ends of each edge.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (Id, Id)> + Clone {
        self.from.iter().copied().zip(self.to.iter().copied())
    }

    /// The weight of each edge, in the same order.
    pub fn edge_weights(&self) -> &[Weight] {
        &self.edge_weights
    }

    /// Gives the ends of the edges the `new` numbers of their nodes.
    pub(super) fn renumber(&mut self, new: &[Id]) {
        self.from.iter_mut().chain(&mut self.to).for_each(|end| *end = new[*end as usize]);
    }

    /// Turns the edges into each node's list of neighbours.
    pub fn take_links(&mut self) -> Lists<Id> {
        let links = Lists::collect(self.nodes.count(), self.edges());
        (self.from, self.to, self.edge_weights) = Default::default();
        links
    }

    /// The same with weights, each in the form that `convert` gives it.
    pub fn take_weighted_links<W: Copy + Default>(
        &mut self,
        convert: impl Fn(Weight) -> W + Copy,
    ) -> Result<Lists<(Id, W)>> {
        ensure!(self.edge_weights.len() == self.from.len(), "the mapper needs --weighted");
        let edges = izip!(&self.from, &self.to, &self.edge_weights);
        let pairs = edges.map(move |(&from, &to, &weight)| (from, (to, convert(weight))));
        let links = Lists::collect(self.nodes.count(), pairs);
        (self.from, self.to, self.edge_weights) = Default::default();
        Ok(links)
    }
}

/// Reads the lines of a [`Packer`](super::Packer), in any order.
pub struct Loader {
    block: Block,
    budget: usize,
    column: Vec<u32>,
}

impl Loader {
    /// For a task with `budget` bytes.
    pub fn new(budget: usize) -> Self {
        let block = Block { nodes: Nodes::new(budget), ..Block::default() };
        Self { block, budget, column: Vec::new() }
    }

    /// Adds a line without its key. It tells whether the block still fits the budget.
    pub fn add(&mut self, value: Text) -> Result<bool> {
        let [kind, from, to, weights, lone, long, names] = value.fields();
        if *kind == *OVERFLOW.as_bytes() {
            return Ok(false);
        } else if *kind == *ONE_WAY.as_bytes() {
            self.block.has_one_way_edges = true;
            return Ok(true);
        }
        ensure!(*kind == *EDGES.as_bytes(), "this is not a line of packed edges");
        let Self { block, column, .. } = self;
        let names = names.split(b'\t').filter(|name| !name.is_empty());
        let names = block.nodes.add_words(&Vec::from_iter(names));
        for (field, ends) in [(from, &mut block.from), (to, &mut block.to), (lone, &mut Vec::new())]
        {
            column::read(&field, column)?;
            for code in column.iter_mut() {
                *code = match (*code / 2, *code % 2) {
                    (number, 0) => block.nodes.add_number(number),
                    (place, _) => *names.get(place as usize).context("a name is missing")?,
                };
            }
            ends.extend_from_slice(column);
        }

        column::read(&weights, column)?;
        let long = long.split(b' ').filter(|weight| !weight.is_empty());
        let long: Vec<Decimal> = long.map(Text::parse).collect::<Result<_>>()?;
        if long.is_empty() {
            block.edge_weights.extend(column.iter().map(|&code| Weight(code)));
        } else {
            for weight in column.iter().map(|&code| Weight(code)) {
                block.edge_weights.push(match weight.long_index() {
                    Some(index) => {
                        block.weights.add(long.get(index).context("a weight is missing")?)
                    }
                    None => weight,
                });
            }
        }
        ensure!(block.from.len() == block.to.len(), "an edge has lost an end");
        Ok(self.fits())
    }

    fn fits(&self) -> bool {
        let Block { nodes, weights, from, edge_weights, .. } = &self.block;
        let bytes = EDGE_BYTES * from.len()
            + WEIGHT_BYTES * edge_weights.len()
            + size_of_val(&weights.long[..])
            + NODE_BYTES * nodes.count()
            + nodes.bytes_needed();
        // Places in the arrays have 32 bits, and those of long weights have 29.
        let has_places =
            from.len().max(nodes.bytes_needed()) < 3 << 30 && weights.long.len() < 1 << 28;
        bytes <= self.budget && has_places
    }

    /// Numbers the nodes.
    pub fn finish(self) -> Block {
        let mut block = self.block;
        block.nodes.settle([&mut block.from, &mut block.to]);
        block
    }
}

impl ReduceTask {
    /// Runs `reduce` on the graph that `blocks_map` has packed, unless that is empty. If it does
    /// not fit `budget` bytes, the task writes nothing and adds to the counter `too large`.
    pub fn whole_graph(
        &mut self,
        budget: usize,
        mut reduce: impl FnMut(Block, &mut Output) -> Result<()>,
    ) -> Result<()> {
        self.each_group(|_, lines, out| {
            let mut loader = Loader::new(budget);
            while let Some(line) = lines.next() {
                if !loader.add(line)? {
                    out.count(TOO_LARGE, 1);
                    return Ok(());
                }
            }
            reduce(loader.finish(), out)
        })
    }
}
