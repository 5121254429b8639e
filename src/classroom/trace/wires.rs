//! The wires of a step. Each is a movement that is known to have happened: where a program's
//! output cannot be traced to its input, there is none.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::{Itertools, iproduct};

use super::notation::Kind;
use super::record::{Flow, TracedMap, TracedRecord, TracedReduce};
use super::replay::{Piece, Replayer, Subject};
use crate::local::Action;
use crate::local::environment::TaskId;
use crate::local::job::StreamJob;
use crate::local::splits::FileSplit;

/// Our reducers that make each result of a run from all the groups of that run.
const USING_ALL: [&str; 3] = ["join_reduce", "index_reduce", "stats_reduce"];
/// Our reducers that make each result from the group with its key, and from the marginal.
const USING_A_MARGINAL: [&str; 4] =
    ["relfreq_pairs_reduce", "pmi_reduce", "tfidf_reduce", "tfidf_df_reduce"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Input,
    Mapped,
    Combined,
    /// Its records are numbered by the map task that sent them.
    Arrived,
    Group,
    /// See [`TracedReduce::runs`].
    Run,
    Result,
}

/// A stage, a task's number and the number of one of its records.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(pub Stage, pub usize, pub usize);

pub struct Wire {
    pub from: Place,
    pub to: Place,
    /// The reducer that the record is meant for.
    pub partition: usize,
    /// Whether `from` is a marginal, which the reducer remembered for `to`.
    pub is_remembered: bool,
}

/// `own_reducer` is the reducer's name, if it is one of ours.
pub fn find(flow: &Flow, job: &StreamJob, replayer: &Replayer, own_reducer: &str) -> Vec<Wire> {
    let mut finder = WireFinder { job, replayer, own_reducer, wires: Vec::new() };
    for (number, map) in flow.maps.iter().enumerate() {
        finder.mapper(number, map);
        if flow.combines {
            finder.combiner(number, map);
        }
        finder.shuffle(number, map, flow);
    }
    for (number, reducer) in flow.reducers.iter().enumerate() {
        finder.reducer(number, reducer);
    }
    finder.wires
}

struct WireFinder<'a> {
    job: &'a StreamJob<'a>,
    replayer: &'a Replayer<'a>,
    own_reducer: &'a str,
    wires: Vec<Wire>,
}

