//! `mrp triangles`.

use std::path::Path;

use anyhow::Result;

use super::NO_WEIGHTS;
use super::reading::prepare_graph;
use crate::driver::{Job, Plan, Refusal, Run, Variable};
use crate::graph::triangles::{CLUSTERING_COUNTER, CLUSTERING_UNITS};
use crate::graph::{GroupOptions, MemoryOptions};
use crate::input::{GraphOptions, LabelOptions};
use crate::task::COUNTER_GROUP;

/// Count the triangles at each node: node→triangles→clustering
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp triangles friends.csv --top 10")]
pub struct Triangles {
    #[command(flatten)]
    groups: GroupOptions,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
}

impl Job for Triangles {
    const SCRIPT: &str = include_str!("../../scripts/triangles.sh");
    const COLUMNS: &[&str] = &["node", "triangles", "clustering"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<GroupOptions>("GROUP_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(2);
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn prepare(&self, run: &mut Run) -> Result<()> {
        super::labels::prepare(&self.labels, &[2, 3], run)?;
        prepare_graph(&self.graph, run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        let counter = |step, name| plan.counter(step, COUNTER_GROUP, name);
        let sum = counter("triangles", CLUSTERING_COUNTER)? as f64 / CLUSTERING_UNITS;
        let average = |nodes: i64| sum / nodes.max(1) as f64;
        run.note(format_args!(
            "{} triangles; average clustering {:.6}, or {:.6} over the nodes of degree 2 or more",
            counter("parts", "triangles")?,
            average(counter("adjacency", "nodes")?),
            average(counter("triangles", "nodes of degree 2 or more")?),
        ));
        Ok(())
    }
}
