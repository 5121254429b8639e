//! Word count, the reducer. It adds its values rather than counting them, so it is the combiner too.

use mapreduce_patterns::task;

fn main() {
    task::reducer("Read word→count; write word→total", |(), task| {
        task.each_group(|word, counts, out| {
            let total: u128 = counts.parsed::<u64>().map(u128::from).sum();
            out.emit((word, total));
            Ok(())
        })
    });
}
