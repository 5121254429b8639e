//! `mrp check`: runs a job in the ways that Hadoop may, and explains any change in its answer.
//!
//! Each [`Scenario`] is compared with the usual one. From one that differs, the check walks back
//! to the usual one a freedom at a time. The step at which the answer changes names the freedom,
//! and its two ends are the runs for which the input is then shrunk.

mod contrast;
mod cures;
mod input;
mod one_step;
mod report;
mod scenario;
mod script;
mod script_step;
mod shrink;
mod trial;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use contrast::{Contrast, Rule};
use input::CheckedInput;
use itertools::Itertools;
use one_step::OneStep;
pub use report::{CheckReport, Verdict};
use report::{Fault, FaultSide, Status};
use scenario::{Freedom, Scenario};
pub use script::ScriptCall;
use script::WholeScript;
pub use script_step::stand_in;
pub use trial::Answer;
use trial::Outcome;

use super::watch::{Limits, OverLimit, Watch};
use super::{Likeness, LikenessOptions, Tolerance};
use crate::local::supervisor::Supervisor;

/// What the order of additions does to a double.
const NOISE: Tolerance = Tolerance { absolute: 1e-12, relative: 1e-9, last_digit: false };

/// The options of a check, besides the job's own flags.
#[derive(clap::Args, Clone, Debug)]
pub struct CheckOptions {
    /// Also compare with this right answer: a file or an output folder
    #[arg(long, value_name = "PATH")]
    pub expected: Option<PathBuf>,

    #[command(flatten)]
    likeness: LikenessOptions,

    /// Make the order of the lines part of the answer
    #[arg(long)]
    ordered: bool,

    /// Fail if the usual run shuffles more records than this; it grades local aggregation
    #[arg(long, value_name = "RECORDS")]
    pub max_shuffled: Option<u64>,

    /// Pipe each answer through this shell command first, if a later step finishes it
    #[arg(long, value_name = "COMMAND")]
    then: Option<String>,

    /// The random seed for the order of values and for the mixed runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The number of runs that vary splits, reducers, combining and order all at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(..=100))]
    mixes: u32,

    /// One run gives each line a split of its own; of a larger input it takes this many lines
    #[arg(long, value_name = "LINES", default_value_t = 256, value_parser = clap::value_parser!(u32).range(2..=1000))]
    finest: u32,

    #[command(flatten)]
    pub(super) limits: Limits,
}

impl CheckOptions {
    fn rule(&self, last_digit: bool) -> Rule {
        let tolerance = Some(Tolerance { last_digit, ..self.likeness.tolerance.or(NOISE) });
        Rule { likeness: Likeness { tolerance, ..self.likeness.given() }, is_ordered: self.ordered }
    }

    /// How many runs may go on at once.
    fn threads(&self) -> usize {
        if self.limits.is_alone {
            1
        } else {
            std::thread::available_parallelism().map_or(1, usize::from)
        }
    }

    /// The finest run starts many more programs than the others, which have up to five splits.
    fn watch(&self, scenario: &Scenario) -> Watch {
        let factor = if scenario.pieces == Scenario::FINEST { self.finest.div_ceil(5) } else { 1 };
        let time_limit = self.limits.time_limit.saturating_mul(factor);
        Watch::new(Some(Limits { time_limit, ..self.limits }))
    }
}

/// What is to be checked.
pub enum Target {
    /// One step, as the flags of `mrp stream`.
    Step(Vec<String>),
    /// All the steps of a job.
    Script(ScriptCall),
}

/// A job that can be run in any scenario.
trait Checkable: Sync {
    /// Whether two runs at once may disturb each other, through files of their own.
    const MAY_COLLIDE: bool;

    fn usual(&self) -> Scenario;

    /// Whether the input has too many lines to give each a split.
    fn has_sample(&self) -> bool;

    /// An error is no fault of this run alone: a limit, a signal, or trouble of the machine's.
    fn run(&self, scenario: &Scenario) -> Result<Outcome>;

    /// Notes the job's size and freedoms. The usual run has been tried by then.
    fn describe(&self, report: &mut CheckReport);

    /// Explains the `contrast` between the runs of `pair`, which differ only in `freedom`.
    fn explain(&self, freedom: Freedom, pair: [Scenario; 2], contrast: Contrast) -> Result<Fault>;
}

/// Checks a job. An error is the caller's mistake, never the job's.
pub fn check(target: &Target, options: &CheckOptions) -> Result<CheckReport> {
    crate::driver::list_inputs(options.expected.as_slice())?;
    match check_alone(target, options)? {
        (report, Some(answer)) => report.compared(&answer.path, options),
        (report, None) => Ok(report),
    }
}

