//! Words and documents.

mod analyzer;
mod ascii;
mod context;
pub mod documents;
mod each_document;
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
pub use each_document::WithDocuments;
pub use ngrams::NgramOptions;
pub use options::{TextOptions, Tokens};
pub use stopwords::Stopwords;
pub use tokenizer::Tokenizer;
pub use words::Words;

pub(crate) use context::{Contexts, Piece};
pub(crate) use each_text::Passage;
pub(crate) use filter::WordFilter;
pub(crate) use ngrams::{LONGEST_NGRAM, Ngrams};
pub(crate) use vocabulary::{Vocabulary, WordId};
