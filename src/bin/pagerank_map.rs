//! PageRank, the mapper. A page passes its own record along, and shares its rank among the pages
//! that it links to. Mass is a whole number of units of 10⁻¹⁸, so sums are the same in any order.
//! `add` is its +.
//!
//! In-mapper combining adds up the shares for each neighbour; `--combine none` emits each at once.

use anyhow::Context;
use mapreduce_patterns::graph::messages::Messages;
use mapreduce_patterns::graph::rank::{Mass, add};
use mapreduce_patterns::task;

const NO_RANK: &str = "a page needs a rank, which pagerank_start_map and pagerank_reduce give it";

fn main() {
    task::mapper(
        "Read node→links→rank; write it again, and neighbour→mass",
        |options, task| {
            let mut shares = Messages::<Mass>::new(options);
            // The mass that the links carry. The rest is the lost mass m of the two-pass method.
            let mut sent = 0;
            task.each_node(|page, out| {
                // The mark is for --teleport, and only the reducer reads it.
                let [rank, _mark] = page.state.fields();
                let rank: Mass = rank.parse().context(NO_RANK)?;
                page.emit(out);

                // The rank of a dangling page, and what the division leaves over, are lost.
                let degree = page.out_degree();
                let share = rank.checked_div(degree).unwrap_or(0);
                if share > 0 {
                    for neighbour in page.neighbours() {
                        shares.add(neighbour, share, out);
                    }
                    shares.end_node(out);
                    sent = add(sent, share * degree);
                }
                Ok(())
            })?;
            shares.flush(task.out());
            task.out().count("mass sent", sent as i64);
            Ok(())
        },
    );
}
