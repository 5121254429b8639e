//! Postings and queries: how an inverted index is built, stored and searched.

mod boolean;
mod id;
mod inverter;
mod merge;
mod posting;
mod query;
mod rank;
pub mod store;
mod terms;
mod weight;

pub use boolean::matching;
pub use id::DocId;
pub use inverter::{Inverter, PostingBlock, PostingList};
pub use merge::BlockMerger;
pub use posting::{ListRecord, Posting, PostingOptions, PostingsIn, TermCount};
pub use query::{Query, Understood};
pub use rank::{Ranking, RankingOptions, best};
pub use terms::{Terms, with_retrieval_defaults};
pub use weight::{Stat, StatOptions, TermStats, WeightOptions, Weights};

/// The counter of all documents, empty ones too: the N of TF-IDF.
pub const DOCUMENTS_COUNTER: &str = "documents";
/// The counter of the terms in all documents, each time that they occur.
pub const LENGTH_COUNTER: &str = "terms in all documents";
