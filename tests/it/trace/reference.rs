//! A plain MapReduce, which lists every movement of a record in the lecture's notation.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

/// The fields of a key, and a value.
pub type Record = (Vec<String>, String);
/// For each reducer, its keys in order with their values.
pub type Groups = [(Vec<String>, Vec<String>)];
/// A result, and the numbers of the groups that it was made from.
pub type Made = (String, Vec<usize>);

pub fn record(key: &[&str], value: impl ToString) -> Record {
    (key.iter().map(ToString::to_string).collect(), value.to_string())
}

pub fn written((key, value): &Record) -> String {
    match &key[..] {
        [field] => format!("{field} {value}"),
        _ => format!("({}) {value}", key.join(", ")),
    }
}

/// Hadoop's choice among two reducers. A key of several fields is partitioned by its first.
pub fn reducer_of(key: &[String]) -> usize {
    let start = i32::from(key.len() == 1);
    (key[0].bytes().fold(start, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) & 1)
        as usize
}

pub struct Step<'a> {
    /// Its place on the page.
    pub number: usize,
    /// The lines of each map task.
    pub splits: Vec<Vec<String>>,
    /// Takes the number of the task too.
    pub map: &'a dyn Fn(usize, &str) -> Vec<Record>,
    pub combine: Option<fn(&[String]) -> String>,
    pub reduce: &'a dyn Fn(&Groups) -> Vec<Made>,
}

impl Step<'_> {
    /// The two ends of each movement, named as wire-probe.js names records.
    pub fn movements(&self) -> Vec<[String; 2]> {
        let mut seen = HashMap::<String, usize>::new();
        let mut name = |task: &str, cell: &str, text: &str| {
            let name = format!("{} | {task} | {cell} | {text}", self.number);
            let count = seen.entry(name.clone()).or_default();
            *count += 1;
            format!("{name} | {count}")
        };
        let mut movements = Vec::new();
        let mut arrivals = [(); 2].map(|()| BTreeMap::<_, Vec<_>>::new());
        for (number, lines) in self.splits.iter().enumerate() {
            let (task, mut sent) = (format!("Map {number}"), Vec::new());
            for line in lines {
                let input = name(&task, "input", line);
                for record in (self.map)(number, line) {
                    let mapped = name(&task, "mapped", &written(&record));
                    movements.push([input.clone(), mapped.clone()]);
                    sent.push((record, mapped));
                }
            }
            if let Some(combine) = self.combine {
                let groups = sent.drain(..).into_group_map_by(|((key, _), _)| key.clone());
                for (key, group) in groups {
                    let values = group.iter().map(|((_, value), _)| value.clone()).collect_vec();
                    let record = (key, combine(&values));
                    let combined = name(&task, "combined", &written(&record));
                    movements.extend(group.into_iter().map(|(_, from)| [from, combined.clone()]));
                    sent.push((record, combined));
                }
            }
            for (record, from) in sent {
                let reducer = reducer_of(&record.0);
                let (task, sender) = (format!("Reducer {reducer}"), format!("from map {number}"));
                let arrived = name(&task, &sender, &written(&record));
                movements.push([from, arrived.clone()]);
                arrivals[reducer].entry(record.0).or_default().push((record.1, arrived));
            }
        }
        for (number, arrivals) in arrivals.into_iter().enumerate() {
            let (task, mut groups, mut names) = (format!("Reducer {number}"), vec![], vec![]);
            for (key, records) in arrivals {
                let (values, arrived): (Vec<_>, Vec<_>) = records.into_iter().sorted().unzip();
                let group = name(&task, "groups", &written(&(key.clone(), values.join("; "))));
                movements.extend(arrived.into_iter().map(|from| [from, group.clone()]));
                groups.push((key, values));
                names.push(group);
            }
            for (result, sources) in (self.reduce)(&groups) {
                let result = name(&task, "results", &result);
                movements.extend(sources.iter().map(|&at| [names[at].clone(), result.clone()]));
            }
        }
        movements
    }
}
