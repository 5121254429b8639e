//! `mrp check run`: checking a chain or a loop of steps.
//!
//! A run applies one scenario to every step, and only the script's result is compared, so a step
//! may write partial results. If two runs differ, the step at fault is found by bisection, with
//! runs that change from one scenario to the other halfway.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;
use tempfile::TempDir;

use super::contrast::{Contrast, Difference, Rule};
use super::input::{CheckedInput, LARGEST_INPUT};
use super::one_step::OneStep;
use super::report::{CheckReport, Fault, FaultSide, Finding, Status};
use super::scenario::{Freedom, Scenario};
use super::script_step::{FOLDER_VARIABLE, StepRecord, Variation};
use super::trial::{Answer, Failure, Outcome, filter};
use super::{CheckOptions, Checkable, cures};
use crate::classroom::watch::{OverLimit, plain_launcher};
use crate::classroom::{temporary, visible};
use crate::driver::{self, SCRIPT_VARIABLE};
use crate::local::child::Launch;
use crate::local::counters::is_hadoops;
use crate::local::workspace::Program;
use crate::local::{Counters, Settings};

/// A command line of `mrp` that runs a script.
pub struct ScriptCall {
    /// The name of a job, or `run`.
    pub job: String,
    /// The words that follow.
    pub words: Vec<String>,
    /// Those of them that are inputs.
    pub inputs: Vec<PathBuf>,
    /// A copy of the job's built-in script, which runs in its place.
    pub script: Option<String>,
}

pub(super) struct WholeScript<'a> {
    call: &'a ScriptCall,
    options: &'a CheckOptions,
    /// The steps of the usual run.
    steps: OnceLock<Vec<StepRecord>>,
}

/// One run, with the output of each of its steps.
struct ScriptRun {
    outcome: Outcome,
    steps: Vec<StepRecord>,
    _folder: Arc<TempDir>,
}

