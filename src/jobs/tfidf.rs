//! `mrp tfidf`.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::prepare_text;
use super::reading::prepare_documents;
use crate::driver::{Job, Run, Variable};
use crate::input::DocumentOptions;
use crate::logarithm::LogOptions;
use crate::search::{Stat, StatOptions};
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
    stats: StatOptions,
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    documents: DocumentOptions,
}

impl Job for TfIdf {
    const SCRIPT: &str = include_str!("../../scripts/tfidf.sh");
    const VARIABLES: &[Variable] = &[
        Variable::of::<TextOptions>("TEXT_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
        Variable::of::<LogOptions>("LOG_OPTIONS"),
        Variable::of::<StatOptions>("STAT_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(3);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let stats = &self.stats.stat;
        let names = stats.iter().copied().map(crate::input::typed);
        run.result.columns = ["term".into(), "document".into()].into_iter().chain(names).collect();
        ensure!(run.result.columns.iter().all_unique(), "--stat names one statistic twice");
        let ranked = stats.iter().position(|&stat| stat == Stat::Weight).unwrap_or(0);
        run.variables.set("RANKED_FIELD", 3 + ranked);
        prepare_text(&self.map.text, run)?;
        prepare_documents(&self.documents, run)
    }
}
