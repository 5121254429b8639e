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

pub use context::{Context, Contexts, Piece};
pub use each_document::WithDocuments;
pub(crate) use each_text::Passage;
pub use filter::WordFilter;
pub use ngrams::{LONGEST_NGRAM, NgramOptions, Ngrams};
pub use options::{TextOptions, Tokens};
pub use stopwords::Stopwords;
pub use tokenizer::Tokenizer;
pub use vocabulary::{Vocabulary, WordId};
pub use words::Words;
