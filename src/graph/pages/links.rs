//! The packed links from one block to another.

use anyhow::{Context, Result, ensure};

use super::{Column, IN_A_LINE, column};
use crate::graph::{Id, Names, neighbours};
use crate::task::{Output, Text};

/// One line of links: for each source, its targets in one block.
#[derive(Default)]
pub struct Links {
    pub source_block: u32,
    pub target_block: u32,
    sources: Vec<Id>,
    counts: Vec<u32>,
    targets: Vec<Id>,
}

impl Links {
    /// Replaces these links by those of `line`.
    pub fn read(&mut self, line: Text) -> Result<()> {
        let [source_block, target_block, sources, counts, targets] = line.fields();
        (self.source_block, self.target_block) = (source_block.parse()?, target_block.parse()?);
        column::read(&sources, &mut self.sources)?;
        column::read(&counts, &mut self.counts)?;
        column::read(&targets, &mut self.targets)?;
        let counted: usize = self.counts.iter().map(|&count| count as usize).sum();
        ensure!(
            self.counts.len() == self.sources.len() && counted == self.targets.len(),
            "a link has lost an end"
        );
        Ok(())
    }

    /// Each source, with its targets.
    #[inline]
    pub fn lists(&self) -> impl Iterator<Item = (Id, &[Id])> {
        let mut rest = &self.targets[..];
        self.sources.iter().zip(&self.counts).map(move |(&source, &count)| {
            let targets;
            (targets, rest) = rest.split_at(count as usize);
            (source, targets)
        })
    }

    /// One more than the highest target.
    pub(super) fn reach(&self) -> usize {
        self.targets.iter().fold(0, |reach, &target| reach.max(target + 1)) as usize
    }

    fn flush(&mut self, out: &mut Output) {
        let Self { source_block, target_block, sources, counts, targets } = self;
        out.write((*source_block, *target_block, ""));
        out.emit((Column(sources), Column(counts), Column(targets)));
        [sources, counts, targets].into_iter().for_each(Vec::clear);
    }
}

/// Translates the sources in one block to their numbers, and packs their links.
pub struct LinkPacker {
    names: Names,
    /// For each of `names`, its number in the block.
    numbers: Vec<Id>,
    links: Links,
}

impl LinkPacker {
    /// Its first line leads to `block` itself, even if it is empty, so that no round forgets a
    /// block which no link leads to.
    pub fn new(block: u32) -> Self {
        let links = Links { source_block: block, target_block: block, ..Links::default() };
        Self { names: Names::default(), numbers: Vec::new(), links }
    }

    /// Learns the pages that are numbered from `first` on.
    pub fn add_names(&mut self, first: Id, names: Text) -> Result<()> {
        for (number, name) in (first..).zip(neighbours(names)) {
            ensure!(self.names.id(name) as usize == self.numbers.len(), "{name:?} has two numbers");
            self.numbers.push(number);
        }
        Ok(())
    }

    /// Adds `source number number …`, whose numbers are those of pages in `target_block`.
    pub fn add_list(&mut self, target_block: u32, list: Text, out: &mut Output) -> Result<()> {
        let links = &mut self.links;
        if target_block != links.target_block || links.targets.len() >= IN_A_LINE {
            links.flush(out);
            links.target_block = target_block;
        }
        let (mut entries, start) = (neighbours(list), links.targets.len());
        let source = entries.next().and_then(|name| self.numbers.get(self.names.id(name) as usize));
        links.sources.push(*source.context("a link starts at a page that has no number")?);
        for target in entries {
            links.targets.push(target.parse()?);
        }
        links.counts.push((links.targets.len() - start) as u32);
        Ok(())
    }

    /// Emits what is held.
    pub fn flush(mut self, out: &mut Output) {
        self.links.flush(out);
    }
}