impl<'a> WholeScript<'a> {
    pub fn new(call: &'a ScriptCall, options: &'a CheckOptions) -> Result<WholeScript<'a>> {
        let mut bytes = 0;
        for file in driver::list_inputs(&call.inputs)? {
            let found = file.path.metadata().ok().filter(|found| found.is_file());
            ensure!(
                found.is_some(),
                "{}: a check runs the job many times, so it needs a file",
                file.name
            );
            bytes += found.map_or(0, |found| found.len());
        }
        ensure!(bytes > 0, "the input has no lines, so there is nothing to check");
        ensure!(bytes <= LARGEST_INPUT, super::input::too_large());
        Ok(WholeScript { call, options, steps: OnceLock::new() })
    }

    /// Runs the first `varied_steps` steps in the second scenario, and the rest in the first.
    fn run_mixed(&self, pair: [Scenario; 2], varied_steps: usize) -> Result<ScriptRun> {
        let CheckOptions { seed, finest, limits, .. } = *self.options;
        let folder = Arc::new(temporary()?);
        let most_steps = self.steps.get().map_or(usize::MAX, |usual| 4 * usual.len() + 20);
        Variation { pair, varied_steps, most_steps, seed, finest, limits }
            .save_in(folder.path())?;

        let result = folder.path().join("result");
        let mut argv = vec![std::env::current_exe()?.into(), OsString::from(&self.call.job)];
        argv.extend(["--quiet", "--keep-work", "--output"].map(OsString::from));
        argv.push(result.clone().into());
        argv.extend(self.call.words.iter().map(OsString::from));
        let program = &Program { title: "the script".into(), argv, warning: None };
        let watch = self.options.watch(pair.iter().max_by_key(|it| it.pieces).unwrap_or(&pair[0]));
        let own = ["TMPDIR", FOLDER_VARIABLE]
            .map(|name| (name.into(), folder.path().display().to_string()));
        let script = self.call.script.clone().map(|script| (SCRIPT_VARIABLE.into(), script));
        let variables = &own.into_iter().chain(script).chain([watch.mark()]).collect_vec();

        let launcher = &mut plain_launcher(Duration::ZERO)?;
        launcher.output_limit = u64::from(limits.output_limit) << 20;
        let here = ".".as_ref();
        let ended = watch.over(&launcher.supervisor, || {
            let launch =
                Launch { program, task: "", folder: here, variables, may_exit_early: true };
            launcher.run(launch, |_| Ok(()), &mut |_: &[u8]| Ok(()))?;
            self.options
                .then
                .iter()
                .try_for_each(|it| filter(launcher, here, variables, it, &result))
        });
        let steps = StepRecord::all_in(folder.path());
        let last = steps.last();
        let in_step = |message: &str| match last {
            Some(step) => format!("in the step {}, {message}", step.name),
            None => message.into(),
        };
        if let Err(error) = launcher.supervisor.verdict() {
            return Err(OverLimit(in_step(&error.downcast::<OverLimit>()?.0)).into());
        }
        let outcome = match (ended, last.and_then(|step| step.failure.clone())) {
            (Ok(()), _) => {
                let mut counters = Counters::default();
                steps.iter().for_each(|step| counters.merge(&step.counters));
                let warnings = steps.iter().flat_map(|step| step.warnings.clone()).collect();
                let hints = steps
                    .iter()
                    .flat_map(|step| {
                        step.hints.iter().map(|hint| format!("in the step {}, {hint}", step.name))
                    })
                    .take(1)
                    .collect();
                Ok(Answer { path: result, warnings, counters, hints, _folder: folder.clone() })
            }
            (Err(_), Some(failure)) if last.is_some_and(|step| step.is_over_limit) => {
                return Err(OverLimit(in_step(&failure.message)).into());
            }
            (Err(_), Some(failure)) => {
                let step = last.map(|step| step.name.clone());
                Err(Failure { message: in_step(&failure.message), step, ..failure })
            }
            (Err(error), None) => Err(Failure::of(error)),
        };
        Ok(ScriptRun { outcome, steps, _folder: folder })
    }

    /// Two runs that differ in their results, and in the scenario of the one step that is returned.
    fn bisect(&self, pair: [Scenario; 2]) -> Result<(usize, [ScriptRun; 2])> {
        let mut runs = [self.run_mixed(pair, 0)?, self.run_mixed(pair, usize::MAX)?];
        let mut bounds = [0, runs[1].steps.len()];
        while bounds[1] > bounds[0] + 1 {
            let middle = bounds[0].midpoint(bounds[1]);
            let run = self.run_mixed(pair, middle)?;
            let contrast = Contrast::of([&runs[0].outcome, &run.outcome], self.options.rule(true))?;
            let side = usize::from(contrast.is_some());
            (bounds[side], runs[side]) = (middle, run);
        }
        Ok((bounds[0], runs))
    }

    /// The fault of one `step` alone, shown on a few lines of its own input.
    fn fault_of(
        &self,
        step: &StepRecord,
        freedom: Freedom,
        pair: [Scenario; 2],
        ordered: bool,
    ) -> Result<Option<Fault>> {
        let settings = Settings::parse(&step.flags)?;
        let pair = pair.map(|scenario| step.fit(scenario, &settings, self.options.finest));
        let options = CheckOptions { then: None, ordered, ..self.options.clone() };
        let input = CheckedInput::read(&settings)?;
        OneStep::new(settings, input, options)?.fault(freedom, pair)
    }

    fn writes_otherwise(&self, steps: [&StepRecord; 2]) -> Result<bool> {
        let rule = Rule { is_ordered: false, ..self.options.rule(true) };
        Ok(steps.iter().any(|step| step.failure.is_some() || !step.output.exists())
            || Difference::between(steps.map(|step| step.output.as_path()), rule)?.is_some())
    }
}

