//! The `local` engine: a step as `mrp stream`.

use std::path::Path;

use anyhow::Result;

use crate::driver::engine::Engine;
use crate::driver::plan::{Plan, StepReport};
use crate::driver::shell::quoted;
use crate::driver::step::Step;
use crate::local;

pub struct Local;

impl Engine for Local {
    fn run(&self, step: &Step, plan: &Plan) -> Result<StepReport> {
        let report = local::run(&local::Settings::parse(&step.flags.words())?)
            .map_err(|error| without_dead_rerun(error, step, plan))?;
        Ok(StepReport {
            shuffled_bytes: Some(report.shuffled_bytes),
            peak_memory: [report.map.peak_memory, report.reduce.peak_memory],
            counters: report.counters,
            ..StepReport::default()
        })
    }

    fn command(&self, step: &Step, _: &Plan) -> Result<String> {
        Ok(format!("mrp stream {}", quoted(&step.flags.words())?))
    }
}

/// A command that reruns a failed task is no use once the files that it reads are deleted.
fn without_dead_rerun(error: anyhow::Error, step: &Step, plan: &Plan) -> anyhow::Error {
    let mut paths = step.flags.all("input").chain(step.flags.all("files"));
    let is_dead = !plan.keep_work && paths.any(|path| Path::new(path).starts_with(&plan.work));
    match error.downcast_ref() {
        Some(local::TaskFailure { task, cause, .. }) if is_dead => anyhow::anyhow!(
            "{task} failed: {cause}\nAdd --keep-work for a command that runs only this task."
        ),
        _ => error,
    }
}
