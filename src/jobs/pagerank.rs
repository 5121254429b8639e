//! `mrp pagerank`.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::CombinerOption;
use super::NO_WEIGHTS;
use super::reading::prepare_graph;
use crate::classroom::chart::ChartOption;
use crate::driver::{Job, Plan, Refusal, RoundOptions, Run, Script, Variable};
use crate::graph::MemoryOptions;
use crate::graph::messages::MessageOptions;
use crate::graph::rank::{self, Mass, ONE, SurferOptions};
use crate::graph::teleport::TeleportOptions;
use crate::input::GraphOptions;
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
}

/// Rank nodes by the links that lead to them: node→rank
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp pagerank links.txt.gz --top 20")]
pub struct PageRank {
    #[command(flatten)]
    surfer: SurferOptions,
    #[command(flatten)]
    teleport: TeleportOptions,

    /// Stop when the ranks change by less than this, summed over all nodes
    #[arg(long, value_name = "L1", default_value = "1e-8", value_parser = rank::fraction)]
    tolerance: Mass,

    /// Stop after exactly this many rounds
    #[arg(long, value_name = "N", conflicts_with_all = ["tolerance", "until_stable"])]
    iterations: Option<u32>,

    /// Stop when the top K nodes and their order are the same as in the round before
    #[arg(long, value_name = "K", conflicts_with = "tolerance")]
    until_stable: Option<NonZeroUsize>,

    /// How a round handles random jumps and dangling nodes; both methods give the same ranks
    #[arg(long, default_value = "one-pass")]
    method: Method,

    #[command(flatten)]
    chart: ChartOption,
    #[command(flatten)]
    rounds: RoundOptions,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    messages: MessageOptions,
    #[command(flatten)]
    combiner: CombinerOption,
    #[command(flatten)]
    memory: MemoryOptions,
}

impl Job for PageRank {
    const VARIABLES: &[Variable] = &[
        Variable::of::<GraphOptions>("GRAPH_OPTIONS"),
        Variable::of::<MemoryOptions>("MEMORY_OPTIONS"),
        Variable::of::<SurferOptions>("SURFER_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(2);
    const REFUSED: &[Refusal] = &[NO_WEIGHTS];

    fn script(&self) -> Script {
        Script::BuiltIn(include_str!("../../scripts/pagerank.sh"))
    }

    fn rounds(&self) -> Option<(String, RoundOptions)> {
        Some(("pagerank".into(), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        self.chart.check()?;
        ensure!(self.tolerance > 0, "no change is below --tolerance 0; use --iterations");
        run.variables.set("TOLERANCE", self.tolerance);
        run.variables.set("ITERATIONS", self.iterations.iter().join(""));
        if self.iterations.is_none() && self.rounds.max_rounds.is_none() {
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
        prepare_graph(&self.graph, run)
    }

    fn finish(&self, run: &Run, plan: &Plan, _: &Path) -> Result<()> {
        let steps = plan.reports()?;
        let totals = |name| {
            steps.iter().filter_map(move |it| Some(it.counters.get(COUNTER_GROUP, name)? as Mass))
        };
        // Round 0 only gives each node its starting rank.
        let checked = check_mass(totals("mass").skip(1), totals("nodes").next().unwrap_or(0));
        match checked {
            // A student may have edited the script just to see the mass leak.
            Err(leak) if plan.is_users_script() => warn(leak),
            checked => checked?,
        }
        let changes = totals("change").skip(1).map(rank::as_number).collect_vec();
        if let Some(change) = changes.last() {
            let round = changes.len();
            run.note(format_args!("stopped after round {round}, whose L1 change was {change:.2e}"));
        }
        self.chart.draw_convergence(run, &changes)
    }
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
