//! What a script's `step`, `counter`, `counter_options` and `discard` do.

use std::time::Instant;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::plan::{HALT_FILE, Halt, Plan, STAMPS_FILE, StepReport};
use super::resume::Replay;
use super::script::ScriptFailed;
use super::shell::{quoted, substitution};
use super::step::Step;
use super::{counters, engines, makers, progress};
use crate::local::{self, Counters, Stamp};
use crate::task::COUNTER_GROUP;

/// Runs a step in the place of the local engine. It gets the step's name and its whole command line.
pub type StandIn = fn(&Plan, &str, &[String]) -> Result<Counters>;

/// Runs the step with these Streaming `flags`, which may come in any order.
pub fn step(plan: &Plan, flags: &[String], stand_in: Option<StandIn>) -> Result<()> {
    if plan.read::<Option<Halt>>(HALT_FILE)?.is_some() {
        return Err(ScriptFailed(1).into());
    }
    let step = Step::parse(plan, flags)?;
    // A check is never resumed, and runs each step many times.
    let made_by = match stand_in {
        Some(_) => Default::default(),
        None => makers::checksums(&step, plan)?,
    };
    match Replay::of(plan)? {
        Replay::Saved(line) => {
            return match makers::change_since(&serde_json::from_str(&line)?, &step, &made_by, plan)?
            {
                Some(change) => halt(plan, Halt::Outdated(change)),
                None => plan.record(&step.name, &line),
            };
        }
        // The step that was cut short may have written a part of its output.
        Replay::CaughtUp => engines::named(plan.engine).remove(&step.name, plan)?,
        Replay::Fresh => {}
    }
    let reads_job_input = step.reads_job_input;
    let ended = run(step, plan, stand_in);
    // A status above 128 stands for a signal.
    if reads_job_input && !ended.as_ref().is_err_and(|error| local::exit_code(error) > 128) {
        if let Err(error) = plan.read::<Vec<Stamp>>(STAMPS_FILE)?.iter().try_for_each(Stamp::check)
        {
            return halt(plan, Halt::Fatal(error.to_string()));
        }
        if let Some(error) = ended.as_ref().err().filter(|_| plan.holds_failure) {
            return halt(plan, Halt::InputStep(format!("{error:#}")));
        }
    }
    let report = StepReport { made_by: Some(made_by), ..ended? };
    progress::show(&report, plan)?;
    plan.record(&report.name, &serde_json::to_string(&report)?)
}

fn run(mut step: Step, plan: &Plan, stand_in: Option<StandIn>) -> Result<StepReport> {
    let (engine, started) = (engines::named(plan.engine), Instant::now());
    step.complete(plan);
    step.flags.add_defaults(match stand_in {
        // It chooses the sizes of tasks itself, unless the user has.
        Some(_) => {
            Vec::from_iter(plan.reducers.map(|count| format!("mapreduce.job.reduces={count}")))
        }
        None => engine.sizing(&step, plan)?,
    });
    let mut report = StepReport::default();
    if !plan.dry_run {
        match stand_in {
            Some(run) => report.counters = run(plan, &step.name, &step.flags.words())?,
            None => report = engine.run(&step, plan)?,
        }
        counters::check_requirements(&step, &report.counters, plan)?;
    } else {
        let mut command = engine.command(&step, plan)?;
        if plan.keeps_logs {
            command += &format!(" 2>&1 | tee {} >&2", quoted(&[log_of(&step.name, plan)])?);
        }
        plan.print(&step.name, &command)?;
    }
    let (seconds, flags) = (started.elapsed().as_secs_f64(), step.flags.words());
    Ok(StepReport { name: step.name, seconds, flags, ..report })
}

fn log_of(step: &str, plan: &Plan) -> String {
    plan.work.join(format!("{}.log", step.replace('/', "-"))).display().to_string()
}

/// A counter's total over a finished step.
pub fn counter(plan: &Plan, step: &str, group: &str, name: &str) -> Result<i64> {
    counters::total(plan, step, group, name)
        .or_else(|error| halt(plan, Halt::Fatal(format!("{error:#}"))))
}

/// Counters as options for a task. The commands of a dry run read them from the step's log.
pub fn counter_options(plan: &Plan, step: &str, names: &[String]) -> Result<String> {
    let option = |name: &String| {
        let total = match counter(plan, step, COUNTER_GROUP, name)? {
            _ if plan.keeps_logs => substitution(&["counter", "--log", &log_of(step, plan), name]),
            total => total.to_string(),
        };
        Ok(format!("--{}={total}", name.replace(' ', "-")))
    };
    names.iter().map(option).process_results(|mut options| options.join(" "))
}

/// Deletes the output of a step that no later step reads.
pub fn discard(plan: &Plan, step: &str) -> Result<()> {
    if plan.dry_run || plan.keep_work || matches!(Replay::of(plan)?, Replay::Saved(_)) {
        return Ok(());
    }
    // Looking the step up keeps a slip in a script from deleting anything else.
    plan.report(step)?;
    engines::named(plan.engine).remove(step, plan).with_context(|| format!("discarding {step}"))
}

/// Fails without a message, and leaves the first reason for the driver.
fn halt<T>(plan: &Plan, reason: Halt) -> Result<T> {
    let first = plan.read::<Option<Halt>>(HALT_FILE)?.unwrap_or(reason);
    plan.write(HALT_FILE, &first)?;
    Err(ScriptFailed(1).into())
}
