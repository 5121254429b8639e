//! The mean, the combiner of version 3. It writes what it reads, sums with their counts, so it may
//! run any number of times.

use anyhow::Context;
use mapreduce_patterns::table::{MeanOptions, Summary};
use mapreduce_patterns::task;

fn main() {
    let about = "Read key→sum→count; write one key→sum→count for each key";
    task::reducer(about, |options: MeanOptions, task| {
        // The range is the least and the greatest value, for --stat min and max.
        let keeps_range = options.needs_range();
        task.each_group(|key, parts, out| {
            let mut total = Summary::default();
            for part in parts.parsed::<Summary>() {
                total.sum += &part.sum;
                total.count = total.count.checked_add(part.count).context("the count overflows")?;
                if keeps_range {
                    total.widen(part.range()?);
                }
            }
            // The count is 0 only if --skip-bad-records has left out every value.
            if total.count > 0 {
                out.emit((key, total));
            }
            Ok(())
        })
    });
}
