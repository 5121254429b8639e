//! `mrp components`.

use std::path::Path;

use anyhow::Result;

use super::reading::prepare_graph;
use super::{GraphMethod, NO_WEIGHTS, settle_method};
use crate::driver::{Job, Plan, Refusal, RoundOptions, Run, Variable};
use crate::graph::MemoryOptions;
use crate::graph::forest::ForestOptions;
use crate::input::{GraphOptions, LabelOptions, ReaderOptions};
use crate::task::CombineOptions;

/// The options of `components_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub read: ReaderOptions,
    #[command(flatten)]
    pub forest: ForestOptions,
}

/// Find the connected components, ignoring direction: node→smallest node of its component
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp components links.txt.gz -o components")]
pub struct Components {
    /// How the graph is sent to the tasks; both methods give the same result
    #[arg(long, default_value = "blocks")]
    method: GraphMethod,

    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    rounds: RoundOptions,
    #[command(flatten)]
    combine: CombineOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl Job for Components {
    const SCRIPT: &str = include_str!("../../scripts/components.sh");
    const COLUMNS: &[&str] = &["node", "component"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
    ];
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("components".into(), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        settle_method(run)?;
        super::labels::prepare(&self.labels, &[], run)?;
        prepare_graph(&self.graph, run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        run.note(format_args!("components: {}", super::latest_total(plan, "stars")?));
        Ok(())
    }
}
