//! Naming the pattern that cures a fault.

use anyhow::Result;

use super::contrast::Contrast;
use super::scenario::{Freedom, Scenario};
use crate::local::Settings;
use crate::local::partitioner::Partitioner;
use crate::task::KEY_FIELD_PARTITIONER;

const PURE_TASKS: &str = "Pure tasks. Hadoop retries tasks and runs spare copies, so output must \
    follow from input alone: not from a clock, an unseeded random number, the order of a hash set, \
    or a file that another task wrote.";
const SAME_TYPE: &str = "A combiner that writes what it reads. Hadoop may skip it or feed it its \
    own output, so the mapper and the combiner must write the same kind of value. For a mean, let \
    the mapper emit (value, 1), and the combiner add up (sum, count) pairs.";
const PARTIAL_SUMS: &str = "Partial sums. A combiner may run on any part of a key's values, any \
    number of times, so its results must add up to the same whole. Add counts instead of counting \
    lines. Carry a mean as (sum, count) and divide only in the reducer: a mean of means is not the \
    mean.";
const VALUE_TO_KEY: &str = "Value-to-key conversion (secondary sort). `sort` orders whole lines, \
    but Hadoop orders only keys. Move what the order depends on into the key, and partition on \
    the first field. Or need no order: take a node's record wherever it comes among the messages, \
    sort what you collect, and break ties.";
const EMPTY_SPLIT: &str = "A guarded close. A split can own no line, so a mapper must succeed on \
    empty input, and what it emits at its end must then change nothing. It must read standard \
    input, and not open the input file itself.";
const STATELESS_MAP: &str = "A mapper that treats each line alone. It gets only a part of a file, \
    so it cannot know a line's number, its neighbours, or that its first line is a header. Put ids \
    in the data or use byte offsets (-D stream.map.input.ignoreKey=false), and know a header by \
    its text. State is safe only as in-mapper combining, whose partial results the reducer adds up.";
const LAST_GROUP: &str = "The final flush. Lines vanish as reducers are added, as when each reducer \
    forgets its last group. It sees a group end only when the next key comes, so it must emit once \
    more after its loop.";
const STRAY_LINES: &str = "Only records on standard output. Lines appear as reducers are added, as \
    when each one prints a header or a message. Send messages to standard error. If each prints its \
    own best lines, such as a top ten, add a last step with -numReduceTasks 1.";
const ONE_GROUP: &str = "Order inversion, or a second job. A reducer sees only its own keys. If it \
    needs a total first, make that total's key sort first, and partition on the field that they \
    share. A result over all keys, such as a top ten, needs a last step with -numReduceTasks 1.";
const TOTAL_ORDER: &str = "One reducer, or a total order. Each reducer orders only its own lines. \
    For one order over all of them, use -numReduceTasks 1, or give each reducer a range of keys.";
pub const COUNTERS: &str = "Counters that count records. Hadoop adds up what all tasks report, so \
    a total that steers the script must not depend on how many tasks there are, or on which records \
    a task gets together. Report an amount for each record or each key, and never in a combiner.";
pub const EMPTY_PARTITION: &str = "A guarded final flush. Hadoop starts a reducer for an empty \
    partition too, and the job fails unless it exits with 0. Emit the last group only if there \
    was one.";

/// The cure for a fault that `contrast` shows between the runs of `pair`. `holds_with` tells
/// whether they agree once the job has these generic and streaming flags too.
pub fn cure(
    freedom: Freedom,
    pair: [Scenario; 2],
    contrast: &Contrast,
    settings: &Settings,
    holds_with: impl Fn(&[&str], &[&str]) -> Result<bool>,
) -> Result<String> {
    let Settings { map_key_fields, reduce_key_fields, .. } = *settings;
    let key_width = format!("stream.num.reduce.output.key.fields={map_key_fields}");
    let first_field = "mapreduce.partition.keypartitioner.options=-k1,1";
    let hashes_wide_key =
        map_key_fields > 1 && matches!(settings.wiring.partitioner, Partitioner::Hash);
    Ok(match freedom {
        Freedom::CombinerPasses
            if map_key_fields != reduce_key_fields && holds_with(&["-D", &key_width], &[])? =>
        {
            format!(
                "A combiner that keeps its keys. Hadoop cuts a combiner's lines as it cuts a \
                 reducer's, so they lose part of their key. This example comes out right with \
                 -D {key_width}"
            )
        }
        Freedom::Reducers
            if hashes_wide_key
                && holds_with(&["-D", first_field], &["-partitioner", KEY_FIELD_PARTITIONER])? =>
        {
            format!(
                "The partitioner of order inversion and secondary sort. Hadoop hashes the whole \
                 key, so records that share only their first field reach different reducers. This \
                 example comes out right with -D {first_field} -partitioner {KEY_FIELD_PARTITIONER}"
            )
        }
        _ => general(freedom, pair, contrast).into(),
    })
}

/// The cure for a fault that no flag mends.
pub fn general(freedom: Freedom, pair: [Scenario; 2], contrast: &Contrast) -> &'static str {
    match (freedom, contrast) {
        (Freedom::Attempts, _) => PURE_TASKS,
        (Freedom::CombinerPasses, Contrast::Failure { .. }) => SAME_TYPE,
        (Freedom::CombinerPasses, _) => PARTIAL_SUMS,
        (Freedom::ValueOrder, _) => VALUE_TO_KEY,
        (Freedom::Splits, _) if pair[1].has_empty_split => EMPTY_SPLIT,
        (Freedom::Splits, _) => STATELESS_MAP,
        (Freedom::Reducers, Contrast::Answers(lines)) if lines.position.is_some() => TOTAL_ORDER,
        (Freedom::Reducers, Contrast::Answers(lines)) if lines.unmatched[1] == 0 => LAST_GROUP,
        (Freedom::Reducers, Contrast::Answers(lines)) if lines.unmatched[0] == 0 => STRAY_LINES,
        (Freedom::Reducers, _) => ONE_GROUP,
        (Freedom::EmptyPartitions, _) => EMPTY_PARTITION,
    }
}
