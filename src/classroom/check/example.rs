//! From two runs that disagree to a small example and its cure.

use std::time::Instant;

use anyhow::Result;

use super::contrast::Contrast;
use super::cures;
use super::input::CheckedInput;
use super::limits::OverLimit;
use super::report::{Fault, FaultSide};
use super::scenario::{Freedom, Scenario};
use super::shrink::shrink;
use super::trial::{Outcome, Subject};
use super::{Checker, in_parallel};
use crate::classroom::visible;
use crate::local::Settings;

const MOST_TRIES: usize = 250;
/// An input that would not shrink is not shown whole.
const MOST_LINES_PER_SPLIT: usize = 12;

impl Checker {
    /// Explains the `contrast` between the runs of `pair`, which differ only in `freedom`.
    pub(super) fn explain(
        &self,
        freedom: Freedom,
        pair: [Scenario; 2],
        mut contrast: Contrast,
    ) -> Result<Fault> {
        let (started, mut tries, mut smallest) = (Instant::now(), 0, None);
        shrink(self.input.line_count(), |kept| {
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
            let found = Contrast::of([&outcomes[0], &outcomes[1]], self.noise)?;
            let Some(found) = found.filter(|found| found.kind() == contrast.kind()) else {
                return Ok(Some(false));
            };
            (contrast, smallest) = (found, Some(input));
            Ok(Some(true))
        })?;

        let input = smallest.as_ref().unwrap_or(&self.input);
        let holds_with =
            |generic: &[&str], streaming: &[&str]| self.holds_with(generic, streaming, input, pair);
        let cure = cures::cure(freedom, pair, &contrast, &self.subject.settings, holds_with)?;
        let mut runs = pair.map(|scenario| FaultSide {
            with: scenario.describe(freedom, input.splits(&scenario).len()),
            lines: None,
            error: None,
        });
        let mut key = None;
        match contrast {
            Contrast::Failure { side, message, .. } => runs[side].error = Some(message),
            Contrast::Answers(difference) => {
                key = Some(difference.key);
                runs.iter_mut()
                    .zip(difference.lines)
                    .for_each(|(run, lines)| run.lines = Some(lines));
            }
        }
        let shown = |(_, lines): (_, Vec<&[u8]>)| {
            lines.into_iter().take(MOST_LINES_PER_SPLIT).map(visible).collect()
        };
        let splits = input.splits(&pair[1]).into_iter().map(shown).collect();
        Ok(Fault { freedom, input_lines: input.line_count(), splits, key, runs: runs.into(), cure })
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
        Ok(outcomes[0].is_ok() && Contrast::of([&outcomes[0], &outcomes[1]], self.noise)?.is_none())
    }
}

fn run_both(subject: &Subject, input: &CheckedInput, pair: [Scenario; 2]) -> Result<Vec<Outcome>> {
    in_parallel(&pair, |scenario| subject.run(input, scenario))
}
