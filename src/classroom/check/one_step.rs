//! Checking one step, and going from two runs that disagree to a small example and its cure.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::contrast::Contrast;
use super::input::CheckedInput;
use super::report::{CheckReport, Fault, Finding, Status};
use super::scenario::{Freedom, Scenario};
use super::shrink::shrink;
use super::trial::{Outcome, Subject};
use super::{CheckOptions, Checkable, cures, in_parallel};
use crate::classroom::visible;
use crate::classroom::watch::OverLimit;
use crate::local::arguments::Arguments;
use crate::local::supervisor::Supervisor;
use crate::local::{Action, Settings};

const MOST_TRIES: usize = 250;
/// An input that would not shrink is not shown whole.
const MOST_LINES_PER_SPLIT: usize = 12;

/// Which freedoms Hadoop has with this step.
pub fn freedoms(settings: &Settings, input: &CheckedInput) -> Result<Vec<Finding>> {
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

/// A Streaming job and its input.
pub struct OneStep {
    subject: Subject,
    input: CheckedInput,
    sample: Option<(Vec<usize>, CheckedInput)>,
    signals: Arc<Supervisor>,
}

impl Checkable for OneStep {
    const MAY_COLLIDE: bool = false;

    fn usual(&self) -> Scenario {
        let settings = &self.subject.settings;
        Scenario::usual(settings.combiner != Action::Identity, settings.reducers)
    }

    fn has_sample(&self) -> bool {
        self.sample.is_some()
    }

    fn run(&self, scenario: &Scenario) -> Result<Outcome> {
        self.subject.run(self.input_of(scenario), scenario)
    }

    fn describe(&self, _: &mut CheckReport) {}

    fn explain(
        &self,
        freedom: Freedom,
        pair: [Scenario; 2],
        mut contrast: Contrast,
    ) -> Result<Fault> {
        let (started, mut tries, mut smallest) = (Instant::now(), 0, None);
        let lines = match &self.sample {
            Some((lines, _)) if pair[1].is_on_sample => lines.clone(),
            _ => Vec::from_iter(0..self.input.line_count()),
        };
        shrink(lines, |kept| {
            tries += 1;
            if tries > MOST_TRIES || started.elapsed() > self.subject.options.limits.time() {
                return Ok(None);
            }
            self.signals.verdict()?;
            let input = self.input.subset(kept)?;
            let outcomes = match run_both(&self.subject, &input, pair) {
                Err(error) if error.is::<OverLimit>() => return Ok(None),
                outcomes => outcomes?,
            };
            let found = self.contrast(&outcomes)?;
            let Some(found) = found.filter(|found| found.kind() == contrast.kind()) else {
                return Ok(Some(false));
            };
            (contrast, smallest) = (found, Some(input));
            Ok(Some(true))
        })?;

        let input = smallest.as_ref().unwrap_or(self.input_of(&pair[1]));
        let holds_with =
            |generic: &[&str], streaming: &[&str]| self.holds_with(generic, streaming, input, pair);
        let cure = cures::cure(freedom, pair, &contrast, &self.subject.settings, holds_with)?;
        let (key, runs) =
            contrast.shown(pair.map(|it| it.describe(freedom, input.splits(&it).len())));
        let shown = |(_, lines): (_, Vec<&[u8]>)| {
            lines.into_iter().take(MOST_LINES_PER_SPLIT).map(visible).collect()
        };
        let splits = input.splits(&pair[1]).into_iter().map(shown).collect();
        let (input_lines, of_lines) = (input.line_count(), self.input.line_count());
        Ok(Fault { input_lines, of_lines, splits, key, ..Fault::new(freedom, runs, cure) })
    }
}

impl OneStep {
    /// Fails if a program cannot start.
    pub fn new(settings: Settings, input: CheckedInput, options: CheckOptions) -> Result<OneStep> {
        let sample = input.sample(options.finest as usize)?;
        Ok(OneStep {
            subject: Subject::new(settings, options)?,
            input,
            sample,
            signals: Supervisor::new()?,
        })
    }

    fn input_of(&self, scenario: &Scenario) -> &CheckedInput {
        self.sample
            .as_ref()
            .filter(|_| scenario.is_on_sample)
            .map_or(&self.input, |(_, input)| input)
    }

    /// The fault that the runs of `pair` show, if they differ.
    pub fn fault(&self, freedom: Freedom, pair: [Scenario; 2]) -> Result<Option<Fault>> {
        let outcomes = run_both(&self.subject, self.input_of(&pair[1]), pair)?;
        let contrast = self.contrast(&outcomes)?;
        contrast.map(|contrast| self.explain(freedom, pair, contrast)).transpose()
    }

    fn contrast(&self, outcomes: &[Outcome]) -> Result<Option<Contrast>> {
        Contrast::of([&outcomes[0], &outcomes[1]], self.subject.options.rule(true))
    }

    fn holds_with(
        &self,
        generic: &[&str],
        streaming: &[&str],
        input: &CheckedInput,
        pair: [Scenario; 2],
    ) -> Result<bool> {
        let Subject { settings, options, .. } = &self.subject;
        let given = settings.args.iter().map(String::as_str);
        let flags = generic.iter().copied().chain(given).chain(streaming.iter().copied());
        let settings = Settings::parse(&Vec::from_iter(flags.map(String::from)))?;
        let outcomes = run_both(&Subject::new(settings, options.clone())?, input, pair)?;
        Ok(outcomes[0].is_ok() && self.contrast(&outcomes)?.is_none())
    }
}

fn run_both(subject: &Subject, input: &CheckedInput, pair: [Scenario; 2]) -> Result<Vec<Outcome>> {
    in_parallel(&pair, subject.options.threads(), |scenario| subject.run(input, scenario))
}
