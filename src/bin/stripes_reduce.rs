//! Co-occurrence by stripes, the reducer. It adds a word's stripes element by element:
//! {b:1, d:5} + {b:1, c:2} = {b:2, c:2, d:5}. It writes the sum as pairs, so that both methods have
//! one result.

use mapreduce_patterns::cooccur::{PairFilter, Stripe};
use mapreduce_patterns::task;

fn main() {
    let about = "Read word→stripe; write word→neighbour→total";
    task::reducer(about, |filter: PairFilter, task| {
        let mut sum = Stripe::default();
        task.each_group(|word, stripes, out| {
            stripes.each(|stripe| sum.add_stripe(stripe));
            // In byte order. This empties the sum for the next word.
            sum.drain(|neighbour, count| {
                if filter.keeps(word, neighbour, count) {
                    out.emit((word, neighbour, count));
                }
            });
            Ok(())
        })
    });
}
