//! The options that graph jobs share.

use crate::task::allowance;

/// A task finds its edges and names by offsets of 32 bits.
const MOST_MIB: u64 = 3072;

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
    /// MiB that a task may use for edges [default: a share of this machine's memory, or what fits a Hadoop container]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..=MOST_MIB as i64))]
    pub task_memory: Option<u32>,
}

impl MemoryOptions {
    /// The budget in bytes. It is the same in all the tasks of a step; only a task knows its engine.
    pub fn budget(self) -> usize {
        let mib = self.task_memory.map_or_else(|| allowance::mib().min(MOST_MIB), u64::from);
        (mib as usize) << 20
    }
}
