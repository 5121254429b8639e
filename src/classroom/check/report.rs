//! What a check found, as text for a student and as JSON for an autograder.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::contrast::Difference;
use super::scenario::Freedom;
use crate::classroom::{clipped, counted, visible};

const WIDTH: usize = 96;
const LONGEST_LINE: usize = 200;

/// The result of a check.
#[derive(Debug, Serialize)]
pub struct CheckReport {
    /// The version of this layout. New fields do not change it.
    format: u32,
    /// Whether the verdict is [`Verdict::Passed`].
    pub passed: bool,
    verdict: Verdict,
    /// Why the job failed or was stopped.
    error: Option<String>,
    seed: u64,
    input_lines: usize,
    pub(super) runs: usize,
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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

#[derive(Debug, Serialize)]
pub(super) struct Finding {
    pub freedom: Freedom,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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

#[derive(Debug, Serialize)]
pub(super) struct Fault {
    pub freedom: Freedom,
    /// The size of the shrunk input.
    pub input_lines: usize,
    /// Its lines, as the last of the runs gives them to its maps.
    pub splits: Vec<Vec<String>>,
    pub key: Option<String>,
    pub runs: Vec<FaultSide>,
    pub cure: String,
}

#[derive(Debug, Serialize)]
pub(super) struct FaultSide {
    pub with: String,
    /// Lines of the key that the other run lacks, if both succeeded.
    pub lines: Option<Vec<String>>,
    pub error: Option<String>,
}

impl CheckReport {
    pub(super) fn new(seed: u64, input_lines: usize, warnings: Vec<String>) -> CheckReport {
        CheckReport {
            format: 1,
            passed: false,
            verdict: Verdict::JobFails,
            error: None,
            seed,
            input_lines,
            runs: 0,
            freedoms: Vec::new(),
            faults: Vec::new(),
            matches_expected: None,
            difference_from_expected: None,
            shuffled: None,
            max_shuffled: None,
            warnings,
        }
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
            _ if self.max_shuffled.is_some() && self.shuffled > self.max_shuffled => {
                Verdict::ShufflesTooMuch
            }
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
        self.faults.iter().try_for_each(|fault| fault.write(out, self.input_lines))?;
        if let Some(Difference { key, lines, unmatched }) = &self.difference_from_expected {
            let [missing, extra] = unmatched.map(|count| counted(count, "line"));
            writeln!(
                out,
                "\nThe answer lacks {missing} of the expected one, and has {extra} more."
            )?;
            writeln!(out, "  First differing key: {}", clipped(key, LONGEST_LINE))?;
            write_lines(out, "expected", &lines[0])?;
            write_lines(out, "the job gave", &lines[1])?;
        }
        writeln!(out)?;
        self.warnings.iter().try_for_each(|warning| writeln!(out, "Warning: {warning}"))?;
        match self.verdict {
            Verdict::Passed => {
                writeln!(out, "PASSED: {} gave one answer.", counted(self.runs, "run"))
            }
            Verdict::ShufflesTooMuch => writeln!(out, "FAILED: add up more before the shuffle."),
            Verdict::WrongAnswer => writeln!(out, "FAILED: the answer is not the expected one."),
            _ => writeln!(out, "FAILED: the job leans on something that Hadoop does not promise."),
        }
    }
}

impl Fault {
    fn write(&self, out: &mut Formatter, full_lines: usize) -> fmt::Result {
        let subject = if self.key.is_some() { "The answer" } else { "Whether the job succeeds" };
        let cause = match self.freedom {
            Freedom::Attempts => "chance",
            Freedom::CombinerPasses => "how often the combiner runs",
            Freedom::ValueOrder => "the order of a key's values",
            Freedom::Splits => "where the input is split",
            Freedom::Reducers => "the number of reducers",
            Freedom::EmptyPartitions => "whether every reducer gets a record",
        };
        writeln!(out, "\n{subject} depends on {cause}.")?;
        if !self.splits.is_empty() {
            let all = counted(full_lines, "line");
            writeln!(out, "  It shows on {} of the input's {all}:", self.input_lines)?;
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
