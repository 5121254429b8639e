//! The options that graph jobs share.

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
    /// MiB that a task may use for edges; the default fits a 1 GB container beside the JVM
    #[arg(long, value_name = "MIB", default_value_t = 150,
          value_parser = clap::value_parser!(u32).range(1..=3072))]
    pub task_memory: u32,
}

impl MemoryOptions {
    /// The budget in bytes.
    pub fn budget(self) -> usize {
        (self.task_memory as usize) << 20
    }
}
