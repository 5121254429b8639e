//! The result of `pagerank`: a round's records without their links, and with ranks that sum to 1.

use mapreduce_patterns::graph::Shown;
use mapreduce_patterns::graph::rank::Rank;
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read a round of pagerank; write node→rank", |(), task| {
        task.each_node(|page, out| {
            let [mass, _mark] = page.state.fields();
            out.emit((Shown(page.name), Rank(mass.parse()?)));
            Ok(())
        })
    });
}
