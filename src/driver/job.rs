//! A job from its options to its result.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::destination::Destination;
use super::hadoop::{self, Cluster};
use super::interrupt::TempFolder;
use super::resume::{self, RoundOptions, Rounds};
use super::variables::{Variable, Variables};
use super::{Engine, InputFile, JobOptions, Plan, Script, inputs, interrupt};
use crate::task::options::{per_file_line, protect};
use crate::task::{COUNTER_GROUP, SKIPPED_COUNTER, is_closed_pipe};

/// A job's own options, and what the driver does for it before and after its script.
pub trait Job: clap::Args {
    /// The families of options that its script passes on to tasks.
    const VARIABLES: &[Variable] = &[];

    /// The field of a result line, from 1, that `--top` ranks by. Without one `--top` is refused.
    const RANKED_FIELD: Option<usize> = None;

    /// Options that come with a shared family, but mean nothing to this job.
    const REFUSED: &[Refusal] = &[];

    /// The script that wires its steps.
    fn script(&self) -> Script;

    /// For a job whose options move its ranked field.
    fn ranked_field(&self) -> Option<usize> {
        Self::RANKED_FIELD
    }

    /// For a job that loops: the name that its rounds are saved under, and its options for them.
    fn rounds(&self) -> Option<(String, RoundOptions)> {
        None
    }

    /// Checks the options and settles the inputs, before any task starts.
    fn prepare(&self, _run: &mut Run) -> Result<()> {
        Ok(())
    }

