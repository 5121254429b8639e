//! Map tasks, with their combiners, and reduce tasks.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::aggregate;
use super::child::Launch;
use super::counters::{FILE_INPUT, FILE_OUTPUT};
use super::environment::TaskId;
use super::feed::{Sink, feed};
use super::job::StreamJob;
use super::output::PartFile;
use super::shuffle::{self, RecordPacker, serialized_len};
use super::splits::FileSplit;
use super::workspace::Program;
use super::{Action, Counters};
use crate::sort::{self, Merger, SortedRun, Sorter};

/// A task, and what it has counted so far.
pub struct Task<'a> {
    pub(super) job: &'a StreamJob<'a>,
    id: TaskId,
    variables: Vec<(String, String)>,
    /// Its programs' counters, and Hadoop's own.
    pub counters: Counters,
    /// The most memory that one of its programs was seen to use.
    pub peak_memory: u64,
}

impl<'a> Task<'a> {
    /// Task `id` of `job`.
    pub fn new(job: &'a StreamJob<'a>, id: TaskId) -> Self {
        let variables =
            job.environment.of_task(id, job.splits.get(id.number).filter(|_| id.is_map));
        Task { job, id, variables, counters: Counters::default(), peak_memory: 0 }
    }

    /// Which task this is.
    pub fn id(&self) -> TaskId {
        self.id
    }

    /// Runs the mapper, and gives `output` its lines as they come.
    pub fn map(&mut self, split: &FileSplit, output: &mut dyn Sink) -> Result<()> {
        let StreamJob { settings, launcher, mapper, .. } = self.job;
        let mut records = 0;
        let mut input = |sink: &mut dyn Sink| {
            records = feed(split, &settings.wiring, sink, &launcher.console)?;
            Ok(())
        };
        match mapper {
            Some(mapper) => {
                let forgiving =
                    settings.properties.get("stream.minRecWrittenToEnableSkip_") == Some("0");
                let reported = self.run(mapper, forgiving, input, output)?;
                self.counters.merge(&reported);
            }
            None => input(&mut |lines: &[u8]| {
                launcher.supervisor.check().and_then(|()| output.send(lines))
            })?,
        }
        self.counters.count("Map input records", records);
        self.counters.add(FILE_INPUT, "Bytes Read", split.bytes() as i64);
        Ok(())
    }

    /// Runs the mapper of a job without reducers.
    pub fn map_to_part(&mut self, split: &FileSplit) -> Result<()> {
        let wiring = &self.job.settings.wiring;
        let mut part = self.job.part(self.id)?;
        self.map(split, &mut |lines: &[u8]| {
            part.write_records(lines, &wiring.map_output, &wiring.part)
        })?;
        self.finish_part(part, "Map output records")
    }

    /// Runs the mapper, and returns its sorted and combined output, oldest run first.
    pub fn map_to_runs(
        &mut self,
        split: &FileSplit,
        sorter: &mut Sorter,
    ) -> Result<Vec<SortedRun>> {
        self.map_to_runs_watched(split, sorter, &mut |_| ())
    }

    /// The same, and `watch` sees the mapper's lines before they are sorted.
    pub fn map_to_runs_watched(
        &mut self,
        split: &FileSplit,
        sorter: &mut Sorter,
        watch: &mut dyn FnMut(&[u8]),
    ) -> Result<Vec<SortedRun>> {
        let job = self.job;
        let (wiring, reducers) = (&job.settings.wiring, job.settings.reducers);
        let mut packer =
            RecordPacker::new(&wiring.map_output, job.reader_after(0), &wiring.comparator);
        let mut combining =
            Task { variables: self.variables.clone(), counters: Counters::default(), ..*self };
        let (mut runs, mut records, mut bytes) = (Vec::new(), 0, 0);
        self.map(split, &mut |lines: &[u8]| {
            watch(lines);
            wiring.map_output.cut(
                lines,
                #[inline(always)]
                |cut| {
                    let partition = wiring.partitioner.partition(cut.key(), reducers);
                    records += 1;
                    bytes += serialized_len(cut.key_len)
                        + serialized_len(wiring.map_output.value(cut).len());
                    packer.pack(
                        cut,
                        #[inline(always)]
                        |key_len, pieces| sorter.push(partition, key_len, pieces),
                    )?;
                    if sorter.is_full() {
                        runs.extend(combining.settle(sorter.take()?)?);
                    }
                    anyhow::Ok(())
                },
            )
        })?;
        runs.extend(combining.settle(sorter.take()?)?);
        self.counters.merge(&combining.counters);
        self.peak_memory = self.peak_memory.max(combining.peak_memory);
        self.counters.count("Map output records", records);
        // A missing value takes no bytes at all.
        self.counters.count(
            "Map output bytes",
            bytes - if wiring.map_output.is_key_only() { records } else { 0 },
        );
        Ok(runs)
    }

