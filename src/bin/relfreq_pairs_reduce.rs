//! Relative frequencies by order inversion, the reducer. The marginal arrives before the counts
//! that it divides, so it is all that must be remembered.

use anyhow::{Context, ensure};
use mapreduce_patterns::cooccur::{ANY, FrequencyFilter};
use mapreduce_patterns::task::{self, Key};

const MISMATCH: &str = "the counts do not add up to the marginal; is the mapper relfreq_pairs_map?";

fn main() {
    let about = "Read word→→marginal and word→neighbour→count; write word→neighbour→frequency";
    task::reducer(about, |filter: FrequencyFilter, task| {
        // `unseen` is only a check: the part of the marginal whose counts are still to come.
        let (mut marginal, mut unseen) = (0, 0);
        // The key is (word, neighbour), and all the keys of a word meet at one reducer.
        task.each_group_by(Key::fields(2).partitioned_by(1), |pair, counts, out| {
            // The sum of the counts.
            let count =
                counts.parsed().try_fold(0, u64::checked_add).context("the sum overflows")?;
            let [_word, neighbour] = pair.fields();
            if neighbour == ANY {
                ensure!(unseen == 0, MISMATCH);
                (marginal, unseen) = (count, count);
            } else {
                unseen = unseen.checked_sub(count).context(MISMATCH)?;
                let frequency = count as f64 / marginal as f64;
                if filter.keeps(count, frequency) {
                    out.emit((pair, frequency));
                }
            }
            Ok(())
        })?;
        ensure!(unseen == 0, MISMATCH);
        Ok(())
    });
}
