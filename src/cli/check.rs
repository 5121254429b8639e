//! `mrp check`: whether a job's answer survives all that Hadoop may do.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::FromArgMatches;
use clap::parser::ValueSource;
use itertools::Itertools;

use super::{MrpCommand, tools};
use crate::classroom::check::{self, CheckOptions, ScriptCall, Target};
use crate::classroom::grade::Rubric;
use crate::driver::{EngineName, JobOptions};

pub(super) const ENTRY: MrpCommand =
    MrpCommand { name: "check", define: tools::define::<Check>, run: |_| tools::judge(run()) };

/// Options of a job that the check sets itself, or that would keep the job from running.
const REFUSED: [&str; 8] =
    ["output", "output_format", "dry_run", "resume", "report", "keep_work", "chart", "split_size"];

/// Run a Streaming job in every way that Hadoop may, and see whether its answer changes
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    override_usage = "mrp check [OPTIONS] -input PATH -mapper COMMAND [-combiner COMMAND] \
        -reducer COMMAND [FLAGS]...\n       \
        mrp check [OPTIONS] run SCRIPT INPUT... [OPTIONS OF mrp run]\n       \
        mrp check [OPTIONS] JOB INPUT... [OPTIONS OF THE JOB]\n       \
        mrp check [OPTIONS] --assignment DIR [PART]",
    after_help = "One step takes the flags of `mrp stream`; nothing is written to -output.\n\
        This is not a sandbox: the job's programs run with all your rights. `mrp grade` has one.\n\
        Exit status: 0 if the job passes, 1 if it does not, 2 for trouble with the check itself.\n\n\
        Examples:\n  mrp check -input in.txt -mapper 'python3 map.py' -reducer 'python3 reduce.py'\n  \
        mrp check run pagerank.sh links.txt"
)]
struct Check {
    #[command(flatten)]
    options: CheckOptions,

    /// Check the programs in the current folder as the rubric in this folder says
    #[arg(long, value_name = "DIR")]
    assignment: Option<PathBuf>,

    /// Print the report as JSON, for an autograder
    #[arg(long)]
    json: bool,
}

fn run() -> Result<bool> {
    let (mut check, mut words) = tools::parse::<Check>(&ENTRY)?;
    if let Some(folder) = &check.assignment {
        (check, words) = with_rubric(folder, words)?;
    }
    let report = check::check(&target(words)?, &check.options)?;
    let text =
        if check.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    match io::stdout().write_all(text.as_bytes()).map_err(Into::into) {
        Err(error) if !tools::is_closed_pipe(&error) => Err(error),
        _ => Ok(report.passed),
    }
}

fn parse(words: &[String]) -> Result<(Check, Vec<String>)> {
    Ok(tools::parse_words(&ENTRY, words.iter().map(Into::into))?)
}

/// The check's own options among the arguments of `mrp check`.
pub(super) fn parse_options(words: &[String]) -> Result<CheckOptions> {
    Ok(parse(words)?.0.options)
}

/// The same, and the job that the other words describe.
pub(super) fn parse_whole(words: &[String]) -> Result<(Target, CheckOptions)> {
    let (check, words) = parse(words)?;
    Ok((target(words)?, check.options))
}

/// The check of the part that `words` start with. This command line's options win over the rubric's.
fn with_rubric(folder: &Path, mut words: Vec<String>) -> Result<(Check, Vec<String>)> {
    let rubric = Rubric::read(folder)?;
    let name = words.first().is_some_and(|word| !word.starts_with('-')).then(|| words.remove(0));
    let chosen =
        rubric.parts.iter().filter(|part| name.as_ref().is_none_or(|name| *name == part.name));
    let Ok(part) = chosen.exactly_one() else {
        bail!(
            "name a part of the assignment: {}",
            rubric.parts.iter().map(|part| &part.name).join(", ")
        );
    };
    let given = part.words()?;
    let (check, job) = parse(&given)?;
    let expected =
        check.options.expected.map(|path| ["--expected".into(), rubric.folder.join(path).into()]);
    let [given, _] = tools::divide(&ENTRY, given.into_iter().map(Into::into));
    let [own, _] = tools::divide(&ENTRY, std::env::args_os().skip(2));
    let (check, _) = tools::parse_words(
        &ENTRY,
        given.into_iter().chain(expected.into_iter().flatten()).chain(own),
    )?;
    let job = job.iter().map(|word| rubric.located(word)).collect_vec();
    // Hadoop wants -D before the other flags.
    Ok((check, if is_step(&job) { [words, job] } else { [job, words] }.concat()))
}

fn is_step(words: &[String]) -> bool {
    words.first().is_none_or(|word| word.starts_with('-'))
}

fn target(mut words: Vec<String>) -> Result<Target> {
    if is_step(&words) {
        return Ok(Target::Step(words));
    }
    // It has served to pass on an option that the check has too, such as --tolerance.
    words.iter().position(|word| word == "--").map(|at| words.remove(at));
    words.retain(|word| !["-q", "--quiet", "-v", "--verbose"].contains(&word.as_str()));
    let mut script = None;
    if let [run, named, ..] = &words[..]
        && run == "run"
    {
        // A built-in script, or a copy of one, names its job and takes that job's options.
        let text = std::fs::read_to_string(named).ok();
        let declared = text
            .iter()
            .flat_map(|text| text.lines())
            .find_map(|line| line.strip_prefix("job ")?.strip_suffix(" \"$@\""));
        let job = declared.or(text.is_none().then_some(named)).map(String::from);
        if let Some(job) = job.filter(|job| tools::job_command(std::slice::from_ref(job)).is_ok()) {
            script = declared.map(|_| named.clone());
            words.splice(..2, [job]);
        }
    }
    let matches = tools::job_command(&words)?.try_get_matches_from(&words)?;
    let is_given = |id: &&str| {
        matches.try_contains_id(id).is_ok()
            && matches.value_source(id) == Some(ValueSource::CommandLine)
    };
    if let Some(id) = REFUSED.into_iter().find(is_given) {
        bail!("--{} has no use in a check", id.replace('_', "-"));
    }
    let JobOptions { inputs, engine, .. } = JobOptions::from_arg_matches(&matches)?;
    ensure!(engine == EngineName::Local, "a check runs on the local engine, so leave out --engine");
    let (job, words) = words.split_first().context("name a job")?;
    Ok(Target::Script(ScriptCall { job: job.clone(), words: words.into(), inputs, script }))
}
