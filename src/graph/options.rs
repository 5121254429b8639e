//! The options that graph jobs share.

use anyhow::{Result, ensure};

use crate::task::allowance;

/// A task finds its edges and names by offsets of 32 bits.
const MOST_MIB: f64 = 3072.0;
/// A fraction lets a lesson, or a test, cut a small graph into blocks.
const LEAST_MIB: f64 = 0.001;

/// Which of a node's edges its degree counts.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// Those that end at it
    In,
    /// Those that start at it
    Out,
    /// Both
    Total,
}

/// The option of `degrees`.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct DirectionOptions {
    /// Which of a node's edges to count; in an undirected graph, all three are the same
    #[arg(long, default_value = "total")]
    pub direction: Direction,
}

/// The memory of a task that holds many edges.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct MemoryOptions {
    /// MiB that a task may use for the data that it holds [default: a share of this machine's memory, or what fits a Hadoop container]
    #[arg(long, value_name = "MIB", value_parser = mib)]
    pub task_memory: Option<f64>,
}

fn mib(text: &str) -> Result<f64> {
    let mib = text.parse()?;
    ensure!(
        (LEAST_MIB..=MOST_MIB).contains(&mib),
        "it must lie between {LEAST_MIB} and {MOST_MIB}"
    );
    Ok(mib)
}

impl MemoryOptions {
    /// The budget in bytes. It is the same in all the tasks of a step; only a task knows its engine.
    /// Finding it reads files, so ask once.
    pub fn budget(self) -> usize {
        let mib = self.task_memory.unwrap_or_else(|| MOST_MIB.min(allowance::mib() as f64));
        (mib * f64::from(1 << 20)) as usize
    }
}

/// What a task's own program and buffers leave of its `budget`. It is never less than a fifth.
pub(super) fn beside_program(budget: usize) -> usize {
    budget.saturating_sub(4608 << 10).max(budget / 5)
}
