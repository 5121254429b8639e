//! `mrp stream`: any Hadoop Streaming job, on this machine.

use std::fmt::Write as _;
use std::io::Write as _;

use anyhow::Result;
use indicatif::DecimalBytes;

use crate::classroom::counted;
use crate::local::counters::{FILE_INPUT, FILE_OUTPUT, FRAMEWORK};
use crate::local::{self, Phase, Settings, StreamReport};

const HELP: &str = "\
Runs a Hadoop Streaming job on this machine, and writes the part files that Hadoop would.

Usage: mrp stream [GENERIC OPTIONS] -input PATH -output DIR -mapper COMMAND [OPTIONS]

Generic options, which must come first:
  -D NAME=VALUE         Set a property; tasks see it in their environment
  -files A,B#NAME       Put files or folders in the tasks' folder
  -archives A#NAME      The same, unpacked

Options:
  -input PATH...        Files, folders, globs or -; .gz, .bz2, .zst and .deflate are decompressed
  -output DIR           The folder to make for part-00000... and _SUCCESS
  -mapper COMMAND       Split into words at spaces and quotes, with no shell
  -combiner COMMAND     Run on each map's sorted output
  -reducer COMMAND      Or `aggregate`, or NONE for a map-only job [default: identity]
  -numReduceTasks N     [default: 1]
  -partitioner CLASS    org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  -inputformat CLASS    Of org.apache.hadoop.mapred: TextInputFormat, KeyValueTextInputFormat,
                        lib.NLineInputFormat or lib.CombineTextInputFormat
  -inputreader READER   StreamXmlRecordReader,begin=MARK,end=MARK
  -cmdenv NAME=VALUE    Set a variable for the tasks
  -file PATH            Like -files
  -lazyOutput           Make no empty part files

Properties of this runner, which Hadoop ignores:
  mrp.stream.memory.mb        The shuffle's memory budget [default: 1024]
  mrp.stream.spill.dir        Where it spills [default: the temporary folder]
  mrp.stream.tasks            How many tasks run at once [default: the number of cores]
  mrp.stream.maps             Aim for this many splits, as mapreduce.job.maps does on a cluster
  mrp.stream.combiner.passes  How often each record is combined [default: 1]
  mrp.stream.values           Their order within a key: reversed or arrival [default: reversed]
  mrp.stream.only             Run one task, such as m_000003, and print its output

Exit status: 0 on success, 1 for bad arguments or a failed job, 5 for a bad input or output path.
";

/// Runs the job that `args` describe, then prints its counters and a summary on stderr.
pub fn run(args: &[String]) -> Result<()> {
    if args.iter().any(|arg| ["-h", "-help", "--help", "-info"].contains(&arg.as_str())) {
        return Ok(std::io::stdout().write_all(HELP.as_bytes())?);
    }
    let report = local::run(&Settings::parse(args)?)?;
    // The job has succeeded, even if nobody reads this.
    let _ = std::io::stderr().write_all((counters(&report) + &summary(&report)).as_bytes());
    Ok(())
}

/// The block that Hadoop's client prints, so that scripts which read it go on working.
fn counters(report: &StreamReport) -> String {
    let mut text = format!("Counters: {}\n", report.counters.iter().count());
    let mut current_group = None;
    for (group, name, amount) in report.counters.iter() {
        if current_group.replace(group) != Some(group) {
            _ = writeln!(text, "\t{group}");
        }
        _ = writeln!(text, "\t\t{name}={amount}");
    }
    text
}

fn summary(report: &StreamReport) -> String {
    let amount = |group, name| report.counters.get(group, name).unwrap_or(0) as u64;
    let records = |name| counted(amount(FRAMEWORK, name), "record");
    let flow = |name, bytes| format!("{} ({})", records(name), DecimalBytes(bytes));
    let line = |name, phase: &Phase, input: String, output: String| {
        let (tasks, seconds) = (counted(phase.tasks, "task"), phase.time.as_secs_f64());
        format!("{name:<7}{input} -> {output}, {tasks}, {seconds:.2} s\n")
    };
    let read = flow("Map input records", amount(FILE_INPUT, "Bytes Read"));
    let written = amount(FILE_OUTPUT, "Bytes Written");
    if report.reduce.tasks == 0 {
        return line("map", &report.map, read, flow("Map output records", written));
    }
    let mapped = flow("Map output records", amount(FRAMEWORK, "Map output bytes"));
    let mut text = line("map", &report.map, read, mapped);
    if report.spilled_bytes > 0 {
        _ = writeln!(text, "sort   {} spilled to disk", DecimalBytes(report.spilled_bytes));
    }
    let groups = counted(amount(FRAMEWORK, "Reduce input groups"), "group");
    let shuffled = format!("{} in {groups}", flow("Reduce input records", report.shuffled_bytes));
    text + &line("reduce", &report.reduce, shuffled, flow("Reduce output records", written))
}
