//! Connected components, the reducer of small-star. A node links itself and its smaller neighbours
//! to the smallest of them. Large-star's lines are keyed by their larger end, so the mapper is `cat`.

use mapreduce_patterns::graph::forest::Distinct;
use mapreduce_patterns::task::{self, Key, Padded};

fn main() {
    task::reducer(
        "Read node→smaller neighbour; write each of them→the smallest",
        |(), task| {
            let (mut distinct, mut smallest) = (Distinct::default(), Padded::default());
            task.each_group_by(Key::fields(2).grouped_by(1), |node, neighbours, out| {
                smallest.clear();
                distinct.each(neighbours, |neighbour| {
                    if smallest.is_empty() {
                        smallest.set(neighbour);
                        out.emit((node, neighbour));
                    } else if neighbour != node {
                        out.emit((neighbour, smallest.text()));
                    }
                });
                Ok(())
            })
        },
    );
}
