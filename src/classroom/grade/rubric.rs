//! An assignment's `rubric.toml`: what is checked, and what it is worth.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::classroom::check::CheckReport;

const RUBRIC_FILE: &str = "rubric.toml";

/// How an assignment is graded.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    /// The assignment's folder.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The files of that folder that a submission may read.
    pub given: Vec<String>,
    /// In the order of the sheet's columns.
    #[serde(rename = "part")]
    pub parts: Vec<Part>,
}

/// One check of a submission.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// For its columns and for `mrp check --assignment`.
    pub name: String,
    /// What the student hands in for it.
    pub(super) files: Vec<String>,
    /// The arguments of `mrp check`, quoted as in a shell.
    check: String,
    pub(super) points: Points,
}

/// What each criterion is worth.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Points {
    runs: f64,
    answer: f64,
    stable: f64,
    pub shuffle: f64,
    passed: f64,
}

/// The points for one criterion.
pub(super) struct Mark {
    pub criterion: &'static str,
    pub points: f64,
    pub out_of: f64,
}

impl Rubric {
    /// Reads and checks the rubric in `folder`.
    pub fn read(folder: &Path) -> Result<Rubric> {
        let path = folder.join(RUBRIC_FILE);
        let read = || {
            let text = fs::read_to_string(&path)?.replace("\r\n", "\n");
            let rubric = Rubric { folder: folder.canonicalize()?, ..toml::from_str(&text)? };
            rubric.check().map(|()| rubric)
        };
        read().with_context(|| path.display().to_string())
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.parts.is_empty(), "there is no [[part]]");
        ensure!(self.parts.iter().map(|part| &part.name).all_unique(), "two parts have one name");
        for name in self.given.iter().map(String::as_str).chain(self.files()) {
            let is_inside =
                Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
            ensure!(is_inside && !name.is_empty(), "{name:?} is not a plain path within a folder");
        }
        for name in &self.given {
            ensure!(
                self.folder.join(name).exists(),
                "the given file {name} is not beside the rubric"
            );
            ensure!(!self.files().contains(&name.as_str()), "{name} is both given and handed in");
        }
        for Part { name, points, .. } in &self.parts {
            let Points { runs, answer, stable, shuffle, passed } = *points;
            let all = [runs, answer, stable, shuffle, passed];
            ensure!(
                all.iter().all(|points| (0.0..1e9).contains(points))
                    && all.iter().sum::<f64>() > 0.0,
                "the part {name} needs points, and none may be negative"
            );
        }
        Ok(())
    }

    /// All that a student hands in.
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| &part.files).map(String::as_str).unique()
    }

    /// A word of a part's check, with full paths for the given files that it lists.
    pub fn located(&self, word: &str) -> String {
        let located = |entry: &str| {
            let path = Path::new(entry.split('#').next().unwrap_or(entry).trim_start_matches("./"));
            match self.given.iter().any(|given| path.starts_with(given)) {
                true => self.folder.join(entry).display().to_string(),
                false => entry.into(),
            }
        };
        word.split(',').map(located).join(",")
    }
}

impl Part {
    /// The arguments of `mrp check`.
    pub fn words(&self) -> Result<Vec<String>> {
        shlex::split(&self.check).context("a quote in its check is not closed")
    }

    /// Without a `report`, nothing is earned. An empty answer would be stable and shuffle little,
    /// so those criteria count only as far as the answer is right.
    pub(super) fn marks(&self, report: Option<&CheckReport>) -> Vec<Mark> {
        let holds = |test: fn(&CheckReport) -> bool| f64::from(report.is_some_and(test));
        let right = report.map_or(0.0, CheckReport::share_right);
        let Points { runs, answer, stable, shuffle, passed } = self.points;
        let shares = [
            ("the job runs and writes an answer", runs, holds(CheckReport::has_lines)),
            ("the answer is the expected one", answer, right),
            (
                "the right lines come however Hadoop runs the job",
                stable,
                holds(CheckReport::is_stable) * right,
            ),
            (
                "the right lines come with few records shuffled",
                shuffle,
                holds(CheckReport::is_frugal) * right,
            ),
            ("the whole check is passed", passed, holds(|report| report.passed)),
        ];
        let mark = |(criterion, out_of, share): (_, f64, f64)| {
            // Rounded down, so that a wrong line always costs something.
            let points =
                if share < 1.0 { (out_of * share * 100.0 + 1e-9).floor() / 100.0 } else { out_of };
            Mark { criterion, points, out_of }
        };
        shares.into_iter().filter(|(_, out_of, _)| *out_of > 0.0).map(mark).collect()
    }
}
