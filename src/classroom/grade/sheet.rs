//! Grades as a row of the sheet, as a student's report, and as Gradescope's `results.json`.

use std::fmt::{self, Display, Formatter};

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Rubric;
use super::rubric::Mark;
use crate::classroom::check::CheckReport;
use crate::classroom::{clipped, visible};

/// Starts every report, and tells it from a file that must not be replaced.
pub const REPORT_START: &str = "Report of mrp grade for ";
const LONGEST_NOTES: usize = 500;
const NOT_GRADED: &str = "not-graded";

/// All that is known of one submission.
pub struct Grade<'a> {
    pub name: &'a str,
    pub notes: Vec<String>,
    pub parts: Vec<PartGrade<'a>>,
}

pub struct PartGrade<'a> {
    pub name: &'a str,
    pub marks: Vec<Mark>,
    /// Or why a person must look at the submission.
    pub report: Result<CheckReport, String>,
}

/// The sum, without the noise of binary fractions.
fn total<'a>(marks: impl IntoIterator<Item = &'a Mark>, of: fn(&Mark) -> f64) -> f64 {
    (marks.into_iter().map(of).fold(0.0, |sum, it| sum + it) * 1e6).round() / 1e6
}

/// A cell that no spreadsheet takes for a formula.
fn text(cell: &str) -> String {
    let cell = visible(cell.as_bytes());
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell }
}

fn line_of(cells: impl IntoIterator<Item = String>) -> Result<Vec<u8>> {
    // Quotes also keep a cell whole where a spreadsheet cuts at semicolons.
    let mut row =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    row.write_record(cells)?;
    Ok(row.into_inner()?)
}

pub fn header(rubric: &Rubric) -> Result<Vec<u8>> {
    let parts = rubric
        .parts
        .iter()
        .flat_map(|part| ["points", "verdict"].map(|it| text(&format!("{} {it}", part.name))));
    line_of(
        ["student", "points", "out of"]
            .map(String::from)
            .into_iter()
            .chain(parts)
            .chain(["notes".into()]),
    )
}

impl Grade<'_> {
    pub fn is_whole(&self) -> bool {
        self.parts.iter().all(|part| part.report.is_ok())
    }

    fn total(&self, of: fn(&Mark) -> f64) -> f64 {
        total(self.parts.iter().flat_map(|part| &part.marks), of)
    }

    /// What could not be graded has an empty cell, which nobody takes for 0 points.
    pub fn row(&self) -> Result<Vec<u8>> {
        let points =
            |is_known: bool, points: f64| if is_known { points.to_string() } else { String::new() };
        let mut cells = vec![text(self.name), points(self.is_whole(), self.total(|it| it.points))];
        cells.push(self.total(|it| it.out_of).to_string());
        let mut notes = Vec::new();
        for PartGrade { marks, report, .. } in &self.parts {
            cells.push(points(report.is_ok(), total(marks, |it| it.points)));
            let verdict = report
                .as_ref()
                .map_or(Ok(NOT_GRADED.into()), |it| serde_json::to_value(it.verdict))?;
            cells.push(verdict.as_str().unwrap_or_default().into());
            notes.extend(report.as_ref().map_or_else(|why| Some(why.clone()), CheckReport::gist));
        }
        let notes = notes.iter().chain(&self.notes).unique().join("; ");
        cells.push(text(&clipped(&notes, LONGEST_NOTES)));
        line_of(cells)
    }

    pub fn for_gradescope(&self) -> Value {
        let test = |part: &PartGrade| {
            let is_passed = part.report.as_ref().is_ok_and(|report| report.passed);
            json!({
                "name": part.name,
                "score": total(&part.marks, |it| it.points),
                "max_score": total(&part.marks, |it| it.out_of),
                "status": if is_passed { "passed" } else { "failed" },
                "output": part.to_string(),
                "output_format": "text",
            })
        };
        json!({
            "score": self.total(|it| it.points),
            "output": self.shown_notes(),
            "output_format": "text",
            "tests": self.parts.iter().map(test).collect_vec(),
        })
    }

    fn shown_notes(&self) -> String {
        self.notes.iter().map(|note| format!("Note: {}.\n", visible(note.as_bytes()))).join("")
    }
}

impl Display for Grade<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{REPORT_START}{}: ", self.name)?;
        match self.is_whole() {
            true => writeln!(
                out,
                "{} of {} points",
                self.total(|it| it.points),
                self.total(|it| it.out_of)
            )?,
            false => writeln!(out, "not graded")?,
        }
        write!(out, "{}", self.shown_notes())?;
        self.parts.iter().try_for_each(|part| write!(out, "\n== {} ==\n{part}", part.name))
    }
}

impl Display for PartGrade<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let report = match &self.report {
            Ok(report) => report,
            Err(why) => return writeln!(out, "Not graded: {}", visible(why.as_bytes())),
        };
        for Mark { criterion, points, out_of } in &self.marks {
            writeln!(out, "{:<14}{criterion}", format!("{points} of {out_of}"))?;
        }
        write!(out, "\n{report}")
    }
}
