//! Streaming's settings on a cluster. A script's `-D`, and then the user's, win over them.

use itertools::iproduct;

use super::installation;
use crate::driver::plan::Plan;
use crate::driver::step::Step;
use crate::task::allowance::{CONTAINER_MIB, PROGRAM_MIB};

/// A task's JVM takes seconds to start, in which our mappers read a whole HDFS block.
const SPLIT_BYTES: u64 = 512 << 20;
/// Input for each reducer. Our mappers combine, so with less a reducer does little but start.
const REDUCER_BYTES: u64 = 1 << 30;
const MOST_REDUCERS: u64 = 500;
/// Up to here, running the tasks in turn inside the master beats starting containers for them.
const UBER_BYTES: u64 = 32 << 20;

/// A program shares its container with the JVM, whose heap may otherwise take 80 % of it.
const HEAP_RATIO: f64 = 0.6;

pub const UBER: &str = "mapreduce.job.ubertask.enable";
/// Hadoop reads a program's output, and writes its spills, in pieces of this size: 4 KiB by default.
pub const BUFFERS: &str = "io.file.buffer.size=131072";

/// The settings for a step that reads `bytes`.
pub fn settings(bytes: u64, step: &Step, plan: &Plan) -> Vec<String> {
    let maps = bytes.div_ceil(plan.split_size.unwrap_or(SPLIT_BYTES)).max(1);
    let split = plan.split_size.unwrap_or(bytes.div_ceil(maps)).max(1);
    let reducers = bytes.div_ceil(REDUCER_BYTES).clamp(1, MOST_REDUCERS);
    let reducers = plan.reducers.map_or(reducers, |given| given as u64);
    let mut settings = vec![
        // The size is `max(minsize, min(bytes / maps, block))`, so it takes both.
        format!("mapreduce.job.maps={}", bytes / split + 1),
        format!("mapreduce.input.fileinputformat.split.minsize={split}"),
        format!("mapreduce.job.reduces={reducers}"),
        // A site may compress by default, and the driver reads part files as lines.
        "mapreduce.output.fileoutputformat.compress=false".to_owned(),
        // Only a client that finds the master before it has finished needs no history server.
        "mapreduce.client.progressmonitor.pollinterval=100".to_owned(),
    ];
    settings.extend(containers(step.commands()));
    if bytes <= UBER_BYTES {
        settings.push(format!("{UBER}=true"));
    }
    settings
}

/// What the JVMs on the nodes need in their environment. Hadoop before 3.1 ignores these.
pub fn node_environment(is_ascii: bool) -> Vec<String> {
    // YARN limits a container's address space too, and Java would reserve 1 GiB for classes.
    let mut variables = vec!["JAVA_TOOL_OPTIONS=-XX:CompressedClassSpaceSize=128m".to_owned()];
    if !is_ascii {
        // This serves Java up to 17 even on a node that lacks the locale.
        variables[0] += " -Dfile.encoding=UTF-8";
        variables.extend(installation::utf8_locale().map(|locale| format!("LC_ALL={locale}")));
    }
    let jvms = ["mapreduce.map", "mapreduce.reduce", "yarn.app.mapreduce.am"];
    iproduct!(jvms, &variables).map(|(jvm, variable)| format!("{jvm}.env.{variable}")).collect()
}

/// A `--task-memory` that the usual container cannot hold gets a larger one, with the same heap.
fn containers<'a>(commands: impl Iterator<Item = &'a str>) -> Vec<String> {
    let words = commands.flat_map(str::split_whitespace);
    let asked = words.filter_map(|word| word.strip_prefix("--task-memory=")?.parse().ok());
    let mib = CONTAINER_MIB + (asked.fold(0.0, f64::max) as u64).saturating_sub(PROGRAM_MIB);
    let ratio = (HEAP_RATIO * CONTAINER_MIB as f64 / mib as f64 * 100.0).round() / 100.0;
    let mut settings = vec![format!("mapreduce.job.heap.memory-mb.ratio={ratio}")];
    if mib > CONTAINER_MIB {
        settings.extend(["map", "reduce"].map(|task| format!("mapreduce.{task}.memory.mb={mib}")));
    }
    settings
}

#[test]
fn only_a_step_that_needs_a_larger_container_asks_for_one() {
    let settings = |command| containers(["cat", command].into_iter()).join(" ");
    assert_eq!(settings("a_map --task-memory=150"), "mapreduce.job.heap.memory-mb.ratio=0.6");
    assert_eq!(
        settings("a_map --task-memory=1174"),
        "mapreduce.job.heap.memory-mb.ratio=0.3 mapreduce.map.memory.mb=2048 \
         mapreduce.reduce.memory.mb=2048"
    );
}