    /// Hands fresh runs to the store, through the combiner if there is one.
    #[cold]
    fn settle(&mut self, runs: Vec<SortedRun>) -> Result<Vec<SortedRun>> {
        let job = self.job;
        if job.combiner_passes() == 0 {
            return Ok(job.store.keep(runs)?);
        }
        let mut combined = Vec::new();
        for mut runs in sort::by_partition(runs) {
            for pass in 1..=job.combiner_passes() {
                runs = vec![match &job.combiner {
                    Some(combiner) => self.combine(combiner, runs, job.reader_after(pass))?,
                    None => self.combine_aggregates(runs)?,
                }];
            }
            combined.extend(runs);
        }
        Ok(combined)
    }

    /// Writes a map task's `runs` as its result, one partition after another.
    pub(super) fn print(&self, runs: Vec<SortedRun>) -> Result<()> {
        let mut part = self.job.part(self.id)?;
        for runs in sort::by_partition(runs) {
            let (merger, comparator) =
                (self.job.store.merge(runs)?, &self.job.settings.wiring.comparator);
            shuffle::deliver(merger, comparator, &mut |lines: &[u8]| part.write(lines), |_| ())?;
        }
        Ok(())
    }

    /// Runs the reducer on its partition's `runs`.
    pub fn reduce(&mut self, runs: Vec<SortedRun>) -> Result<()> {
        let StreamJob { settings, store, launcher, reducer, .. } = self.job;
        let wiring = &settings.wiring;
        let merger = store.merge_with_helpers(runs, self.job.merge_helpers())?;
        let mut part = self.job.part(self.id)?;
        let mut tally = shuffle::GroupCount::default();
        let advance = |records| launcher.console.advance(records);
        if settings.reducer == Action::Aggregate {
            tally = self.aggregate(merger, &mut part)?;
        } else if let Some(reducer) = reducer {
            // Hadoop starts a reducer that has no input, but listens to nothing it says.
            let is_heard = !merger.is_finished();
            let input = |sink: &mut dyn Sink| {
                tally = shuffle::deliver(merger, &wiring.comparator, sink, advance)?;
                Ok(())
            };
            let reported = self.run(reducer, false, input, &mut |lines: &[u8]| match is_heard {
                true => part.write_records(lines, &wiring.reduce_output, &wiring.part),
                false => Ok(()),
            })?;
            if is_heard {
                self.counters.merge(&reported);
            }
        } else {
            let mut write =
                |lines: &[u8]| launcher.supervisor.check().and_then(|()| part.write(lines));
            tally = shuffle::deliver(merger, &wiring.comparator, &mut write, advance)?;
            part.records = tally.records;
        }
        self.job.shuffled_bytes.fetch_add(tally.bytes, Relaxed);
        self.counters.count("Reduce input groups", tally.groups);
        self.counters.count("Reduce input records", tally.records);
        self.finish_part(part, "Reduce output records")
    }

    fn aggregate(&self, merger: Merger, part: &mut PartFile) -> Result<shuffle::GroupCount> {
        let (wiring, mut lines) = (&self.job.settings.wiring, Vec::new());
        let tally = aggregate::for_each_group(merger, wiring, |key, aggregate| {
            let (id, report) = (aggregate::id(key), aggregate.report());
            lines.extend(wiring.part.join(id.as_bytes(), report.as_bytes()).into_iter().flatten());
            if lines.len() >= shuffle::BLOCK_LEN {
                part.write(&std::mem::take(&mut lines))?;
            }
            self.job.launcher.supervisor.check()
        })?;
        part.write(&lines)?;
        part.records = tally.groups;
        self.job.launcher.console.advance(tally.records);
        Ok(tally)
    }

    /// Runs one of the task's programs, and returns the counters that it reported.
    pub(super) fn run(
        &mut self,
        program: &Program,
        may_exit_early: bool,
        input: impl FnOnce(&mut dyn Sink) -> Result<()> + Send,
        output: &mut dyn Sink,
    ) -> Result<Counters> {
        let (folder, task) = (self.job.workspace.folder(), &self.job.title(self.id));
        let launch = Launch { program, task, folder, variables: &self.variables, may_exit_early };
        let outcome = self.job.launcher.run(launch, input, output)?;
        self.peak_memory = self.peak_memory.max(outcome.peak_memory);
        Ok(outcome.counters)
    }

    fn finish_part(&mut self, part: PartFile, counter: &str) -> Result<()> {
        self.counters.count(counter, part.records);
        let is_lazy = self
            .job
            .settings
            .properties
            .get("mapreduce.output.lazyoutputformat.outputformat")
            .is_some();
        self.counters.add(FILE_OUTPUT, "Bytes Written", part.finish(is_lazy)? as i64);
        Ok(())
    }
}
