//! `mrp mst`.

use std::path::Path;

use anyhow::Result;

use super::latest_total;
use super::reading::prepare_weighted_graph;
use crate::driver::{Job, Plan, RoundOptions, Run, Variable};
use crate::graph::MemoryOptions;
use crate::input::{GraphOptions, LabelOptions};

/// Find the minimum spanning forest, ignoring direction: a→b→weight
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp mst ducts.csv --weight km")]
pub struct Mst {
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    rounds: RoundOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl Job for Mst {
    const SCRIPT: &str = include_str!("../../scripts/mst.sh");
    const COLUMNS: &[&str] = &["a", "b", "weight"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(3);

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("mst".into(), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        super::labels::prepare(&self.labels, &[3], run)?;
        prepare_weighted_graph(&self.graph, run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        let (edges, weight) = (latest_total(plan, "forest edges")?, latest_total(plan, "weight")?);
        run.note(format_args!("edges: {edges}; total weight: {weight}"));
        Ok(())
    }
}
