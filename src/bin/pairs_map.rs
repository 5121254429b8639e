//! Co-occurrence by pairs, the mapper: one record for each word and neighbour.
//!
//! `--window` and `--context` say which words are neighbours. With `--combine none` the closure runs
//! for each occurrence of a word, and every count is 1. Otherwise in-mapper combining has already
//! added up the counts of each word and neighbour.

use mapreduce_patterns::jobs::cooccur::CountMapOptions;
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read text; write word→neighbour→count", |options: CountMapOptions, task| {
        // The loop over the words. `options.pmi` adds the marginals for the job `pmi`.
        task.each_neighbourhood(&options.map, options.pmi, |word, neighbours, out| {
            for (neighbour, count) in neighbours {
                out.emit((word, neighbour, count));
            }
        })
    });
}
