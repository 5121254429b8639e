//! The commands that run jobs.

use anyhow::{Result, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::Entry;
use crate::driver::{self, Job, JobOptions, Refusal};
use crate::jobs::*;

/// In the order of `mrp --help`.
#[rustfmt::skip]
pub(super) const JOBS: &[Entry] = &[
    entry::<wordcount::WordCount>("wordcount"),
    entry::<mean::Mean>("mean"),
    entry::<secondary_sort::SecondarySort>("secondary-sort"),
    entry::<cooccur::Cooccur>("cooccur"),
    entry::<relfreq::Relfreq>("relfreq"),
    entry::<pmi::Pmi>("pmi"),
    entry::<adjacency::Adjacency>("adjacency"),
    entry::<bfs::Bfs>("bfs"),
    entry::<sssp::Sssp>("sssp"),
    entry::<pagerank::PageRank>("pagerank"),
    entry::<components::Components>("components"),
    entry::<degrees::Degrees>("degrees"),
    entry::<triangles::Triangles>("triangles"),
    entry::<subgraphs::Subgraphs>("subgraphs"),
    entry::<index::Index>("index"),
    entry::<tfidf::TfIdf>("tfidf"),
];

/// The command for a job. The doc comment of `J` is its help.
pub(super) const fn entry<J: Job>(name: &'static str) -> Entry {
    Entry { name, define: define::<J>, run: run::<J> }
}

fn define<J: Job>(command: Command) -> Command {
    let command = J::augment_args(command);
    let about = command.get_about().cloned().unwrap_or_default();
    let command = JobOptions::augment_args(command.next_help_heading("Options of every job"));
    command.about(about).long_about(None).mut_args(|option| {
        let is_refused = refusals::<J>().any(|refusal| option.get_id() == refusal.option);
        if is_refused { option.hide(true) } else { option }
    })
}

fn run<J: Job>(matches: &ArgMatches) -> Result<()> {
    for Refusal { option, reason } in refusals::<J>() {
        if matches.value_source(option) == Some(ValueSource::CommandLine) {
            bail!("{reason}, so --{} would do nothing", option.replace('_', "-"));
        }
    }
    driver::run(&J::from_arg_matches(matches)?, JobOptions::from_arg_matches(matches)?, matches)
}

fn refusals<J: Job>() -> impl Iterator<Item = Refusal> {
    let top = Refusal { option: "top", reason: "this job's results have no number to rank by" };
    J::REFUSED.iter().copied().chain(J::RANKED_FIELD.is_none().then_some(top))
}
