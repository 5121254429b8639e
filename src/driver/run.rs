//! One run of a job: what the job prepares, and the plan that comes of it.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::destination::ResultShape;
use super::engines;
use super::inputs::{InputFile, is_uri};
use super::interrupt::TempFolder;
use super::options::JobOptions;
use super::plan::{self, PREPARED_FOLDER, Plan, Requirement};
use super::resume::LAYOUTS_FILE;
use super::script::Script;
use super::small_files;
use super::variables::Variables;
use crate::system::say;
use crate::task::options::{PER_FILE_VARIABLE, SKIP_VARIABLE, per_file_line, protect};
use crate::task::split::ORIGINS_VARIABLE;

const ORIGINS_FILE: &str = "mrp-origins";

type SecondLook = Box<dyn FnOnce(&mut Run) -> Result<bool>>;

/// One run of a job.
pub struct Run {
    /// The options that all jobs share.
    pub options: JobOptions,
    /// The input files, in UTF-8. A job may replace them with files that it has prepared.
    pub inputs: Vec<InputFile>,
    /// Gives each input file to a single mapper, for records that span lines.
    pub keep_files_whole: bool,
    /// Whether the inputs are text in which a context goes on over lines, but not into another file.
    pub has_contexts: bool,
    /// Called once, after a step that reads the job's input has failed. If it settles the inputs
    /// in another way, it returns true, and the script runs again from its top.
    pub reconsider: Option<SecondLook>,
    /// The script's variables.
    pub variables: Variables,
    /// What the lines of the result are.
    pub result: ResultShape,
    side_files: Vec<PathBuf>,
    requirements: Vec<Requirement>,
    pub(super) work: TempFolder,
}

impl Run {
    pub(super) fn new(options: JobOptions, variables: Variables, work: TempFolder) -> Self {
        let (inputs, result, side_files, requirements) = Default::default();
        Self {
            options,
            inputs,
            keep_files_whole: false,
            has_contexts: false,
            reconsider: None,
            variables,
            result,
            side_files,
            requirements,
            work,
        }
    }

    /// Decides for each file the `--name=value` options for its mappers, and whether they could
    /// read it as well in the middle of another file. A later call replaces both.
    pub fn settle(
        &mut self,
        mut options_for: impl FnMut(&InputFile) -> Result<(Vec<String>, bool)>,
    ) -> Result<()> {
        for file in &mut self.inputs {
            let (options, may_be_joined) = options_for(file).with_context(|| file.name.clone())?;
            file.mapper_options = options.iter().map(|option| protect(option)).join(" ");
            file.may_be_joined = may_be_joined;
        }
        Ok(())
    }

    /// Fails the job with `message` unless `counter` sums to zero over the tasks of each step that
    /// reads the job's input. In the message, `{total}` stands for the sum.
    pub fn require_zero(&mut self, counter: &str, message: impl Into<String>) {
        self.require(None, counter, 0, message.into());
    }

    /// The same for any `total`, and for one `step` if it is named.
    pub fn require(&mut self, step: Option<&str>, counter: &str, total: i64, complaint: String) {
        self.requirements.retain(|earlier| earlier.counter != counter);
        self.requirements.push(Requirement {
            step: step.map(Into::into),
            counter: counter.into(),
            total,
            complaint,
        });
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
            say(line);
        }
    }

    /// The output of a finished `step`, as a folder on this machine.
    pub fn fetch(&self, plan: &Plan, step: &str) -> Result<PathBuf> {
        engines::named(plan.engine).fetch(step, plan)
    }

    /// Puts the inputs where tasks can read them, and says what the steps of `script` need to know.
    /// Also gives the paths of the inputs that tasks read where they lie.
    pub(super) fn plan(
        &self,
        script: &Script,
        remote_folder: Option<String>,
    ) -> Result<(Plan, HashSet<PathBuf>)> {
        let options = &self.options;
        let mut plan = Plan {
            work: self.work.path().to_owned(),
            engine: options.engine,
            remote_folder,
            node_bin: options.node_bin.as_ref().map(std::path::absolute).transpose()?,
            users_script: script.users_file(),
            inputs: Vec::new(),
            settled_options: String::new(),
            input_variables: Vec::from_iter(
                options.read.skip_bad_records.then(|| format!("{SKIP_VARIABLE}=true")),
            ),
            keep_files_whole: self.keep_files_whole || self.has_contexts,
            // A script of the user's own has no layout to correct, and may handle a failure itself.
            holds_failure: matches!(script, Script::BuiltIn(_)),
            side_files: self.side_files.clone(),
            requirements: self.requirements.clone(),
            reducers: options.reducers.map(Into::into),
            split_size: options.split_size.map(Into::into),
            properties: options.properties.clone(),
            dry_run: options.dry_run,
            keeps_logs: options.dry_run && script.passes_counters(),
            keep_work: options.keep_work,
            quiet: options.quiet,
            verbose: options.verbose,
        };
        let (mut files, links) =
            (self.inputs.clone(), plan.work.join(PREPARED_FOLDER).join("input"));
        plan::remove(&links)?;
        // The user's own mapper may ask for its file's name.
        if !plan.is_users_script() {
            self.join_small_files(&mut files, &mut plan)?;
        }
        let in_place = files.iter().filter(|_| plan.remote_folder.is_none());
        let in_place = in_place.map(|file| file.path.clone()).collect();
        plan.inputs = engines::named(plan.engine).stage(&mut files, &links, &plan)?;
        if files.iter().map(|file| &file.mapper_options).all_equal() {
            plan.settled_options.extend(files.pop().map(|file| file.mapper_options));
        } else {
            plan.input_variables.push(format!("{PER_FILE_VARIABLE}={LAYOUTS_FILE}"));
            plan.side_files.push(self.list_layouts(&files)?);
        }
        Ok((plan, in_place))
    }

    fn join_small_files(&self, files: &mut Vec<InputFile>, plan: &mut Plan) -> Result<()> {
        let folder = plan.work.join(PREPARED_FOLDER).join("joined");
        let origins = small_files::join(files, self.has_contexts, &folder)?;
        if origins.is_empty() {
            return Ok(());
        }
        let list = folder.join(ORIGINS_FILE);
        fs::write(&list, serde_json::to_vec(&origins)?)?;
        if plan.remote_folder.is_some() {
            plan.input_variables.push(format!("{ORIGINS_VARIABLE}={ORIGINS_FILE}"));
            plan.side_files.push(list);
        } else {
            plan.input_variables.push(format!("{ORIGINS_VARIABLE}={}", list.display()));
        }
        Ok(())
    }

    /// Writes the options of each file, which its mapper looks up by the file's full path.
    fn list_layouts(&self, files: &[InputFile]) -> Result<PathBuf> {
        let layouts = files.iter().unique_by(|file| (&file.path, &file.mapper_options));
        if let Some(file) = layouts.duplicates_by(|file| &file.path).next() {
            bail!("{} cannot be read in two ways where it lies; use a copy for one", file.name);
        }
        let mut list = String::new();
        for InputFile { name, path, mapper_options, .. } in files {
            ensure!(
                path.is_absolute() || is_uri(path),
                "{name}: the inputs differ in layout, so name them by their full paths"
            );
            list += &per_file_line(&path.to_string_lossy(), mapper_options);
        }
        // In a folder of its own, the list is no part of what saved rounds are known by.
        let folder = self.scratch("layouts")?;
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(LAYOUTS_FILE), list)?;
        Ok(folder.join(LAYOUTS_FILE))
    }
}
