//! A Bloom filter, the reducer. The union of two filters is the OR of their bits.

use mapreduce_patterns::task;

fn main() {
    task::reducer("Read index→bits; write their OR", |(), task| {
        task.each_group(|index, words, out| {
            out.emit((index, words.parsed::<u64>().fold(0, |union, bits| union | bits)));
            Ok(())
        })
    });
}
