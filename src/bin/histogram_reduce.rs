//! The degree distribution, the reducer. It drops the key's zeros, so the combiner is `wc_reduce`.

use mapreduce_patterns::task;

fn main() {
    task::reducer(
        "Read degree→nodes; write degree→total, in the order of numbers",
        |(), task| {
            task.each_group(|_, nodes, out| {
                if let Some(degree) = nodes.parsed_key::<u64>() {
                    out.emit((degree, nodes.parsed::<u64>().sum::<u64>()));
                }
                Ok(())
            })
        },
    );
}
