//! A job's counters: Hadoop's own, and those that tasks report on stderr.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The group of Hadoop's record and byte counters.
pub const FRAMEWORK: &str = "Map-Reduce Framework";
/// The group of `Bytes Read`.
pub const FILE_INPUT: &str = "File Input Format Counters";
/// The group of `Bytes Written`.
pub const FILE_OUTPUT: &str = "File Output Format Counters";

/// Whether the group holds Hadoop's own counters, and not those that tasks report.
pub fn is_hadoops(group: &str) -> bool {
    let others = ["File System Counters", "Job Counters", "Shuffle Errors"];
    [FRAMEWORK, FILE_INPUT, FILE_OUTPUT].iter().chain(&others).contains(&group.trim())
}

/// Amounts by group and name. In JSON, an object of objects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters(BTreeMap<String, BTreeMap<String, i64>>);

impl Counters {
    /// The counters in a job's stderr: the last block that Hadoop's client printed, or else the
    /// sums of what tasks reported.
    pub fn of_log(log: &str) -> Counters {
        let (mut counters, mut group) = (Counters::default(), "");
        for line in log.lines() {
            let counter = line.strip_prefix("\t\t").and_then(|counter| counter.rsplit_once('='));
            if let Some((name, Ok(total))) = counter.map(|(name, total)| (name, total.parse())) {
                counters.add(group, name, total);
            } else if let Some(name) = line.strip_prefix('\t') {
                group = name;
            } else if !counters.add_reported(line) && line.contains("Counters: ") {
                counters = Counters::default();
            }
        }
        counters
    }

    /// The counter's amount, unless it was never reported.
    pub fn get(&self, group: &str, name: &str) -> Option<i64> {
        self.0.get(group)?.get(name).copied()
    }

    /// Adds to a counter. Sums wrap, as Hadoop's do.
    pub fn add(&mut self, group: &str, name: &str, amount: i64) {
        match self.0.get_mut(group).and_then(|names| names.get_mut(name)) {
            Some(total) => *total = total.wrapping_add(amount),
            None => _ = self.0.entry(group.into()).or_default().insert(name.into(), amount),
        }
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, other: &Counters) {
        other.iter().for_each(|(group, name, amount)| self.add(group, name, amount));
    }

    /// Each counter's group, name and amount, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, i64)> {
        self.0.iter().flat_map(|(group, names)| {
            names.iter().map(move |(name, amount)| (group.as_str(), name.as_str(), *amount))
        })
    }

    /// Counts `line` if it is a well-formed `reporter:counter:GROUP,NAME,AMOUNT`, and tells
    /// whether it was.
    pub fn add_reported(&mut self, line: impl AsRef<[u8]>) -> bool {
        let report = line.as_ref().strip_prefix(b"reporter:counter:");
        report.is_some_and(|report| self.add_report(&String::from_utf8_lossy(report)))
    }

    pub(super) fn add_report(&mut self, report: &str) -> bool {
        let mut columns = report.trim_matches(|c| c <= ' ').trim_end_matches(',').splitn(3, ',');
        let (Some(group), Some(name), Some(Ok(amount))) =
            (columns.next(), columns.next(), columns.next().map(str::parse))
        else {
            return false;
        };
        self.add(shortened(group, 128), shortened(name, 64), amount);
        true
    }

    pub(super) fn count(&mut self, name: &str, amount: u64) {
        self.add(FRAMEWORK, name, amount as i64);
    }

    /// Fails if there are more of the tasks' own counters than Hadoop would take.
    pub(super) fn check_limits(&self) -> anyhow::Result<()> {
        let limited = || self.0.iter().filter(|(group, _)| *group != FRAMEWORK);
        anyhow::ensure!(
            limited().count() <= 50
                && limited().map(|(_, names)| names.len()).sum::<usize>() <= 120,
            "too many counters: Hadoop allows a job 120, in at most 50 groups"
        );
        Ok(())
    }
}

/// Hadoop cuts a name that is over its limit to one character under it.
fn shortened(name: &str, limit: usize) -> &str {
    if name.len() <= limit {
        return name;
    }
    let mut starts = name.char_indices().map(|(at, _)| at).skip(limit - 1);
    match (starts.next(), starts.next()) {
        (Some(end), Some(_)) => &name[..end],
        _ => name,
    }
}
