//! `mrp degrees`.

use std::path::Path;

use anyhow::Result;

use super::reading::prepare_graph;
use super::{CombinerOption, NO_WEIGHTS, settle_method};
use crate::classroom::chart::ChartOption;
use crate::driver::{Job, Plan, Refusal, Run, Variable};
use crate::graph::messages::MessageOptions;
use crate::graph::{Direction, DirectionOptions, MemoryOptions};
use crate::input::{GraphOptions, LabelOptions};
use crate::task::CombineOptions;

/// The options of `degree_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub direction: DirectionOptions,
    /// The lists hold each edge both ways: count it once at each end
    #[arg(long)]
    pub undirected: bool,
    #[command(flatten)]
    pub messages: MessageOptions,
}

/// The options of `degrees_blocks_reduce`.
#[derive(clap::Args)]
pub struct BlockOptions {
    #[command(flatten)]
    pub direction: DirectionOptions,
    /// Write node→degree
    #[arg(long)]
    pub per_node: bool,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Method {
    /// Make the adjacency lists, add up each node's degree, and count the degrees
    Lists,
    /// Count in one reducer if the graph fits a task, and otherwise make the lists
    Blocks,
}

/// Count the nodes of each degree: degree→nodes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp degrees links.txt.gz --direction in --per-node --top 10")]
pub struct Degrees {
    #[command(flatten)]
    direction: DirectionOptions,
    /// Give each node's degree instead: node→degree
    #[arg(long, conflicts_with = "chart")]
    per_node: bool,
    /// How the graph is sent to the tasks; both methods give the same result
    #[arg(long, default_value = "blocks")]
    method: Method,
    #[command(flatten)]
    chart: ChartOption,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    messages: MessageOptions,
    #[command(flatten)]
    combiner: CombinerOption,
}

impl Job for Degrees {
    const SCRIPT: &str = include_str!("../../scripts/degrees.sh");
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<DirectionOptions>("DIRECTION_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(2);
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let columns = if self.per_node { ["node", "degree"] } else { ["degree", "nodes"] };
        run.result.columns = columns.map(String::from).into();
        settle_method(run)?;
        self.chart.check_for_result(run)?;
        anyhow::ensure!(self.per_node || self.labels.labels.is_none(), "--labels needs --per-node");
        super::labels::prepare(&self.labels, &[2], run)?;
        prepare_graph(&self.graph, run)
    }

    fn finish(&self, run: &Run, _: &Plan, result: &Path) -> Result<()> {
        let kind = match self.direction.direction {
            Direction::In => "in-degree",
            Direction::Out => "out-degree",
            Direction::Total => "degree",
        };
        self.chart.draw_distribution(run, result, kind)
    }
}
