//! The length of each document, by a mapper that is written as a struct.

use mapreduce_patterns::task::{Output, Result};
use mapreduce_patterns::text::documents::{self, Document, DocumentMapper};
use mapreduce_patterns::text::{TextOptions, Tokenizer};

struct Lengths(Tokenizer);

impl DocumentMapper for Lengths {
    const ABOUT: &str = "Read documents; write doc→words";
    type Options = TextOptions;

    fn setup(options: TextOptions) -> Result<Self> {
        Tokenizer::new(&options).map(Self)
    }

    fn map(&mut self, document: Document, out: &mut Output) {
        out.emit((document.id, self.0.words(document.text).len()));
    }
}

fn main() {
    documents::map::<Lengths>();
}
