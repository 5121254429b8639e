//! Partitioning by range, so that the reducers' parts, one after another, are sorted.

use std::path::Path;

use anyhow::Result;

use crate::task::{Text, TextList, reducer_count, side_lines};

/// Hadoop's partitioners hash a field as a number in this base.
const BASE: usize = 31;

/// A range of keys for each reducer.
pub struct Ranges {
    /// The least key of each range but the first, and its first 8 bytes as a number.
    splitters: Vec<(u64, Vec<u8>)>,
    labels: Vec<[u8; 32]>,
    label_len: usize,
    turn: usize,
}

impl Ranges {
    /// Cuts the `sample`, a folder of keys, into as many equal ranges as the job has reducers.
    pub fn from_sample(sample: Option<&Path>) -> Result<Self> {
        let mut keys = TextList::default();
        if let Some(folder) = sample {
            side_lines(folder, |key| {
                keys.push(key);
                Ok(())
            })?;
        }
        keys.sort();
        Ok(Self::new(&Vec::from_iter(keys.iter()), reducer_count()))
    }

    fn new(sorted: &[Text], reducers: usize) -> Self {
        let splitters =
            (1..reducers).filter_map(|range| sorted.get(range * sorted.len() / reducers));
        let label_len = reducers.max(2).saturating_sub(1).ilog(BASE) as usize + 1;
        // Labels of one length have consecutive hashes, so one of them reaches each reducer.
        let first_hash = (0..label_len).fold(0, |hash, _| hash * BASE + usize::from(b'0'));
        let label = |reducer: usize| {
            let mut number = (reducer + reducers - first_hash % reducers) % reducers;
            let mut label = [0; 32];
            for digit in label[..label_len].iter_mut().rev() {
                (*digit, number) = (b'0' + (number % BASE) as u8, number / BASE);
            }
            label
        };
        Self {
            splitters: splitters.map(|key| (key.prefix(), key.to_vec())).collect(),
            labels: (0..reducers).map(label).collect(),
            label_len,
            turn: 0,
        }
    }

    /// A label for the range of `key`, which `KeyFieldBasedPartitioner` sends to that range's reducer.
    #[inline(always)]
    pub fn label(&self, key: Text) -> Text<'_> {
        self.label_of(self.first_range(key))
    }

    /// The same, but a key that fills several ranges is dealt out among them in turn.
    #[inline(always)]
    pub fn label_in_turn(&mut self, key: Text) -> Text<'_> {
        let first = self.first_range(key);
        let is_key =
            |(prefix, splitter): &&(u64, Vec<u8>)| *prefix == key.prefix() && **splitter == *key;
        let more = self.splitters[first..].iter().take_while(is_key).count();
        if more == 0 {
            return self.label_of(first);
        }
        self.turn += 1;
        self.label_of(first + self.turn % (more + 1))
    }

    #[inline(always)]
    fn first_range(&self, key: Text) -> usize {
        let start = key.prefix();
        self.splitters.partition_point(|(prefix, splitter)| match *prefix == start {
            true => **splitter < *key,
            false => *prefix < start,
        })
    }

    #[inline(always)]
    fn label_of(&self, range: usize) -> Text<'_> {
        Text::within(&self.labels[range], 0..self.label_len)
    }
}

#[test]
fn each_label_has_the_java_hash_of_its_reducer() {
    for reducers in [1, 2, 30, 31, 32, 62, 961, 962, 5000] {
        let ranges = Ranges::new(&[], reducers);
        for reducer in 0..reducers {
            let hash =
                ranges.label_of(reducer).iter().fold(0, |hash, &byte| 31 * hash + byte as usize);
            assert_eq!(hash % reducers, reducer, "of {reducers}");
        }
    }
}
