//! `mrp index`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::reading::prepare_documents;
use super::{SHIPPED_STOPWORDS, prepare_text};
use crate::driver::{Job, Plan, Run, Variable};
use crate::input::DocumentOptions;
use crate::search::store::{self, Description};
use crate::search::{DOCUMENTS_COUNTER, LENGTH_COUNTER, PostingOptions, with_retrieval_defaults};
use crate::task::{COUNTER_GROUP, CombineOptions};
use crate::text::{Stopwords, TextOptions};

// The steps of the script.
const POSTINGS_STEP: &str = "postings";
const DOCUMENTS_STEP: &str = "documents";

#[derive(clap::ValueEnum, Clone, Copy)]
enum Method {
    /// The shuffle orders the postings, and the reducer streams them
    ValueToKey,
    /// The baseline: the reducer holds and sorts each term's postings
    Buffered,
}

/// The options of `index_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub postings: PostingOptions,
    #[command(flatten)]
    pub text: TextOptions,
    #[command(flatten)]
    pub combine: CombineOptions,
}

/// The options of `index_buffered_map`, which does not combine.
#[derive(clap::Args)]
pub struct BufferedMapOptions {
    #[command(flatten)]
    pub postings: PostingOptions,
    #[command(flatten)]
    pub text: TextOptions,
}

/// The options of `documents_map`.
#[derive(clap::Args)]
pub struct DocumentsMapOptions {
    /// Add the number of terms in each document
    #[arg(long)]
    pub lengths: bool,
    /// Add its text after that
    #[arg(long, requires = "lengths")]
    pub store_text: bool,
    #[command(flatten)]
    pub text: TextOptions,
}

/// Build an inverted index: term→doc:tf doc:tf …
#[derive(clap::Args)]
#[command(
    after_help = "Stems and English stop words are on unless you give --no-stem and --stopwords none.\n\n\
                        Example:\n  mrp index notes/ --positions -o idx && mrp search idx 'red fish'"
)]
pub struct InvertedIndex {
    /// How each term's postings are sorted
    #[arg(long, default_value = "value-to-key")]
    method: Method,
    /// Keep each document's text in the folder of -o, for `mrp search --text`
    #[arg(long)]
    store_text: bool,
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    documents: DocumentOptions,
}

impl Job for InvertedIndex {
    const SCRIPT: &str = include_str!("../../scripts/index.sh");
    const COLUMNS: &[&str] = &["term", "postings"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<TextOptions>("TEXT_OPTIONS"),
        Variable::of::<PostingOptions>("POSTING_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
    ];

    fn prepare(&self, run: &mut Run) -> Result<()> {
        ensure!(!self.store_text || run.options.output.is_some(), "--store-text needs -o DIR");
        // Only a folder has a place for the documents' lengths.
        run.variables.set("STORED", if run.options.output.is_some() { "true" } else { "" });
        prepare_text(&self.map.text, run)?;
        prepare_documents(&self.documents, run)
    }

    fn finish(&self, run: &Run, plan: &Plan, result: &Path) -> Result<()> {
        if run.options.output.is_none() {
            return Ok(());
        }
        let counter = |name| anyhow::Ok(plan.counter(DOCUMENTS_STEP, COUNTER_GROUP, name)? as u64);
        let description = Description {
            text: self.as_used(run)?,
            positions: self.map.postings.positions,
            stores_text: self.store_text,
            documents: counter(DOCUMENTS_COUNTER)?,
            total_length: counter(LENGTH_COUNTER)?,
        };
        // The table of pages is made from the part files, even if they are to stay on a cluster.
        if !result.join("_SUCCESS").exists() {
            run.fetch(plan, POSTINGS_STEP)?;
        }
        let list = run.fetch(plan, DOCUMENTS_STEP)?.join("part-00000");
        fs::rename(list, result.join(store::DOCUMENTS))?;
        store::seal(result, description)
    }
}

impl InvertedIndex {
    /// The text options with the stop words spelled out, since their file may change or go.
    fn as_used(&self, run: &Run) -> Result<TextOptions> {
        let text = with_retrieval_defaults(self.map.text.clone());
        let list = match text.stopwords.clone().unwrap_or(Stopwords::None) {
            Stopwords::File(_) => Stopwords::File(run.scratch(SHIPPED_STOPWORDS)?),
            list => list,
        };
        Ok(TextOptions { stopwords: Some(Stopwords::Listed(list.load()?)), ..text })
    }
}
