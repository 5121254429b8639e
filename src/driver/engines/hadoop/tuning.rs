//! Streaming's settings on a cluster. A script's `-D`, and then the user's, win over them.

use crate::driver::plan::Plan;

/// A task's JVM takes seconds to start, in which our mappers read a whole HDFS block.
const SPLIT_BYTES: u64 = 512 << 20;
/// Input for each reducer. Our mappers combine, so with less a reducer does little but start.
const REDUCER_BYTES: u64 = 1 << 30;
const MOST_REDUCERS: u64 = 500;
/// Up to here, running the tasks in turn inside the master beats starting containers for them.
const UBER_BYTES: u64 = 32 << 20;

pub const UBER: &str = "mapreduce.job.ubertask.enable";
/// Hadoop reads a program's output, and writes its spills, in pieces of this size: 4 KiB by default.
pub const BUFFERS: &str = "io.file.buffer.size=131072";

/// The settings for a step that reads `bytes`.
pub fn settings(bytes: u64, plan: &Plan) -> Vec<String> {
    let maps = bytes.div_ceil(plan.split_size.unwrap_or(SPLIT_BYTES)).max(1);
    let split = plan.split_size.unwrap_or(bytes.div_ceil(maps)).max(1);
    let reducers = bytes.div_ceil(REDUCER_BYTES).clamp(1, MOST_REDUCERS);
    let reducers = plan.reducers.map_or(reducers, |given| given as u64);
    let mut settings = vec![
        // The size is `max(minsize, min(bytes / maps, block))`, so it takes both.
        format!("mapreduce.job.maps={}", bytes / split + 1),
        format!("mapreduce.input.fileinputformat.split.minsize={split}"),
        format!("mapreduce.job.reduces={reducers}"),
        // A program shares its container with the JVM, whose heap may otherwise take 80 % of it.
        "mapreduce.job.heap.memory-mb.ratio=0.6".to_owned(),
        // A site may compress by default, and the driver reads part files as lines.
        "mapreduce.output.fileoutputformat.compress=false".to_owned(),
    ];
    if bytes <= UBER_BYTES {
        settings.push(format!("{UBER}=true"));
    }
    settings
}
