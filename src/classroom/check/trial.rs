//! One run of a job under one scenario, made of the local engine's own tasks.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::CheckOptions;
use super::input::CheckedInput;
use super::scenario::{Combining, Order, Scenario, draw};
use crate::classroom::watch::{OverLimit, Watch, silent_launcher};
use crate::classroom::{clipped, temporary, visible};
use crate::local::child::{Launch, Launcher};
use crate::local::counters::FRAMEWORK;
use crate::local::environment::{Environment, TaskId};
use crate::local::feed::Sink;
use crate::local::job::StreamJob;
use crate::local::lines::Blocks;
use crate::local::splits::FileSplit;
use crate::local::tasks::Task;
use crate::local::workspace::{Program, Workspace};
use crate::local::{Action, Counters, Settings, TaskFailure};
use crate::sort::{self, SortedRun, Sorter, Ties};
use crate::task::Text;

const SHUFFLE_MEMORY: usize = 256 << 20;

/// How a run ended.
pub type Outcome = std::result::Result<Answer, Failure>;

/// The part files of a run that succeeded.
pub struct Answer {
    pub path: PathBuf,
    pub warnings: Vec<String>,
    pub counters: Counters,
    /// Likely causes, which are shown only if the job has a fault.
    pub hints: Vec<String>,
    /// Holds the parts.
    pub _folder: Arc<TempDir>,
}

impl Answer {
    /// How many records reached the reducers.
    pub fn shuffled(&self) -> u64 {
        self.counters.get(FRAMEWORK, "Reduce input records").unwrap_or(0) as u64
    }
}

/// Why a run failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    /// The step of a script that failed.
    pub step: Option<String>,
    /// Whether it was a reducer that had no input.
    pub is_of_empty_partition: bool,
}

impl Failure {
    /// Without the name of a task, which differs from run to run.
    pub fn of(error: anyhow::Error) -> Failure {
        let message = match error.downcast::<TaskFailure>() {
            Ok(failure) => failure.cause,
            Err(error) => format!("{error:#}"),
        };
        Failure { message, ..Failure::default() }
    }
}

/// The programs of a step that is being checked.
pub struct Subject {
    pub settings: Settings,
    pub options: CheckOptions,
    /// Mapper, combiner and reducer, found once. A script that one thread has just copied may be
    /// too busy to start while another thread is starting a program.
    programs: [Option<Program>; 3],
    _workspace: Workspace,
}

impl Subject {
    /// Fails if a program cannot start.
    pub fn new(mut settings: Settings, options: CheckOptions) -> Result<Subject> {
        if settings.combiner != Action::Identity && settings.reducer == Action::Identity {
            // Records are stored in the form that the reducer wants, and the combiner wants lines.
            settings.reducer = Action::Command(vec!["cat".into()]);
        }
        let runner = &mut settings.runner;
        (runner.tasks, runner.memory, runner.values) = (1, SHUFFLE_MEMORY, Ties::Arrival);
        let StreamJob { mapper, combiner, reducer, workspace, .. } =
            StreamJob::new(&settings, silent_launcher(&settings)?, None)?;
        let programs = [mapper, combiner, reducer];
        Ok(Subject { settings, options, programs, _workspace: workspace })
    }

    /// An error is no fault of this run alone: a limit, a signal, or trouble of the machine's.
    pub fn run(&self, input: &CheckedInput, scenario: &Scenario) -> Result<Outcome> {
        self.run_under(Some(self.options.watch(scenario)), input, scenario)
    }

