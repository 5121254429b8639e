//! Co-occurrence by stripes, the mapper: one record for each word, with a map from each of its
//! neighbours to a count.
//!
//! `--window` and `--context` say which words are neighbours. With `--combine none` the closure runs
//! for each occurrence of a word, and every count is 1. Otherwise in-mapper combining has already
//! added up the counts of each word and neighbour.

use mapreduce_patterns::cooccur::Stripe;
use mapreduce_patterns::jobs::cooccur::CountMapOptions;
use mapreduce_patterns::task;

fn main() {
    let about = r#"Read text; write word→{"neighbour":count,…}"#;
    task::mapper(about, |options: CountMapOptions, task| {
        let mut stripe = Stripe::default();
        // The loop over the words. `options.pmi` adds the marginals for the job `pmi`.
        task.each_neighbourhood(&options.map, options.pmi, |word, neighbours, out| {
            for (neighbour, count) in neighbours {
                stripe.add(neighbour, count);
            }
            // This empties the stripe for the next word.
            stripe.emit(word, out);
        })
    });
}
