//! `mrp communities`.

use std::path::Path;

use anyhow::Result;

use super::reading::prepare_graph;
use super::{NO_WEIGHTS, latest_total};
use crate::driver::{Job, Plan, Refusal, RoundOptions, Run, Variable};
use crate::graph::MemoryOptions;
use crate::graph::community::{COMMUNITIES, Modularity};
use crate::input::{GraphOptions, LabelOptions};

/// How long labels spread.
#[derive(clap::Args)]
pub struct IterationOptions {
    /// How often each node takes the commonest label of its neighbours
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub iterations: u32,
}

/// The options of `communities_blocks_reduce`.
#[derive(clap::Args)]
pub struct BlockOptions {
    #[command(flatten)]
    pub rounds: IterationOptions,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

/// Find communities by label propagation: node→label
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp communities friends.csv --iterations 20")]
pub struct Communities {
    #[command(flatten)]
    spreading: IterationOptions,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    rounds: RoundOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl Job for Communities {
    const SCRIPT: &str = include_str!("../../scripts/communities.sh");
    const COLUMNS: &[&str] = &["node", "label"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<IterationOptions>("ITERATION_OPTIONS"),
    ];
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("communities".into(), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        // Bash would read 010 as 8.
        run.variables.set("ITERATIONS", self.spreading.iterations);
        super::labels::prepare(&self.labels, &[], run)?;
        prepare_graph(&self.graph, run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        let count = latest_total(plan, COMMUNITIES)?;
        let modularity = Modularity::of_totals(|name| latest_total(plan, name))?;
        run.note(format_args!("communities: {count}; modularity: {modularity:.6}"));
        Ok(())
    }
}
