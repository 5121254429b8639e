//! The pages of a round: writing them, and finding one block of them in the round after.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, izip};

use super::{Column, IN_A_LINE, Masses, PAGES, masses, numbers};
use crate::graph::rank::Mass;
use crate::task::{Output, Text};

/// All that a round knows of a page.
#[derive(Clone, Copy)]
pub struct Page {
    pub rank: Mass,
    pub degree: u32,
    /// Whether a jump can land on it.
    pub takes_jumps: bool,
}

/// Writes the pages of a block, in the order of their numbers.
pub fn emit_pages(block: Text, pages: &[Page], out: &mut Output) {
    for (first, pages) in (0_usize..).step_by(IN_A_LINE).zip(pages.chunks(IN_A_LINE)) {
        let degrees = pages.iter().map(|page| page.degree).collect_vec();
        let marks = pages.iter().map(|page| page.takes_jumps.into()).collect_vec();
        out.write((block, PAGES, first, ""));
        out.emit((Column(&degrees), Column(&marks), Masses(pages.iter().map(|page| page.rank))));
    }
}

/// Where a task finds the last round.
#[derive(clap::Args)]
pub struct LastRoundOptions {
    /// The output folder of the last round
    #[arg(long, value_name = "FOLDER")]
    ranks: PathBuf,
}

/// The output of the last round, of which one block at a time is in memory.
pub struct LastRound {
    /// The file, start and length of each line of each block.
    places: BTreeMap<u32, Vec<(PathBuf, u64, usize)>>,
    block: Option<u32>,
    pages: Vec<Page>,
}

impl LastRound {
    /// Notes where each block stands.
    pub fn open(LastRoundOptions { ranks }: &LastRoundOptions) -> Result<Self> {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        let entries = ranks.read_dir().with_context(|| ranks.display().to_string())?;
        for entry in entries.filter_ok(|it| it.file_name().as_encoded_bytes().starts_with(b"part-"))
        {
            let path = entry?.path();
            let mut file = BufReader::with_capacity(64 << 10, File::open(&path)?);
            let (mut start, mut key) = (0, Vec::new());
            while file.read_until(b'\t', &mut key)? > 0 {
                let len = file.skip_until(b'\n')?;
                let block = Text::from(key.trim_ascii_end()).parse();
                let block = block.with_context(|| format!("{} has no pages", path.display()))?;
                start += std::mem::take(&mut key).len() as u64;
                places.entry(block).or_default().push((path.clone(), start, len));
                start += len as u64;
            }
        }
        Ok(Self { places, block: None, pages: Vec::new() })
    }

    /// The pages of `block`, by their numbers. It is read only if it was not the last one asked for.
    pub fn pages(&mut self, block: u32) -> Result<&mut [Page]> {
        if self.block != Some(block) {
            self.block = None;
            let mut pieces = Vec::new();
            for (path, start, len) in self.places.get(&block).into_iter().flatten() {
                let mut line = vec![0; *len];
                File::open(path)?.read_exact_at(&mut line, *start)?;
                let first: usize = Text::from(&line).fields::<3>()[1].parse()?;
                pieces.push((first, line));
            }
            self.pages.clear();
            for (first, line) in pieces.into_iter().sorted_by_key(|piece| piece.0) {
                ensure!(first == self.pages.len(), "the last round has lost some pages");
                let [_, _, degrees, marks, ranks] = Text::from(line.trim_ascii_end()).fields();
                let (degrees, marks) = (numbers(degrees)?, numbers(marks)?);
                let pages = izip!(masses(ranks, degrees.len())?, degrees, marks);
                let page = |(rank, degree, mark)| Page { rank, degree, takes_jumps: mark == 1 };
                self.pages.extend(pages.map(page));
            }
            ensure!(!self.pages.is_empty(), "the last round has no block {block}");
            self.block = Some(block);
        }
        Ok(&mut self.pages)
    }
}
