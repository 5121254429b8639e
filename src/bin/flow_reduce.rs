//! A round of push-relabel in regions. A node's level is a lower bound on the borders that lie
//! between it and a node that still wants flow. A region fills its own such nodes, and then pushes
//! its excess over the border, to the lowest level first. A node's new level is the first one at
//! which it can still reach an outlet.

use mapreduce_patterns::graph::flow::{Amount, Region, RoundOptions};
use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task::{self, ReduceTask, Result};

/// A neighbour may be pushing to a node while its level rises. A level that rose by more would
/// overlook the way back over that arc, and would no longer be a lower bound.
const MOST_RISE: u32 = 2;

fn main() {
    let about = "Read regions and their mail; write them and new mail";
    task::reducer(about, |options: RoundOptions, task| match options.tally.is_in_millionths() {
        true => run::<i64>(&options, task),
        false => run::<Decimal>(&options, task),
    });
}

fn run<A: Amount>(options: &RoundOptions, task: &mut ReduceTask) -> Result<()> {
    task.each_flow_region(options, |mut region: Region<A>, out| {
        let old_levels = region.nodes_by_level();
        let last_level = region.highest_level() + MOST_RISE;
        let exits = region.exits_by_level(last_level);

        let wanting = region.nodes_that_want_flow();
        region.network.drain(&wanting);
        region.set_level(&region.network.wanting(&wanting), 0);

        for level in 1..=last_level {
            // A node wants as much as its arcs to the level below can take.
            let outlets = region.open_exits(exits.of(level - 1));
            region.network.drain(&outlets.nodes);
            region.set_level(&region.network.wanting(&outlets.nodes), level);
            region.push_through(outlets);

            if let Some(old_level) = level.checked_sub(MOST_RISE) {
                region.set_level(old_levels.of(old_level), level);
            }
        }
        region.emit(options, out)
    })
}
