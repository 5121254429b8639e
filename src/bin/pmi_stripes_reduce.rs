//! PMI, step 1 by stripes, the reducer. The stripe of the second word b starts with n(b), which
//! goes on beside each n(a, b), under a. With `ANY` as b, that puts the total beside each n(a).

use anyhow::anyhow;
use mapreduce_patterns::cooccur::{ANY, PairFilter, Stripe};
use mapreduce_patterns::task::{self, fail};

fn main() {
    let about = "Read b→stripe from stripes_map --margins; write a→b→n(a,b)→n(b)";
    task::reducer(about, |filter: PairFilter, task| {
        let mut sum = Stripe::default();
        task.each_group(|b, stripes, out| {
            stripes.each(|stripe| sum.add_stripe(stripe));
            let mut n_b = None;
            let missing = || fail(anyhow!("key {b:?}: no marginal; give the mapper --margins"));
            sum.drain(|a, n_ab| {
                if a == ANY {
                    n_b = Some(n_ab);
                } else if b == ANY || filter.keeps(a, b, n_ab) {
                    out.emit((a, b, n_ab, n_b.unwrap_or_else(missing)));
                }
            });
            Ok(())
        })
    });
}
