//! PMI, step 2, the reducer. Order inversion on the first word a brings n(a) and the total before
//! its pairs, each of which carries its own n(b).

use anyhow::{Context, ensure};
use mapreduce_patterns::cooccur::ANY;
use mapreduce_patterns::logarithm::LogOptions;
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read a→→n(a)→N and a→b→n(a,b)→n(b); write a→b→pmi→n(a,b)";
    task::reducer(about, |LogOptions { log_base }, task| {
        task.each_group_by(Key::fields(2).grouped_by(1), |a, records, out| {
            let mut marginal_and_total = None;
            records.each(|record| {
                let [b, n_ab, n_b] = record.fields();
                let (n_ab, n_b): (u64, u64) = (n_ab.parse()?, n_b.parse()?);
                ensure!(0 < n_ab && n_ab <= n_b, "a count must be from 1 to its marginal");
                if b == ANY {
                    marginal_and_total = Some((n_ab, n_b));
                    return Ok(());
                }
                let (n_a, total) = marginal_and_total.context("no a→→n(a)→N came first")?;
                let ratio = (n_ab as f64 * total as f64) / (n_a as f64 * n_b as f64);
                out.emit((a, b, log_base.log(ratio), n_ab));
                Ok(())
            });
            Ok(())
        })
    });
}
