//! One step: from the flags in a script to a full Streaming command line, run on an engine.

use std::path::{Component, Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::HumanCount;

use super::plan::StepFailure;
use super::resume::Replay;
use super::script::{ScriptFailed, quoted};
use super::{Engine, Plan, StepReport, destination, hadoop, pipe};
use crate::local::counters::FRAMEWORK;
use crate::local::{self, Counters};
use crate::task::COUNTER_GROUP;
use crate::task::options::{PER_FILE_VARIABLE, SKIP_VARIABLE};

/// The `-input` that stands for the job's own inputs.
const JOB_INPUT: &str = "input";
/// Less than this is not worth another task.
const SMALLEST_SHARE: u64 = 1 << 20;
/// A bound on what one failed or slow task can cost.
const LARGEST_SPLIT: u64 = 1 << 30;

/// A Streaming job whose paths are absolute.
#[derive(Clone, Default)]
pub(super) struct Step {
    /// The `-output`, as the script names it.
    pub name: String,
    /// `NAME=VALUE` settings, of which the last for a name wins.
    pub properties: Vec<String>,
    pub files: Vec<String>,
    pub inputs: Vec<String>,
    pub output: String,
    /// `-mapper`, `-combiner` and `-reducer`, each with its command.
    pub commands: Vec<(String, String)>,
    pub other_flags: Vec<String>,
    pub reads_job_input: bool,
}

/// Runs the step with these Streaming `flags`, which may come in any order.
pub fn step(plan: &Plan, flags: &[String]) -> Result<()> {
    let step = Step::parse(plan, flags)?;
    match Replay::of(plan)? {
        Replay::Saved(saved) if saved.name == step.name => return plan.record(&saved),
        Replay::Saved(saved) => {
            anyhow::bail!("the saved run wrote {} where this one writes {}", saved.name, step.name)
        }
        // The step that was cut short may have written a part of its output.
        Replay::CaughtUp => plan.remove_output(&step.name)?,
        Replay::Fresh => {}
    }
    let (name, is_held) = (step.name.clone(), plan.holds_failure && step.reads_job_input);
    match run(step.completed(plan)?, plan) {
        // A status above 128 stands for a signal.
        Err(error) if is_held && local::exit_code(&error) <= 128 => {
            plan.hold(&StepFailure { step: name, message: format!("{error:#}") })?;
            Err(ScriptFailed(local::exit_code(&error)).into())
        }
        ended => ended,
    }
}

fn run(step: Step, plan: &Plan) -> Result<()> {
    let started = Instant::now();
    let (mut shuffled_bytes, mut peak_memory) = (None, [None; 2]);
    let counters = match (plan.engine, plan.dry_run) {
        (Engine::Local, false) => {
            let report = local::run(&local::Settings::parse(&step.flags())?)
                .map_err(|error| without_dead_rerun(error, &step, plan))?;
            shuffled_bytes = Some(report.shuffled_bytes);
            peak_memory = [report.map.peak_memory, report.reduce.peak_memory];
            report.counters
        }
        (Engine::Pipe, false) => pipe::run(&step)?,
        (Engine::Hadoop, false) => hadoop::run(&step, plan)?,
        (engine, true) => {
            let command = match engine {
                Engine::Local => format!("mrp stream {}", quoted(&step.flags())?),
                Engine::Pipe => pipe::command(&step)?,
                Engine::Hadoop => hadoop::command(&step, plan)?,
            };
            println!("{command}");
            Counters::default()
        }
    };
    for (counter, message) in plan.zero_counters.iter().filter(|_| step.reads_job_input) {
        let total = counters.get(COUNTER_GROUP, counter).unwrap_or(0);
        anyhow::ensure!(total == 0, "{}", message.replace("{total}", &total.to_string()));
    }
    let (seconds, flags) = (started.elapsed().as_secs_f64(), step.flags());
    let report =
        StepReport { name: step.name, seconds, counters, flags, shuffled_bytes, peak_memory };
    if !plan.quiet && !plan.dry_run {
        eprintln!("{}", summary(&report));
    }
    plan.record(&report)
}

/// A command that reruns a failed task is no use once the files that it reads are deleted.
fn without_dead_rerun(error: anyhow::Error, step: &Step, plan: &Plan) -> anyhow::Error {
    let mut paths = step.inputs.iter().chain(&step.files);
    let is_dead = !plan.keep_work && paths.any(|path| Path::new(path).starts_with(&plan.work));
    match error.downcast_ref() {
        Some(local::TaskFailure { task, cause, .. }) if is_dead => anyhow::anyhow!(
            "{task} failed: {cause}\nAdd --keep-work for a command that runs only this task."
        ),
        _ => error,
    }
}

fn summary(StepReport { name, seconds, counters, .. }: &StepReport) -> String {
    let flow = [
        ("Map input records", "records in"),
        ("Map output records", "mapped"),
        ("Reduce input records", "shuffled"),
        ("Reduce output records", "out"),
    ];
    let flow = flow.iter().filter_map(|(counter, label)| {
        Some(format!("{} {label}, ", HumanCount(counters.get(FRAMEWORK, counter)? as u64)))
    });
    let own = counters.iter().filter(|(group, ..)| *group == COUNTER_GROUP);
    let own = own.map(|(_, name, total)| format!("; {name}: {total}"));
    format!("{name}: {}{seconds:.2} s{}", flow.collect::<String>(), own.collect::<String>())
}

impl Step {
    fn parse(plan: &Plan, flags: &[String]) -> Result<Self> {
        let mut step = Self::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut value =
                || flags.next().cloned().with_context(|| format!("step: {flag} needs a value"));
            match flag.as_str() {
                "-D" => step.properties.push(value()?),
                "-files" => {
                    for file in value()?.split(',') {
                        step.files.push(std::path::absolute(file)?.display().to_string());
                    }
                }
                "-input" => match value()?.as_str() {
                    JOB_INPUT => step.reads_job_input = true,
                    name => step.inputs.push(plan.output_of(name)),
                },
                "-output" => step.name = value()?,
                "-mapper" | "-combiner" | "-reducer" => {
                    // Unset variables in a script leave runs of spaces.
                    step.commands.push((flag.clone(), value()?.trim().to_owned()));
                }
                _ => match flag.strip_prefix("-D") {
                    Some(property) => step.properties.push(property.to_owned()),
                    None => step.other_flags.push(flag.clone()),
                },
            }
        }
        anyhow::ensure!(
            !step.name.is_empty() && step.name != JOB_INPUT,
            "step: needs an -output other than `input`"
        );
        anyhow::ensure!(
            Path::new(&step.name).components().all(|part| matches!(part, Component::Normal(_))),
            "step: an -output is a name within the job's work folder, unlike {}",
            step.name
        );
        step.output = plan.output_of(&step.name);
        Ok(step)
    }

    /// Adds what the job's options and inputs call for.
    fn completed(mut self, plan: &Plan) -> Result<Self> {
        if self.reads_job_input {
            self.read_job_input(plan);
        }
        for file in &plan.side_files {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let mut words =
                self.commands.iter().map(|(_, command)| command).chain(&self.other_flags);
            if words.any(|word| word.contains(&*name)) {
                self.files.push(file.display().to_string());
            }
        }
        let mut properties = match &plan.cluster {
            Some(cluster) => hadoop::sizing(&self, cluster, plan)?,
            None => self.sizing(plan)?,
        };
        properties.append(&mut self.properties);
        properties.extend(plan.properties.iter().cloned());
        if self.reads_job_input && plan.keep_files_whole {
            properties.push(format!("mapreduce.input.fileinputformat.split.minsize={}", i64::MAX));
        }
        Ok(Self { properties, ..self })
    }

    fn read_job_input(&mut self, plan: &Plan) {
        self.inputs.extend(plan.inputs.iter().cloned());
        for (flag, command) in &mut self.commands {
            if flag == "-mapper" && !plan.settled_options.is_empty() {
                *command = format!("{command} {}", plan.settled_options);
            }
        }
        let per_file =
            plan.options_per_file.as_ref().map(|name| format!("{PER_FILE_VARIABLE}={name}"));
        let skip = plan.skip_bad_records.then(|| format!("{SKIP_VARIABLE}=true"));
        for variable in per_file.into_iter().chain(skip) {
            self.other_flags.extend(["-cmdenv".to_owned(), variable]);
        }
    }

    /// One mapper and one reducer for each core: fewer, larger splits combine more.
    fn sizing(&self, plan: &Plan) -> Result<Vec<String>> {
        let files = self.input_files()?;
        let bytes: u64 = files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum();
        let cores = std::thread::available_parallelism()?.get() as u64;
        let waves = bytes.div_ceil(cores * LARGEST_SPLIT).max(1);
        let split = plan.split_size.unwrap_or(bytes.div_ceil(cores * waves).max(SMALLEST_SHARE));
        let reducers =
            plan.reducers.unwrap_or(bytes.div_ceil(SMALLEST_SHARE).clamp(1, cores) as usize);

        let mut properties = Vec::new();
        if reducers != 1 {
            properties.push(format!("mapreduce.job.reduces={reducers}"));
        }
        if bytes > split {
            properties.push(format!("mapreduce.input.fileinputformat.split.minsize={split}"));
            properties.push(format!("fs.local.block.size={split}"));
        }
        Ok(properties)
    }

    /// The command that follows `-mapper`, `-combiner` or `-reducer`.
    pub fn command(&self, flag: &str) -> Option<&str> {
        self.commands.iter().find(|(name, _)| name == flag).map(|(_, command)| command.as_str())
    }

    /// The first word of each command.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().filter_map(|(_, command)| command.split(' ').next())
    }

    /// The value of a `-D` setting.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties
            .iter()
            .rev()
            .find_map(|property| property.strip_prefix(name)?.strip_prefix('='))
    }

    /// The values of one of the other flags.
    pub fn values_of(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.other_flags.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    /// The files that the step reads.
    pub fn input_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for input in self.inputs.iter().map(Path::new) {
            if input.is_dir() {
                files.extend(destination::parts(input)?);
            } else {
                // In a dry run an earlier step has not written its one part yet.
                files.push(if input.exists() {
                    input.to_owned()
                } else {
                    input.join("part-00000")
                });
            }
        }
        Ok(files)
    }

    /// The command line, with the generic options first as Hadoop demands.
    pub fn flags(&self) -> Vec<String> {
        let files = (!self.files.is_empty()).then(|| self.files.join(","));
        let pairs = (self.properties.iter().map(|property| ("-D", property)))
            .chain(files.iter().map(|files| ("-files", files)))
            .chain(self.inputs.iter().map(|input| ("-input", input)))
            .chain([("-output", &self.output)])
            .chain(self.commands.iter().map(|(flag, command)| (flag.as_str(), command)));
        let words = pairs.flat_map(|(flag, value)| [flag.to_owned(), value.clone()]);
        words.chain(self.other_flags.iter().cloned()).collect()
    }
}
