//! `mrp maxflow`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::latest_total;
use super::reading::prepare_weighted_graph;
use crate::driver::{Job, Plan, RoundOptions, Run, Variable};
use crate::graph::MemoryOptions;
use crate::graph::flow::{ShownOptions, TerminalOptions};
use crate::input::{GraphOptions, LabelOptions, dimacs_terminals};

/// The options of `maxflow_blocks_reduce`.
#[derive(clap::Args)]
pub struct BlockOptions {
    #[command(flatten)]
    pub terminals: TerminalOptions,
    #[command(flatten)]
    pub shown: ShownOptions,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

/// Find how much can flow from one node to another, with weights as capacities: source→sink→value
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mrp maxflow flights.csv --weight seats --source Oslo --sink Rome --cut"
)]
pub struct MaxFlow {
    #[command(flatten)]
    terminals: TerminalOptions,
    #[command(flatten)]
    shown: ShownOptions,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    rounds: RoundOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl Job for MaxFlow {
    const SCRIPT: &str = include_str!("../../scripts/maxflow.sh");
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<TerminalOptions>("TERMINAL_OPTIONS"),
        Variable::of::<ShownOptions>("SHOWN_OPTIONS"),
    ];

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("maxflow".into(), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let columns = match (self.shown.cut, self.shown.flows) {
            (true, _) => ["from", "to", "capacity"],
            (_, true) => ["from", "to", "flow"],
            _ => ["source", "sink", "value"],
        };
        run.result.columns = columns.map(String::from).into();
        let source = terminal("source", &self.terminals.source, b's', run)?;
        let sink = terminal("sink", &self.terminals.sink, b't', run)?;
        ensure!(
            source != sink,
            "the source and the sink are both '{source}'; a flow needs two nodes"
        );
        super::labels::prepare(&self.labels, &[3], run)?;
        prepare_weighted_graph(&self.graph.clone().with_capacities(), run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        run.note(format_args!("maximum flow: {}", latest_total(plan, "flow")?));
        Ok(())
    }
}

/// The node that the user has `given` for an `option`, or else the one that has `mark` in the input.
fn terminal(option: &str, given: &Option<String>, mark: u8, run: &mut Run) -> Result<String> {
    if let Some(node) = given {
        return Ok(node.clone());
    }
    let mut marked = Vec::new();
    for file in &run.inputs {
        marked.extend(dimacs_terminals(&file.head(0).with_context(|| file.name.clone())?, mark));
    }
    let node = match &marked.into_iter().unique().collect_vec()[..] {
        [] => bail!("give --{option} NODE; only a DIMACS file can name its own {option}"),
        [node] => node.to_string(),
        [a, b, ..] => {
            bail!("the input names both {a} and {b} as its {option}; give --{option} NODE")
        }
    };
    run.variables.give(option, &format!("--{option}={node}"));
    Ok(node)
}