/// The same without a look at the expected answer. It also returns the job's own, if it has one.
pub fn check_alone(
    target: &Target,
    options: &CheckOptions,
) -> Result<(CheckReport, Option<Answer>)> {
    let signals = Supervisor::new()?;
    let mut report = CheckReport::new(options.seed);
    match target {
        Target::Script(call) => {
            Checker::check(WholeScript::new(call, options)?, report, options, signals)
        }
        Target::Step(flags) => {
            let settings = super::settings_without_output(flags)?;
            let input = CheckedInput::read(&settings)?;
            ensure!(input.line_count() > 0, "the input has no lines, so there is nothing to check");
            report.input_lines = input.line_count();
            report.freedoms = one_step::freedoms(&settings, &input)?;
            report.warnings.clone_from(&settings.warnings);
            match OneStep::new(settings, input, options.clone()) {
                Ok(step) => Checker::check(step, report, options, signals),
                Err(error) => Ok((report.ended(Verdict::JobFails, format!("{error:#}")), None)),
            }
        }
    }
}

struct Checker<'a, J> {
    job: J,
    options: &'a CheckOptions,
    outcomes: HashMap<Scenario, Outcome>,
    /// Whether two runs have differed in nothing but last digits.
    is_rounded: bool,
    /// Catches a signal between runs, so that temporary files are still removed.
    signals: Arc<Supervisor>,
}

impl<'a, J: Checkable> Checker<'a, J> {
    fn check(
        job: J,
        mut report: CheckReport,
        options: &'a CheckOptions,
        signals: Arc<Supervisor>,
    ) -> Result<(CheckReport, Option<Answer>)> {
        let mut scenarios = vec![job.usual()];
        let mut checker =
            Checker { job, options, outcomes: HashMap::new(), is_rounded: false, signals };
        let result = checker.vary(&mut report, &mut scenarios);
        checker.signals.verdict()?;
        (report.runs, report.is_rounded) = (checker.outcomes.len(), checker.is_rounded);
        let failure = checker.outcomes.get(&scenarios[0]).and_then(|it| it.as_ref().err().cloned());
        let whole = scenarios.iter().filter(|scenario| !scenario.is_on_sample);
        let answer = whole.filter_map(|it| checker.outcomes.remove(it)?.ok()).next();
        if let Some(answer) = &answer {
            (report.shuffled, report.max_shuffled) =
                (Some(answer.shuffled()), options.max_shuffled);
            report.warnings.extend(answer.warnings.iter().sorted().dedup().cloned());
            report
                .warnings
                .extend(answer.hints.iter().filter(|_| !report.faults.is_empty()).cloned());
            if is_empty(answer)? {
                report.warnings.push("the answer is empty, so there was little to compare".into());
            }
        }
        if report.is_rounded {
            report
                .warnings
                .push("runs differed by one in a last digit, which is taken for rounding".into());
        }
        let report = match (result, failure) {
            (Err(error), _) => report.ended(Verdict::OverLimit, error.downcast::<OverLimit>()?.0),
            (_, Some(failure)) if report.faults.is_empty() => {
                report.ended(Verdict::JobFails, failure.message)
            }
            _ => report.judged(),
        };
        Ok((report, answer))
    }

    /// Adds the other `scenarios` to the usual one, and notes the faults that they show.
    fn vary(&mut self, report: &mut CheckReport, scenarios: &mut Vec<Scenario>) -> Result<()> {
        let (usual, seed) = (self.job.usual(), self.options.seed);
        let first = self.run(&[usual]);
        self.job.describe(report);
        first?;
        let open = report.freedoms.iter().filter(|finding| finding.status == Status::Untried);
        let open = open.map(|finding| finding.freedom).collect_vec();
        scenarios.extend(open.iter().flat_map(|freedom| usual.variations(*freedom, seed)));
        scenarios.extend((0..self.options.mixes).map(|number| usual.mix(&open, seed, number)));
        self.run(scenarios)?;
        for scenario in &*scenarios {
            self.find_fault(*scenario, &mut report.faults)?;
            if report.faults.iter().any(|fault| fault.freedom == Freedom::Attempts) {
                // With answers that change by themselves, no other comparison means anything.
                return Ok(());
            }
        }
        if self.outcomes.values().all(Result::is_err) {
            return Ok(());
        }
        if open.contains(&Freedom::Splits)
            && report.faults.iter().all(|it| it.freedom != Freedom::Splits)
        {
            let finest = usual.finest(self.job.has_sample());
            self.run(&[finest])?;
            self.find_fault(finest, &mut report.faults)?;
        }
        for finding in report.freedoms.iter_mut().filter(|finding| open.contains(&finding.freedom))
        {
            finding.status = Status::Holds;
        }
        if usual.reducers > 1
            && self.contrast([usual, Scenario { reducers: 1, ..usual }])?.is_some()
        {
            report.warnings.push(format!(
                "the job fixes {} reducers, but with one it ends otherwise; if that is not meant, \
                 check it without fixing the number",
                usual.reducers
            ));
        }
        Ok(())
    }

