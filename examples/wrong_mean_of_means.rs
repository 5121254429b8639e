//! WRONG ON PURPOSE: the reducer of the mean's version 1, which does not refuse to be a combiner.
//!
//! As a reducer alone it is right. As a combiner too, it takes a mean of means: 1 to 5 have the
//! mean 3, but the means of (1, 2) and (3, 4, 5) have the mean 2.75. See docs/mean.md.

use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task;

fn main() {
    task::reducer("WRONG as a combiner. Read key→value; write key→mean", |(), task| {
        task.each_group(|key, values, out| {
            let (mut sum, mut count) = (Decimal::default(), 0_u64);
            for value in values.parsed::<Decimal>() {
                sum += &value;
                count += 1;
            }
            // The count is lost here, so the next pass weighs every mean alike.
            if count > 0 {
                out.emit((key, sum.divided_by(count)));
            }
            Ok(())
        })
    });
}
