//! WRONG ON PURPOSE: the combiner of the mean's version 2.
//!
//! It reads values and writes pairs of a sum and a count, so it cannot read its own output, and
//! Hadoop may run a combiner twice. See docs/mean.md.

use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task;

fn main() {
    let about = "WRONG unless it runs exactly once. Read key→value; write key→sum→count";
    task::reducer(about, |(), task| {
        task.each_group(|key, values, out| {
            let (mut sum, mut count) = (Decimal::default(), 0_u64);
            for value in values.parsed::<Decimal>() {
                sum += &value;
                count += 1;
            }
            out.emit((key, sum, count));
            Ok(())
        })
    });
}
