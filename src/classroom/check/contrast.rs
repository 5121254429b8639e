//! How the outcomes of two runs differ.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::report::FaultSide;
use super::trial::Outcome;
use crate::classroom::diff::{diff, for_each_line, key_of};
use crate::classroom::{Likeness, visible};

const MOST_LINES: usize = 4;

/// When two answers are the same.
#[derive(Clone, Copy)]
pub struct Rule {
    pub likeness: Likeness,
    pub is_ordered: bool,
}

/// How two answers differ. Each pair is of the first answer and the second.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Difference {
    /// The first key, in byte order, whose lines differ.
    pub key: String,
    /// A few of its lines that the other answer lacks.
    pub lines: [Vec<String>; 2],
    /// How many lines the other answer lacks, over all keys.
    pub unmatched: [u64; 2],
    /// If only the order differs: the number of the first line that does. `lines` start there.
    pub position: Option<usize>,
    /// If the second answer lacks the key: a line that it has instead.
    pub other_line: Option<String>,
    pub has_space_for_tab: bool,
    /// The share of the longer answer's lines that both have. It is halved if order matters.
    pub share_alike: f64,
}

impl Difference {
    pub(super) fn between(answers: [&Path; 2], rule: Rule) -> Result<Option<Difference>> {
        Difference::noting_firsts(answers, rule, &mut [None, None])
    }

    /// `firsts` gets the first line of each answer that the other one lacks.
    fn noting_firsts(
        answers: [&Path; 2],
        rule: Rule,
        firsts: &mut [Option<Vec<u8>>; 2],
    ) -> Result<Option<Difference>> {
        let (mut first_key, mut lines) = (None::<Vec<u8>>, <[Vec<String>; 2]>::default());
        let mut other_line = None;
        let tally = diff(answers, rule.likeness, |side, line| {
            firsts[side].get_or_insert_with(|| line.to_vec());
            let key = first_key.get_or_insert_with(|| key_of(line).to_vec());
            if key == key_of(line) && lines[side].len() < MOST_LINES {
                lines[side].push(visible(line));
            } else if side == 1 && other_line.is_none() {
                other_line = Some(visible(line));
            }
            Ok(())
        })?;
        let difference = match first_key {
            Some(key) => Difference {
                key: visible(&key),
                other_line: other_line.filter(|_| lines[1].is_empty()),
                lines,
                unmatched: tally.unmatched,
                ..Difference::default()
            },
            None if !rule.is_ordered => return Ok(None),
            None => match Difference::of_order(answers, rule.likeness)? {
                Some(difference) => difference,
                None => return Ok(None),
            },
        };
        let longer = tally.lines[0].max(tally.lines[1]) << u8::from(rule.is_ordered);
        let share_alike = (tally.lines[0] - tally.unmatched[0]) as f64 / longer as f64;
        Ok(Some(Difference { share_alike, ..difference }))
    }

    /// The same, with a look at the mistakes of form that make every line differ.
    pub(super) fn from_expected(
        expected: &Path,
        answer: &Path,
        rule: Rule,
    ) -> Result<Option<Difference>> {
        let mut firsts = [None, None];
        let found = Difference::noting_firsts([expected, answer], rule, &mut firsts)?;
        let Some(mut difference) = found else { return Ok(None) };
        if let [Some(wanted), Some(given)] = firsts {
            let lenient = Likeness { spaces_as_tabs: true, ..rule.likeness };
            let left = diff([expected, answer], lenient, |_, _| Ok(()))?.unmatched;
            difference.has_space_for_tab = given.contains(&b' ')
                && (left < difference.unmatched
                    || wanted.contains(&b'\t') && !given.contains(&b'\t'));
            // The first key may be one that only the job has.
            if difference.lines[0].is_empty() && difference.share_alike == 0.0 {
                difference.key = visible(key_of(&wanted));
                difference.lines = [vec![visible(&wanted)], Vec::new()];
                difference.other_line = Some(visible(&given));
            }
        }
        Ok(Some(difference))
    }

