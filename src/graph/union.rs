//! The union of a node's partial lists.

use std::cmp::Ordering;
use std::mem;

use anyhow::{Result, bail};

use super::wire::{lighter, name_and_weight};
use crate::bytes::{Field, Padded, Text};
use crate::sort::{Merge, Prefix, Source};

/// Less than this is not worth freeing.
const SMALL_BYTES: usize = 64 << 10;

/// Merges lists that are each in byte order, keeping the least weight of a repeated neighbour.
#[derive(Default)]
pub struct Union {
    is_weighted: bool,
    merged: Padded,
    /// Merged once they outweigh `merged`: that bounds both the repeats held and the copying.
    waiting: Merge<PartialList>,
    waiting_bytes: usize,
}

/// A list, standing at the entry from `start` to `end`.
#[derive(Default)]
struct PartialList {
    entries: Padded,
    start: usize,
    name_end: usize,
    end: usize,
}

impl Source for PartialList {
    #[inline]
    fn key(&self) -> Text<'_> {
        self.entries.text().slice(self.start..self.name_end)
    }
}

impl PartialList {
    /// Moves to the entry at `start`, and tells whether there is one.
    #[inline(always)]
    fn move_to(&mut self, start: usize, is_weighted: bool) -> Result<bool> {
        let entries = self.entries.text();
        if start >= entries.len() {
            if entries.len() > SMALL_BYTES {
                self.entries = Padded::default();
            }
            return Ok(false);
        }
        let rest = entries.slice(start..entries.len());
        let entry = rest.slice(0..rest.position(b' ').unwrap_or(rest.len()));
        (self.start, self.name_end, self.end) = (start, start + entry.len(), start + entry.len());
        if is_weighted {
            self.name_end = start + name_and_weight(entry)?.0.len();
        }
        Ok(true)
    }
}

impl Union {
    /// An empty one, for entries that are names or else `name:weight`.
    pub fn new(is_weighted: bool) -> Self {
        Self { is_weighted, ..Self::default() }
    }

    /// Adds a list.
    #[inline]
    pub fn add(&mut self, list: Text) -> Result<()> {
        if self.merged.is_empty() {
            self.merged.set(list);
        } else if !list.is_empty() {
            self.wait(|entries| _ = entries.set(list))?;
            self.waiting_bytes += list.len() + size_of::<PartialList>();
            if self.waiting_bytes > self.merged.text().len() + SMALL_BYTES {
                self.merge()?;
            }
        }
        Ok(())
    }

    /// The union of the lists that were added since [`clear`](Self::clear).
    #[inline]
    pub fn list(&mut self) -> Result<Text<'_>> {
        if self.waiting_bytes > 0 {
            self.merge()?;
        }
        Ok(self.merged.text())
    }

    /// Starts again, once the [`list`](Self::list) has been taken.
    #[inline]
    pub fn clear(&mut self) {
        self.merged.clear();
    }

    fn wait(&mut self, fill: impl FnOnce(&mut Padded)) -> Result<bool> {
        self.waiting.add(|list| {
            fill(&mut list.entries);
            (list.start, list.name_end) = (0, 0);
            list.move_to(0, self.is_weighted)
        })
    }

    fn merge(&mut self) -> Result<()> {
        let mut merged = mem::take(&mut self.merged);
        self.wait(|entries| mem::swap(entries, &mut merged))?;
        merged.fill(|merged| merge_entries(&mut self.waiting, self.is_weighted, merged))?;
        (self.merged, self.waiting_bytes) = (merged, 0);
        Ok(())
    }
}

fn merge_entries(
    lists: &mut Merge<PartialList>,
    is_weighted: bool,
    merged: &mut Vec<u8>,
) -> Result<()> {
    let (mut last_prefix, mut last_name) = (Prefix::new(0, 0), 0..0);
    while let (prefix, Some(list)) = (lists.least_prefix(), lists.least()) {
        let entry = list.entries.text().slice(list.start..list.end);
        let last = || Text::from(&merged[last_name.clone()]);
        match last_prefix.order(prefix).unwrap_or_else(|| last().bytes().cmp(&list.key())) {
            Ordering::Less => {
                last_prefix = prefix;
                last_name = merged.len()..merged.len() + list.name_end - list.start;
                entry.write(merged);
                merged.push(b' ');
            }
            Ordering::Equal if !last_name.is_empty() => {
                if is_weighted {
                    let weight = name_and_weight(entry)?.1;
                    let held = Text::from(&merged[last_name.end + 1..merged.len() - 1]);
                    if lighter(held, weight) != held {
                        merged.truncate(last_name.end + 1);
                        weight.write(merged);
                        merged.push(b' ');
                    }
                }
            }
            _ => bail!(
                "{:?} follows {:?} in a list; lists come from adjacency_map, and --weighted \
                 belongs on both of the pair or on neither",
                list.key(),
                last()
            ),
        }
        let has_entry = list.move_to(list.end + 1, is_weighted)?;
        lists.moved_on(has_entry);
    }
    merged.pop();
    Ok(())
}

#[test]
fn the_union_is_that_of_a_btree() {
    use itertools::Itertools;
    use std::collections::BTreeMap;

    let mut random = fastrand::Rng::with_seed(1);
    let mut union = Union::new(true);
    let spell = |list: &BTreeMap<String, u32>| {
        list.iter().map(|(name, weight)| format!("{name}:{weight}")).join(" ")
    };
    for lists in (0..60).chain([2000]) {
        let mut all = BTreeMap::new();
        for _ in 0..lists {
            let size = random.usize(..30);
            let entry = |_| (format!("n:{}", random.u32(..200)), random.u32(..120));
            let list: BTreeMap<_, _> = (0..size).map(entry).collect();
            union.add(Text::from(&spell(&list))).unwrap();
            for (name, weight) in list {
                let least = all.entry(name).or_insert(weight);
                *least = weight.min(*least);
            }
        }
        assert_eq!(union.list().unwrap().to_string(), spell(&all));
        union.clear();
    }
}
