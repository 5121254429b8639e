//! The charts that graph jobs draw of their own results.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::{Axis, Chart, Panel, Unit};
use crate::classroom::{check_target, counted};
use crate::driver::{self, Run};

/// The option of a job that can draw a chart.
#[derive(clap::Args, Clone, Debug)]
pub struct ChartOption {
    /// Also draw a chart: pagerank shows the change in each round, and degrees shows the distribution
    #[arg(long, value_name = "FILE.svg")]
    pub chart: Option<PathBuf>,
}

impl ChartOption {
    /// Refuses a file that cannot be written, before the job starts.
    pub fn check(&self) -> Result<()> {
        self.chart.iter().try_for_each(|path| check_target(path, "svg"))
    }

    /// As [`check`](Self::check), for a chart that is drawn from the whole result.
    pub fn check_for_result(&self, run: &Run) -> Result<()> {
        ensure!(
            self.chart.is_none()
                || run.options.top.is_none()
                    && !run.options.output.as_deref().is_some_and(driver::is_uri),
            "--chart needs the whole result on this machine: drop --top, and give -o no URI"
        );
        self.check()
    }

    /// Draws the L1 change of rounds 1, 2, and so on.
    pub fn draw_convergence(&self, run: &Run, changes: &[f64]) -> Result<()> {
        let Some(path) = &self.chart else { return Ok(()) };
        let panel = Panel {
            x: Axis::linear("round", Unit::Count),
            y: Axis::logarithmic("Change in the ranks, summed over all nodes (L1)"),
            points: vec![(1..).map(f64::from).zip(changes.iter().copied()).collect()],
        };
        let mut subtitle = format!("{}: {}", inputs(run), counted(changes.len(), "round"));
        if let Some(round) = changes.iter().position(|change| *change == 0.0) {
            subtitle += &format!("; nothing changed in round {}", round + 1);
        }
        Chart::single("PageRank's convergence", subtitle, panel, true).save(path)
    }

    /// Draws the `degree→nodes` lines in the folder `result`. `kind` names the degree.
    pub fn draw_distribution(&self, run: &Run, result: &Path, kind: &str) -> Result<()> {
        let Some(path) = &self.chart else { return Ok(()) };
        let mut counts: Vec<(u64, u64)> = Vec::new();
        for part in driver::list_inputs(&[result.to_owned()])? {
            for line in std::io::read_to_string(part.open()?)?.lines() {
                let (degree, nodes) = line.split_once('\t').context("a line has no count")?;
                counts.push((degree.parse()?, nodes.parse()?));
            }
        }
        counts.sort();
        let nodes = counted(counts.iter().map(|(_, nodes)| nodes).sum::<u64>(), "node");
        let mut subtitle = format!("{}: {nodes}", inputs(run));
        if let Some((0, nodes)) = counts.first() {
            let nodes = indicatif::HumanCount(*nodes);
            subtitle += &format!(", of which {nodes} with {kind} 0 have no place on these axes");
        }
        let points = counts.iter().map(|(degree, nodes)| (*degree as f64, *nodes as f64)).collect();
        let (x, y) = (Axis::logarithmic(kind), Axis::logarithmic("Nodes"));
        let panel = Panel { x, y, points: vec![points] };
        Chart::single(&format!("Distribution of {kind}s"), subtitle, panel, false).save(path)
    }
}

fn inputs(run: &Run) -> String {
    run.options.inputs.iter().map(|path| path.display()).join(", ")
}
