//! The nodes that PageRank's jumps land on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::blocks::Nodes;
use crate::task::{Input, Text, encoding};

/// Personalised and trust-seeded ranks.
#[derive(clap::Args, Clone, Debug)]
pub struct TeleportOptions {
    /// Start at, and jump to, only these nodes: a,b,"c, with a comma"
    #[arg(long, value_name = "NODES", allow_negative_numbers = true)]
    pub teleport: Vec<String>,

    /// The same, for a file with a node on each line
    #[arg(long, value_name = "FILE")]
    pub teleport_file: Option<PathBuf>,
}

impl TeleportOptions {
    /// The names as the user spells them, or `None` if a jump may land anywhere.
    pub fn names(&self) -> Result<Option<BTreeSet<Vec<u8>>>> {
        if self.teleport.is_empty() && self.teleport_file.is_none() {
            return Ok(None);
        }
        let mut names = BTreeSet::new();
        for list in &self.teleport {
            let mut rows =
                csv::ReaderBuilder::new().has_headers(false).from_reader(list.as_bytes());
            for row in rows.byte_records() {
                names.extend(row?.iter().map(|name| name.trim_ascii().to_vec()));
            }
        }
        if let Some(path) = &self.teleport_file {
            let file = std::fs::File::open(path).with_context(|| path.display().to_string())?;
            let mut lines = Input::new(encoding::decode(file, None));
            while lines.next_block().with_context(|| path.display().to_string())? {
                names.extend(lines.lines().map(|name: Text| name.trim_ascii().to_vec()));
            }
        }
        names.remove(&Vec::new());
        ensure!(!names.is_empty(), "--teleport names no node");
        Ok(Some(names))
    }

    /// For each page of a graph that is one block, whether a jump can land on it.
    pub fn marks(&self, pages: &Nodes) -> Result<Vec<bool>> {
        let seeds = self.names()?;
        let mut marks = vec![seeds.is_none(); pages.count()];
        for seed in seeds.iter().flatten().map(Text::from) {
            let missing = || format!("key {seed:?}: the graph has no such node");
            marks[pages.find(seed).with_context(missing)? as usize] = true;
        }
        Ok(marks)
    }
}
