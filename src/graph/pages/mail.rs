//! The mass that a round's mappers send to each block.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::{Column, IN_A_LINE, Links, Masses, masses, numbers};
use crate::graph::MemoryOptions;
use crate::graph::rank::{Mass, add};
use crate::task::{Output, Text};

/// In-mapper combining: a sum for each page of as many blocks as the memory holds.
pub struct Mail {
    sums: BTreeMap<u32, Vec<Mass>>,
    open_block: Option<u32>,
    held: usize,
    room: usize,
}

impl Mail {
    /// It takes half of the task's memory.
    pub fn new(memory: MemoryOptions) -> Self {
        let room = memory.budget() / 2 / size_of::<Mass>();
        Self { sums: BTreeMap::new(), open_block: None, held: 0, room }
    }

    /// The sums so far for the block that `links` lead to.
    pub fn sums_for(&mut self, links: &Links, out: &mut Output) -> &mut [Mass] {
        // The blocks come round in turn, so it is best to keep the first ones and give up the last.
        if let Some(last) = self.open_block.replace(links.target_block)
            && last != links.target_block
            && self.held > self.room
            && let Some(sums) = self.sums.remove(&last)
        {
            self.held -= sums.len();
            emit(last, &sums, out);
        }
        let sums = self.sums.entry(links.target_block).or_default();
        let more = links.reach().saturating_sub(sums.len());
        sums.resize(sums.len() + more, 0);
        self.held += more;
        sums
    }

    /// Emits all that is held. Call it when the task closes.
    pub fn flush(self, out: &mut Output) {
        self.sums.iter().for_each(|(&block, sums)| emit(block, sums, out));
    }
}

/// Writes at least one line, so that the block's reducer runs.
fn emit(block: u32, sums: &[Mass], out: &mut Output) {
    let mut targets = Vec::with_capacity(IN_A_LINE);
    for start in (0..sums.len().max(1)).step_by(IN_A_LINE) {
        let pages = start..sums.len().min(start + IN_A_LINE);
        targets.clear();
        targets.extend(pages.filter(|&page| sums[page] > 0).map(|page| page as u32));
        let masses = Masses(targets.iter().map(|&page| sums[page as usize]));
        out.emit((block, Column(&targets), masses));
    }
}

/// Adds a line of a [`Mail`], without its key, to what each page of its block has `received`.
pub fn add_mail(line: Text, received: &mut [Mass]) -> Result<()> {
    let [targets, sums] = line.fields();
    let targets = numbers(targets)?;
    for (&target, mass) in targets.iter().zip(masses(sums, targets.len())?) {
        let sum = received.get_mut(target as usize).context("the block has no such page")?;
        *sum = add(*sum, mass);
    }
    Ok(())
}
