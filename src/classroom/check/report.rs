//! What a check found, as text for a student and as JSON for an autograder.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::CheckOptions;
use super::contrast::Difference;
use super::scenario::Freedom;
use crate::classroom::{clipped, counted, visible};

const WIDTH: usize = 96;
const LONGEST_LINE: usize = 200;

/// The result of a check.
#[derive(Debug, Serialize, Deserialize)]
pub struct CheckReport {
    /// The version of this layout. New fields do not change it.
    format: u32,
    /// Whether the verdict is [`Verdict::Passed`].
    pub passed: bool,
    /// The worst that was found.
    pub verdict: Verdict,
    /// Why the job failed or was stopped.
    pub error: Option<String>,
    seed: u64,
    pub(super) input_lines: usize,
    pub(super) runs: usize,
    /// The steps of a script's usual run.
    pub(super) steps: Option<Vec<String>>,
    /// Whether the runs differed in a last digit.
    pub(super) is_rounded: bool,
    pub(super) freedoms: Vec<Finding>,
    pub(super) faults: Vec<Fault>,
    pub(super) matches_expected: Option<bool>,
    pub(super) difference_from_expected: Option<Difference>,
    /// The records that reached the reducers in the usual run.
    pub(super) shuffled: Option<u64>,
    pub(super) max_shuffled: Option<u64>,
    pub(super) warnings: Vec<String>,
}

