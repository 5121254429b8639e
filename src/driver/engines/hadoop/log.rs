//! Reading the log of Hadoop's client.

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::local::counters::{Counters, FRAMEWORK};

const MOST_LINES: usize = 15;

/// The job's id, from the line that comes just before a job is submitted.
pub fn job_id(line: &str) -> Option<&str> {
    Some(line.split_once("Submitting tokens for job: ")?.1.trim())
}

/// What a line says of the job's progress, if anything.
pub fn progress(line: &str) -> Option<&str> {
    Some(line.split_once("mapreduce.Job:  ")?.1.trim()).filter(|rest| rest.starts_with("map "))
}

/// Local mode logs a block of counters for each task too; the job's totals come last.
pub fn totals(log: &str) -> Result<Counters> {
    let counters =
        Counters::of_log(log.rsplit_once("completed successfully").unwrap_or_default().1);
    // Only a job that had no task may lack Hadoop's own counters.
    ensure!(
        counters.get(FRAMEWORK, "Map input records").is_some()
            || log.contains("number of splits:0"),
        "Hadoop's log does not show the job's counters; is its job history server running?"
    );
    Ok(counters)
}

/// The last things that went wrong: the log without its routine lines, stack traces and counters.
pub fn complaints(log: &str) -> String {
    let is_routine = |line: &str| line.contains(" INFO ") || line.contains(" WARN ");
    let lines = log.lines().filter(|line| !line.starts_with('\t'));
    let lines = lines.filter(|line| !is_routine(line) || line.contains(" failed with state "));
    digest(lines)
}

/// The last few distinct lines: each attempt of a task tends to say the same.
pub fn digest<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.filter(|line| !line.trim().is_empty()).unique().tail(MOST_LINES).join("\n")
}

#[test]
fn only_the_totals_of_the_job_are_counters() {
    let task = "INFO mapred.Task: Final Counters for attempt_1: Counters: 1\n\tmrp\n\t\tlost=1\n";
    let done = "INFO mapreduce.Job: Job job_1 completed successfully\n";
    let job = "INFO mapreduce.Job: Counters: 3\n\tMap-Reduce Framework\n\t\tMap input records=1\n\
         \tmrp\n\t\tlost=-7\n\t\tCounters: a=b=2\nINFO end\n";
    let counters = totals(&[task, done, job].concat()).unwrap();
    assert_eq!(counters.get("mrp", "lost"), Some(-7));
    assert_eq!(counters.get("mrp", "Counters: a=b"), Some(2));
    assert!(totals(&[task, done].concat()).is_err());
    let none = "INFO mapreduce.Job: Counters: 0\n";
    assert!(totals(&[task, done, none].concat()).is_err());
    assert!(
        totals(&["INFO mapreduce.JobSubmitter: number of splits:0\n", done, none].concat()).is_ok()
    );
}
