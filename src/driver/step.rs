//! One step: from the flags in a script to a full Streaming command line.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::inputs;
use super::plan::Plan;
use super::shell::on_path;
use crate::local::arguments::{Arguments, split_command};

/// The `-input` that stands for the job's own inputs.
const JOB_INPUT: &str = "input";
/// The flags whose value is a command.
pub const ROLES: [&str; 3] = ["mapper", "combiner", "reducer"];

/// A Streaming job whose paths are absolute.
#[derive(Clone)]
pub struct Step {
    /// The `-output`, as the script names it.
    pub name: String,
    pub flags: Arguments,
    pub reads_job_input: bool,
    /// The outputs of earlier steps that its tasks get as side files, each as `PATH#LINK`.
    side_outputs: Vec<String>,
    /// What its commands name in folders that are shipped unasked: the folder, and the path within it.
    pub named_in_folders: Vec<(PathBuf, PathBuf)>,
}

impl Step {
    /// Reads a script's Streaming flags, which may come in any order.
    pub fn parse(plan: &Plan, words: &[String]) -> Result<Self> {
        let given = Arguments::parse_in_any_order(words).context("step")?;
        let name = given.all("output").last().unwrap_or_default().to_owned();
        ensure!(!name.is_empty() && name != JOB_INPUT, "step: needs an -output other than `input`");
        ensure!(
            Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))),
            "step: an -output is a name within the job's work folder, unlike {name}"
        );
        let (mut flags, mut reads_job_input) = (Arguments::default(), false);
        let mut side_outputs = Vec::new();
        for (flag, value) in given.iter() {
            match flag {
                "output" => {}
                "input" if value == JOB_INPUT => reads_job_input = true,
                "input" => flags.add(flag, [plan.output_of(value)]),
                "files" => {
                    for file in value.split(',').map(|file| file.trim_suffix('/')) {
                        match earlier_output(file, plan)? {
                            Some(output) => side_outputs.push(output),
                            None => flags.add(flag, [shipped_file(file, plan)?]),
                        }
                    }
                }
                // Unset variables in a script leave runs of spaces.
                _ if ROLES.contains(&flag) => flags.add(flag, [value.trim()]),
                _ => flags.add(flag, [value]),
            }
        }
        flags.add("output", [plan.output_of(&name)]);
        let mut step =
            Self { name, flags, reads_job_input, side_outputs, named_in_folders: Vec::new() };
        step.ship_named_files(plan)?;
        Ok(step)
    }

    /// Ships the user's files that the commands name, if tasks would not find them otherwise.
    fn ship_named_files(&mut self, plan: &Plan) -> Result<()> {
        let Some(beside) = plan.users_script.as_deref().and_then(Path::parent) else {
            return Ok(());
        };
        let older = ["file", "cacheFile", "archives", "cacheArchive"];
        let lists = older.into_iter().chain(["files"]).flat_map(|flag| self.flags.all(flag));
        let entries = lists.chain(self.side_outputs.iter().map(String::as_str));
        let links =
            entries.flat_map(|list| list.split(',')).flat_map(|it| it.rsplit(['/', '#']).next());
        let links = links.collect_vec();
        let installed = self.programs().filter(|name| on_path(name).is_some()).collect_vec();
        let words = self.commands().flat_map(split_command);
        let (mut named, mut is_any_beside) = (Vec::new(), false);
        for word in words.filter(|word| !installed.contains(&word.as_str())) {
            // Tasks find a path such as `bin/map.py` by way of its first folder.
            let path = word.trim_start_matches("./");
            let (top, inner) = path.split_once('/').unwrap_or((path, ""));
            let inner = PathBuf::from(inner.trim_start_matches('/'));
            if ["", ".."].contains(&top) || links.contains(&top) {
                continue;
            }
            let (here, there) = (Path::new(&word), beside.join(&word));
            if here.is_file() || here.is_dir() && !there.is_file() {
                named.push((std::path::absolute(top)?, inner));
            } else if there.exists() {
                named.push((beside.join(top), inner));
                is_any_beside |= there.is_file();
            }
        }
        if is_any_beside || plan.remote_folder.is_some() {
            // A word may well be the name of a folder by chance, so only files decide what is shipped.
            let files =
                named.iter().filter(|(top, inner)| top.is_file() || top.join(inner).is_file());
            let shipped = files.map(|(top, _)| top.clone()).unique().collect_vec();
            self.flags.add("files", shipped.iter().map(|top| top.display()));
            named.retain(|(top, _)| top.is_dir() && shipped.contains(top));
            self.named_in_folders = named;
        }
        Ok(())
    }

    /// Adds what the job's options and inputs call for.
    pub fn complete(&mut self, plan: &Plan) {
        self.flags.add("D", &plan.properties);
        if plan.remote_folder.is_none() {
            self.flags.add("files", &self.side_outputs);
        } else if !self.side_outputs.is_empty() {
            // `-files` would look for such a path on this machine.
            let outputs = self.side_outputs.join(",");
            self.flags.add("D", [format!("mapreduce.job.cache.files={outputs}")]);
        }
        if self.reads_job_input {
            self.flags.add("input", &plan.inputs);
            self.flags.add("cmdenv", &plan.input_variables);
            for mapper in self.flags.all_mut("mapper").filter(|_| !plan.settled_options.is_empty())
            {
                *mapper = format!("{mapper} {}", plan.settled_options);
            }
            let whole = format!("mapreduce.input.fileinputformat.split.minsize={}", i64::MAX);
            self.flags.add("D", plan.keep_files_whole.then_some(whole));
        }
        for file in &plan.side_files {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let mut words = self.commands().chain(self.flags.all("cmdenv"));
            let is_named = words.any(|word| word.contains(&*name));
            drop(words);
            self.flags.add("files", is_named.then(|| file.display()));
        }
    }

    /// The mapper, the combiner and the reducer, as far as it has them.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        ROLES.into_iter().filter_map(|role| self.flags.first(role))
    }

    /// The first word of each command.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.commands().filter_map(|command| command.split(' ').next())
    }

    /// The files that the step reads, on this machine.
    pub fn input_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for input in self.flags.all("input").map(Path::new) {
            match input.metadata() {
                Ok(found) if found.is_dir() => files.extend(inputs::parts(input)?),
                Ok(_) => files.push(input.to_owned()),
                // In a dry run an earlier step has not written its one part yet.
                Err(_) => files.push(input.join("part-00000")),
            }
        }
        Ok(files)
    }
}

