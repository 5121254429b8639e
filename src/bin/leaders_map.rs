//! `pagerank --until-stable`, the mapper. It sends its split's best K pages to one reducer, and
//! with them the leaders of the round before.

use mapreduce_patterns::graph::{Shown, rank};
use mapreduce_patterns::task::{self, Padded};
use mapreduce_patterns::top::Top;

fn main() {
    let about = "Read a round of pagerank and the last leaders; write the candidates";
    task::mapper(about, |options, task| {
        let (mut top, mut ranked) = (Top::new(options), Padded::default());
        task.each_line(|line, out| {
            let [node, _links, mass, _mark] = line.fields();
            if mass.is_empty() {
                out.emit(("top", "was", line));
                return Ok(());
            }
            top.offer(ranked.set((Shown(node), rank::as_number(mass.parse()?))))
        })?;
        for line in top.best_first() {
            task.out().emit(("top", "is", line));
        }
        Ok(())
    });
}
