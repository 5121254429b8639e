//! Anagrams, the mapper. Words that share their letters share a key.

use mapreduce_patterns::task;
use mapreduce_patterns::text::TextOptions;

fn main() {
    task::mapper("Read text; write letters→word", |options: TextOptions, task| {
        task.each_word(&options, |word, out| {
            let mut letters: Vec<char> = word.to_string().chars().collect();
            letters.sort_unstable();
            out.emit((String::from_iter(letters), word));
        })
    });
}
