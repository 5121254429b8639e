//! The result of `pagerank`: a round's records without their links, and with ranks that sum to 1.

use mapreduce_patterns::graph::{Shown, rank};
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read a round of pagerank; write node→rank", |(), task| {
        task.each_node(|page, out| {
            let [mass, _mark] = page.state.fields();
            // Unlike an emitted number this has no exponent, which `sort -n` would misread.
            let rank = rank::as_number(mass.parse()?).to_string();
            out.emit((Shown(page.name), rank));
            Ok(())
        })
    });
}
