//! Anagrams, the reducer.

use std::collections::BTreeSet;

use mapreduce_patterns::task;

#[derive(clap::Args)]
struct Options {
    /// Leave out groups of fewer words
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_words: usize,
}

fn main() {
    task::reducer(
        "Read letters→word; write letters→word word …",
        |options: Options, task| {
            task.each_group(|letters, values, out| {
                // Values come in any order, so the set sorts them. It holds each word only once.
                let mut words = BTreeSet::new();
                while let Some(word) = values.next() {
                    words.insert(word.to_string());
                }
                if words.len() >= options.min_words {
                    out.emit((letters, Vec::from_iter(words).join(" ")));
                    out.count("groups", 1);
                }
                Ok(())
            })
        },
    );
}
