//! Co-occurrence by stripes, the combiner: stripes in, their element-wise sum out.

use mapreduce_patterns::cooccur::Stripe;
use mapreduce_patterns::task;

fn main() {
    let about = "Read word→stripe; write word→sum of the stripes";
    task::reducer(about, |(), task| {
        let mut sum = Stripe::default();
        task.each_group(|word, stripes, out| {
            stripes.each(|stripe| sum.add_stripe(stripe));
            // This empties the sum for the next word.
            sum.emit(word, out);
            Ok(())
        })
    });
}
