//! What a reducer's environment promises about the records that reach it.

use anyhow::{Result, ensure};

pub(crate) const KEY_FIELD_PARTITIONER: &str =
    "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner";

/// The leading fields by which a reducer needs its records sorted and grouped.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub(super) sorted: usize,
    pub(super) grouped: usize,
    partitioned: usize,
}

impl Key {
    /// The whole line is the key, since no line has as many fields.
    pub const WHOLE_LINE: Self = Self::fields(1_000_000);

    /// A key of `count` fields: one `reduce` call for each distinct key.
    pub const fn fields(count: usize) -> Self {
        Self { sorted: count, grouped: count, partitioned: count }
    }

    /// One `reduce` call for each distinct value of the first `count` fields. The other key
    /// fields start each value, and arrive in byte order: a secondary sort.
    pub const fn grouped_by(self, count: usize) -> Self {
        assert!(0 < count && count <= self.sorted);
        Self { grouped: count, partitioned: count, ..self }
    }

    /// Keys that share their first `count` fields meet at one reducer, one after another. So it
    /// can remember something from one key to the next, as order inversion does.
    pub const fn partitioned_by(self, count: usize) -> Self {
        assert!(0 < count && count <= self.grouped);
        Self { partitioned: count, ..self }
    }

    /// The Streaming flags under which a reducer with this key streams.
    pub(super) fn flags(self) -> String {
        let Self { sorted, partitioned, .. } = self;
        let mut flags = format!("-D stream.num.map.output.key.fields={sorted}");
        if partitioned < sorted {
            flags += &format!(
                " -D mapreduce.partition.keypartitioner.options=-k1,{partitioned} \
                 -partitioner {KEY_FIELD_PARTITIONER}"
            );
        }
        flags
    }
}

pub(super) fn in_task() -> bool {
    JobSettings::of_this_process().get("mapreduce_task_id").is_some()
}

/// Whether this is a mapper, or a combiner beside one, and so sees only a part of each key's records.
pub fn in_map_task() -> bool {
    JobSettings::of_this_process().is_map_task()
}

/// How many reducers this task's job has; one in a bare pipe.
pub(crate) fn reducer_count() -> usize {
    JobSettings::of_this_process().number("mapreduce_job_reduces").unwrap_or(1).max(1)
}

/// The job's settings, as Hadoop passes them to a task.
pub(super) struct JobSettings<Lookup>(Lookup);

impl JobSettings<fn(&str) -> Option<String>> {
    pub fn of_this_process() -> Self {
        Self(|name| std::env::var(name).ok())
    }
}

impl<Lookup: Fn(&str) -> Option<String>> JobSettings<Lookup> {
    fn get(&self, name: &str) -> Option<String> {
        self.0(name).filter(|value| !value.is_empty())
    }

    fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.trim().parse().ok()
    }

    fn map_key_width(&self) -> usize {
        self.number("stream_num_map_output_key_fields").unwrap_or(1).max(1)
    }

    fn reduce_key_width(&self) -> usize {
        self.number("stream_num_reduce_output_key_fields").unwrap_or(1).max(1)
    }

    fn is_tab(&self, name: &str) -> bool {
        self.get(name).is_none_or(|separator| separator == "\t")
    }

    fn is_map_task(&self) -> bool {
        self.get("mapreduce_task_ismap").is_some_and(|is_map| is_map == "true")
    }

    /// Whether records are sure to arrive in the order that `key` needs.
    pub fn promises_order(&self, key: Key) -> bool {
        let has_combiner = self.get("mapred_combiner_class").is_some();
        self.get("mapreduce_task_id").is_some()
            && (has_combiner || !self.is_map_task())
            && self.map_key_width() >= key.sorted
            && self.get("mapreduce_job_output_key_comparator_class").is_none()
            && self.is_tab("stream_map_output_field_separator")
            && self.is_tab("stream_reduce_input_field_separator")
            // A combiner's output is cut by the reducer's rules, and is not sorted again.
            && (!has_combiner
                || (self.reduce_key_width() == self.map_key_width()
                    && self.is_tab("stream_reduce_output_field_separator")))
    }

    /// The flags that would spare the reducer its own sort.
    pub fn faster_wiring(&self, key: Key) -> String {
        if self.get("mapreduce_task_id").is_none() {
            return "LC_ALL=C sort gives the order that it needs".into();
        }
        let combiner_flag = self
            .get("mapred_combiner_class")
            .map(|_| format!("-D stream.num.reduce.output.key.fields={} ", key.sorted));
        let flags = combiner_flag.unwrap_or_default() + &key.flags();
        format!("it streams with the default comparator and {flags}")
    }

    /// Fails if one group may be spread over several reducers, which no sort can mend.
    pub fn check_partitioning(&self, key: Key) -> Result<()> {
        let reducers = self.number("mapreduce_job_reduces").unwrap_or(1);
        ensure!(
            reducers <= 1 || self.is_map_task() || self.last_partitioned_field() <= key.partitioned,
            "this job spreads one group over its {reducers} reducers, so the result would be \
             wrong; wire it with {}",
            key.flags()
        );
        Ok(())
    }

    /// The last field of a line that has a say in its partition.
    fn last_partitioned_field(&self) -> usize {
        if !self.is_tab("stream_map_output_field_separator") {
            return usize::MAX;
        }
        let by_ranges = self.get("mapred_partitioner_class").as_deref()
            == Some(KEY_FIELD_PARTITIONER)
            && self.is_tab("mapreduce_map_output_key_field_separator");
        let ranges =
            self.number("num_key_fields_for_partition").filter(|&count| count > 0).or_else(|| {
                let options = self.get("mapreduce_partition_keypartitioner_options")?;
                options.split("-k").skip(1).map(last_field_of_range).max()
            });
        ranges.filter(|_| by_ranges).unwrap_or(usize::MAX).min(self.map_key_width())
    }
}

