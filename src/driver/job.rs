//! A job from its options to its result.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, FromArgMatches};
use itertools::Itertools;

use super::destination::{Destination, Folder, StandardOutput};
use super::inputs::{self, InputFile};
use super::interrupt::{self, TempFolder};
use super::options::JobOptions;
use super::plan::{self, HALT_FILE, Halt, PREPARED_FOLDER, Plan, STAMPS_FILE, StepReport};
use super::result_file::ResultFile;
use super::resume::{self, RoundOptions, Rounds};
use super::run::Run;
use super::script::{Script, ScriptFailed};
use super::variables::{Variable, Variables};
use super::{engines, progress, small_files};
use crate::local::Stamp;
use crate::local::arguments::Arguments;
use crate::system::say;
use crate::task::{COUNTER_GROUP, SKIPPED_COUNTER, is_closed_pipe, warn};

/// A job's own options, and what the driver does for it before and after its script.
pub trait Job: clap::Args {
    /// The families of options that its script passes on to tasks.
    const VARIABLES: &[Variable] = &[];

    /// The names of the result's columns, unless [`prepare`](Self::prepare) sets them.
    const COLUMNS: &[&str] = &[];

    /// The field of a result line, from 1, that `--top` ranks by. Without one `--top` is refused.
    const RANKED_FIELD: Option<usize> = None;

    /// Options that come with a shared family, but mean nothing to this job.
    const REFUSED: &[Refusal] = &[];

    /// The text of the script that wires its steps.
    const SCRIPT: &str;

    /// That script, or a file in its place.
    fn script(&self) -> Script {
        Script::BuiltIn(Self::SCRIPT)
    }

    /// For a job that loops: the name that its rounds are saved under, and its options for them.
    fn rounds(&self) -> Option<(String, RoundOptions)> {
        None
    }

    /// Checks the options and settles the inputs, before any task starts.
    fn prepare(&self, _run: &mut Run) -> Result<()> {
        Ok(())
    }

    /// Adds to the summary, or `_mrp*` files to the `result` folder, before that is delivered. If
    /// the result stays on a cluster, the folder has no part files.
    fn finish(&self, _run: &Run, _plan: &Plan, _result: &Path) -> Result<()> {
        Ok(())
    }
}

/// An option that a job leaves out of its help, and refuses.
#[derive(Clone, Copy)]
pub struct Refusal {
    /// The name of the option's field.
    pub option: &'static str,
    /// Why the option would do nothing.
    pub reason: &'static str,
}

/// Runs `job`, whose options are `matches`, and delivers its result.
pub fn run<J: Job>(job: &J, matches: &ArgMatches) -> Result<()> {
    let job = AnyJob {
        variables: Variables::of(J::augment_args, J::VARIABLES, matches)?,
        columns: J::COLUMNS,
        ranked_field: J::RANKED_FIELD,
        script: job.script(),
        rounds: job.rounds(),
        prepare: &|run| job.prepare(run),
        finish: &|run, plan, result| job.finish(run, plan, result),
    };
    run_any(job, matches)
}

/// A [`Job`] without its type, so that the driver is compiled once and not for each job.
struct AnyJob<'a> {
    variables: Variables,
    columns: &'a [&'a str],
    ranked_field: Option<usize>,
    script: Script,
    rounds: Option<(String, RoundOptions)>,
    prepare: &'a dyn Fn(&mut Run) -> Result<()>,
    finish: &'a dyn Fn(&Run, &Plan, &Path) -> Result<()>,
}

