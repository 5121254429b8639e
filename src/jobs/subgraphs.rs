//! `mrp subgraphs`.

use anyhow::Result;

use super::NO_WEIGHTS;
use super::reading::prepare_graph;
use crate::driver::{Job, Refusal, Run, Variable};
use crate::graph::{GraphSize, GroupOptions, MemoryOptions, PatternOptions};
use crate::input::{GraphOptions, LabelOptions};

/// The options of `partition_map`, which `triangles` uses too.
#[derive(clap::Args)]
pub struct PartitionOptions {
    /// The number of nodes in the pattern
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(2..=5))]
    pub corners: u8,
    #[command(flatten)]
    pub groups: GroupOptions,
    #[command(flatten)]
    pub memory: MemoryOptions,
    #[command(flatten)]
    pub size: GraphSize,
}

/// The options of `matches_reduce`.
#[derive(clap::Args)]
pub struct MatchOptions {
    /// The number of nodes in a match
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=5))]
    pub corners: u8,
}

/// Find each occurrence of a small pattern: node→node→…
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp subgraphs friends.csv --pattern a-b,b-c,c-d,d-a --count")]
pub struct Subgraphs {
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    groups: GroupOptions,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
}

impl Job for Subgraphs {
    const SCRIPT: &str = include_str!("../../scripts/subgraphs.sh");
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<GroupOptions>("GROUP_OPTIONS"),
        Variable::of::<PatternOptions>("PATTERN_OPTIONS"),
    ];
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn prepare(&self, run: &mut Run) -> Result<()> {
        run.result.columns = match self.pattern.count {
            true => vec!["key".into(), "count".into()],
            false => (1..=self.pattern.pattern.corners())
                .map(|corner| format!("node_{corner}"))
                .collect(),
        };
        run.variables.set("CORNERS", self.pattern.pattern.corners());
        // The work depends on the matches, so even a small file is worth every core.
        run.options.reducers.get_or_insert(std::thread::available_parallelism()?);
        anyhow::ensure!(
            !self.pattern.count || self.labels.labels.is_none(),
            "--count shows no node for --labels to name"
        );
        super::labels::prepare(&self.labels, &[], run)?;
        prepare_graph(&self.graph, run)
    }
}
