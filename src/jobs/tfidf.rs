//! `mrp tfidf`.

use anyhow::Result;

use super::prepare_text;
use super::reading::prepare_documents;
use crate::driver::{Job, Run, Script, Variable};
use crate::input::DocumentOptions;
use crate::logarithm::LogOptions;
use crate::task::CombineOptions;
use crate::text::TextOptions;

#[derive(clap::ValueEnum, Clone, Copy)]
enum Method {
    /// Count the documents, then do all the rest in one shuffle
    Fused,
    /// As in the lecture: term frequencies, document frequencies, weights
    ThreeJobs,
}

/// The options of `tfidf_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub text: TextOptions,
    #[command(flatten)]
    pub combine: CombineOptions,
}

/// Weigh each term of each document by tf × log(N / n): term→doc→weight
#[derive(clap::Args)]
#[command(
    after_help = "Stems and English stop words are on unless you give --no-stem and --stopwords none.\n\n\
                        Example:\n  mrp tfidf articles.csv --text-columns title,body --log-base 10 --top 20"
)]
pub struct TfIdf {
    /// How the work is divided into MapReduce jobs
    #[arg(long, default_value = "fused")]
    method: Method,
    #[command(flatten)]
    log: LogOptions,
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    documents: DocumentOptions,
}

impl Job for TfIdf {
    const COLUMNS: &[&str] = &["term", "document", "weight"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<TextOptions>("TEXT_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
        Variable::of::<LogOptions>("LOG_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(3);

    fn script(&self) -> Script {
        Script::BuiltIn(include_str!("../../scripts/tfidf.sh"))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        prepare_text(&self.map.text, run)?;
        prepare_documents(&self.documents, run)
    }
}
