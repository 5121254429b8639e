//! `mrp matching`.

use std::path::Path;

use anyhow::Result;

use super::reading::prepare_graph;
use super::{NO_WEIGHTS, latest_total};
use crate::driver::{Job, Plan, Refusal, RoundOptions, Run, Variable};
use crate::graph::MemoryOptions;
use crate::input::{GraphOptions, LabelOptions};

const TWO_SIDES: &str = "the first column is always one side and the second the other";

/// Pair as many nodes of the first column as possible with nodes of the second: left→right
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp matching applications.csv --from applicant --to job")]
pub struct Matching {
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    rounds: RoundOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl Job for Matching {
    const SCRIPT: &str = include_str!("../../scripts/matching.sh");
    const COLUMNS: &[&str] = &["left", "right"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
    ];
    const REFUSED: &[Refusal] = &[
        NO_WEIGHTS,
        Refusal { option: "undirected", reason: TWO_SIDES },
        Refusal { option: "bipartite", reason: TWO_SIDES },
        Refusal { option: "type_column", reason: TWO_SIDES },
    ];

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("matching".into(), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        super::labels::prepare(&self.labels, &[], run)?;
        prepare_graph(&self.graph.clone().with_two_sides(), run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        run.note(format_args!("pairs: {}", latest_total(plan, "pairs")?));
        Ok(())
    }
}
