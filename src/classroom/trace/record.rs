//! Running one step on the local engine, and noting its records at each stage.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::notation::{Notation, Shown};
use super::replay::Replayer;
use super::wires::{self, Wire};
use crate::classroom::counted;
use crate::local::child::Launcher;
use crate::local::cut::{CutLine, KeyCutter};
use crate::local::environment::TaskId;
use crate::local::feed::feed;
use crate::local::job::StreamJob;
use crate::local::splits::FileSplit;
use crate::local::tasks::Task;
use crate::local::{self, Action, Settings, TaskFailure, shuffle};
use crate::sort::{self, SortedRun, Sorter};

const MOST_RECORDS: usize = 5000;
const MOST_REDUCERS: u32 = 16;
const MOST_MAPS: usize = 100;
pub const MOST_OUTPUT: u64 = 4 << 20;

/// A key and its value.
pub struct TracedRecord {
    /// The whole line, without its LF.
    pub line: Vec<u8>,
    pub key: Vec<u8>,
    pub value: Vec<u8>,
    /// The reducer that it goes to or comes from.
    pub partition: usize,
    pub shown: Shown,
}

pub struct TracedMap {
    pub id: TaskId,
    pub split: FileSplit,
    pub lines: Vec<Vec<u8>>,
    pub output: Vec<TracedRecord>,
    /// Sorted, and combined if there is a combiner.
    pub sent: Vec<TracedRecord>,
}

pub struct TracedReduce {
    pub input: Vec<TracedRecord>,
    /// The stretches of `input` that have one key.
    pub groups: Vec<Range<usize>>,
    /// The stretches of `groups` that a reducer may take together: their keys share the fields
    /// that the partitioner reads, or else the first field.
    pub runs: Vec<Range<usize>>,
    pub output: Vec<TracedRecord>,
}

/// All that went through one step.
pub struct Flow {
    pub maps: Vec<TracedMap>,
    pub reducers: Vec<TracedReduce>,
    pub combines: bool,
    pub wires: Vec<Wire>,
    /// Whether the time for finding the wires ran out.
    pub is_late: bool,
}

/// What is known of a step's programs.
pub struct Programs {
    /// How to read the output of the mapper, the combiner and the reducer.
    pub notations: [Notation; 3],
    /// The reducer's name if it is one of ours, or else nothing.
    pub own_reducer: String,
}

impl Flow {
    pub fn of(settings: &Settings, programs: &Programs) -> Result<Flow> {
        ensure!(settings.reducers <= MOST_REDUCERS, "a page has room for {MOST_REDUCERS} reducers");
        let mut launcher = Launcher::new(settings, 1)?;
        launcher.output_limit = MOST_OUTPUT;
        let parts = crate::local::private_folder(&settings.runner.spill_folder, "mrp-")?;
        let job = StreamJob::new(settings, launcher, Some(parts.path().to_owned()))?;
        ensure!(job.splits.len() <= MOST_MAPS, "a page has room for {MOST_MAPS} splits");
        let flow = Recorder { job: &job, programs, parts: parts.path(), records: 0 }.run();
        job.launcher.supervisor.verdict()?;
        flow.map_err(|error| match error.downcast::<TaskFailure>() {
            Ok(failure) => anyhow!(failure.cause),
            Err(error) => error,
        })
    }
}

struct Recorder<'a> {
    job: &'a StreamJob<'a>,
    programs: &'a Programs,
    parts: &'a Path,
    records: usize,
}