    /// The same. A step of a script needs no `watch` of its own.
    pub fn run_under(
        &self,
        watch: Option<Watch>,
        input: &CheckedInput,
        scenario: &Scenario,
    ) -> Result<Outcome> {
        let mut settings = self.settings_for(scenario);
        settings.cmdenv.extend(watch.iter().map(Watch::mark));
        let parts = temporary()?;
        let mut launcher = silent_launcher(&settings)?;
        launcher.output_limit = u64::from(self.options.limits.output_limit) << 20;
        let mut job = StreamJob::new(&settings, launcher, Some(parts.path().to_owned()))?;
        let [mapper, combiner, reducer] = self.programs.clone();
        (job.mapper, job.combiner, job.reducer) = (mapper, None, reducer);
        job.splits = input.splits(scenario).into_iter().map(|(split, _)| split).collect();
        job.environment =
            Environment::new(&settings, job.splits.len(), parts.path(), &job.workspace.scratch());

        let mut trial = Trial {
            job: &job,
            combiner,
            scenario,
            is_at_empty_partition: false,
            first_line: None,
            has_tab: false,
        };
        let mut work = || {
            let counters = trial.run()?;
            if let Some(command) = &self.options.then {
                filter(
                    &job.launcher,
                    job.workspace.folder(),
                    &settings.cmdenv,
                    command,
                    parts.path(),
                )?;
            }
            anyhow::Ok(counters)
        };
        let result = match watch {
            Some(watch) => watch.over(&job.launcher.supervisor, work),
            None => work(),
        };
        job.launcher.supervisor.verdict()?;
        let failure = match result {
            Ok(counters) => {
                let (path, warnings) = (parts.path().into(), job.launcher.console.warnings());
                return Ok(Ok(Answer {
                    path,
                    warnings,
                    counters,
                    hints: Vec::from_iter(trial.hint()),
                    _folder: Arc::new(parts),
                }));
            }
            Err(error) => Failure::of(error),
        };
        match failure
            .message
            .lines()
            .next()
            .filter(|cause| cause.contains("reached the output limit"))
        {
            Some(cause) => Err(OverLimit(format!("{cause} (--output-limit)")).into()),
            None => {
                Ok(Err(Failure { is_of_empty_partition: trial.is_at_empty_partition, ..failure }))
            }
        }
    }

    fn settings_for(&self, scenario: &Scenario) -> Settings {
        let mut settings = self.settings.clone();
        settings.reducers = scenario.reducers;
        settings.properties.set("mapreduce.job.reduces", scenario.reducers);
        // Python orders a set by a random seed. It should change with the attempt and only then.
        let hash_seed = draw(self.options.seed, scenario.attempt) as u32;
        settings.cmdenv.insert(0, ("PYTHONHASHSEED".into(), hash_seed.to_string()));
        settings
    }
}

/// Replaces the files in `parts` by what the shell's `command` makes of them.
pub fn filter(
    launcher: &Launcher,
    folder: &Path,
    variables: &[(String, String)],
    command: &str,
    parts: &Path,
) -> Result<()> {
    let files = crate::driver::list_inputs(&[parts.to_owned()])?;
    let feed = |sink: &mut dyn Sink| {
        for file in &files {
            let mut blocks = Blocks::new(file.open()?);
            while let Some(block) = blocks.next_block()? {
                sink.send(block)?;
            }
        }
        Ok(())
    };
    let argv = ["/bin/sh", "-c", command].map(Into::into).into();
    let program =
        &Program { title: format!("the --then command `{command}`"), argv, warning: None };
    let mut answer = fs::File::create(parts.join("answer"))?;
    let launch = Launch { program, task: "", folder, variables, may_exit_early: true };
    launcher.run(launch, feed, &mut |lines: &[u8]| Ok(answer.write_all(lines)?))?;
    Ok(files.iter().try_for_each(|file| fs::remove_file(&file.path))?)
}

struct Trial<'a> {
    job: &'a StreamJob<'a>,
    combiner: Option<Program>,
    scenario: &'a Scenario,
    is_at_empty_partition: bool,
    /// Of the lines that mappers send to reducers.
    first_line: Option<String>,
    has_tab: bool,
}

