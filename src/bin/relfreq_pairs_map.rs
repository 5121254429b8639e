//! Relative frequencies by order inversion, the mapper. It emits what `pairs_map` does, and a share
//! of the word's marginal under (word, `ANY`). `ANY` is the lecture's `*`: it sorts before all words.

use mapreduce_patterns::cooccur::{ANY, MapOptions, PmiMapOptions};
use mapreduce_patterns::task;

fn main() {
    let about = "Read text; write word→→marginal and word→neighbour→count";
    task::mapper(about, |options: MapOptions, task| {
        // The loop over the words, as in `pairs_map` but with the options for `pmi` turned off.
        task.each_neighbourhood(&options, PmiMapOptions::default(), |word, neighbours, out| {
            let marginal: u64 = neighbours.clone().map(|(_, count)| count).sum();
            out.emit((word, ANY, marginal));
            for (neighbour, count) in neighbours {
                out.emit((word, neighbour, count));
            }
        })
    });
}