    /// Adds the fault that `scenario` shows, unless its freedom is among the `known`.
    fn find_fault(&mut self, scenario: Scenario, known: &mut Vec<Fault>) -> Result<()> {
        let is_new = |freedom| known.iter().all(|fault| fault.freedom != freedom);
        let fault = self.fault_of(scenario, is_new)?.filter(|fault| is_new(fault.freedom));
        known.extend(fault);
        Ok(())
    }

    fn fault_of(
        &mut self,
        scenario: Scenario,
        is_new: impl Fn(Freedom) -> bool,
    ) -> Result<Option<Fault>> {
        if let Err(failure) = &self.outcomes[&scenario]
            && failure.is_of_empty_partition
        {
            let freedom = Freedom::EmptyPartitions;
            let error = Some(failure.message.clone());
            let runs = vec![FaultSide { with: scenario.describe(freedom, 0), lines: None, error }];
            let fault = Fault::new(freedom, runs, cures::EMPTY_PARTITION.into());
            return Ok(Some(Fault { step: failure.step.clone(), ..fault }));
        }
        let usual = Scenario { is_on_sample: scenario.is_on_sample, ..self.job.usual() };
        let Some(contrast) = self.contrast([usual, scenario])? else { return Ok(None) };
        if scenario.attempt > 0 {
            return self.job.explain(Freedom::Attempts, [usual, scenario], contrast).map(Some);
        }
        let mut further = scenario;
        for (freedom, nearer) in scenario.way_back(usual) {
            let pair = [nearer, std::mem::replace(&mut further, nearer)];
            if let Some(contrast) = self.contrast(pair)? {
                let is_of_empty_partition = contrast.kind().is_some_and(|(_, is_it)| is_it);
                let is_wanted = is_new(freedom) && !is_of_empty_partition;
                return is_wanted.then(|| self.job.explain(freedom, pair, contrast)).transpose();
            }
        }
        // Only small steps that add up lead here, and each of them is rounding.
        Ok(None)
    }

    fn contrast(&mut self, pair: [Scenario; 2]) -> Result<Option<Contrast>> {
        if pair[0] == pair[1] {
            return Ok(None);
        }
        pair.iter().try_for_each(|scenario| self.run(&[*scenario]))?;
        let outcomes = pair.each_ref().map(|scenario| &self.outcomes[scenario]);
        if Contrast::of(outcomes, self.options.rule(false))?.is_none() {
            return Ok(None);
        }
        let contrast = Contrast::of(outcomes, self.options.rule(true))?;
        self.is_rounded |= contrast.is_none();
        Ok(contrast)
    }

    fn run(&mut self, scenarios: &[Scenario]) -> Result<()> {
        let new = scenarios.iter().copied().unique();
        let new = new.filter(|scenario| !self.outcomes.contains_key(scenario)).collect_vec();
        let run =
            |scenario: &Scenario| self.signals.verdict().and_then(|()| self.job.run(scenario));
        let threads = self.options.threads().min(new.len());
        for (scenario, mut outcome) in new.iter().zip(in_parallel(&new, threads, run)?) {
            if J::MAY_COLLIDE && threads > 1 {
                let outcomes = [&self.outcomes[&self.job.usual()], &outcome];
                if Contrast::of(outcomes, self.options.rule(false))?.is_some() {
                    outcome = run(scenario)?;
                }
            }
            self.outcomes.insert(*scenario, outcome);
        }
        Ok(())
    }
}

fn is_empty(answer: &Answer) -> Result<bool> {
    Ok(super::diff::diff([&answer.path; 2], Likeness::default(), |_, _| Ok(()))?.lines[0] == 0)
}

/// Maps `items` on several `threads`, and starts no more of them after an error.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (queue, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..threads.min(items.len()) {
            crate::system::spawn_in(scope, || {
                while let Some((index, item)) = next() {
                    let result = work(item);
                    if result.is_err() {
                        queue.lock().unwrap().by_ref().for_each(drop);
                    }
                    done.lock().unwrap().push((index, result));
                }
            })?;
        }
        anyhow::Ok(())
    })?;
    let done = done.into_inner().unwrap().into_iter().sorted_by_key(|(index, _)| *index);
    done.map(|(_, result)| result).collect()
}
