//! `mrp check`: runs a job in the ways that Hadoop may, and explains any change in its answer.
//!
//! Each [`Scenario`] is compared with the usual one. From one that differs, the check walks back
//! to the usual one a freedom at a time. The step at which the answer changes names the freedom,
//! and its two ends are the runs for which the input is then shrunk.

mod contrast;
mod cures;
mod example;
mod input;
mod limits;
mod report;
mod scenario;
mod shrink;
mod trial;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use contrast::{Contrast, Difference};
use input::CheckedInput;
use itertools::Itertools;
use limits::{Limits, OverLimit};
pub use report::{CheckReport, Verdict};
use report::{Fault, FaultSide, Finding, Status};
use scenario::{Freedom, Scenario};
use trial::{Outcome, Subject};

use super::{Tolerance, ToleranceOptions};
use crate::local::arguments::Arguments;
use crate::local::supervisor::Supervisor;
use crate::local::{Action, Settings};

/// What the order of additions does to a double.
const NOISE: Tolerance = Tolerance { absolute: 1e-12, relative: 1e-9, last_digit: false };

/// The options of a check, besides the job's own flags.
#[derive(clap::Args, Clone, Debug)]
pub struct CheckOptions {
    /// Also compare with this right answer: a file or an output folder
    #[arg(long, value_name = "PATH")]
    expected: Option<PathBuf>,

    #[command(flatten)]
    tolerance: ToleranceOptions,

    /// Fail if the usual run shuffles more records than this; it grades local aggregation
    #[arg(long, value_name = "RECORDS")]
    max_shuffled: Option<u64>,

    /// Pipe each answer through this shell command first, if a later step finishes it
    #[arg(long, value_name = "COMMAND")]
    then: Option<String>,

    /// The random seed for the order of values and for the mixed runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The number of runs that vary splits, reducers, combining and order all at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(..=100))]
    mixes: u32,

    #[command(flatten)]
    limits: Limits,
}

/// Checks the job of these Streaming `flags`. An error is the caller's mistake, never the job's.
pub fn check(flags: &[String], options: &CheckOptions) -> Result<CheckReport> {
    let signals = Supervisor::new()?;
    let settings = super::settings_without_output(flags)?;
    if let Some(expected) = &options.expected {
        crate::driver::list_inputs(std::slice::from_ref(expected))?;
    }
    let input = CheckedInput::read(&settings)?;
    let mut report = CheckReport::new(options.seed, input.line_count(), settings.warnings.clone());
    report.freedoms = freedoms(&settings, &input)?;
    let usual = Scenario::usual(settings.combiner != Action::Identity, settings.reducers);
    let subject = match Subject::new(settings, options.clone()) {
        Ok(subject) => subject,
        Err(error) => return Ok(report.ended(Verdict::JobFails, format!("{error:#}"))),
    };
    let tolerance = options.tolerance.or(NOISE);
    let noise = Tolerance { last_digit: true, ..tolerance };
    let mut checker = Checker { subject, input, usual, noise, outcomes: HashMap::new(), signals };
    let result = checker.fill(&mut report, options, tolerance);
    checker.signals.verdict()?;
    report.runs = checker.outcomes.len();
    match result {
        Ok(None) => Ok(report.judged()),
        Ok(Some(failure)) => Ok(report.ended(Verdict::JobFails, failure)),
        Err(error) => Ok(report.ended(Verdict::OverLimit, error.downcast::<OverLimit>()?.0)),
    }
}

/// Which freedoms Hadoop has with this job.
fn freedoms(settings: &Settings, input: &CheckedInput) -> Result<Vec<Finding>> {
    let arguments = Arguments::parse(&settings.args)?;
    let fixes_reducers = settings.reducers != 1
        || arguments.first("numReduceTasks").is_some()
        || arguments.properties().get("mapreduce.job.reduces").is_some();
    let status = |freedom| match freedom {
        Freedom::CombinerPasses if settings.combiner == Action::Identity => Status::Absent,
        Freedom::ValueOrder | Freedom::EmptyPartitions if settings.reducers == 0 => Status::Absent,
        Freedom::Splits if !input.can_be_cut() => Status::Fixed,
        Freedom::Reducers if fixes_reducers => Status::Fixed,
        Freedom::EmptyPartitions if fixes_reducers && settings.reducers == 1 => Status::Absent,
        _ => Status::Untried,
    };
    Ok(Freedom::ALL.map(|freedom| Finding { freedom, status: status(freedom) }).into())
}

struct Checker {
    subject: Subject,
    input: CheckedInput,
    usual: Scenario,
    noise: Tolerance,
    /// Of the runs on the full input.
    outcomes: HashMap<Scenario, Outcome>,
    /// Catches a signal between runs, so that temporary files are still removed.
    signals: Arc<Supervisor>,
}

