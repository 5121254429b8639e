//! What Hadoop is free to choose, and the choices that a check tries.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::classroom::counted;

/// Something that Hadoop does not promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Freedom {
    /// A task may be run again.
    Attempts,
    /// A record is combined zero, one or several times.
    CombinerPasses,
    /// The values of a key come in any order.
    ValueOrder,
    /// A file is cut at any line, and a split may be empty.
    Splits,
    /// Unless the job fixes it, the number of reducers is the cluster's choice.
    Reducers,
    /// A reducer may get no record.
    EmptyPartitions,
}

impl Freedom {
    pub(super) const ALL: [Freedom; 6] = [
        Freedom::Attempts,
        Freedom::CombinerPasses,
        Freedom::ValueOrder,
        Freedom::Splits,
        Freedom::Reducers,
        Freedom::EmptyPartitions,
    ];

    pub(super) fn title(self) -> &'static str {
        match self {
            Freedom::Attempts => "a second attempt",
            Freedom::CombinerPasses => "combiner passes",
            Freedom::ValueOrder => "order of values",
            Freedom::Splits => "splits",
            Freedom::Reducers => "number of reducers",
            Freedom::EmptyPartitions => "empty partitions",
        }
    }
}

/// When the combiner runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Combining {
    Passes(u32),
    /// Once on the output of every other map.
    SomeMaps,
    /// Once on each map's output, and again where a reducer merges them.
    BothSides,
}

/// The order of the values within a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Order {
    /// As `sort` leaves them.
    Ascending,
    Descending,
    Arrival,
    Reversed,
    Shuffled(u64),
}

/// One way to run a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scenario {
    pub attempt: u32,
    pub combining: Combining,
    pub values: Order,
    /// Into how many pieces the input is cut, besides its files.
    pub pieces: usize,
    pub has_empty_split: bool,
    /// Whether it reads only a sample of the input, since a split for each line would take too long.
    pub is_on_sample: bool,
    pub reducers: u32,
    pub has_empty_partition: bool,
}

impl Scenario {
    /// As many pieces as there are lines.
    pub const FINEST: usize = usize::MAX;

    /// What a laptop does: `cat | map | sort | combine | reduce`.
    pub fn usual(has_combiner: bool, reducers: u32) -> Scenario {
        Scenario {
            attempt: 0,
            combining: Combining::Passes(has_combiner.into()),
            values: Order::Ascending,
            pieces: 1,
            has_empty_split: false,
            is_on_sample: false,
            reducers,
            has_empty_partition: false,
        }
    }

    /// The ways to use one freedom. Most leave the combiner out, which would hide what a reducer
    /// does with many values.
    pub fn variations(self, freedom: Freedom, seed: u64) -> Vec<Scenario> {
        let plain = Scenario { combining: Combining::Passes(0), ..self };
        match freedom {
            Freedom::Attempts => vec![Scenario { attempt: 1, ..self }],
            Freedom::CombinerPasses => vec![
                plain,
                Scenario { combining: Combining::Passes(2), ..self },
                Scenario { combining: Combining::SomeMaps, pieces: 3, ..self },
                Scenario { combining: Combining::BothSides, pieces: 2, ..self },
            ],
            Freedom::ValueOrder => vec![
                Scenario { values: Order::Descending, ..plain },
                Scenario { values: Order::Arrival, ..plain },
                Scenario { values: Order::Shuffled(seed), ..plain },
                Scenario { values: Order::Reversed, ..self },
            ],
            Freedom::Splits => vec![
                Scenario { pieces: 2, has_empty_split: true, ..self },
                Scenario { pieces: 5, ..plain },
            ],
            Freedom::Reducers => [2, 5].map(|reducers| Scenario { reducers, ..plain }).into(),
            Freedom::EmptyPartitions => vec![Scenario { has_empty_partition: true, ..plain }],
        }
    }

    /// A split for each line.
    pub fn finest(self, is_on_sample: bool) -> Scenario {
        Scenario { pieces: Self::FINEST, is_on_sample, combining: Combining::Passes(0), ..self }
    }

    /// A seeded use of all the `open` freedoms at once.
    pub fn mix(mut self, open: &[Freedom], seed: u64, number: u32) -> Scenario {
        let pick = |what: u8, choices: u64| draw(seed, (number, what)) % choices;
        for freedom in open {
            match freedom {
                Freedom::CombinerPasses => {
                    use Combining::*;
                    self.combining = [Passes(1), SomeMaps, BothSides][pick(0, 3) as usize];
                }
                Freedom::ValueOrder => self.values = Order::Shuffled(pick(1, u64::MAX)),
                Freedom::Splits => self.pieces = 2 + pick(2, 2 + u64::from(number)) as usize,
                Freedom::Reducers => self.reducers = 3 + pick(3, 1 + u64::from(number)) as u32,
                Freedom::Attempts | Freedom::EmptyPartitions => {}
            }
        }
        self
    }

    /// The way back to `usual`, giving up one freedom at each step. The combiner goes first and
    /// returns last, so a fault that needs both it and several maps is blamed on it.
    pub fn way_back(self, usual: Scenario) -> Vec<(Freedom, Scenario)> {
        let mut now = self;
        let mut step = |freedom, change: fn(&mut Scenario, Scenario)| {
            change(&mut now, usual);
            (freedom, now)
        };
        vec![
            step(Freedom::CombinerPasses, |now, _| now.combining = Combining::Passes(0)),
            step(Freedom::EmptyPartitions, |now, _| now.has_empty_partition = false),
            step(Freedom::Reducers, |now, usual| now.reducers = usual.reducers),
            step(Freedom::Splits, |now, _| now.has_empty_split = false),
            step(Freedom::Splits, |now, _| now.pieces = 1),
            step(Freedom::ValueOrder, |now, usual| now.values = usual.values),
            step(Freedom::CombinerPasses, |now, usual| now.combining = usual.combining),
        ]
    }

    /// What it does with `freedom`, to follow the word "with".
    pub fn describe(&self, freedom: Freedom, splits: usize) -> String {
        match freedom {
            Freedom::Attempts => format!("attempt {}", self.attempt + 1),
            Freedom::CombinerPasses => match self.combining {
                Combining::Passes(0) => "no combiner pass".into(),
                Combining::Passes(1) => "1 combiner pass".into(),
                Combining::Passes(count) => format!("{count} combiner passes"),
                Combining::SomeMaps => "a combiner pass on every other map".into(),
                Combining::BothSides => {
                    "a combiner pass after each map and before the reducer".into()
                }
            },
            Freedom::ValueOrder => match self.values {
                Order::Ascending => "values in byte order, as `sort` leaves them".into(),
                Order::Descending => "values in falling byte order".into(),
                Order::Arrival => "values in the mapper's order".into(),
                Order::Reversed => "values against the mapper's order".into(),
                Order::Shuffled(_) => "values shuffled".into(),
            },
            Freedom::Splits if self.has_empty_split => "one more split, which is empty".into(),
            Freedom::Splits => counted(splits, "split"),
            Freedom::Reducers => counted(self.reducers, "reducer"),
            Freedom::EmptyPartitions => "a reducer that gets no record".into(),
        }
    }
}

/// A random number that depends only on `seed` and `subject`. An order that is drawn this way
/// survives the removal of other lines, which lets an input shrink.
pub fn draw(seed: u64, subject: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, subject).hash(&mut hasher);
    hasher.finish()
}
