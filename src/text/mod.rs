//! Words and documents.

mod alphabets;
mod analyzer;
mod ascii;
mod context;
mod each_text;
mod filter;
mod ngrams;
mod options;
mod pattern;
mod stopwords;
mod tokenizer;
mod vocabulary;
mod words;

pub use context::Context;
pub use each_text::TermOptions;
pub use ngrams::NgramOptions;
pub use options::{TextOptions, Tokens};
pub use stopwords::Stopwords;
pub use tokenizer::Tokenizer;
pub use words::Words;

pub(crate) use context::{Contexts, Piece};
pub(crate) use filter::WordFilter;
pub(crate) use ngrams::{LONGEST_NGRAM, Ngrams};
pub(crate) use vocabulary::{Vocabulary, WordId};

/// For a mapper that is given documents instead of lines.
pub mod documents {
    pub use crate::input::{Document, DocumentMapper, map_documents as map};
}