impl WireFinder<'_> {
    fn join(&mut self, from: Place, to: Place, partition: usize) {
        self.wires.push(Wire { from, to, partition, is_remembered: false });
    }

    fn mapper(&mut self, number: usize, map: &TracedMap) -> Option<()> {
        let job = self.job;
        let wiring = &job.settings.wiring;
        let shares = match &job.mapper {
            None => one_each(map.lines.len(), &map.output)?,
            Some(program) => {
                let pieces = map.lines.iter().enumerate().map(|(index, line)| {
                    // Only the first line of a file may be taken for its header.
                    let start = map.split.start + index as u64;
                    let split = FileSplit { start, ..map.split.clone() };
                    let variables = job.environment.of_task(map.id, Some(&split));
                    Piece { lines: [line, &b"\n"[..]].concat(), variables }
                });
                let is_last = job.settings.reducers == 0;
                let rewriting = is_last.then_some((&wiring.map_output, &wiring.part));
                self.replayer.shares(Subject { program, rewriting }, pieces, &map.output)?
            }
        };
        for (line, share) in shares.into_iter().enumerate() {
            for index in share {
                let to = Place(Stage::Mapped, number, index);
                self.join(Place(Stage::Input, number, line), to, map.output[index].partition);
            }
        }
        Some(())
    }

    fn combiner(&mut self, number: usize, map: &TracedMap) -> Option<()> {
        let job = self.job;
        let wiring = &job.settings.wiring;
        let mut order = (0..map.output.len()).collect_vec();
        order.sort_by_cached_key(|&index| {
            let mut spelling = Vec::new();
            wiring.comparator.spell(&map.output[index].key, &mut spelling);
            (map.output[index].partition, spelling)
        });
        let groups = order.chunk_by(|&a, &b| map.output[a].key == map.output[b].key).collect_vec();
        let shares = match &job.combiner {
            // Hadoop's `aggregate`.
            None => one_each(groups.len(), &map.sent)?,
            Some(program) => {
                let pieces = groups.iter().map(|group| {
                    self.piece(group.iter().map(|&index| &map.output[index]), map.id, Some(map))
                });
                let reader =
                    if job.reducer.is_some() { &wiring.reduce_input } else { &wiring.part };
                let rewriting = Some((&wiring.reduce_output, reader));
                self.replayer.shares(Subject { program, rewriting }, pieces, &map.sent)?
            }
        };
        for (group, share) in groups.into_iter().zip(shares) {
            // A node's record passes by its messages.
            for kind in [Kind::Plain, Kind::Marginal, Kind::Node] {
                let made =
                    share.clone().filter(|&at| map.sent[at].shown.kind == kind).collect_vec();
                let read = group.iter().filter(|&&index| map.output[index].shown.kind == kind);
                let read = read.collect_vec();
                if read.len() == 1 || made.len() == 1 {
                    for (&from, to) in iproduct!(read, made) {
                        let ends = [(Stage::Mapped, from), (Stage::Combined, to)];
                        let [from, end] = ends.map(|(stage, index)| Place(stage, number, index));
                        self.join(from, end, map.sent[to].partition);
                    }
                }
            }
        }
        Some(())
    }

    /// The shuffle changes no record, so each is found again by its bytes.
    fn shuffle(&mut self, number: usize, map: &TracedMap, flow: &Flow) {
        let mut waiting =
            (0..map.output.len()).rev().into_group_map_by(|&at| map.output[at].pair());
        let receivers = flow.reducers.iter().map(|reducer| {
            let groups = reducer.groups.iter().enumerate();
            let records = groups.flat_map(|(index, group)| {
                reducer.input[group.clone()].iter().map(move |record| (record.pair(), index))
            });
            records.into_group_map()
        });
        let receivers = receivers.collect_vec();
        for (index, record) in map.sent.iter().enumerate() {
            let (arrived, partition) = (Place(Stage::Arrived, number, index), record.partition);
            if flow.combines {
                self.join(Place(Stage::Combined, number, index), arrived, partition);
            } else if let Some(from) = waiting.get_mut(&record.pair()).and_then(Vec::pop) {
                self.join(Place(Stage::Mapped, number, from), arrived, partition);
            }
            // A combiner that changes keys can scatter one key over several groups.
            let mut groups = receivers[partition].get(&record.pair()).into_iter().flatten();
            if let Ok(&group) = groups.all_equal_value() {
                self.join(arrived, Place(Stage::Group, partition, group), partition);
            }
        }
    }

    fn reducer(&mut self, number: usize, task: &TracedReduce) -> Option<()> {
        let StreamJob { settings, reducer, .. } = self.job;
        let Some(program) = reducer else {
            let shares = match settings.reducer {
                Action::Aggregate => one_each(task.groups.len(), &task.output)?,
                _ => (task.input.len() == task.output.len()).then(|| task.groups.clone())?,
            };
            self.groups_to_results(number, 0, 0, shares);
            return Some(());
        };
        let rewriting = Some((&settings.wiring.reduce_output, &settings.wiring.part));
        let (subject, id) = (Subject { program, rewriting }, TaskId { is_map: false, number });
        let records_of = |groups: &Range<usize>| {
            &task.input[task.groups[groups.start].start..task.groups[groups.end - 1].end]
        };
        let pieces = task.runs.iter().map(|run| self.piece(records_of(run).iter(), id, None));
        let shares = self.replayer.shares(subject, pieces, &task.output)?;
        for (index, (run, share)) in task.runs.iter().zip(shares).enumerate() {
            let groups = run.clone().map(|group| records_of(&(group..group + 1)).iter());
            let pieces = groups.map(|records| self.piece(records, id, None));
            match self.replayer.shares(subject, pieces, &task.output[share.clone()]) {
                Some(shares) => self.groups_to_results(number, run.start, share.start, shares),
                None => self.run_to_results(number, task, index, share),
            }
        }
        Some(())
    }

    /// The `shares` belong to the groups from `group` on, and count the results from `result` on.
    fn groups_to_results(
        &mut self,
        task: usize,
        group: usize,
        result: usize,
        shares: Vec<Range<usize>>,
    ) {
        for (group, share) in (group..).zip(shares) {
            for index in share {
                let to = Place(Stage::Result, task, result + index);
                self.join(Place(Stage::Group, task, group), to, task);
            }
        }
    }

    /// For `results` that need several groups of a run. Which of them, only our own code tells.
    fn run_to_results(
        &mut self,
        number: usize,
        task: &TracedReduce,
        run: usize,
        results: Range<usize>,
    ) {
        let head = |group: usize| &task.input[task.groups[group].start].shown;
        let is_marginal = |group| head(group).kind == Kind::Marginal;
        let uses_a_marginal = USING_A_MARGINAL.contains(&self.own_reducer);
        for result in results {
            let to = Place(Stage::Result, number, result);
            let is_used = |&group: &usize| match uses_a_marginal {
                true => {
                    is_marginal(group) || task.output[result].shown.starts_with(head(group).key())
                }
                false => USING_ALL.contains(&self.own_reducer),
            };
            let used = task.runs[run].clone().filter(is_used).collect_vec();
            if used.iter().all(|&group| is_marginal(group)) {
                self.join(Place(Stage::Run, number, run), to, number);
                continue;
            }
            self.wires.extend(used.into_iter().map(|group| {
                let from = Place(Stage::Group, number, group);
                Wire { from, to, partition: number, is_remembered: is_marginal(group) }
            }));
        }
    }

    /// `records` as a combiner of `map`, or a reducer, reads them.
    fn piece<'r>(
        &self,
        records: impl Iterator<Item = &'r TracedRecord>,
        id: TaskId,
        map: Option<&TracedMap>,
    ) -> Piece {
        let joiner = &self.job.settings.wiring.reduce_input;
        let line = |record: &TracedRecord| match map {
            Some(_) => joiner.join(&record.key, &record.value).concat(),
            None => [record.line.as_bytes(), b"\n"].concat(),
        };
        let variables = self.job.environment.of_task(id, map.map(|map| &map.split));
        Piece { lines: records.flat_map(line).collect(), variables }
    }
}

/// For a stage in which the engine itself makes one record of each of `count` pieces.
fn one_each(count: usize, output: &[TracedRecord]) -> Option<Vec<Range<usize>>> {
    (count == output.len()).then(|| (0..count).map(|index| index..index + 1).collect())
}
