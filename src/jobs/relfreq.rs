//! `mrp relfreq`.

use anyhow::Result;

use super::cooccur::Counting;
use crate::cooccur::{FrequencyFilter, NeighbourOptions};
use crate::driver::{Job, Run, Variable};
use crate::task::CombineOptions;
use crate::text::TextOptions;

/// Give each neighbour's share of a word's neighbours: a→b→f(b|a)
#[derive(clap::Args)]
#[command(after_help = "Example, by order inversion:\n  \
    mrp relfreq books/ --method pairs --forward --window 1 --min-count 10")]
pub struct Relfreq {
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    filter: FrequencyFilter,
}

impl Job for Relfreq {
    const SCRIPT: &str = include_str!("../../scripts/relfreq.sh");
    const COLUMNS: &[&str] = &["word", "neighbour", "frequency"];
    const VARIABLES: &[Variable] = &[
        Variable::of::<NeighbourOptions>("NEIGHBOUR_OPTIONS"),
        Variable::of::<TextOptions>("TEXT_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
        Variable::of::<FrequencyFilter>("FREQUENCY_FILTER"),
    ];
    const RANKED_FIELD: Option<usize> = Some(3);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        self.counting.prepare(run)
    }
}
