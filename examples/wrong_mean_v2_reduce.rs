//! WRONG ON PURPOSE: the reducer of the mean's version 2.
//!
//! It reads the combiner's pairs, so it cannot read the mapper's values, and Hadoop need not run a
//! combiner at all. See docs/mean.md.

use anyhow::{Context, ensure};
use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task;

fn main() {
    let about = "WRONG unless its combiner ran. Read key→sum→count; write key→mean";
    task::reducer(about, |(), task| {
        task.each_group(|key, pairs, out| {
            let (mut sum, mut count) = (Decimal::default(), 0);
            while let Some(pair) = pairs.next() {
                let (part, size) = pair.split_once(b'\t').context("expected a sum and a count")?;
                sum += &part.parse()?;
                count += size.parse::<u64>()?;
            }
            ensure!(count > 0, "a sum of no values");
            out.emit((key, sum.divided_by(count)));
            Ok(())
        })
    });
}
