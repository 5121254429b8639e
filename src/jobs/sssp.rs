//! `mrp sssp`.

use anyhow::Result;

use super::bfs::{Bfs, PathOptions};
use super::reading::prepare_weighted_graph;
use super::settle_method;
use crate::driver::{Job, RoundOptions, Run, Variable};

/// Find the shortest weighted paths from one node: node→distance, or inf
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mrp sssp roads.csv --weight km --undirected --source Rome --paths"
)]
pub struct Sssp {
    #[command(flatten)]
    options: PathOptions,
}

impl Job for Sssp {
    const SCRIPT: &str = include_str!("../../scripts/sssp.sh");
    const COLUMNS: &[&str] = &["node", "distance"];
    const VARIABLES: &[Variable] = Bfs::VARIABLES;

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("sssp".into(), self.options.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        PathOptions::require_nodes(run);
        super::labels::prepare(&self.options.labels, &[2], run)?;
        settle_method(run)?;
        prepare_weighted_graph(&self.options.graph, run)
    }
}
