//! `mrp bfs`, and the options that `sssp` shares with it.

use anyhow::Result;

use super::reading::prepare_graph;
use super::{GraphMethod, NO_WEIGHTS, settle_method};
use crate::driver::{Job, Refusal, RoundOptions, Run, Variable};
use crate::graph::MemoryOptions;
use crate::graph::route::{AnswerOptions, SearchOptions, StartOptions};
use crate::input::{GraphOptions, LabelOptions};
use crate::task::CombineOptions;

#[derive(clap::Args)]
pub(super) struct PathOptions {
    #[command(flatten)]
    search: SearchOptions,

    /// How the graph is sent to the tasks; both methods give the same result
    #[arg(long, default_value = "blocks")]
    method: GraphMethod,

    #[command(flatten)]
    pub rounds: RoundOptions,
    #[command(flatten)]
    pub graph: GraphOptions,
    #[command(flatten)]
    pub labels: LabelOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl PathOptions {
    /// The first round sees every node, so it fails if it has not seen those that the user named.
    pub fn require_nodes(run: &mut Run) {
        for id in ["source", "target"] {
            if let Some(node) = run.variables.given_value(id) {
                let complaint = format!("--{id}: the graph has no node '{node}'");
                run.require(Some("round-1"), &format!("{id} found"), 1, complaint);
            }
        }
    }
}

/// Count the hops from one node to each other: node→distance, or inf
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp bfs links.txt.gz --source 367 --target 5 --paths")]
pub struct Bfs {
    #[command(flatten)]
    options: PathOptions,
}

impl Job for Bfs {
    const SCRIPT: &str = include_str!("../../scripts/bfs.sh");
    const COLUMNS: &[&str] = &["node", "distance"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<StartOptions>("START_OPTIONS"),
        Variable::of::<AnswerOptions>("ANSWER_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
    ];
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("bfs".into(), self.options.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        PathOptions::require_nodes(run);
        super::labels::prepare(&self.options.labels, &[2], run)?;
        settle_method(run)?;
        prepare_graph(&self.options.graph, run)
    }
}
