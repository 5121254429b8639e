//! Distinct rows, the reducer. The shuffle has brought the copies together, so it writes each key once.

use mapreduce_patterns::task;

fn main() {
    task::reducer("Read key→rows; write each key once", |(), task| {
        task.each_group(|key, _, out| {
            out.emit(key);
            Ok(())
        })
    });
}
