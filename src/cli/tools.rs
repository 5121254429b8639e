//! What `check`, `diff`, `compare` and `trace` share: their command lines and exit statuses.

use std::ffi::OsString;
use std::io;

use anyhow::{Context, Result};
use clap::{Arg, Args, Command};
use itertools::Itertools;

use super::{MrpCommand, jobs, run, words};
use crate::classroom::JobCall;
use crate::driver::ScriptFailed;
use crate::{local, task};

/// For a tool whose own options may stand anywhere among the words that it passes on.
pub(super) fn define<Options: Args>(command: Command) -> Command {
    let others = Arg::new("FLAGS").num_args(0..).allow_hyphen_values(true).trailing_var_arg(true);
    Options::augment_args(command).arg(others.hide(true)).arg_required_else_help(true)
}

/// The tool's own options, and the other words. clap alone would stop at the first of those.
pub(super) fn parse<Options: Args>(entry: &MrpCommand) -> Result<(Options, Vec<String>)> {
    parse_words(entry, std::env::args_os().skip(2)).map_err(|error| error.exit())
}

/// The same for any `arguments`.
pub(super) fn parse_words<Options: Args>(
    entry: &MrpCommand,
    arguments: impl Iterator<Item = OsString>,
) -> Result<(Options, Vec<String>), clap::Error> {
    let [own, others] = divide(entry, arguments);
    let line = [entry.name.into()].into_iter().chain(own).chain(["--".into()]).chain(others);
    let matches = command_of(entry).try_get_matches_from(line)?;
    Ok((Options::from_arg_matches(&matches)?, words(&matches)))
}

/// The words of the tool's own options, and the others.
pub(super) fn divide(
    entry: &MrpCommand,
    mut arguments: impl Iterator<Item = OsString>,
) -> [Vec<OsString>; 2] {
    let command = command_of(entry);
    let (mut own, mut others) = (Vec::new(), Vec::new());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let text = if text == "-help" { "--help" } else { &text };
        let (name, has_value) =
            text.split_once('=').map_or((text, false), |(name, _)| (name, true));
        let is_named = |option: &&Arg| {
            option.get_long().is_some_and(|long| name == format!("--{long}"))
                || option.get_short().is_some_and(|short| name == format!("-{short}"))
        };
        let Some(option) = command.get_arguments().find(is_named) else {
            others.push(argument);
            if text == "--" {
                others.extend(arguments.by_ref());
            }
            continue;
        };
        own.push(if argument == "-help" { text.into() } else { argument });
        if option.get_action().takes_values() && !has_value {
            own.extend(arguments.next());
        }
    }
    [own, others]
}

/// The job that the first of `words` names, with the rest as its command line.
pub(super) fn job_call(words: &[String]) -> Result<JobCall> {
    JobCall::parse(job_command(words)?, words)
}

/// How that job reads its command line.
pub(super) fn job_command(words: &[String]) -> Result<Command> {
    let jobs = || jobs::JOBS.iter().chain([&run::ENTRY]);
    let job = jobs().find(|job| words.first().is_some_and(|name| name == job.name));
    let job = job
        .with_context(|| format!("name a job first: {}", jobs().map(|job| job.name).join(", ")))?;
    Ok(command_of(job))
}

fn command_of(entry: &MrpCommand) -> Command {
    let mut command =
        (entry.define)(Command::new(entry.name).bin_name(format!("mrp {}", entry.name)));
    command.build();
    command
}

/// Ends as diff(1) does: with 0 for yes, 1 for no, and 2 for trouble.
pub(super) fn judge(answer: Result<bool>) -> Result<()> {
    let status = match answer {
        Ok(true) => return Ok(()),
        Ok(false) => 1,
        Err(error) => {
            // clap's own errors, as in a rubric, come with a heading and a line end.
            task::warn(
                format!("{error:#}")
                    .replacen("error: ", "", usize::from(error.is::<clap::Error>()))
                    .trim_end(),
            );
            Some(local::exit_code(&error)).filter(|status| *status > 128).unwrap_or(2)
        }
    };
    Err(ScriptFailed(status).into())
}

pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