impl Recorder<'_> {
    fn run(&mut self) -> Result<Flow> {
        let job = self.job;
        let mut partitions = vec![Vec::new(); job.settings.reducers as usize];
        let mut maps = Vec::new();
        for (number, split) in job.splits.iter().enumerate() {
            let (map, runs) = self.map(number, split)?;
            runs.into_iter().for_each(|run| partitions[run.partition() as usize].push(run));
            maps.push(map);
        }
        // Tasks are numbered longest first, but people read a file from its start.
        maps.sort_by_key(|map| (map.split.path.clone(), map.split.start));
        let mut reducers = Vec::new();
        for (number, runs) in partitions.into_iter().enumerate() {
            let input = self.read(runs.clone(), number)?;
            Task::new(job, TaskId { is_map: false, number }).reduce(runs)?;
            let output = self.read_part(number, self.programs.notations[2])?;
            let groups = stretches(&input, |record| &record.key);
            let runs = stretches(&groups, |group| self.shared_fields(&input[group.start].key));
            reducers.push(TracedReduce { input, groups, runs, output });
        }
        let combines = job.combiner.is_some() || job.settings.reducer == Action::Aggregate;
        let combines = combines && !reducers.is_empty();
        let mut flow = Flow { maps, reducers, combines, wires: Vec::new(), is_late: false };
        flow.is_late = Replayer::during(job, |replayer| {
            flow.wires = wires::find(&flow, job, replayer, &self.programs.own_reducer);
        })?;
        Ok(flow)
    }

    fn shared_fields<'k>(&self, key: &'k [u8]) -> Vec<Option<&'k [u8]>> {
        match self.job.settings.wiring.partitioner.fields() {
            Some(fields) => fields.ranges.iter().map(|range| fields.select(range, key)).collect(),
            None => vec![key.split_str("\t").next()],
        }
    }

    fn map(&mut self, number: usize, split: &FileSplit) -> Result<(TracedMap, Vec<SortedRun>)> {
        let Settings { wiring, reducers, .. } = self.job.settings;
        let (id, notation) = (TaskId { is_map: true, number }, self.programs.notations[0]);
        let mut map =
            TracedMap { id, split: split.clone(), lines: vec![], output: vec![], sent: vec![] };
        let mut note_lines = |block: &[u8]| {
            // Without a mapper, a CR stands between the offset and the line.
            map.lines.extend(block.lines().map(|line| line.replace("\r", "\t")));
            Ok(())
        };
        feed(split, wiring, &mut note_lines, &crate::local::console::Console::silent())?;

        let mut task = Task::new(self.job, id);
        if *reducers == 0 {
            task.map_to_part(split)?;
            map.output = self.read_part(number, notation)?;
            return Ok((map, Vec::new()));
        }
        let (mut sorter, mut written) = (Sorter::new(&self.job.store), Vec::new());
        let runs =
            task.map_to_runs_watched(split, &mut sorter, &mut |lines| written.extend(lines))?;
        map.output = self.cut(&written, &wiring.map_output, notation, |key| {
            wiring.partitioner.partition(key.into(), *reducers) as usize
        })?;
        for runs in sort::by_partition(runs.clone()) {
            let partition = runs[0].partition() as usize;
            map.sent.extend(self.read(runs, partition)?);
        }
        Ok((map, runs))
    }

    fn read(&self, runs: Vec<SortedRun>, partition: usize) -> Result<Vec<TracedRecord>> {
        let StreamJob { settings, reducer, store, .. } = self.job;
        let joiner =
            if reducer.is_some() { &settings.wiring.reduce_input } else { &settings.wiring.part };
        let cutter = KeyCutter::new(joiner.separator.clone(), 1);
        let (mut merger, mut records) = (store.merge(runs)?, Vec::new());
        while let Some(record) = merger.next_record()? {
            let cut = shuffle::unpack(record, &settings.wiring.comparator);
            records.push(TracedRecord::new(cut, &cutter, self.programs.notations[1], partition));
        }
        Ok(records)
    }

    fn read_part(&mut self, number: usize, notation: Notation) -> Result<Vec<TracedRecord>> {
        let StreamJob { settings, reducer, .. } = self.job;
        let mut text = Vec::new();
        for entry in self.parts.read_dir()? {
            let path = entry?.path();
            if path.file_stem().is_some_and(|name| *name == *format!("part-{number:05}")) {
                local::open(path)?.read_to_end(&mut text)?;
            }
        }
        let fields =
            if reducer.is_some() { settings.reduce_key_fields } else { settings.map_key_fields };
        // Under `keyonlytext` the part has no separator of its own.
        let separator = Some(settings.wiring.part.separator.clone()).filter(|it| !it.is_empty());
        let cutter = KeyCutter::new(separator.unwrap_or_else(|| "\t".into()), fields);
        self.cut(&text, &cutter, notation, |_| number)
    }

    fn cut(
        &mut self,
        lines: &[u8],
        cutter: &KeyCutter,
        notation: Notation,
        partition: impl Fn(&[u8]) -> usize,
    ) -> Result<Vec<TracedRecord>> {
        let mut records = Vec::new();
        cutter.cut(lines, |cut| {
            records.push(TracedRecord::new(cut, cutter, notation, partition(&cut.key())));
            self.records += 1;
            ensure!(
                self.records <= MOST_RECORDS,
                "a step writes over {}, too many for a page: trace fewer lines with --lines",
                counted(MOST_RECORDS, "record")
            );
            Ok(())
        })?;
        Ok(records)
    }
}

impl TracedRecord {
    fn new(cut: CutLine, cutter: &KeyCutter, notation: Notation, partition: usize) -> TracedRecord {
        let (key, value) = (cut.key().to_vec(), cutter.value(cut).to_vec());
        let (line, shown) =
            (cut.line[..cut.line.len() - 1].into(), Shown::new(&key, &value, notation));
        TracedRecord { line, key, value, partition, shown }
    }

    pub fn pair(&self) -> (&[u8], &[u8]) {
        (&self.key, &self.value)
    }
}

/// Where the stretches of `items` lie that have one `mark`.
fn stretches<'a, T, M: PartialEq>(items: &'a [T], mark: impl Fn(&'a T) -> M) -> Vec<Range<usize>> {
    let starts = (0..items.len()).filter(|&at| at == 0 || mark(&items[at - 1]) != mark(&items[at]));
    starts.chain([items.len()]).tuple_windows().map(|(start, end)| start..end).collect()
}
