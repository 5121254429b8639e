//! How many groups it takes for each part to fit a task's memory.

use anyhow::{Context, Result};

use super::Group;
use crate::graph::MemoryOptions;

const MOST_GROUPS: Group = 1000;
/// What a reducer holds for each, at its peak. A name's own bytes count twice besides.
const BYTES_PER_EDGE: f64 = 16.0;
const BYTES_PER_NODE: f64 = 150.0;

/// How finely a graph is partitioned.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct GroupOptions {
    /// Groups of nodes; more give smaller tasks and a larger shuffle [default: the fewest that fit --task-memory]
    // Not `groups`: a script would get it as $GROUPS, which is bash's own.
    #[arg(long = "groups", value_name = "N", value_parser = clap::value_parser!(Group).range(2..=i64::from(MOST_GROUPS)))]
    pub group_count: Option<Group>,
}

/// The counters of the adjacency step.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct GraphSize {
    /// The graph's nodes, which with the next three options choose the number of groups
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(in crate::graph) nodes: u64,
    /// Its edges
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(in crate::graph) edges: u64,
    /// The length of all its nodes' names
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(in crate::graph) name_bytes: u64,
    /// A bound on its largest degree
    #[arg(long, value_name = "N", default_value_t = 0)]
    degree_bound: u64,
}

/// What chooses the number of parts or blocks into which a mapper cuts a graph.
#[derive(clap::Args, Clone, Copy)]
pub struct SizeOptions {
    #[command(flatten)]
    pub(in crate::graph) size: GraphSize,
    #[command(flatten)]
    pub(in crate::graph) memory: MemoryOptions,
}

impl GraphSize {
    /// The fewest groups whose parts fit the memory and keep the job's reducers busy.
    pub fn groups(&self, corners: usize, memory: MemoryOptions) -> Result<Group> {
        let reducers = crate::task::reducer_count() as f64;
        // The two parts of a triangle are equal. Others vary, and even out only if there are many.
        let is_spread = |groups| match (corners, groups) {
            (3, 2) => reducers <= 2.0,
            _ => reducers <= 1.0 || part_count(groups, corners) >= 3.0 * reducers,
        };
        let fits = |groups| self.largest_part(groups, corners) <= memory.budget() as f64;
        let fewest = (2..=MOST_GROUPS).find(|&groups| fits(groups) && is_spread(groups));
        fewest.with_context(|| {
            format!("even {MOST_GROUPS} groups leave parts too large: raise --task-memory")
        })
    }

    /// In bytes. A hub brings a share of its edges into each part that has its group.
    fn largest_part(&self, groups: Group, corners: usize) -> f64 {
        let distinct = corners.min(groups.into());
        let blocks = distinct * (distinct - 1) + distinct.min(corners - distinct);
        let (groups, nodes) = (f64::from(groups), self.nodes as f64);
        let share = distinct as f64 / groups;
        let edges = self.edges as f64 * blocks as f64 / (groups * groups)
            + self.degree_bound as f64 * share;
        let per_node = BYTES_PER_NODE + 2.0 * self.name_bytes as f64 / nodes.max(1.0);
        edges * BYTES_PER_EDGE + (nodes * share).min(2.0 * edges) * per_node
    }
}

fn part_count(groups: Group, corners: usize) -> f64 {
    let choices: f64 =
        (0..corners).map(|k| (f64::from(groups) + k as f64) / (k + 1) as f64).product();
    choices - f64::from(groups)
}
