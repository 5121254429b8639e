//! Top k, the reducer. The one key brings every mapper's candidates here.

use mapreduce_patterns::task;
use mapreduce_patterns::top::Top;

fn main() {
    task::reducer("Read top→line; write the best K lines, best first", |options, task| {
        task.each_group(|_, candidates, out| {
            let mut top = Top::new(options);
            candidates.each(|line| top.offer(line));
            for line in top.best_first() {
                out.emit(line);
            }
            Ok(())
        })
    });
}
