//! One pass of a combiner over one partition of a map's output.

use std::collections::HashSet;

use anyhow::Result;

use super::comparator::Comparator;
use super::cut::{CutLine, Joiner, KeyCutter};
use super::feed::Sink;
use super::shuffle::{self, RecordPacker};
use super::tasks::Task;
use super::workspace::Program;
use super::{Settings, aggregate};
use crate::sort::{Merger, SortedRun};

/// How many of a combiner's first records are checked for keys that it was not given.
const CHECKED_RECORDS: u64 = 1000;

impl Task<'_> {
    /// Combines `runs` into one that holds `reader`'s lines. As on Hadoop, the combiner's output is
    /// cut by the reducer's rules, and is neither partitioned nor sorted again.
    pub fn combine(
        &mut self,
        program: &Program,
        runs: Vec<SortedRun>,
        reader: &Joiner,
    ) -> Result<SortedRun> {
        let job = self.job;
        let (wiring, store) = (&job.settings.wiring, &job.store);
        let mut writer = store.writer(runs[0].partition());
        let mut given = GivenKeys::sample(store.merge(runs.clone())?, &wiring.comparator)?;
        let merger = store.merge(runs)?;
        let mut packer = RecordPacker::new(&wiring.reduce_output, reader, &wiring.comparator);
        let (mut read, mut written) = (0, 0);
        let input = |sink: &mut dyn Sink| {
            read = shuffle::deliver(merger, &wiring.comparator, sink, |_| ())?.records;
            Ok(())
        };
        let reported = self.run(program, false, input, &mut |lines: &[u8]| {
            Ok(wiring.reduce_output.cut(lines, |cut| {
                written += 1;
                if written <= CHECKED_RECORDS && given.lacks(&cut.key(), &wiring.comparator) {
                    job.launcher.console.warn(&changed_keys_warning(job.settings));
                }
                packer.pack(cut, |key_len, pieces| writer.push(key_len, pieces))
            })?)
        })?;
        self.counters.merge(&reported);
        self.count_combined(read, written);
        Ok(writer.finish()?)
    }

    /// The combiner that comes with `-reducer aggregate`.
    pub(super) fn combine_aggregates(&mut self, runs: Vec<SortedRun>) -> Result<SortedRun> {
        let (wiring, store) = (&self.job.settings.wiring, &self.job.store);
        let mut writer = store.writer(runs[0].partition());
        let cutter = KeyCutter::new(wiring.part.separator.clone(), 1);
        let mut packer = RecordPacker::new(&cutter, &wiring.part, &wiring.comparator);
        let mut written = 0;
        let tally = aggregate::for_each_group(store.merge(runs)?, wiring, |key, aggregate| {
            for value in aggregate.values() {
                let line = &wiring.part.join(key, value.as_bytes()).concat();
                let cut = CutLine { line: line.into(), key_len: key.len() };
                packer.pack(cut, |key_len, pieces| writer.push(key_len, pieces))?;
                written += 1;
            }
            Ok(())
        })?;
        self.count_combined(tally.records, written);
        Ok(writer.finish()?)
    }

    fn count_combined(&mut self, read: u64, written: u64) {
        self.counters.count("Combine input records", read);
        self.counters.count("Combine output records", written);
    }
}

fn changed_keys_warning(settings: &Settings) -> String {
    let mut warning = String::from(
        "the combiner changes keys, and Hadoop neither partitions nor sorts its output again, so \
         a reducer may see one key in several places",
    );
    if settings.map_key_fields != settings.reduce_key_fields {
        warning += &format!(
            "; its lines are cut as a reducer's are, so add \
             -D stream.num.reduce.output.key.fields={}",
            settings.map_key_fields
        );
    }
    warning
}

/// The first keys that a combiner is given.
struct GivenKeys {
    keys: HashSet<Vec<u8>>,
    /// The sort key at which the sample ends, unless it holds every key.
    limit: Option<Vec<u8>>,
    spelling: Vec<u8>,
}

impl GivenKeys {
    fn sample(mut merger: Merger, comparator: &Comparator) -> Result<GivenKeys> {
        let mut keys = HashSet::new();
        for _ in 0..CHECKED_RECORDS {
            let Some(record) = merger.next_record()? else { break };
            keys.insert(shuffle::unpack(record, comparator).key().to_vec());
        }
        let limit = merger.next_record()?.map(|record| record.key().to_vec());
        Ok(GivenKeys { keys, limit, spelling: Vec::new() })
    }

    /// Whether the combiner was certainly not given `key`.
    fn lacks(&mut self, key: &[u8], comparator: &Comparator) -> bool {
        self.spelling.clear();
        comparator.spell(key, &mut self.spelling);
        self.limit.as_ref().is_none_or(|limit| self.spelling < *limit) && !self.keys.contains(key)
    }
}
