//! `mrp wordcount`.

use anyhow::Result;

use super::reading::prepare_lines;
use super::{CombinerOption, prepare_text};
use crate::driver::{Job, Run, Variable};
use crate::task::CombineOptions;
use crate::text::{NgramOptions, TermOptions, TextOptions};

/// The options of `wc_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub terms: TermOptions,
    #[command(flatten)]
    pub combine: CombineOptions,
}

/// Count each word: word→count
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp wordcount books/ --stopwords english --top 20")]
pub struct WordCount {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    combiner: CombinerOption,
}

impl Job for WordCount {
    const SCRIPT: &str = include_str!("../../scripts/wordcount.sh");
    const COLUMNS: &[&str] = &["word", "count"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<TextOptions>("TEXT_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
        Variable::of::<NgramOptions>("NGRAM_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(2);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        run.has_contexts = self.map.terms.ngram.spans_lines();
        prepare_lines(&self.map.terms.table, run)?;
        prepare_text(&self.map.terms.text, run)
    }
}
