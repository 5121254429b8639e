//! `mrp grade`: points for each submission of a class.

use anyhow::{Context, Result};
use clap::{Args, FromArgMatches};

use super::{MrpCommand, check, tools};
use crate::classroom::grade::{self, GradeOptions, INSIDE_COMMAND, Inside, Part, Rubric};

pub(super) const ENTRY: MrpCommand = MrpCommand {
    name: "grade",
    define: Grade::augment_args,
    run: |matches| tools::judge(run(&Grade::from_arg_matches(matches)?.options)),
};

/// What `mrp grade` starts in each sandbox.
pub(super) const INSIDE: MrpCommand = MrpCommand {
    name: INSIDE_COMMAND,
    define: |command| Inside::augment_args(command).hide(true),
    run: |matches| Inside::from_arg_matches(matches)?.run(check::parse_whole),
};

/// Check a class's submissions in a sandbox, and print their points as a CSV sheet
#[derive(Args)]
#[command(
    after_help = "Each submission runs under bubblewrap: it has no network, sees neither the \
    expected answer nor the other submissions, and can write only to a scratch folder.\n\
    Exit status: 0 if all were graded, 1 if some need a look from you, 2 for trouble.\n\n\
    Example:\n  mrp grade assignments/2-mean submissions/* >grades.csv"
)]
struct Grade {
    #[command(flatten)]
    options: GradeOptions,
}

fn run(options: &GradeOptions) -> Result<bool> {
    let rubric = Rubric::read(&options.assignment)?;
    let check = |part: &Part| {
        let check = part.words().and_then(|words| check::parse_options(&words));
        check.with_context(|| format!("the part {}", part.name))
    };
    grade::grade(&rubric, rubric.parts.iter().map(check).collect::<Result<_>>()?, options)
}
