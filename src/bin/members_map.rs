//! Label propagation in rounds: each node goes to its community, with its degree.

use mapreduce_patterns::graph::{Shown, neighbours};
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read node→neighbours→label; write label→node→degree", |(), task| {
        task.each_line(|line, out| {
            let [node, list, label] = line.fields();
            out.emit((label, Shown(node), neighbours(list).count()));
            Ok(())
        })
    });
}
