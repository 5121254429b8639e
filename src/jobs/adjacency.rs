//! `mrp adjacency`, which is also the first step of the lecture's graph jobs.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::reading::{DESCRIPTION_FILE, prepare_graph, prepare_weighted_graph};
use crate::driver::{Job, Plan, Run, Variable};
use crate::graph::MemoryOptions;
use crate::input::{GraphOptions, OwnLists, ReaderOptions};

/// The options of `adjacency_map` that the job has too.
#[derive(clap::Args)]
pub struct ListOptions {
    /// List the nodes that link to a node, not those that it links to
    #[arg(long)]
    pub reverse: bool,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

/// The options of `adjacency_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub reader: ReaderOptions,
    #[command(flatten)]
    pub lists: ListOptions,
    /// Drop loops and directions: list each edge once, under its lesser name
    #[arg(long, conflicts_with = "reverse")]
    pub simple: bool,
}

/// The options of `adjacency_reduce`.
#[derive(clap::Args)]
pub struct ReduceOptions {
    /// Write each neighbour as name:weight; a repeated edge keeps its smallest weight
    #[arg(long)]
    pub weighted: bool,
}

/// List each node's neighbours: node→neighbour neighbour …
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp adjacency links.txt.gz --reverse")]
pub struct Adjacency {
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    lists: ListOptions,
    #[command(flatten)]
    reduce: ReduceOptions,
}

impl Job for Adjacency {
    const SCRIPT: &str = include_str!("../../scripts/adjacency.sh");
    const COLUMNS: &[&str] = &["node", "neighbours"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
    ];

    fn prepare(&self, run: &mut Run) -> Result<()> {
        if self.is_weighted() {
            run.variables.give("weighted", "--weighted");
            return prepare_weighted_graph(&self.graph, run);
        }
        prepare_graph(&self.graph, run)
    }

    fn finish(&self, _: &Run, _: &Plan, result: &Path) -> Result<()> {
        let lists = OwnLists { has_weights: self.is_weighted(), is_escaped: true };
        Ok(fs::write(result.join(DESCRIPTION_FILE), serde_json::to_vec(&lists)?)?)
    }
}

impl Adjacency {
    fn is_weighted(&self) -> bool {
        self.reduce.weighted || self.graph.weight.is_some()
    }
}