    /// For answers that have the same lines.
    fn of_order(answers: [&Path; 2], likeness: Likeness) -> Result<Option<Difference>> {
        let [left, right] = [parts_of(answers[0])?, parts_of(answers[1])?];
        let mut furthest = None::<Difference>;
        for (left, right) in orders(&left).iter().cartesian_product(&orders(&right)) {
            let Some(at) = left.iter().zip(right).position(|(a, b)| !likeness.same_line(a, b))
            else {
                return Ok(None);
            };
            if furthest.as_ref().is_none_or(|so_far| so_far.position <= Some(at)) {
                let shown = |lines: &Vec<&[u8]>| {
                    lines[at..].iter().take(MOST_LINES).map(|it| visible(it)).collect()
                };
                let (key, lines) = (visible(key_of(left[at])), [left, right].map(shown));
                furthest = Some(Difference {
                    key,
                    lines,
                    position: Some(at + 1),
                    ..Difference::default()
                });
            }
        }
        Ok(furthest)
    }
}

fn parts_of(answer: &Path) -> Result<Vec<Vec<Vec<u8>>>> {
    let mut parts = Vec::new();
    for file in crate::driver::list_inputs(&[answer.into()])? {
        let mut lines = Vec::new();
        for_each_line(&file.path, |line| {
            lines.push(line.to_vec());
            Ok(())
        })?;
        parts.push(lines);
    }
    Ok(parts)
}

/// The two ways to read parts as one result: one after another, and merged by key.
fn orders(parts: &[Vec<Vec<u8>>]) -> [Vec<&[u8]>; 2] {
    let numbered = parts.iter().enumerate();
    let numbered = numbered.map(|(number, part)| part.iter().map(move |line| (number, &line[..])));
    let merged = numbered.kmerge_by(|a, b| (key_of(a.1), a.0) < (key_of(b.1), b.0));
    [parts.iter().flatten().map(Vec::as_slice).collect(), merged.map(|(_, line)| line).collect()]
}

/// What tells two runs apart.
pub enum Contrast {
    Answers(Difference),
    /// Only the run on this side failed.
    Failure {
        side: usize,
        message: String,
        is_of_empty_partition: bool,
    },
}

impl Contrast {
    /// `None` if the answers are the same, or if both runs failed.
    pub fn of(outcomes: [&Outcome; 2], rule: Rule) -> Result<Option<Contrast>> {
        let (side, failure) = match outcomes {
            [Ok(left), Ok(right)] => {
                let difference = Difference::between([&left.path, &right.path], rule)?;
                return Ok(difference.map(Contrast::Answers));
            }
            [Err(_), Err(_)] => return Ok(None),
            [Err(failure), _] => (0, failure),
            [_, Err(failure)] => (1, failure),
        };
        let (message, is_of_empty_partition) =
            (failure.message.clone(), failure.is_of_empty_partition);
        Ok(Some(Contrast::Failure { side, message, is_of_empty_partition }))
    }

    /// The first differing key, and what each run gave. `with` says how they ran.
    pub fn shown(self, with: [String; 2]) -> (Option<String>, Vec<FaultSide>) {
        let mut runs = with.map(|with| FaultSide { with, lines: None, error: None });
        let mut key = None;
        match self {
            Contrast::Failure { side, message, .. } => runs[side].error = Some(message),
            Contrast::Answers(difference) => {
                key = Some(difference.key);
                runs.iter_mut()
                    .zip(difference.lines)
                    .for_each(|(run, lines)| run.lines = Some(lines));
            }
        }
        (key, runs.into())
    }

    /// Equal for two contrasts that may be the same fault.
    pub fn kind(&self) -> Option<(usize, bool)> {
        match self {
            Contrast::Answers(_) => None,
            Contrast::Failure { side, is_of_empty_partition, .. } => {
                Some((*side, *is_of_empty_partition))
            }
        }
    }
}
