//! Co-occurrence by pairs, the reducer: word count with a key of two words. Without options it
//! is the combiner too.

use anyhow::Context;
use mapreduce_patterns::cooccur::PairFilter;
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read word→neighbour→count; write word→neighbour→total";
    task::reducer(about, |filter: PairFilter, task| {
        // The filter is --min-count and --unordered. A combiner must not apply it.
        let filter = filter.checked()?;
        task.each_group_by(Key::fields(2), |pair, counts, out| {
            // The sum of the counts.
            let total =
                counts.parsed().try_fold(0, u64::checked_add).context("the sum overflows")?;
            let [word, neighbour] = pair.fields();
            if filter.keeps(word, neighbour, total) {
                out.emit((pair, total));
            }
            Ok(())
        })
    });
}
