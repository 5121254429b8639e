//! In-mapper combining within a memory budget.

use std::ops::AddAssign;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};

use super::Output;
use crate::bytes::{Field, Queue, Sought, Text, TextMap};

/// How long a mapper holds partial results before it emits them.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Emit every record at once: the baseline
    None,
    /// Combine within each document, that is, each input record
    Document,
    /// Combine across documents, until the task closes or its memory is used up
    Task,
}

/// The options of every mapper that counts or sums.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct CombineOptions {
    /// How much the mapper adds up before it emits
    #[arg(long, value_name = "SCOPE", default_value = "task")]
    pub combine: Scope,

    /// MiB that a mapper may use for that; the default fits a 1 GB container beside the JVM
    #[arg(long, value_name = "MIB", default_value_t = CombineOptions::default().combine_memory,
          value_parser = clap::value_parser!(u32).range(..=3072))]
    pub combine_memory: u32,
}

impl Default for CombineOptions {
    fn default() -> Self {
        Self { combine: Scope::Task, combine_memory: 150 }
    }
}

impl CombineOptions {
    /// The budget in bytes.
    pub fn budget(&self) -> usize {
        (self.combine_memory as usize) << 20
    }
}

/// A partial result, such as a count or a stripe. Its default is the sum of nothing.
pub trait Partial: Default + Field {
    /// Adds a second partial result to the first. With it, [`Combiner::add`] is quicker on many keys.
    const MERGE: Option<fn(&mut Self, Self)> = None;

    /// Memory that it holds outside the map.
    #[inline]
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Partial for u64 {
    const MERGE: Option<fn(&mut Self, Self)> = Some(|sum, more| *sum += more);
}

impl Partial for i64 {
    const MERGE: Option<fn(&mut Self, Self)> = Some(|sum, more| *sum += more);
}

/// A large map takes this many new keys on trust, and [`KEYS_PER_HIT`] more whenever a key comes again.
/// Where keys never repeat, holding them would only slow the mapper down.
const KEYS_ON_TRUST: usize = 1 << 17;
const KEYS_PER_HIT: usize = 8;
/// With no trust left, it looks up one queue of keys after each so many.
const KEYS_PASSED: usize = 512;

/// The associative array of in-mapper combining. It emits `key→value` lines in key order, which
/// leaves the shuffle little to sort.
pub struct Combiner<V> {
    map: TextMap<V>,
    /// Partial results on their way into a large map.
    queue: Queue<V>,
    scope: Scope,
    budget: usize,
    heap_bytes: usize,
    /// How many more new keys it takes from the queue. It emits the others at once.
    trust: usize,
    /// How many more keys it emits without a look, since it has no trust left.
    passing: usize,
}

impl<V: Partial> Combiner<V> {
    /// An empty one.
    pub fn new(options: CombineOptions) -> Self {
        let (scope, budget) = (options.combine, options.budget());
        let (map, queue) = Default::default();
        Self { map, queue, scope, budget, heap_bytes: 0, trust: KEYS_ON_TRUST, passing: 0 }
    }

    /// `H{key} ← H{key} + value`, or `emit(key, value)` when the scope is `none`.
    #[inline(always)]
    pub fn add<T>(&mut self, key: Text, value: T, out: &mut Output)
    where
        V: AddAssign<T>,
    {
        self.merge(
            key,
            out,
            #[inline(always)]
            |partial| *partial += value,
        );
    }

    /// As [`update`](Self::update), for a change that may as well be made to a default and merged.
    #[inline(always)]
    pub(crate) fn merge(&mut self, key: Text, out: &mut Output, change: impl FnOnce(&mut V)) {
        if V::MERGE.is_none() || !Queue::<V>::pays(&self.map, key) {
            return self.update_now(key, out, change);
        }
        let mut partial = V::default();
        change(&mut partial);
        if self.passing > 0 {
            self.pass(key.detached(), partial, out);
        } else if self.queue.push(&self.map, key, partial) {
            self.merge_queue(out);
        }
    }

    #[inline(never)]
    fn pass(&mut self, key: Text, partial: V, out: &mut Output) {
        self.passing -= 1;
        out.emit((key, partial));
    }

