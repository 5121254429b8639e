//! A whole job: checks, the map phase, the reduce phase, and the commit.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustix::process::{Resource, getrlimit};

use super::child::Launcher;
use super::counters::{FILE_INPUT, FILE_OUTPUT, FRAMEWORK};
use super::cut::Joiner;
use super::environment::{Environment, TaskId};
use super::output::{OutputFolder, PartFile};
use super::splits::{self, FileSplit};
use super::stamp::Stamp;
use super::tasks::Task;
use super::workspace::{Program, Workspace};
use super::{Action, Counters, Settings, TaskFailure};
use crate::sort::{SortedRun, Sorter, Store};

/// The most files that a task has open: the pipes of a mapper and a combiner, input and spills.
const FILES_PER_TASK: u64 = 24;
/// The least memory with which a task sorts well.
const MEMORY_PER_TASK: usize = 512 << 10;

/// More would only wait for the thread that merges what they give.
const MOST_MERGE_HELPERS: usize = 4;

/// What a finished job did.
#[derive(Clone, Debug, Default)]
pub struct StreamReport {
    /// Hadoop's counters and the tasks' own.
    pub counters: Counters,
    /// Mapping, with sorting and combining.
    pub map: Phase,
    /// Merging and reducing.
    pub reduce: Phase,
    /// The bytes that the shuffle wrote to disk.
    pub spilled_bytes: u64,
    /// The length of the lines that reached the reducers.
    pub shuffled_bytes: u64,
    /// From the first check to the commit.
    pub time: Duration,
}

/// The map or reduce phase of a finished job.
#[derive(Clone, Copy, Debug, Default)]
pub struct Phase {
    /// The number of tasks.
    pub tasks: usize,
    /// From the first task's start to the last one's end.
    pub time: Duration,
    /// The most memory that one program was seen to use, in bytes. Only Linux tells.
    pub peak_memory: Option<u64>,
}

/// Runs the job, showing only warnings, its programs' stderr and a progress bar. If it fails or is
/// interrupted, it leaves no process, no temporary file and no output folder.
pub fn run(settings: &Settings) -> Result<StreamReport> {
    let start = Instant::now();
    let launcher = Launcher::new(settings, parallel_tasks(settings))?;
    settings.warnings.iter().for_each(|warning| launcher.console.warn(warning));
    let parts =
        settings.runner.only.is_none().then(|| OutputFolder::plan(&settings.output)).transpose()?;
    // The inputs are listed first, since the output folder may lie inside an input folder.
    let job = StreamJob::new(settings, launcher, parts)?;
    let output = job.parts.is_some().then(|| OutputFolder::create(&settings.output)).transpose()?;
    let paths = job.splits.iter().flat_map(FileSplit::pieces).map(|piece| &piece.path).unique();
    let stamps = paths.filter_map(|path| Stamp::of(&path.to_string_lossy(), path)).collect_vec();
    let report = job.run();
    stamps.iter().try_for_each(Stamp::check)?;
    let mut report = report?;
    let marks = settings.properties.flag("mapreduce.fileoutputcommitter.marksuccessfuljobs", true);
    output.map_or(Ok(()), |output| output.commit(marks))?;
    report.time = start.elapsed();
    Ok(report)
}

fn parallel_tasks(settings: &Settings) -> usize {
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let by_files = usize::try_from(files.saturating_sub(16) / FILES_PER_TASK).unwrap_or(usize::MAX);
    settings.runner.tasks.min(by_files).min(settings.runner.memory / MEMORY_PER_TASK).max(1)
}

/// What all of a job's tasks share.
pub struct StreamJob<'a> {
    /// What was asked for.
    pub settings: &'a Settings,
    /// One for each map task.
    pub splits: Vec<FileSplit>,
    /// Starts the programs.
    pub launcher: Launcher,
    /// Where they run.
    pub workspace: Workspace,
    /// What they are told.
    pub environment: Environment,
    /// The mapper, if it is a command.
    pub mapper: Option<Program>,
    /// The combiner, if one runs.
    pub combiner: Option<Program>,
    /// The reducer, if it is a command.
    pub reducer: Option<Program>,
    /// Holds the map output.
    pub store: Store,
    pub(super) shuffled_bytes: AtomicU64,
    /// Where part files go; `None` for stdout.
    parts: Option<PathBuf>,
}

