//! The lines that tell the user how a job's steps went.

use anyhow::Result;
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use super::plan::{Plan, StepReport};
use crate::local::counters::{FRAMEWORK, is_hadoops};
use crate::system::say;
use crate::task::COUNTER_GROUP;

const PROGRESS_FILE: &str = "_progress.json";
/// Each of a job's first steps gets a line. After them, one gets it at most this often.
const FIRST_STEPS: u64 = 8;
const SECONDS_BETWEEN_LINES: f64 = 10.0;

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    steps: u64,
    left_out: u64,
    silent_seconds: f64,
    /// The line of the latest step, if it was left out.
    last_line: Option<String>,
}

pub fn start(plan: &Plan) -> Result<()> {
    plan.write(PROGRESS_FILE, &Progress::default())
}

pub fn show(report: &StepReport, plan: &Plan) -> Result<()> {
    if plan.quiet || plan.dry_run {
        return Ok(());
    }
    // Of steps that a script runs side by side, one may find the file half written.
    let mut progress: Progress = plan.read(PROGRESS_FILE).unwrap_or_default();
    progress.steps += 1;
    progress.silent_seconds += report.seconds;
    if plan.verbose
        || progress.steps <= FIRST_STEPS
        || progress.silent_seconds >= SECONDS_BETWEEN_LINES
    {
        say(line(report, plan));
        (progress.silent_seconds, progress.last_line) = (0.0, None);
    } else {
        (progress.left_out, progress.last_line) = (progress.left_out + 1, Some(line(report, plan)));
    }
    plan.write(PROGRESS_FILE, &progress)
}

/// Shows the last step, and how many were left out.
pub fn end(plan: &Plan) {
    let Progress { steps, left_out, last_line, .. } = plan.read(PROGRESS_FILE).unwrap_or_default();
    last_line.iter().for_each(say);
    if left_out > u64::from(last_line.is_some()) {
        say(format_args!("{} steps in all; --verbose shows a line for each", HumanCount(steps)));
    }
}

fn line(StepReport { name, seconds, counters, .. }: &StepReport, plan: &Plan) -> String {
    let flow = [
        ("Map input records", "records in"),
        ("Map output records", "mapped"),
        ("Reduce input records", "shuffled"),
        ("Reduce output records", "out"),
    ];
    let flow = flow.iter().filter_map(|(counter, label)| {
        Some(format!("{} {label}, ", HumanCount(counters.get(FRAMEWORK, counter)? as u64)))
    });
    let is_a_check = |name| plan.requirements.iter().any(|required| required.counter == name);
    let own = counters.iter().filter(|(group, name, _)| !is_hadoops(group) && !is_a_check(*name));
    let own = own.map(|(group, name, total)| match group {
        COUNTER_GROUP => format!("; {name}: {total}"),
        _ => format!("; {name} ({group}): {total}"),
    });
    format!("{name}: {}{seconds:.2} s{}", flow.collect::<String>(), own.collect::<String>())
}