/// For an `entry` of `-files` that names a finished step, its output as `PATH#LINK`.
fn earlier_output(entry: &str, plan: &Plan) -> Result<Option<String>> {
    let own_name = entry.rsplit('/').next().unwrap_or(entry);
    let (name, link) = entry.split_once('#').unwrap_or((entry, own_name));
    if plan.report(name).is_err() {
        return Ok(None);
    }
    ensure!(
        !(plan.is_users_script() && Path::new(name).is_file()),
        "step: -files {name} is both a file and an earlier step; write ./{name} for the file, or \
         give the step another name"
    );
    Ok(Some(format!("{}#{link}", plan.output_of(name))))
}

/// Any other entry, with a full path: in the current folder, or else beside the script.
fn shipped_file(entry: &str, plan: &Plan) -> Result<String> {
    let pattern = entry.split('#').next().unwrap_or(entry);
    let is_in = |folder: &Path| {
        let within = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
        folder.join(pattern).exists()
            || glob::glob(&within.to_string_lossy()).is_ok_and(|mut found| found.next().is_some())
    };
    let here = std::env::current_dir()?;
    let beside = plan.users_script.as_deref().and_then(Path::parent);
    let folder = beside.filter(|beside| !is_in(&here) && is_in(beside)).unwrap_or(&here);
    Ok(std::path::absolute(folder.join(entry))?.display().to_string())
}