impl<'a> StreamJob<'a> {
    /// Checks the inputs and programs. Part files will go to the folder `parts`, or to stdout.
    pub fn new(settings: &'a Settings, launcher: Launcher, parts: Option<PathBuf>) -> Result<Self> {
        let splits = splits::plan(settings)?;
        let workspace = Workspace::new(settings, |warning| launcher.console.warn(warning))?;
        launcher.supervisor.guardian.set_folders([workspace.temporary_folder()]);
        let task_path =
            settings.cmdenv.iter().rfind(|(name, _)| name == "PATH").map(|(_, path)| path.as_str());
        let program = |role, step: &Action| {
            let program = step.argv().map(|argv| workspace.program(role, argv, task_path));
            let program = program.transpose()?;
            program.iter().flat_map(|it| &it.warning).for_each(|it| launcher.console.warn(it));
            anyhow::Ok(program)
        };
        let (runner, scratch) = (&settings.runner, workspace.scratch());
        Ok(StreamJob {
            mapper: program("mapper", &settings.mapper)?,
            combiner: program("combiner", &settings.combiner)?
                .filter(|_| runner.combiner_passes > 0),
            reducer: program("reducer", &settings.reducer)?,
            environment: Environment::new(
                settings,
                splits.len(),
                parts.as_ref().unwrap_or(&scratch),
                &scratch,
            ),
            store: Store::new(
                runner.memory,
                parallel_tasks(settings),
                runner.spill_folder.clone(),
                runner.values,
            ),
            settings,
            splits,
            launcher,
            workspace,
            shuffled_bytes: AtomicU64::new(0),
            parts,
        })
    }

    /// Runs both phases.
    pub fn run(&self) -> Result<StreamReport> {
        let (only, reducers) = (self.settings.runner.only, self.settings.reducers as usize);
        if let Some(id) = only {
            ensure!(
                id.number < if id.is_map { self.splits.len() } else { reducers },
                "the job has no task {id}"
            );
        }
        let is_wanted = |is_map, number| only.is_none_or(|id| id == TaskId { is_map, number });
        let sorts = reducers > 0 && only.is_none_or(|id| !id.is_map);
        let mut report =
            StreamReport { counters: hadoop_counters(sorts), ..StreamReport::default() };

        let splits =
            self.splits.iter().enumerate().filter(|(number, _)| sorts || is_wanted(true, *number));
        self.launcher.console.begin("map", self.splits.iter().map(FileSplit::bytes).sum());
        let outputs = Mutex::new(Vec::new());
        report.map =
            self.run_phase(true, splits.collect(), &mut report.counters, |task, split, sorter| {
                if sorts {
                    let runs = task.map_to_runs(split, sorter)?;
                    outputs.lock().unwrap().push((task.id().number, runs));
                    Ok(())
                } else if self.combiner.is_some() {
                    task.map_to_runs(split, sorter).and_then(|runs| task.print(runs))
                } else {
                    task.map_to_part(split)
                }
            })?;

        if sorts {
            let mut outputs = outputs.into_inner().unwrap();
            outputs.sort_by_key(|(number, _)| *number);
            let mut partitions: Vec<Vec<SortedRun>> = vec![Vec::new(); reducers];
            for run in outputs.into_iter().flat_map(|(_, runs)| runs) {
                partitions[run.partition() as usize].push(run);
            }
            let source = if self.combiner_passes() > 0 {
                "Combine output records"
            } else {
                "Map output records"
            };
            self.launcher
                .console
                .begin("reduce", report.counters.get(FRAMEWORK, source).unwrap_or(0) as u64);
            let partitions =
                partitions.into_iter().enumerate().filter(|(number, _)| is_wanted(false, *number));
            report.reduce = self.run_phase(
                false,
                partitions.collect(),
                &mut report.counters,
                |task, runs, _| task.reduce(runs),
            )?;
        }
        report.spilled_bytes = self.store.spilled_bytes();
        report.shuffled_bytes = self.shuffled_bytes.load(Relaxed);
        Ok(report)
    }