    /// As [`add`](Self::add), for a change that is not a `+=`.
    #[inline(always)]
    pub fn update(&mut self, key: Text, out: &mut Output, change: impl FnOnce(&mut V)) {
        if !self.queue.is_empty() {
            self.merge_queue(out);
        }
        self.update_now(key, out, change);
    }

    #[inline(always)]
    fn update_now(&mut self, key: Text, out: &mut Output, change: impl FnOnce(&mut V)) {
        let Some(partial) = self.map.get_mut(key) else {
            let mut partial = V::default();
            change(&mut partial);
            return self.add_new(key.detached(), partial, out);
        };
        let growth = growth_of(partial, change);
        self.count_growth(growth, out);
    }

    #[inline(never)]
    fn add_new(&mut self, key: Text, partial: V, out: &mut Output) {
        if self.scope == Scope::None {
            return out.emit((key, partial));
        }
        self.insert(self.map.sought(key), partial, out);
    }

    #[inline(never)]
    fn merge_queue(&mut self, out: &mut Output) {
        let Some(merge) = V::MERGE else { return };
        let mut queue = std::mem::take(&mut self.queue);
        queue.prepare(&self.map);
        queue.drain(|key, more| match self.map.get_sought(key) {
            Some(partial) => {
                let growth = growth_of(partial, |partial| merge(partial, more));
                self.trust += KEYS_PER_HIT;
                self.count_growth(growth, out);
            }
            None if self.trust == 0 => key.with_text(|key| out.emit((key, more))),
            None => {
                self.trust -= 1;
                self.insert(key, more, out);
            }
        });
        self.queue = queue;
        self.passing = if self.trust == 0 { KEYS_PASSED } else { 0 };
    }

    #[inline]
    fn insert(&mut self, key: Sought, partial: V, out: &mut Output) {
        self.heap_bytes += partial.heap_bytes();
        *self.map.entry_sought(key) = partial;
        self.flush_if_full(out);
    }

    #[inline(always)]
    fn count_growth(&mut self, growth: isize, out: &mut Output) {
        if growth != 0 {
            self.heap_bytes = self.heap_bytes.strict_add_signed(growth);
            self.flush_if_full(out);
        }
    }

    /// Marks the end of a document, where the scope `document` emits.
    #[inline]
    pub fn end_document(&mut self, out: &mut Output) {
        if self.scope == Scope::Document {
            self.flush(out);
        }
    }

    /// Emits all that is held. Call it when the task closes.
    pub fn flush(&mut self, out: &mut Output) {
        self.merge_queue(out);
        self.map.drain_sorted(|key, partial| out.emit((key, partial)));
        (self.heap_bytes, self.trust, self.passing) = (0, KEYS_ON_TRUST, 0);
    }

    #[inline]
    fn flush_if_full(&mut self, out: &mut Output) {
        if self.map.bytes_needed() + self.heap_bytes > self.budget {
            self.flush(out);
        }
    }
}

/// Makes the change, and returns by how many bytes the memory outside the map grew.
#[inline(always)]
fn growth_of<V: Partial>(partial: &mut V, change: impl FnOnce(&mut V)) -> isize {
    let before = partial.heap_bytes();
    change(partial);
    partial.heap_bytes() as isize - before as isize
}

static WAS_DROPPED_UNFLUSHED: AtomicBool = AtomicBool::new(false);

/// Only takes note, since the cause may be an error that is still on its way to the user.
impl<V> Drop for Combiner<V> {
    fn drop(&mut self) {
        WAS_DROPPED_UNFLUSHED.fetch_or(!self.map.is_empty(), Relaxed);
    }
}

/// A forgotten `flush` would lose counts without a word.
pub(super) fn check_all_flushed() -> Result<()> {
    ensure!(!WAS_DROPPED_UNFLUSHED.load(Relaxed), "the task closed without flushing its Combiner");
    Ok(())
}

#[test]
fn an_update_sees_what_was_added_before_it() {
    let mut out = Output::stdout().unwrap();
    let mut combiner = Combiner::<u64>::new(CombineOptions::default());
    for key in (0..40_000).map(|number| number.to_string()) {
        combiner.add(Text::from(&key), 3, &mut out);
        combiner.update(Text::from(&key), &mut out, |count| *count *= 5);
    }
    let mut counts = Vec::new();
    combiner.map.drain_sorted(|_, count| counts.push(count));
    assert!(counts == [15; 40_000]);
}
