//! PageRank, round 0. Every page gets the rank 0, so all the mass is lost, and `pagerank_reduce`
//! spreads it evenly over the pages that a jump can land on.

use std::collections::BTreeSet;

use mapreduce_patterns::graph::rank::NO_JUMP;
use mapreduce_patterns::graph::teleport::TeleportOptions;
use mapreduce_patterns::graph::to_wire;
use mapreduce_patterns::task;

fn main() {
    task::mapper(
        "Read adjacency lists; write node→links→0",
        |options: TeleportOptions, task| {
            let mut seeds: Option<BTreeSet<_>> = options
                .names()?
                .map(|names| names.iter().map(|name| to_wire(name).into_owned()).collect());
            task.each_node(|page, out| {
                page.check_is_adjacency_list()?;
                let is_seed = seeds.as_mut().is_none_or(|seeds| seeds.remove(page.name.bytes()));
                page.emit_with((0, if is_seed { "" } else { NO_JUMP }), out);
                Ok(())
            })?;
            // A seed that this split lacks is sent no mass, so the reducer names one that all lack.
            for seed in seeds.into_iter().flatten() {
                task.out().emit((seed, 0));
            }
            Ok(())
        },
    );
}
