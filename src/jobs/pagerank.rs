//! `mrp pagerank`.

use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::reading::prepare_graph;
use super::{CombinerOption, NO_WEIGHTS, settle_method};
use crate::classroom::chart::ChartOption;
use crate::driver::{self, Job, Plan, Refusal, RoundOptions, Run, Variable};
use crate::graph::MemoryOptions;
use crate::graph::convergence::StopOptions;
use crate::graph::messages::MessageOptions;
use crate::graph::pages::LastRoundOptions;
use crate::graph::rank::{self, JumpOptions, Mass, ONE, SurferOptions};
use crate::graph::teleport::TeleportOptions;
use crate::input::{GraphOptions, LabelOptions};
use crate::task::{COUNTER_GROUP, CombineOptions, warn};

/// Without a jump the ranks may go round for ever.
const DEFAULT_MAX_ROUNDS: u32 = 1000;
const SHIPPED_SEEDS: &str = "mrp-teleport";

#[derive(clap::ValueEnum, Clone, Copy)]
enum Method {
    /// The reducer adds the jumps; the round before has counted the lost mass
    OnePass,
    /// A second, map-only step adds the jumps
    TwoPass,
    /// One reducer runs all the rounds; if the graph is too large for that, only the ranks move
    Blocks,
}

/// The options of `pagerank_blocks_reduce`.
#[derive(clap::Args)]
pub struct BlockOptions {
    #[command(flatten)]
    pub surfer: SurferOptions,
    #[command(flatten)]
    pub teleport: TeleportOptions,
    #[command(flatten)]
    pub stop: StopOptions,
    /// After N rounds, write nothing and add to the counter `not converged`
    #[arg(long, value_name = "N")]
    pub max_rounds: Option<usize>,
    /// Write round→change in place of the ranks
    #[arg(long)]
    pub changes: bool,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

/// The options of `pagerank_pages_map`.
#[derive(clap::Args)]
pub struct PagesMapOptions {
    #[command(flatten)]
    pub last: LastRoundOptions,
    #[command(flatten)]
    pub memory: MemoryOptions,
}

/// The options of `pagerank_pages_reduce`.
#[derive(clap::Args)]
pub struct PagesReduceOptions {
    #[command(flatten)]
    pub last: LastRoundOptions,
    #[command(flatten)]
    pub jump: JumpOptions,
}

/// Rank nodes by the links that lead to them: node→rank
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp pagerank links.txt.gz --top 20")]
pub struct PageRank {
    #[command(flatten)]
    surfer: SurferOptions,
    #[command(flatten)]
    teleport: TeleportOptions,
    #[command(flatten)]
    stop: StopOptions,

    /// How the rounds are run; all methods give the same ranks
    #[arg(long, default_value = "blocks")]
    method: Method,

    #[command(flatten)]
    chart: ChartOption,
    #[command(flatten)]
    rounds: RoundOptions,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    labels: LabelOptions,
    #[command(flatten)]
    messages: MessageOptions,
    #[command(flatten)]
    combiner: CombinerOption,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl Job for PageRank {
    const SCRIPT: &str = include_str!("../../scripts/pagerank.sh");
    const COLUMNS: &[&str] = &["node", "rank"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<SurferOptions>("SURFER_OPTIONS"),
        Variable::of::<StopOptions>("STOP_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(2);
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("pagerank".into(), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        self.chart.check()?;
        settle_method(run)?;
        // A copy of the script of release 0.1.0 knows only the lecture's values of $METHOD.
        let in_blocks = run.variables.is_in_blocks();
        run.variables.set("IN_BLOCKS", if in_blocks { "true" } else { "" });
        if in_blocks {
            run.variables.set("METHOD", "one-pass");
        }
        ensure!(self.stop.tolerance > 0, "no change is below --tolerance 0; use --iterations");
        run.variables.set("TOLERANCE", self.stop.tolerance);
        run.variables.set("ITERATIONS", self.stop.iterations.iter().join(""));
        if self.stop.iterations.is_none() && self.rounds.max_rounds.is_none() {
            run.variables.set("MAX_ROUNDS", DEFAULT_MAX_ROUNDS);
        }

        let seeds = self.teleport.names()?.unwrap_or_default();
        run.variables.set("SEEDS", "");
        run.variables.set("TELEPORT_OPTIONS", "");
        if !seeds.is_empty() {
            ensure!(!self.surfer.simplified, "--simplified has no jump for --teleport to steer");
            run.variables.set("SEEDS", seeds.len());
            run.ship(SHIPPED_SEEDS, &bstr::join("\n", &seeds))?;
            run.variables.set("TELEPORT_OPTIONS", format!("--teleport-file={SHIPPED_SEEDS}"));
        }
        super::labels::prepare(&self.labels, &[2], run)?;
        prepare_graph(&self.graph, run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        // These steps only give each node its starting rank.
        let mut steps = plan.reports()?;
        steps.retain(|step| !["start", "round-0"].contains(&step.name.as_str()));
        let totals = |name| {
            steps.iter().filter_map(move |it| Some(it.counters.get(COUNTER_GROUP, name)? as Mass))
        };
        let checked = check_mass(totals("mass"), totals("nodes").next().unwrap_or(0));
        match checked {
            // A student may have edited the script just to see the mass leak.
            Err(leak) if plan.is_users_script() => warn(leak),
            checked => checked?,
        }
        let mut changes = totals("change").map(rank::as_number).collect_vec();
        if let Some(change) = changes.last() {
            let round = totals("rounds").next().unwrap_or(changes.len() as u64);
            run.note(format_args!("stopped after round {round}, whose L1 change was {change:.2e}"));
        }
        if steps.iter().any(|step| step.name == "changes") {
            changes = read_changes(&run.fetch(plan, "changes")?)?;
        }
        self.chart.draw_convergence(run, &changes)
    }
}

/// The `round→change` lines of `pagerank_blocks_reduce --changes`.
fn read_changes(folder: &Path) -> Result<Vec<f64>> {
    let mut changes = Vec::new();
    for part in driver::list_inputs(&[folder.to_owned()])? {
        for change in std::io::read_to_string(part.open()?)?.split_whitespace().skip(1).step_by(2) {
            changes.push(rank::as_number(change.parse()?));
        }
    }
    Ok(changes)
}

/// Rounding holds back less than two units a node, which the next round gives out again.
fn check_mass(of_each_round: impl Iterator<Item = Mass>, nodes: u64) -> Result<()> {
    for (round, mass) in (1..).zip(of_each_round) {
        let is_whole = (ONE - 2 * nodes..=ONE).contains(&mass);
        ensure!(is_whole, "the ranks of round {round} sum to {mass}e-18, not 1");
    }
    Ok(())
}

#[test]
fn mass_may_be_held_back_by_rounding_but_not_lost_or_made() {
    assert!(check_mass([ONE, ONE - 10].into_iter(), 5).is_ok());
    assert!(
        [ONE - 11, ONE + 1].iter().all(|&mass| check_mass([ONE, mass].into_iter(), 5).is_err())
    );
}