    /// Called once, after a step that reads the job's input has failed. If it settles the inputs
    /// in another way, it returns true, and the script runs again from its top.
    fn reconsider(&self, _run: &mut Run) -> Result<bool> {
        Ok(false)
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

/// One run of a job.
pub struct Run {
    /// The options that all jobs share.
    pub options: JobOptions,
    /// The input files, in UTF-8. A job may replace them with files that it has prepared.
    pub inputs: Vec<InputFile>,
    /// Gives each input file to a single mapper, for records that span lines.
    pub keep_files_whole: bool,
    /// The script's variables.
    pub variables: Variables,
    side_files: Vec<PathBuf>,
    zero_counters: BTreeMap<String, String>,
    work: TempFolder,
}

impl Run {
    /// Decides, from the head of each file, the `--name=value` options for its mappers. A later
    /// call replaces them.
    pub fn settle(
        &mut self,
        mut options_for: impl FnMut(&InputFile, &[u8]) -> Result<Vec<String>>,
    ) -> Result<()> {
        for file in &mut self.inputs {
            let options = file.head().and_then(|head| options_for(file, &head));
            let options = options.with_context(|| file.name.clone())?;
            file.mapper_options = options.iter().map(|option| protect(option)).join(" ");
        }
        Ok(())
    }

    /// Fails the job with `message` unless `counter` sums to zero over the tasks of each step that
    /// reads the job's input. In the message, `{total}` stands for the sum.
    pub fn require_zero(&mut self, counter: &str, message: impl Into<String>) {
        self.zero_counters.insert(counter.to_owned(), message.into());
    }

    /// Makes a file that tasks find under `name`, in each step whose commands mention that name.
    pub fn ship(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.scratch(name)?;
        fs::write(&path, contents)?;
        if !self.side_files.contains(&path) {
            self.side_files.push(path);
        }
        Ok(())
    }

    /// A path in the work folder, for a prepared input.
    pub fn scratch(&self, name: &str) -> Result<PathBuf> {
        let folder = self.work.path().join(PREPARED_FOLDER);
        fs::create_dir_all(&folder)?;
        Ok(folder.join(name))
    }

    /// Adds a line to the summary.
    pub fn note(&self, line: impl std::fmt::Display) {
        if !self.options.quiet {
            eprintln!("{line}");
        }
    }

    /// The paths that stand for the `files` in a step.
    fn stage(
        &self,
        files: &mut [InputFile],
        mut cluster: Option<&mut Cluster>,
    ) -> Result<Vec<String>> {
        let links = self.work.path().join(PREPARED_FOLDER).join("input");
        if links.exists() {
            fs::remove_dir_all(&links)?;
        }
        files.sort_by_key(InputFile::is_remote);
        let (here, remote) = files.split_at_mut(files.partition_point(|file| !file.is_remote()));
        let mut paths = match &mut cluster {
            _ if here.is_empty() && !remote.is_empty() => Vec::new(),
            Some(cluster) => vec![cluster.upload(here, &links, &self.options)?],
            None => inputs::stage(here, &links)?,
        };
        for file in remote {
            paths.push(hadoop::literal(&file.name));
            if let Some(cluster) = &mut cluster {
                cluster.input_bytes += file.bytes()?;
            }
        }
        Ok(paths)
    }

    fn plan(&self, mut cluster: Option<Cluster>, holds_failure: bool) -> Result<Plan> {
        let (mut files, mut side_files) = (self.inputs.clone(), self.side_files.clone());
        let inputs = self.stage(&mut files, cluster.as_mut())?;
        let common = files.iter().map(|file| file.mapper_options.clone()).all_equal_value();
        let options_per_file =
            (common.is_err() && !self.inputs.is_empty()).then(|| LAYOUTS_FILE.to_owned());
        if let Some(name) = &options_per_file {
            // A mapper knows its file by its full path.
            let is_relative =
                |file: &&InputFile| file.path.is_relative() && !hadoop::is_uri(&file.path);
            if let Some(file) = files.iter().find(is_relative) {
                anyhow::bail!(
                    "{}: the inputs differ in layout, so name them by their full paths",
                    file.name
                );
            }
            let line = |file: &InputFile| {
                per_file_line(&file.path.to_string_lossy(), &file.mapper_options)
            };
            // In a folder of its own, the list is no part of what saved rounds are known by.
            let folder = self.scratch("layouts")?;
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(name), files.iter().map(line).join(""))?;
            side_files.push(folder.join(name));
        }
        Ok(Plan {
            work: self.work.path().to_owned(),
            engine: self.options.engine,
            cluster,
            node_bin: self
                .options
                .cluster
                .node_bin
                .as_ref()
                .map(std::path::absolute)
                .transpose()?,
            inputs,
            settled_options: common.unwrap_or_default(),
            options_per_file,
            keep_files_whole: self.keep_files_whole,
            skip_bad_records: self.options.read.skip_bad_records,
            side_files,
            zero_counters: self.zero_counters.clone(),
            holds_failure,
            reducers: self.options.reducers.map(Into::into),
            split_size: self.options.split_size.map(Into::into),
            properties: self.options.properties.clone(),
            dry_run: self.options.dry_run,
            keep_work: self.options.keep_work,
            quiet: self.options.quiet,
        })
    }
}

pub(super) const PREPARED_FOLDER: &str = "_prepared";
const LAYOUTS_FILE: &str = "mrp-layouts";

/// Runs `job`, whose options are `matches`, and delivers its result.
pub fn run<J: Job>(job: &J, options: JobOptions, matches: &clap::ArgMatches) -> Result<()> {
    let uses_hadoop =
        options.engine == Engine::Hadoop && (!options.dry_run || hadoop::check().is_ok());
    let files = inputs::list(&options)?;
    let destination = Destination::check(&options, &files)?;

    interrupt::watch()?;
    let mut variables = Variables::of::<J>(J::VARIABLES, matches)?;
    variables.set("TOP", options.top.iter().join(""));
    variables.set("RANKED_FIELD", job.ranked_field().iter().join(""));
    variables.set("DRY_RUN", if options.dry_run { "true" } else { "" });
    let mut rounds = job.rounds().map(|(name, _)| Rounds::of(&name, &variables, &options, &files));
    let resumes = job.rounds().is_some_and(|(_, asked)| asked.resume);
    ensure!(!(resumes && options.dry_run), "--dry-run cannot show a run that is resumed");
    let work = work_folder(rounds.as_mut().filter(|_| resumes))?;
    let mut run = Run {
        options,
        inputs: Vec::new(),
        keep_files_whole: false,
        variables,
        side_files: Vec::new(),
        zero_counters: BTreeMap::new(),
        work,
    };
    if run.options.keep_work {
        run.work.keep();
        run.note(format_args!("work folder: {}", run.work.path().display()));
    }
    run.inputs = inputs::to_utf8_files(files, &run)?;
    job.prepare(&mut run)?;
    let entered = if uses_hadoop { Cluster::enter(&run.options, run.work.path())? } else { None };
    let (cluster, _cleanup) = entered.unzip();
    let mut plan = run.plan(cluster.clone(), matches!(job.script(), Script::BuiltIn(_)))?;
    if let Some(rounds) = &mut rounds {
        rounds.start(&plan, &plan.work.join(PREPARED_FOLDER))?;
    }
    plan.save()?;

    let mut result = job.script().run(&plan, &run.variables);
    if let Some(failure) = plan.take_failure()? {
        if result.is_err() && job.reconsider(&mut run)? {
            plan.start_over(&failure.step)?;
            plan = run.plan(cluster, false)?;
            plan.save()?;
            result = job.script().run(&plan, &run.variables);
        } else {
            crate::task::warn(format_args!("{}", failure.message));
        }
    }
    let result = result?;
    if plan.dry_run {
        println!("{}", destination.command(&result, &plan)?);
        if plan.work.join(PREPARED_FOLDER).exists() {
            eprintln!("These commands read files in {}; delete it when done.", plan.work.display());
            run.work.keep();
        }
        return Ok(());
    }
    resume::keep_until_delivered(&plan)?;
    job.finish(&run, &plan, &destination.gather(&result, &plan)?)?;
    if let Some(path) = &run.options.report {
        let report = serde_json::to_vec(&plan.reports()?)?;
        fs::write(path, report).with_context(|| path.display().to_string())?;
    }
    let skipped = plan
        .reports()?
        .into_iter()
        .filter_map(|step| step.counters.get(COUNTER_GROUP, SKIPPED_COUNTER));
    // Only steps that read the job's input skip records, and each skips the same ones.
    if let Some(skipped @ 1..) = skipped.max() {
        eprintln!("{SKIPPED_COUNTER}: {skipped}");
    }
    let delivered = destination.deliver(&result, &plan);
    // A reader that stops early, as `head` does, has all that it wants.
    if delivered.as_ref().err().is_none_or(is_closed_pipe) {
        resume::finish(&plan.work)?;
    }
    delivered
}

fn work_folder(resumed: Option<&mut Rounds>) -> Result<TempFolder> {
    let parent = std::path::absolute(std::env::temp_dir())?;
    ensure!(
        inputs::is_plain_path(&parent),
        "Hadoop would misread the temporary folder {}; set TMPDIR to a plainer path",
        parent.display()
    );
    let Some(saved) = resumed.map_or(Ok(None), |rounds| rounds.take_saved(&parent))? else {
        return TempFolder::create(&parent, "mrp-");
    };
    for entry in saved.join(PREPARED_FOLDER).read_dir().into_iter().flatten() {
        let path = entry?.path();
        // Release 0.1.0 kept the list of layouts here, so it counts for the checksum of its rounds.
        if !path.ends_with(LAYOUTS_FILE) {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
        }
    }
    Ok(TempFolder::adopt(saved))
}
