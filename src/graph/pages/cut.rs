//! Giving each page a block, and a number within it.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{IN_A_LINE, NAMES, Page, emit_pages};
use crate::graph::partition::{SizeOptions, group_of};
use crate::graph::{GraphSize, Id, Names};
use crate::task::{Field, Output, Text};

/// What the task that numbers a block holds for a page. A name's own bytes count twice besides.
const BYTES_PER_PAGE: u64 = 100;
/// No task holds its links, but counting them spreads the work of packing them.
const BYTES_PER_LINK: u64 = 2;
const LONGEST_LISTS: usize = 32 << 10;

impl SizeOptions {
    /// The fewest blocks that each fit a task.
    pub fn blocks(self) -> usize {
        let GraphSize { nodes, edges, name_bytes, .. } = self.size;
        let bytes = BYTES_PER_PAGE * nodes + 2 * name_bytes + BYTES_PER_LINK * edges;
        bytes.div_ceil(self.memory.budget() as u64).max(1) as usize
    }
}

/// Collects links for each block, and emits them as `block→kind→source target …→source target …`.
pub struct ListsByBlock {
    kind: String,
    /// The lists of each block, and the number of the source that they end with.
    blocks: Vec<(Vec<u8>, u64)>,
    longest: usize,
    source: Vec<u8>,
    sources_seen: u64,
}

impl ListsByBlock {
    /// `kind` is the second field of its lines.
    pub fn new(kind: impl ToString, options: SizeOptions) -> Self {
        let blocks = vec![Default::default(); options.blocks()];
        let longest = LONGEST_LISTS.min(options.memory.budget() / 4 / blocks.len());
        Self { kind: kind.to_string(), blocks, longest, source: Vec::new(), sources_seen: 0 }
    }

    /// The block of the page with this name.
    #[inline]
    pub fn block_of(&self, name: Text) -> usize {
        group_of(name, self.blocks.len())
    }

    /// Names the source of the links that follow.
    #[inline]
    pub fn start(&mut self, source: Text) {
        self.source.clear();
        ("", source).write(&mut self.source);
        self.sources_seen += 1;
    }

    /// Sends a link from that source to `block`.
    #[inline]
    pub fn add(&mut self, block: usize, target: impl Field, out: &mut Output) {
        let (lists, last_source) = &mut self.blocks[block];
        if std::mem::replace(last_source, self.sources_seen) != self.sources_seen {
            lists.extend_from_slice(&self.source);
        }
        lists.push(b' ');
        target.write(lists);
        if lists.len() >= self.longest {
            self.emit(block, out);
        }
    }

    /// Emits all that is held.
    pub fn flush(mut self, out: &mut Output) {
        (0..self.blocks.len()).for_each(|block| self.emit(block, out));
    }

    #[cold]
    fn emit(&mut self, block: usize, out: &mut Output) {
        if let [_tab, lists @ ..] = &std::mem::take(&mut self.blocks[block]).0[..] {
            out.emit((block, self.kind.as_str(), lists));
        }
    }
}

/// The pages of one block, numbered as they are met.
#[derive(Default)]
pub struct Numbering {
    names: Names,
    pages: Vec<Option<Page>>,
}

impl Numbering {
    /// The number of the page with this name.
    #[inline]
    pub fn number(&mut self, name: Text) -> Id {
        self.names.id(name)
    }

    /// Takes what is known of a page.
    pub fn describe(&mut self, name: Text, page: Page) {
        let number = self.number(name) as usize;
        self.pages.resize(self.names.count(), None);
        self.pages[number] = Some(page);
    }

    /// Writes the block's names and its pages.
    pub fn emit(mut self, block: Text, out: &mut Output) -> Result<()> {
        self.pages.resize(self.names.count(), None);
        let pages: Option<Vec<_>> = self.pages.into_iter().collect();
        let pages = pages.context("a link leads to a page that has no record")?;
        emit_pages(block, &pages, out);
        for numbers in &(0..pages.len() as Id).chunks(IN_A_LINE) {
            for (position, number) in numbers.with_position() {
                if position.is_first() {
                    out.write((block, NAMES, number, ""));
                }
                out.write(self.names.name(number));
                out.write(if position.is_last() { "\n" } else { " " });
            }
        }
        Ok(())
    }
}
