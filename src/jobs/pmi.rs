//! `mrp pmi`.

use anyhow::Result;

use super::cooccur::Counting;
use crate::cooccur::{NeighbourOptions, PairFilter, PmiMapOptions};
use crate::driver::{Job, Run, Variable};
use crate::logarithm::LogOptions;
use crate::task::CombineOptions;
use crate::text::TextOptions;

/// Score neighbours by pointwise mutual information: a→b→pmi→count
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    mrp pmi books/ --window all --distinct --min-count 10 --log-base 10 --top 20")]
pub struct Pmi {
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    filter: PairFilter,
    #[command(flatten)]
    log: LogOptions,

    /// Count blank lines too among the contexts of --distinct
    #[arg(long, requires = "distinct")]
    count_blank_lines: bool,
}

impl Job for Pmi {
    const SCRIPT: &str = include_str!("../../scripts/pmi.sh");
    const COLUMNS: &[&str] = &["word", "neighbour", "pmi", "count"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<NeighbourOptions>("NEIGHBOUR_OPTIONS"),
        Variable::of::<TextOptions>("TEXT_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
        Variable::of::<PairFilter>("PAIR_FILTER"),
        Variable::of::<LogOptions>("LOG_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(3);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let for_mappers =
            PmiMapOptions { margins: true, count_blank_lines: self.count_blank_lines };
        for_mappers.check(&self.counting.map.neighbours)?;
        self.counting.check_filter(&self.filter)?;
        self.counting.prepare(run)
    }
}