/// The worst that was found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Nothing.
    Passed,
    /// The answer is right, but too many records are shuffled for it.
    ShufflesTooMuch,
    /// The answer is always the same, but not the expected one.
    WrongAnswer,
    /// A freedom changes the answer, or makes the job fail.
    AnswerChanges,
    /// The job fails however it is run.
    JobFails,
    /// It took too much time, memory or output.
    OverLimit,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Finding {
    pub freedom: Freedom,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Status {
    Holds,
    Changes,
    /// The job's flags or input leave Hadoop no choice.
    Fixed,
    /// The job has no such stage.
    Absent,
    Untried,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Fault {
    /// The step of a script that is at fault.
    pub step: Option<String>,
    pub freedom: Freedom,
    /// The size of the shrunk input.
    pub input_lines: usize,
    /// The size of the input that it was taken from.
    pub of_lines: usize,
    /// Its lines, as the last of the runs gives them to its maps.
    pub splits: Vec<Vec<String>>,
    pub key: Option<String>,
    pub runs: Vec<FaultSide>,
    pub cure: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FaultSide {
    pub with: String,
    /// Lines of the key that the other run lacks, if both succeeded.
    pub lines: Option<Vec<String>>,
    pub error: Option<String>,
}

impl CheckReport {
    pub(super) fn new(seed: u64) -> CheckReport {
        CheckReport {
            format: 1,
            passed: false,
            verdict: Verdict::JobFails,
            error: None,
            seed,
            input_lines: 0,
            runs: 0,
            steps: None,
            is_rounded: false,
            freedoms: Vec::new(),
            faults: Vec::new(),
            matches_expected: None,
            difference_from_expected: None,
            shuffled: None,
            max_shuffled: None,
            warnings: Vec::new(),
        }
    }

    /// Of a job that did not come as far as a check.
    pub fn of_failure(verdict: Verdict, error: String) -> CheckReport {
        CheckReport::new(0).ended(verdict, error)
    }

    /// Compares the job's `answer` with the expected one, if `options` name one.
    pub fn compared(mut self, answer: &Path, options: &CheckOptions) -> Result<CheckReport> {
        if let Some(expected) = &options.expected {
            let rule = options.rule(self.is_rounded);
            self.difference_from_expected = Difference::from_expected(expected, answer, rule)?;
            self.matches_expected = Some(self.difference_from_expected.is_none());
        }
        Ok(if self.error.is_some() { self } else { self.judged() })
    }

    /// How much of the answer is the expected one, from 0 to 1.
    pub fn share_right(&self) -> f64 {
        let of_all = f64::from(self.matches_expected == Some(true));
        self.difference_from_expected.as_ref().map_or(of_all, |difference| difference.share_alike)
    }

    /// Whether some run gave an answer.
    pub fn has_answer(&self) -> bool {
        self.shuffled.is_some()
    }

    /// Whether that answer has a line.
    pub fn has_lines(&self) -> bool {
        let has_others =
            self.difference_from_expected.as_ref().is_some_and(|it| it.unmatched[1] > 0);
        self.share_right() > 0.0 || has_others
    }

    /// In a few words, why the job has not passed.
    pub fn gist(&self) -> Option<String> {
        if let Some(error) = &self.error {
            let mut lines = error.lines().map(str::trim);
            return Some(lines.next().into_iter().chain(lines.next_back()).join(": "));
        }
        let faults = self.faults.iter().map(|fault| format!("depends on {}", fault.cause()));
        let difference = self.difference_from_expected.as_ref().map(|it| match it.unmatched {
            _ if it.has_space_for_tab => "a space stands where a TAB belongs".into(),
            _ if it.position.is_some() => "the lines are in another order".into(),
            [missing, extra] => format!("lacks {} and has {extra} more", counted(missing, "line")),
        });
        let shuffled = self.shuffled.filter(|_| !self.is_frugal());
        let shuffled = shuffled.map(|count| format!("shuffles {}", counted(count, "record")));
        Some(faults.chain(difference).chain(shuffled).join("; ")).filter(|gist| !gist.is_empty())
    }

    /// Whether every run gave the same answer.
    pub fn is_stable(&self) -> bool {
        self.error.is_none() && self.faults.is_empty()
    }

    /// Whether the usual run kept to `--max-shuffled`.
    pub fn is_frugal(&self) -> bool {
        self.max_shuffled.is_none() || self.shuffled <= self.max_shuffled
    }

    pub(super) fn ended(self, verdict: Verdict, error: String) -> CheckReport {
        CheckReport { verdict, passed: false, error: Some(error), ..self.judged() }
    }

    pub(super) fn judged(mut self) -> CheckReport {
        for finding in &mut self.freedoms {
            if self.faults.iter().any(|fault| fault.freedom == finding.freedom) {
                finding.status = Status::Changes;
            }
        }
        let verdict = match (self.faults.is_empty(), self.matches_expected) {
            (false, _) => Verdict::AnswerChanges,
            (true, Some(false)) => Verdict::WrongAnswer,
            _ if !self.is_frugal() => Verdict::ShufflesTooMuch,
            _ => Verdict::Passed,
        };
        CheckReport { verdict, passed: verdict == Verdict::Passed, ..self }
    }
}

impl Display for CheckReport {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if let Some(error) = &self.error {
            let what = if self.verdict == Verdict::OverLimit { "was stopped" } else { "fails" };
            writeln!(out, "FAILED: the job {what}.")?;
            return write_error(out, "  ", error);
        }
        for Finding { freedom, status } in &self.freedoms {
            let status = match status {
                Status::Holds => "same answer",
                Status::Changes => "FAULT",
                Status::Fixed => "fixed by the job",
                Status::Absent => "does not apply",
                Status::Untried => "not judged",
            };
            writeln!(out, "{:<20}{status}", freedom.title())?;
        }
        if let Some(matches) = self.matches_expected {
            writeln!(
                out,
                "{:<20}{}",
                "expected answer",
                if matches { "matches" } else { "DIFFERS" }
            )?;
        }
        if let (Some(count), Some(most)) = (self.shuffled, self.max_shuffled) {
            let judgement = if count > most { "TOO MANY" } else { "within the limit" };
            writeln!(out, "{:<20}{judgement}: {count} of at most {most}", "records shuffled")?;
        }
        self.faults.iter().try_for_each(|fault| fault.write(out))?;
        self.difference_from_expected.iter().try_for_each(|difference| difference.write(out))?;
        writeln!(out)?;
        self.warnings.iter().try_for_each(|warning| write_error(out, "Warning: ", warning))?;
        match self.verdict {
            Verdict::Passed => {
                let steps = self.steps.as_ref().map(|steps| counted(steps.len(), "step"));
                let steps = steps.map(|steps| format!(" of {steps}")).unwrap_or_default();
                writeln!(out, "PASSED: {}{steps} gave one answer.", counted(self.runs, "run"))
            }
            Verdict::ShufflesTooMuch => writeln!(out, "FAILED: add up more before the shuffle."),
            Verdict::WrongAnswer => writeln!(out, "FAILED: the answer is not the expected one."),
            _ => writeln!(out, "FAILED: the job leans on something that Hadoop does not promise."),
        }
    }
}

impl Difference {
    fn write(&self, out: &mut Formatter) -> fmt::Result {
        let Difference { key, lines, unmatched, position, other_line, .. } = self;
        if let Some(position) = position {
            writeln!(out, "\nThe answer has the expected lines, but in another order.")?;
            writeln!(out, "  First differing line: {position}")?;
        } else {
            let [missing, extra] = unmatched.map(|count| counted(count, "line"));
            writeln!(
                out,
                "\nThe answer lacks {missing} of the expected one, and has {extra} more."
            )?;
            writeln!(out, "  First differing key: {}", clipped(key, LONGEST_LINE))?;
        }
        write_lines(out, "expected", &lines[0])?;
        match other_line {
            Some(line) => write_lines(
                out,
                "the job gave no such key, but lines such as",
                std::slice::from_ref(line),
            )?,
            None => write_lines(out, "the job gave", &lines[1])?,
        }
        if self.has_space_for_tab {
            writeln!(out, "  The job's line has a space where a TAB belongs.")?;
        }
        Ok(())
    }
}

impl Fault {
    /// One that no lines of input go with.
    pub fn new(freedom: Freedom, runs: Vec<FaultSide>, cure: String) -> Fault {
        let (input_lines, of_lines, splits) = Default::default();
        Fault { step: None, freedom, input_lines, of_lines, splits, key: None, runs, cure }
    }

    fn cause(&self) -> &'static str {
        match self.freedom {
            Freedom::Attempts => "chance",
            Freedom::CombinerPasses => "how often the combiner runs",
            Freedom::ValueOrder => "the order of a key's values",
            Freedom::Splits => "where the input is split",
            Freedom::Reducers => "the number of reducers",
            Freedom::EmptyPartitions => "whether every reducer gets a record",
        }
    }

    fn write(&self, out: &mut Formatter) -> fmt::Result {
        let subject = if self.key.is_some() { "The answer" } else { "Whether the job succeeds" };
        writeln!(out, "\n{subject} depends on {}.", self.cause())?;
        if let Some(step) = &self.step {
            writeln!(out, "  The step at fault is {}.", visible(step.as_bytes()))?;
        }
        let whose = if self.step.is_some() { "its" } else { "the" };
        if !self.splits.is_empty() {
            let all = counted(self.of_lines, "line");
            writeln!(out, "  It shows on {} of {whose} input's {all}:", self.input_lines)?;
        }
        for (number, lines) in self.splits.iter().enumerate() {
            let mut label = format!("map {number}");
            if lines.is_empty() {
                writeln!(out, "    {label} has no line")?;
            }
            for line in lines {
                writeln!(out, "    {label} | {}", clipped(line, LONGEST_LINE))?;
                label = " ".repeat(label.len());
            }
        }
        if let Some(key) = &self.key {
            writeln!(out, "  First differing key: {}", clipped(key, LONGEST_LINE))?;
        }
        for FaultSide { with, lines, error } in &self.runs {
            match (lines, error) {
                (Some(lines), _) => write_lines(out, &format!("with {with}"), lines)?,
                (_, Some(error)) => {
                    writeln!(out, "  With {with}, it fails:")?;
                    write_error(out, "    ", error)?;
                }
                _ => writeln!(out, "  With {with}, it succeeds.")?,
            }
        }
        write_wrapped(out, &format!("Cure: {}", self.cure))
    }
}

fn write_lines(out: &mut Formatter, label: &str, lines: &[String]) -> fmt::Result {
    writeln!(out, "    {label}:")?;
    if lines.is_empty() {
        writeln!(out, "      (no such line)")?;
    }
    lines.iter().try_for_each(|line| writeln!(out, "      {}", clipped(line, LONGEST_LINE)))
}

/// A submission's stderr must not drive the grader's terminal.
fn write_error(out: &mut Formatter, indent: &str, error: &str) -> fmt::Result {
    error
        .lines()
        .try_for_each(|line| writeln!(out, "{indent}{}", visible(line.trim_end().as_bytes())))
}

fn write_wrapped(out: &mut Formatter, text: &str) -> fmt::Result {
    let mut line = String::from(" ");
    for word in text.split(' ') {
        if line.len() + 1 + word.len() > WIDTH {
            writeln!(out, "{}", std::mem::replace(&mut line, " ".into()))?;
        }
        line = line + " " + word;
    }
    writeln!(out, "{line}")
}
