//! The `mrp` commands, a file each.

mod check;
mod compare;
mod diff;
mod grade;
mod jobs;
mod manual;
mod run;
mod script_calls;
mod search;
mod stream;
mod tools;
mod trace;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, ArgMatches, Command};

use crate::driver::ScriptFailed;
use crate::{local, task};

/// A command of `mrp`: how clap reads it, and what it does.
#[derive(Clone, Copy)]
struct MrpCommand {
    name: &'static str,
    define: fn(Command) -> Command,
    run: fn(&ArgMatches) -> Result<()>,
}

/// The commands that are not jobs, in the order of `mrp --help`.
#[rustfmt::skip]
const TOOLS: &[MrpCommand] = &[
    search::ENTRY,
    STREAM,
    run::ENTRY,
    check::ENTRY,
    grade::ENTRY,
    diff::ENTRY,
    compare::ENTRY,
    trace::ENTRY,
    manual::PAGES,
    manual::COMPLETIONS,
];

const STREAM: MrpCommand = MrpCommand {
    name: "stream",
    define: |command| take_words(command).about("Run any Hadoop Streaming job here, without a JVM"),
    run: |matches| stream::run(&words(matches)),
};

/// For a command that reads Hadoop's flags, which clap must leave alone.
fn take_words(command: Command) -> Command {
    let words = Arg::new("FLAGS").num_args(0..).allow_hyphen_values(true).trailing_var_arg(true);
    command.disable_help_flag(true).arg(words)
}

fn words(matches: &ArgMatches) -> Vec<String> {
    matches.get_many("FLAGS").into_iter().flatten().cloned().collect()
}

fn entries() -> impl Iterator<Item = &'static MrpCommand> {
    jobs::JOBS.iter().chain(TOOLS).chain(script_calls::CALLS).chain([&grade::INSIDE])
}

fn command() -> Command {
    // clap has one heading for all commands, so each group is a list of its own.
    let list = |entries: &'static [MrpCommand]| {
        let group = command_of(entries.iter()).disable_help_subcommand(true);
        group.help_template("{subcommands}").render_help()
    };
    let (jobs, tools) = (list(jobs::JOBS), list(TOOLS));
    command_of(entries()).help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\nJobs:\n{jobs}\nTools:\n{tools}\nOptions:\n{{options}}\n\n\
         `mrp COMMAND --help` lists the options of a job or a tool."
    ))
}

fn command_of(entries: impl Iterator<Item = &'static MrpCommand>) -> Command {
    Command::new("mrp")
        .about("The MapReduce design patterns, in a pipe, on all cores, or on Hadoop")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(entries.map(|entry| (entry.define)(Command::new(entry.name))))
}

/// The whole of `mrp`'s `main`.
pub fn main() -> ExitCode {
    let _ = tempfile::env::override_temp_dir(&crate::system::temp_folder());
    // A script calls `mrp` several times a round, so only the command that it names is defined.
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let named = entries().find(|entry| first == entry.name);
    let matches = named.map_or_else(command, |it| command_of([it].into_iter())).get_matches();
    let (name, matches) = matches.subcommand().expect("clap requires a command");
    let entry = entries().find(|entry| entry.name == name).expect("clap knows only these");
    let ended = (entry.run)(matches);
    crate::driver::dismiss_guardian();
    let Err(error) = ended else {
        return ExitCode::SUCCESS;
    };
    if let Some(ScriptFailed(status)) = error.downcast_ref() {
        return ExitCode::from(*status);
    }
    match local::exit_code(&error) {
        1 => task::fail(error),
        status => {
            task::warn(format_args!("{error:#}"));
            ExitCode::from(status)
        }
    }
}