impl Checker {
    /// Returns the failure, if the job fails however it is run.
    fn fill(
        &mut self,
        report: &mut CheckReport,
        options: &CheckOptions,
        tolerance: Tolerance,
    ) -> Result<Option<String>> {
        let (usual, seed) = (self.usual, options.seed);
        let open = report.freedoms.iter().filter(|finding| finding.status == Status::Untried);
        let open = open.map(|finding| finding.freedom).collect_vec();
        let mut scenarios = vec![usual];
        scenarios.extend(open.iter().flat_map(|freedom| usual.variations(*freedom, seed)));
        scenarios.extend((0..options.mixes).map(|number| usual.mix(&open, seed, number)));
        self.run(&scenarios)?;

        for scenario in &scenarios {
            let fault = self.find_fault(*scenario, &report.faults)?;
            report.faults.extend(fault);
            if report.faults.iter().any(|fault| fault.freedom == Freedom::Attempts) {
                // With answers that change by themselves, no other comparison means anything.
                return Ok(None);
            }
        }
        let Some(answer) = scenarios.iter().find_map(|it| self.outcomes[it].as_ref().ok()) else {
            let failure = self.outcomes[&usual].as_ref().err().filter(|_| report.faults.is_empty());
            return Ok(failure.map(|failure| failure.message.clone()));
        };
        for finding in report.freedoms.iter_mut().filter(|finding| open.contains(&finding.freedom))
        {
            finding.status = Status::Holds;
        }
        (report.shuffled, report.max_shuffled) = (Some(answer.shuffled), options.max_shuffled);
        report.warnings.extend(answer.warnings.iter().sorted().cloned());
        if super::diff::diff([answer.path(); 2], None, |_, _| Ok(()))?.lines[0] == 0 {
            report.warnings.push("the answer is empty, so there was little to compare".into());
        }
        if let Some(expected) = &options.expected {
            let difference = Difference::between([expected, answer.path()], tolerance)?;
            report.matches_expected = Some(difference.is_none());
            report.difference_from_expected = difference;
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
        Ok(None)
    }

    /// The fault that `scenario` shows, unless its freedom is among the `known`.
    fn find_fault(&mut self, scenario: Scenario, known: &[Fault]) -> Result<Option<Fault>> {
        let is_new = |freedom| known.iter().all(|fault| fault.freedom != freedom);
        if let Err(failure) = &self.outcomes[&scenario]
            && failure.is_of_empty_partition
        {
            let freedom = Freedom::EmptyPartitions;
            let error = Some(failure.message.clone());
            let runs = vec![FaultSide { with: scenario.describe(freedom, 0), lines: None, error }];
            let cure = cures::EMPTY_PARTITION.into();
            let fault = Fault { freedom, input_lines: 0, splits: vec![], key: None, runs, cure };
            return Ok(is_new(freedom).then_some(fault));
        }
        let Some(contrast) = self.contrast([self.usual, scenario])? else { return Ok(None) };
        if scenario.attempt > 0 {
            return self.explain(Freedom::Attempts, [self.usual, scenario], contrast).map(Some);
        }
        let mut further = scenario;
        for (freedom, nearer) in scenario.way_back(self.usual) {
            let pair = [nearer, std::mem::replace(&mut further, nearer)];
            if let Some(contrast) = self.contrast(pair)? {
                let is_of_empty_partition = contrast.kind().is_some_and(|(_, is_it)| is_it);
                let is_wanted = is_new(freedom) && !is_of_empty_partition;
                return is_wanted.then(|| self.explain(freedom, pair, contrast)).transpose();
            }
        }
        // Only small steps that add up lead here, and each of them is rounding.
        Ok(None)
    }

    fn contrast(&mut self, pair: [Scenario; 2]) -> Result<Option<Contrast>> {
        if pair[0] == pair[1] {
            return Ok(None);
        }
        self.run(&pair)?;
        Contrast::of(pair.each_ref().map(|scenario| &self.outcomes[scenario]), self.noise)
    }

    fn run(&mut self, scenarios: &[Scenario]) -> Result<()> {
        let new = scenarios.iter().copied().unique();
        let new = new.filter(|scenario| !self.outcomes.contains_key(scenario)).collect_vec();
        let outcomes = in_parallel(&new, |scenario| {
            self.signals.verdict()?;
            self.subject.run(&self.input, scenario)
        })?;
        self.outcomes.extend(new.into_iter().zip(outcomes));
        Ok(())
    }
}

/// Maps `items` on all cores, and starts no more of them after an error.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (queue, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 0..cores.min(items.len()) {
            scope.spawn(|| {
                while let Some((index, item)) = next() {
                    let result = work(item);
                    if result.is_err() {
                        queue.lock().unwrap().by_ref().for_each(drop);
                    }
                    done.lock().unwrap().push((index, result));
                }
            });
        }
    });
    let done = done.into_inner().unwrap().into_iter().sorted_by_key(|(index, _)| *index);
    done.map(|(_, result)| result).collect()
}
