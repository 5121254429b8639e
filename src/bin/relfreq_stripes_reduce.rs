//! Relative frequencies by stripes, the reducer: the marginal is the sum of the stripe.

use mapreduce_patterns::cooccur::{FrequencyFilter, Stripe};
use mapreduce_patterns::task;

fn main() {
    let about = "Read word→stripe; write word→neighbour→frequency";
    task::reducer(about, |filter: FrequencyFilter, task| {
        let mut sum = Stripe::default();
        task.each_group(|word, stripes, out| {
            stripes.each(|stripe| sum.add_stripe(stripe));
            let marginal = sum.total();
            sum.drain(|neighbour, count| {
                let frequency = count as f64 / marginal as f64;
                if filter.keeps(count, frequency) {
                    out.emit((word, neighbour, frequency));
                }
            });
            Ok(())
        })
    });
}