fn run_any(job: AnyJob, matches: &ArgMatches) -> Result<()> {
    let mut options = JobOptions::from_arg_matches(matches)?;
    let engine = engines::named(options.engine);
    let mut files = inputs::list(&options.inputs, |name| engine.find(name, &options))?;
    let stamps = files.iter().filter_map(InputFile::stamp).collect_vec();
    let destination = destination(&mut options, &files)?;

    interrupt::watch()?;
    let mut variables = job.variables;
    variables.set("TOP", options.top.iter().join(""));
    variables.set("RANKED_FIELD", job.ranked_field.iter().join(""));
    variables.set("DRY_RUN", if options.dry_run { "true" } else { "" });
    let mut rounds =
        job.rounds.as_ref().map(|(name, _)| Rounds::of(name, &variables, &options, &files));
    let resumes = job.rounds.is_some_and(|(_, asked)| asked.resume);
    ensure!(!(resumes && options.dry_run), "--dry-run cannot show a run that is resumed");
    let work = work_folder(rounds.as_mut().filter(|_| resumes))?;
    if rounds.as_ref().is_some_and(|rounds| rounds.predate_blocks) {
        variables.prefer_lecture_method();
    }
    let mut run = Run::new(options, variables, work);
    run.result.columns = job.columns.iter().map(|&name| name.into()).collect();
    if run.options.keep_work {
        run.work.keep();
        run.note(format_args!("work folder: {}", run.work.path().display()));
    }
    let prepared = run.work.path().join(PREPARED_FOLDER);
    engine.copy_here(&mut files, &prepared, &run.options)?;
    small_files::hold(&mut files);
    run.inputs = inputs::to_utf8_files(files, &prepared, run.options.read.encoding)?;
    (job.prepare)(&mut run)?;
    let (remote_folder, _cleanup) =
        engine.make_remote_folder(run.work.path(), &run.options)?.unzip();
    rounds.iter_mut().try_for_each(|rounds| rounds.start(run.work.path(), run.options.quiet))?;
    let (plan, result) = run_script(&job.script, &mut run, remote_folder, &stamps)?;

    let reports = plan.reports()?;
    if !plan.dry_run {
        resume::keep_until_delivered(&reports, &plan.work)?;
    }
    // A result that goes to a URI is not brought to this machine.
    let folder = if destination.is_remote() {
        plan.work.join(&result)
    } else {
        engine.fetch(&result, &plan)?
    };
    if plan.dry_run {
        plan.print(&result, &destination.command(&result, &plan)?)?;
        if prepared.exists() {
            say(format_args!(
                "These commands read files in {}; delete it when done.",
                plan.work.display()
            ));
            run.work.keep();
        }
        return Ok(());
    }
    progress::end(&plan);
    if destination.is_remote() {
        fs::create_dir_all(&folder)?;
    }
    (job.finish)(&run, &plan, &folder)?;
    if let Some(path) = &run.options.report {
        fs::write(path, serde_json::to_vec(&reports)?)
            .with_context(|| path.display().to_string())?;
    }
    let skipped =
        reports.iter().filter_map(|step| step.counters.get(COUNTER_GROUP, SKIPPED_COUNTER));
    // Only steps that read the job's input skip records, and each skips the same ones.
    if let Some(skipped @ 1..) = skipped.max() {
        say(format_args!("{SKIPPED_COUNTER}: {skipped}"));
    }
    run.result.has_wide_keys = plan.report(&result).map_or(Ok(false), has_wide_keys)?;
    let delivered = destination.deliver(&result, &plan, &run.result);
    // A reader that stops early, as `head` does, has all that it wants.
    if delivered.as_ref().err().is_none_or(is_closed_pipe) {
        resume::finish(&plan.work)?;
    }
    delivered
}

fn has_wide_keys(step: StepReport) -> Result<bool> {
    let properties = Arguments::parse_in_any_order(&step.flags)?.properties();
    Ok(properties.number::<i32>("stream.num.map.output.key.fields")? > Some(1))
}

/// Checks where the result goes, and leaves `--output` set only if that is a folder.
fn destination(options: &mut JobOptions, files: &[InputFile]) -> Result<Box<dyn Destination>> {
    let path = options.output.take().filter(|path| path != Path::new("-"));
    let path = path.as_deref().map(inputs::without_file_scheme);
    let is_uri = path.as_deref().is_some_and(inputs::is_uri);
    let by_suffix = || path.as_deref().filter(|_| !is_uri).and_then(ResultFile::format_of);
    if let Some(format) = options.output_format.or_else(by_suffix) {
        ensure!(!is_uri, "--output-format writes to this machine, and a URI gets part files");
        return Ok(Box::new(ResultFile::check(path.as_deref(), format, options.overwrite, files)?));
    }
    options.output.clone_from(&path);
    match path {
        None => Ok(Box::new(StandardOutput)),
        Some(uri) if is_uri => {
            engines::named(options.engine).destination(&uri.to_string_lossy(), options, files)
        }
        Some(path) => Ok(Box::new(Folder::check(&path, options.overwrite, files)?)),
    }
}

/// Runs the script to its end, from its top again if need be. Returns the step with the result.
fn run_script(
    script: &Script,
    run: &mut Run,
    remote_folder: Option<String>,
    stamps: &[Stamp],
) -> Result<(Plan, String)> {
    loop {
        let (plan, in_place) = run.plan(script, remote_folder.clone())?;
        // What was copied or uploaded is checked now, and the rest after each step that reads it.
        stamps.iter().try_for_each(Stamp::check)?;
        plan.write(
            STAMPS_FILE,
            &stamps.iter().filter(|stamp| in_place.contains(&stamp.path())).collect_vec(),
        )?;
        plan.save()?;
        progress::start(&plan)?;
        if plan.keeps_logs {
            println!("mkdir -p {}", plan.work.display());
        }

        let result = script.run(&plan, &run.variables);
        match plan.read(HALT_FILE)? {
            None => return result.map(|result| (plan, result)),
            Some(Halt::Outdated(change)) => {
                warn(format_args!("{change}; starting from the beginning"))
            }
            Some(Halt::InputStep(_))
                if run.reconsider.take().map_or(Ok(false), |look| look(run))? => {}
            Some(Halt::InputStep(message) | Halt::Fatal(message)) => {
                warn(message);
                resume::finish(&plan.work)?;
                return Err(ScriptFailed(1).into());
            }
        }
        resume::forget(&plan.work)?;
        engines::named(plan.engine).remove_remote("*", &plan)?;
        for entry in plan.work.read_dir()? {
            let path = entry?.path();
            if !crate::local::is_hidden(&path) {
                plan::remove(&path)?;
            }
        }
    }
}

fn work_folder(resumed: Option<&mut Rounds>) -> Result<TempFolder> {
    let parent = crate::system::temp_folder();
    let folder = match resumed.map_or(Ok(None), |rounds| rounds.take_saved(&parent))? {
        Some(saved) => TempFolder::adopt(saved),
        None => TempFolder::create(&parent, "mrp-")?,
    };
    folder.with_plain_path()
}
