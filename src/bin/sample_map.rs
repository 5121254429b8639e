//! Total-order sort, the first step: a sample of the keys, from which each mapper cuts the same ranges.

use mapreduce_patterns::jobs::sort::SampleOptions;
use mapreduce_patterns::task;

/// The start of a long row is as good a limit for a range.
const MOST_BYTES: usize = 1000;

fn main() {
    task::mapper("Read a table; write some of its keys", |SampleOptions { every, order }, task| {
        task.each_sampled_row(&order, every, |row, out| {
            // Under --per, a range consists of whole groups.
            let key = if row.group.is_empty() { row.text } else { row.group };
            out.emit(&key[..key.len().min(MOST_BYTES)]);
        })
    });
}
