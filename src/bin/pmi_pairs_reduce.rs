//! PMI, step 1 by pairs, the reducer. Order inversion on the second word b puts n(b) beside each
//! n(a, b), and the record goes on under a. With `ANY` as b, that puts the total beside each n(a).

use anyhow::{Context, ensure};
use mapreduce_patterns::cooccur::{ANY, PairFilter};
use mapreduce_patterns::task::{self, Key, Padded};

fn main() {
    let about = "Read b→a→count from pairs_map --margins; write a→b→n(a,b)→n(b)";
    task::reducer(about, |filter: PairFilter, task| {
        let (mut n_b, mut marginal_word) = (0, Padded::default());
        task.each_group_by(Key::fields(2).partitioned_by(1), |pair, counts, out| {
            let n_ab =
                counts.parsed().try_fold(0, u64::checked_add).context("the sum overflows")?;
            let [b, a] = pair.fields();
            if a == ANY {
                n_b = n_ab;
                marginal_word.set(b);
            } else if n_ab > 0 && (b == ANY || filter.keeps(a, b, n_ab)) {
                let has_marginal = n_b > 0 && b == marginal_word.text();
                ensure!(has_marginal, "no marginal; give the mapper --margins");
                out.emit((a, b, n_ab, n_b));
            }
            Ok(())
        })
    });
}