/// The `G` of a range `F[.C][,G[.D]]`. Without one, the range runs to the end of the key.
fn last_field_of_range(range: &str) -> usize {
    let end = range.split_once(',').map_or("", |(_, end)| end);
    let digits = end.split(|character: char| !character.is_ascii_digit()).next();
    digits.and_then(|digits| digits.parse().ok()).filter(|&field| field > 0).unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TASK: (&str, &str) = ("mapreduce_task_id", "task_1_r_000000");
    const TWO_FIELDS: (&str, &str) = ("stream_num_map_output_key_fields", "2");
    const REDUCERS: (&str, &str) = ("mapreduce_job_reduces", "3");
    const PARTITIONER: (&str, &str) = ("mapred_partitioner_class", KEY_FIELD_PARTITIONER);
    const COMBINER: (&str, &str) = ("mapred_combiner_class", "PipeCombiner");
    const SECONDARY: Key = Key::fields(2).grouped_by(1);

    fn wiring(settings: &[(&str, &str)]) -> JobSettings<impl Fn(&str) -> Option<String>> {
        JobSettings(move |name: &str| {
            Some(settings.iter().find(|setting| setting.0 == name)?.1.into())
        })
    }

    #[test]
    fn order_is_promised_only_by_a_task_with_the_right_key() {
        let promises = |settings: &[_]| wiring(settings).promises_order(SECONDARY);
        assert!(promises(&[TASK, TWO_FIELDS]));
        assert!(promises(&[
            TASK,
            TWO_FIELDS,
            COMBINER,
            ("stream_num_reduce_output_key_fields", "2")
        ]));
        assert!(!promises(&[TWO_FIELDS]));
        assert!(!promises(&[TASK]));
        assert!(!promises(&[TASK, TWO_FIELDS, COMBINER]));
        assert!(!promises(&[TASK, TWO_FIELDS, ("mapreduce_task_ismap", "true")]));
        assert!(!promises(&[TASK, TWO_FIELDS, ("mapreduce_job_output_key_comparator_class", "X")]));
    }

    #[test]
    fn a_group_must_meet_at_one_reducer() {
        let meets = |settings: &[_]| wiring(settings).check_partitioning(SECONDARY).is_ok();
        let range = |range| ("mapreduce_partition_keypartitioner_options", range);
        assert!(meets(&[REDUCERS]));
        assert!(meets(&[TWO_FIELDS]));
        assert!(meets(&[REDUCERS, TWO_FIELDS, PARTITIONER, range("-k1,1")]));
        assert!(meets(&[REDUCERS, TWO_FIELDS, PARTITIONER, ("num_key_fields_for_partition", "1")]));
        assert!(!meets(&[REDUCERS, TWO_FIELDS]));
        assert!(!meets(&[REDUCERS, TWO_FIELDS, range("-k1,1")]));
        assert!(!meets(&[REDUCERS, TWO_FIELDS, PARTITIONER, range("-k1")]));
        assert!(!meets(&[REDUCERS, TWO_FIELDS, PARTITIONER, range("-k1,1 -k2,2")]));
    }
}