    /// Runs a task for each numbered input, several at once, until all are done or one fails.
    fn run_phase<T: Send>(
        &self,
        is_map: bool,
        inputs: Vec<(usize, T)>,
        counters: &mut Counters,
        work: impl Fn(&mut Task, T, &mut Sorter) -> Result<()> + Sync,
    ) -> Result<Phase> {
        let (start, tasks, supervisor) = (Instant::now(), inputs.len(), &self.launcher.supervisor);
        let queue = Mutex::new(inputs.into_iter());
        let next = || supervisor.check().ok().and_then(|()| queue.lock().unwrap().next());
        let totals = Mutex::new((counters, 0));
        let worker = || {
            let mut sorter = Sorter::new(&self.store);
            while let Some((number, input)) = next() {
                let mut task = Task::new(self, TaskId { is_map, number });
                let result = work(&mut task, input, &mut sorter).and_then(|()| {
                    let (counters, peak_memory) = &mut *totals.lock().unwrap();
                    *peak_memory = task.peak_memory.max(*peak_memory);
                    counters.merge(&task.counters);
                    counters.check_limits()
                });
                if let Err(error) = result {
                    supervisor.stop(self.name_task(error, task.id()));
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..parallel_tasks(self.settings).min(tasks) {
                if let Err(error) = crate::system::spawn_in(scope, worker) {
                    supervisor.stop(error.into());
                }
            }
            worker();
        });
        supervisor.verdict()?;
        let peak_memory = Some(totals.into_inner().unwrap().1).filter(|bytes| *bytes > 0);
        Ok(Phase { tasks, time: start.elapsed(), peak_memory })
    }

    /// The task, and for a map its file and byte range.
    pub(super) fn title(&self, id: TaskId) -> String {
        match self.splits.get(id.number).filter(|_| id.is_map) {
            Some(split) => format!("map task {id} ({split})"),
            None => format!("reduce task {id}"),
        }
    }

    fn name_task(&self, error: anyhow::Error, id: TaskId) -> anyhow::Error {
        let task = self.title(id);
        match error.downcast::<TaskFailure>() {
            Ok(failure) => {
                let only = format!("mrp.stream.only={id}");
                let words = ["mrp", "stream", "-D", &only]
                    .into_iter()
                    .chain(self.settings.args.iter().map(String::as_str));
                let rerun = shlex::try_join(words).unwrap_or_default();
                TaskFailure { task, rerun, ..failure }.into()
            }
            Err(error) => error.context(format!("{task} failed")),
        }
    }

    /// How often each record is combined.
    pub(super) fn combiner_passes(&self) -> u32 {
        let combines = self.combiner.is_some() || self.settings.reducer == Action::Aggregate;
        if combines { self.settings.runner.combiner_passes } else { 0 }
    }

    /// The cores that each reduce task has to itself, beside one for its reducer.
    pub(super) fn merge_helpers(&self) -> usize {
        let cores = parallel_tasks(self.settings) / self.settings.reducers.max(1) as usize;
        cores.saturating_sub(1).min(MOST_MERGE_HELPERS)
    }

    /// The format in which records are wanted once `passes` combiner passes have seen them.
    pub(super) fn reader_after(&self, passes: u32) -> &Joiner {
        let combines = self.combiner.is_some() && passes < self.combiner_passes();
        let wiring = &self.settings.wiring;
        if combines || self.reducer.is_some() { &wiring.reduce_input } else { &wiring.part }
    }

    pub(super) fn part(&self, id: TaskId) -> Result<PartFile> {
        match &self.parts {
            Some(folder) => PartFile::create(folder, id.number, self.settings.wiring.part_codec),
            None => PartFile::stdout(),
        }
    }
}

/// Hadoop shows these even when they are zero.
fn hadoop_counters(sorts: bool) -> Counters {
    let mut counters = Counters::default();
    counters.add(FILE_INPUT, "Bytes Read", 0);
    counters.add(FILE_OUTPUT, "Bytes Written", 0);
    counters.count("Map input records", 0);
    counters.count("Map output records", 0);
    let of_the_shuffle = [
        "Map output bytes",
        "Combine input records",
        "Combine output records",
        "Reduce input groups",
        "Reduce input records",
        "Reduce output records",
    ];
    of_the_shuffle.iter().filter(|_| sorts).for_each(|name| counters.count(name, 0));
    counters
}