impl Checkable for WholeScript<'_> {
    const MAY_COLLIDE: bool = true;

    fn usual(&self) -> Scenario {
        Scenario::usual(true, 1)
    }

    fn has_sample(&self) -> bool {
        false
    }

    fn run(&self, scenario: &Scenario) -> Result<Outcome> {
        let ScriptRun { outcome, steps, .. } = self.run_mixed([*scenario; 2], 0)?;
        self.steps.get_or_init(|| steps);
        Ok(outcome)
    }

    fn describe(&self, report: &mut CheckReport) {
        let steps = self.steps.get().map_or(&[][..], Vec::as_slice);
        report.steps = Some(steps.iter().map(|step| step.name.clone()).collect());
        report.input_lines = steps.first().map_or(0, |step| step.input_lines);
        let of_any_step = |freedom| {
            let findings = || steps.iter().flat_map(|step| &step.freedoms);
            let is_found = |status: &Status| {
                findings().any(|it| it.freedom == freedom && it.status == *status)
            };
            let status = [Status::Untried, Status::Fixed].into_iter().find(is_found);
            Finding { freedom, status: status.unwrap_or(Status::Absent) }
        };
        report.freedoms = Freedom::ALL.map(of_any_step).into();
    }

    fn explain(&self, freedom: Freedom, pair: [Scenario; 2], contrast: Contrast) -> Result<Fault> {
        let (varied, runs) = self.bisect(pair)?;
        let both = runs[0].steps.iter().zip(&runs[1].steps).skip(varied);
        let both = both
            .take_while(|(left, right)| left.name == right.name)
            .map(<[_; 2]>::from)
            .collect_vec();
        let with = pair.map(|scenario| {
            scenario.describe(freedom, scenario.pieces.min(self.options.finest as usize))
        });
        let (mut blamed, mut fault) = (both.first(), None);
        for (later, steps) in both.iter().enumerate() {
            if self.writes_otherwise(*steps)? {
                (blamed, fault) = (Some(steps), self.fault_of(steps[0], freedom, pair, false)?);
                // It got the same lines as before, but in other files or in another order.
                if fault.is_none() && later > 0 {
                    let finest = pair[0].finest(false);
                    fault = self.fault_of(
                        steps[0],
                        Freedom::Splits,
                        [Scenario { pieces: 1, ..finest }, finest],
                        false,
                    )?;
                }
                break;
            }
            if later == 0
                && let Some(counters) = counter_fault(*steps, freedom, with.clone())
            {
                fault = Some(counters);
                break;
            }
        }
        if fault.is_none()
            && let Some(steps) = blamed
        {
            fault = self.fault_of(steps[0], freedom, pair, self.options.ordered)?;
        }
        let fault = match fault {
            Some(fault) => fault,
            None => {
                let cure = cures::general(freedom, pair, &contrast).into();
                let (key, runs) = contrast.shown(with);
                Fault { key, ..Fault::new(freedom, runs, cure) }
            }
        };
        Ok(Fault { step: blamed.map(|steps| steps[0].name.clone()), ..fault })
    }
}

/// For a step that writes the same lines in both runs, but counts otherwise.
fn counter_fault(steps: [&StepRecord; 2], freedom: Freedom, with: [String; 2]) -> Option<Fault> {
    let totals = |group, name| steps.map(|step| step.counters.get(group, name).unwrap_or(0));
    let mut all = steps.iter().flat_map(|step| step.counters.iter());
    let (group, name, _) =
        all.find(|(group, name, _)| !is_hadoops(group) && !totals(group, name).iter().all_equal())?;
    let key = format!("the counter {}", visible(name.as_bytes()));
    let side =
        |(with, total)| FaultSide { with, lines: Some(vec![format!("{total}")]), error: None };
    let runs = with.into_iter().zip(totals(group, name)).map(side).collect();
    Some(Fault { key: Some(key), ..Fault::new(freedom, runs, cures::COUNTERS.into()) })
}
