//! Anagrams, the mapper. Words that share their letters share a key.

use mapreduce_patterns::task::{self, Mapper, Output, Result, Split, Text};
use mapreduce_patterns::text::{TextOptions, Tokenizer};

struct ByLetters(Tokenizer);

impl Mapper for ByLetters {
    const ABOUT: &str = "Read text; write letters→word";
    type Options = TextOptions;

    fn setup(options: TextOptions, _: &Split) -> Result<Self> {
        Tokenizer::new(&options).map(Self)
    }

    fn map(&mut self, line: Text, out: &mut Output) -> Result<()> {
        for word in self.0.words(line).iter() {
            let mut letters: Vec<char> = word.to_string().chars().collect();
            letters.sort_unstable();
            out.emit((String::from_iter(letters).as_str(), word));
        }
        Ok(())
    }
}

fn main() {
    task::map::<ByLetters>();
}