impl Trial<'_> {
    fn hint(&self) -> Option<String> {
        let wants_tab = !self.has_tab && self.job.settings.wiring.map_output.separator() == b"\t";
        let line = self.first_line.as_ref().filter(|line| wants_tab && line.contains(' '))?;
        Some(format!(
            "the mapper writes a space but no TAB, so the whole line is the key: {}",
            clipped(line, 60)
        ))
    }

    fn run(&mut self) -> Result<Counters> {
        let Scenario { reducers, has_empty_partition, combining, .. } = *self.scenario;
        let mut partitions = vec![Vec::new(); reducers as usize + usize::from(has_empty_partition)];
        let mut sorter = Sorter::new(&self.job.store);
        let mut counters = Counters::default();
        for (number, split) in self.job.splits.iter().enumerate() {
            let mut task = Task::new(self.job, TaskId { is_map: true, number });
            for run in self.map(&mut task, split, &mut sorter)? {
                partitions[run.partition() as usize].push(run);
            }
            counters.merge(&task.counters);
        }
        for (number, runs) in partitions.into_iter().enumerate() {
            let mut task = Task::new(self.job, TaskId { is_map: false, number });
            let passes = u32::from(combining == Combining::BothSides);
            let runs = self.arrange(self.combine(&mut task, runs, passes)?)?;
            self.is_at_empty_partition = runs.is_empty();
            task.reduce(runs)?;
            self.is_at_empty_partition = false;
            counters.merge(&task.counters);
        }
        Ok(counters)
    }

    fn map(
        &mut self,
        task: &mut Task,
        split: &FileSplit,
        sorter: &mut Sorter,
    ) -> Result<Vec<SortedRun>> {
        if self.scenario.reducers == 0 {
            return task.map_to_part(split).map(|()| Vec::new());
        }
        let passes = match self.scenario.combining {
            Combining::Passes(passes) => passes,
            Combining::SomeMaps => u32::from(task.id().number.is_multiple_of(2)),
            Combining::BothSides => 1,
        };
        let mut combined = Vec::new();
        let mut look = |lines: &[u8]| {
            self.has_tab |= lines.contains(&b'\t');
            self.first_line
                .get_or_insert_with(|| visible(lines.lines().next().unwrap_or_default()));
        };
        for runs in sort::by_partition(task.map_to_runs_watched(split, sorter, &mut look)?) {
            combined.extend(self.combine(task, runs, passes)?);
        }
        Ok(combined)
    }

    fn combine(
        &self,
        task: &mut Task,
        mut runs: Vec<SortedRun>,
        passes: u32,
    ) -> Result<Vec<SortedRun>> {
        let Some(combiner) = &self.combiner else { return Ok(runs) };
        for _ in 0..passes {
            runs = self.arrange(runs)?;
            if !runs.is_empty() {
                runs =
                    vec![task.combine(combiner, runs, &self.job.settings.wiring.reduce_input)?];
            }
        }
        Ok(runs)
    }

    /// Merges one partition's runs into at most one, with each key's values in the scenario's order.
    fn arrange(&self, runs: Vec<SortedRun>) -> Result<Vec<SortedRun>> {
        let store = &self.job.store;
        let Some(partition) = runs.first().map(SortedRun::partition) else { return Ok(runs) };
        let (mut merger, mut writer) = (store.merge(runs)?, store.writer(partition));
        if merger.is_finished() {
            return Ok(Vec::new());
        }
        let (mut group, mut key_len) = (Vec::<Box<[u8]>>::new(), 0);
        loop {
            let record = merger.next_record()?;
            if group
                .first()
                .is_some_and(|first| record.is_none_or(|it| *it.key() != first[..key_len]))
            {
                self.job.launcher.supervisor.check()?;
                match self.scenario.values {
                    Order::Ascending => group.sort(),
                    Order::Descending => group.sort_by(|left, right| right.cmp(left)),
                    Order::Arrival => {}
                    Order::Reversed => group.reverse(),
                    Order::Shuffled(seed) => group.sort_by_cached_key(|bytes| draw(seed, bytes)),
                }
                group
                    .drain(..)
                    .try_for_each(|bytes| writer.push(key_len, &[Text::from(&bytes)]))?;
            }
            let Some(record) = record else { return Ok(vec![writer.finish()?]) };
            key_len = record.key_len;
            group.push(record.bytes.bytes().into());
        }
    }
}
