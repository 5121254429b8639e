//! PageRank in a single pass, the reducer: p′ = α/N + (1 − α)(m/N + p), where p is the mass that a
//! page received and m is the mass lost at dangling pages. The last round has already counted m.
//! N is the number of pages that a jump can land on: all of them, or those of `--teleport`.
//!
//! Mass is a whole number of units, of which `ONE` is 1. `add` and `times` are its + and ×.

use mapreduce_patterns::graph::rank::{JumpOptions, Mass, ONE, add, times};
use mapreduce_patterns::task;

fn main() {
    let about = "Read records and node→mass; write node→links→rank";
    task::reducer(about, |JumpOptions { surfer, nodes, lost }, task| {
        let alpha = surfer.alpha();
        // α/N + (1 − α)m/N is the same for every page.
        let jump = (alpha + times(ONE - alpha, lost.mass())) / nodes;
        let (mut mass, mut change, mut to_send) = (0, 0, 0);

        task.each_node(|inbox, out| {
            let received = inbox.messages::<Mass>().fold(0, add);
            let page = inbox.node()?;
            // --simplified refuses a dangling page.
            surfer.check(page);
            // A page has a mark if --teleport keeps the jumps away from it.
            let [old_rank, mark] = page.state.fields();
            let rank = times(ONE - alpha, received) + if mark.is_empty() { jump } else { 0 };
            page.emit_with((rank, mark), out);

            mass = add(mass, rank);
            change += rank.abs_diff(old_rank.parse()?);
            // What the links will carry in the next round. The rest is that round's m.
            let degree = page.out_degree();
            to_send += rank.checked_div(degree).unwrap_or(0) * degree;
            Ok(())
        })?;

        // The job checks that `mass` is still 1, and stops when `change` is small.
        task.out().count("mass", mass as i64);
        task.out().count("change", change as i64);
        task.out().count("mass to send", to_send as i64);
        Ok(())
    });
}
