//! The mean, the reducer of every version. A lone value is a sum whose count is 1. Sums are exact,
//! so the only rounding is that of the division.

use anyhow::{Context, bail, ensure};
use mapreduce_patterns::table::{MeanOptions, Stat, Summary};
use mapreduce_patterns::task;

fn main() {
    let about = "Read key→sum→count, or key→value; write key→mean";
    task::reducer(about, |options: MeanOptions, task| {
        ensure!(
            !task::in_map_task(),
            "a mean of means is not the mean: use -combiner mean_combine"
        );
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
            if total.count == 0 {
                return Ok(());
            }
            out.write(key);
            for stat in &options.stat {
                out.write("\t");
                match stat {
                    Stat::Mean => out.write(total.sum.divided_by(total.count)),
                    Stat::Count => out.write(total.count),
                    Stat::Sum => out.write(&total.sum),
                    Stat::Min => out.write(total.range()?[0]),
                    Stat::Max => out.write(total.range()?[1]),
                    _ => bail!("this --stat needs stats_map and stats_reduce"),
                }
            }
            out.emit("");
            Ok(())
        })
    });
}
