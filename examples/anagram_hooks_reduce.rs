//! Anagrams, the reducer.

use std::collections::BTreeSet;

use mapreduce_patterns::task::{self, Output, Reducer, Result, Text, Values};

#[derive(clap::Args)]
struct Options {
    /// Leave out groups of fewer words
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_words: usize,
}

struct Anagrams(Options);

impl Reducer for Anagrams {
    const ABOUT: &str = "Read letters→word; write letters→word word …";
    type Options = Options;

    fn setup(options: Options) -> Result<Self> {
        Ok(Self(options))
    }

    fn reduce(&mut self, letters: Text, values: &mut Values, out: &mut Output) -> Result<()> {
        // Values come in any order, so the set sorts them. It holds each word only once.
        let mut words = BTreeSet::new();
        while let Some(word) = values.next() {
            words.insert(word.to_string());
        }
        if words.len() >= self.0.min_words {
            out.emit((letters, Vec::from_iter(words).join(" ").as_str()));
            out.count("groups", 1);
        }
        Ok(())
    }
}

fn main() {
    task::reduce::<Anagrams>();
}
