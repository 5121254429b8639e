//! The commands that run jobs.

use anyhow::{Result, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};

use super::MrpCommand;
use crate::driver::{self, Job, JobOptions, Refusal, options_of};
use crate::input::DocumentOptions;
use crate::input::GraphOptions;
use crate::input::LayoutOptions;
use crate::jobs::*;
use crate::task::CombineOptions;
use crate::task::options::ReadOptions;
use crate::text::TextOptions;

/// In the order of `mrp --help`.
#[rustfmt::skip]
pub(super) const JOBS: &[MrpCommand] = &[
    entry::<wordcount::WordCount>("wordcount"),
    entry::<mean::Mean>("mean"),
    entry::<secondary_sort::SecondarySort>("secondary-sort"),
    entry::<count::Count>("count"),
    entry::<count::Distinct>("distinct"),
    entry::<sort::Sort>("sort"),
    entry::<join::Join>("join"),
    entry::<cooccur::Cooccur>("cooccur"),
    entry::<relfreq::Relfreq>("relfreq"),
    entry::<pmi::Pmi>("pmi"),
    entry::<adjacency::Adjacency>("adjacency"),
    entry::<bfs::Bfs>("bfs"),
    entry::<sssp::Sssp>("sssp"),
    entry::<pagerank::PageRank>("pagerank"),
    entry::<components::Components>("components"),
    entry::<mst::Mst>("mst"),
    entry::<maxflow::MaxFlow>("maxflow"),
    entry::<matching::Matching>("matching"),
    entry::<communities::Communities>("communities"),
    entry::<degrees::Degrees>("degrees"),
    entry::<triangles::Triangles>("triangles"),
    entry::<subgraphs::Subgraphs>("subgraphs"),
    entry::<index::InvertedIndex>("index"),
    entry::<tfidf::TfIdf>("tfidf"),
];

/// The command for a job. The doc comment of `J` is its help.
pub(super) const fn entry<J: Job>(name: &'static str) -> MrpCommand {
    MrpCommand {
        name,
        define: |command| add_shared_options(J::augment_args(command), &refusals::<J>()),
        run: |matches| {
            refuse(&refusals::<J>(), matches)?;
            driver::run(&J::from_arg_matches(matches)?, matches)
        },
    }
}

fn add_shared_options(command: Command, refusals: &[Refusal]) -> Command {
    let about = command.get_about().cloned().unwrap_or_default();
    let mut command =
        JobOptions::augment_args(command).about(about).long_about(None).mut_args(|option| {
            let is_refused = refusals.iter().any(|refusal| option.get_id() == refusal.option);
            if is_refused { option.hide(true) } else { option.help_heading(None) }
        });
    // clap shows headings in the order of their options, and a changed option moves to the end.
    for (heading, ids) in groups() {
        for id in ids {
            if command.get_arguments().any(|option| option.get_id() == &id) {
                command = command.mut_arg(id, |option| option.help_heading(heading));
            }
        }
    }
    command
}

/// The headings that follow a job's own options in its help, and the options under each.
fn groups() -> [(&'static str, Vec<String>); 4] {
    let ids = |ids: &[&str]| Vec::from_iter(ids.iter().map(|id| id.to_string()));
    let input = [
        options_of::<TextOptions>(),
        options_of::<DocumentOptions>(),
        options_of::<GraphOptions>(),
        options_of::<LayoutOptions>(),
        options_of::<ReadOptions>(),
    ];
    let tuning =
        ids(&["combiner", "task_memory", "group_count", "reducers", "split_size", "properties"]);
    [
        ("Input", input.concat()),
        (
            "Output",
            ids(&[
                "output",
                "output_format",
                "overwrite",
                "top",
                "labels",
                "label_id",
                "label_name",
                "quiet",
                "verbose",
            ]),
        ),
        (
            "Running",
            ids(&[
                "engine",
                "cluster_tmp",
                "node_bin",
                "max_rounds",
                "resume",
                "dry_run",
                "keep_work",
            ]),
        ),
        ("Tuning", [options_of::<CombineOptions>(), tuning].concat()),
    ]
}

fn refuse(refusals: &[Refusal], matches: &ArgMatches) -> Result<()> {
    for Refusal { option, reason } in refusals {
        if matches.value_source(option) == Some(ValueSource::CommandLine) {
            bail!("{reason}, so --{} would do nothing", option.replace('_', "-"));
        }
    }
    Ok(())
}

fn refusals<J: Job>() -> Vec<Refusal> {
    let top = Refusal { option: "top", reason: "this job's results have no number to rank by" };
    [J::REFUSED, J::RANKED_FIELD.is_none().then_some(top).as_slice()].concat()
}
