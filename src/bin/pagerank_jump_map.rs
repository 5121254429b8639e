//! PageRank in two passes, the second, which needs no reducer: p′ = α/N + (1 − α)(m/N + p), where p
//! is the mass that a page received in the first pass and m is the mass which that pass lost.

use anyhow::Context;
use mapreduce_patterns::graph::rank::{JumpOptions, Mass, ONE, add, times};
use mapreduce_patterns::task;

fn main() {
    let about = "Read the lines of pagerank_sum_reduce; write node→links→rank";
    task::mapper(about, |JumpOptions { surfer, nodes, lost }, task| {
        let alpha = surfer.alpha();
        // α/N + (1 − α)m/N is the same for every page.
        let jump = (alpha + times(ONE - alpha, lost.mass())) / nodes;
        let (mut mass, mut change, mut to_send) = (0, 0, 0);

        task.each_node(|page, out| {
            let (state, received) = page.state.rsplit_once(b'\t').context("no total at the end")?;
            // A page has a mark if --teleport keeps the jumps away from it.
            let [old_rank, mark] = state.fields();
            let (old_rank, received): (Mass, Mass) = (old_rank.parse()?, received.parse()?);
            surfer.check(page);
            let rank = times(ONE - alpha, received) + if mark.is_empty() { jump } else { 0 };
            page.emit_with((rank, mark), out);

            mass = add(mass, rank);
            change += rank.abs_diff(old_rank);
            // A later round in a single pass takes its m from this.
            let degree = page.out_degree();
            to_send += rank.checked_div(degree).unwrap_or(0) * degree;
            Ok(())
        })?;

        task.out().count("mass", mass as i64);
        task.out().count("change", change as i64);
        task.out().count("mass to send", to_send as i64);
        Ok(())
    });
}
