//! Top k, the mapper. Only a split's own best k can be among the best k of all, so it sends just
//! those, under one key.

use mapreduce_patterns::task;
use mapreduce_patterns::top::Top;

fn main() {
    task::mapper("Read result lines; write top→line for the best K", |options, task| {
        let mut top = Top::new(options);
        task.each_line(|line, _| top.offer(line))?;
        for line in top.best_first() {
            task.out().emit(("top", line));
        }
        Ok(())
    });
}
