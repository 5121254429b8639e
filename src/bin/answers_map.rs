//! The result of a search in several blocks: the answers, without the blocks.

use mapreduce_patterns::graph::blocks::ANSWER;
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read the last step of a search in blocks; write node→distance", |(), task| {
        task.each_line(|record, out| {
            let [node, kind, answer] = record.fields();
            if *kind == *ANSWER.as_bytes() {
                out.emit((node, answer));
            }
            Ok(())
        })
    });
}
