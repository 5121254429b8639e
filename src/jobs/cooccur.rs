//! `mrp cooccur`, and what `relfreq` and `pmi` share with it.

use anyhow::{Result, ensure};

use super::reading::prepare_lines;
use super::{CombinerOption, prepare_text};
use crate::cooccur::{MapOptions, NeighbourOptions, PairFilter, PmiMapOptions};
use crate::driver::{Job, Run, Variable};
use crate::task::CombineOptions;
use crate::text::TextOptions;

/// The options of `pairs_map` and `stripes_map`.
#[derive(clap::Args)]
pub struct CountMapOptions {
    #[command(flatten)]
    pub map: MapOptions,
    #[command(flatten)]
    pub pmi: PmiMapOptions,
}

/// Count how often two words are neighbours: a→b→count
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    mrp cooccur books/ --stopwords english --window 5 --context sentence --top 20\n  \
    mrp cooccur baskets.txt --window all --distinct --unordered --min-count 100")]
pub struct Cooccur {
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    filter: PairFilter,
}

impl Job for Cooccur {
    const SCRIPT: &str = include_str!("../../scripts/cooccur.sh");
    const COLUMNS: &[&str] = &["word", "neighbour", "count"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<NeighbourOptions>("NEIGHBOUR_OPTIONS"),
        Variable::of::<TextOptions>("TEXT_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
        Variable::of::<PairFilter>("PAIR_FILTER"),
    ];
    const RANKED_FIELD: Option<usize> = Some(3);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        self.counting.check_filter(&self.filter)?;
        self.counting.prepare(run)
    }
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Method {
    /// A record for each word and neighbour
    Pairs,
    /// A record for each word, with all its neighbours
    Stripes,
}

#[derive(clap::Args)]
pub(super) struct Counting {
    /// The design pattern for the records between mappers and reducers
    #[arg(long, default_value = "stripes")]
    method: Method,
    #[command(flatten)]
    pub map: MapOptions,
    #[command(flatten)]
    combiner: CombinerOption,
}

impl Counting {
    pub fn check_filter(&self, filter: &PairFilter) -> Result<()> {
        ensure!(
            !filter.unordered || self.map.neighbours.is_symmetric(),
            "--unordered would lose pairs: under --forward and --ngram, a→b and b→a differ"
        );
        Ok(())
    }

    pub fn prepare(&self, run: &mut Run) -> Result<()> {
        run.has_contexts = self.map.neighbours.context.spans_lines();
        prepare_lines(&self.map.table, run)?;
        prepare_text(&self.map.text, run)
    }
}
