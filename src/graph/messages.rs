//! In-mapper combining for the messages that nodes send along their links.

use std::ops::AddAssign;

use super::names::small_number;
use crate::task::{CombineOptions, Combiner, Output, Partial, Scope, Text};

/// In-mapper combining for a mapper that also holds a node's links, which may be millions.
#[derive(clap::Args, Clone, Copy, Debug)]
#[command(mut_arg("combine_memory", |option| option.default_value("110")))]
pub struct MessageOptions {
    #[command(flatten)]
    pub combine: CombineOptions,
}

/// A [`Combiner`] keyed by node. Most graphs number their nodes, and the messages for those lie in
/// an array: that stays in the processor's cache where a hash table would not, and needs no sort.
pub struct Messages<M> {
    by_number: Vec<M>,
    /// The most that the array may grow to.
    indexed: usize,
    by_name: Combiner<M>,
}

impl<M: Partial + PartialEq> Messages<M> {
    /// For messages that hold no memory of their own. The array gets a quarter of the budget.
    pub fn new(MessageOptions { mut combine }: MessageOptions) -> Self {
        let mebibytes = if combine.combine == Scope::Task { combine.combine_memory / 4 } else { 0 };
        combine.combine_memory -= mebibytes;
        let indexed = ((mebibytes as usize) << 20) / size_of::<M>();
        Self { by_number: Vec::new(), indexed, by_name: Combiner::new(combine) }
    }

    /// For messages that grow, whose memory only the table keeps count of.
    pub fn growing(options: MessageOptions) -> Self {
        Self { by_number: Vec::new(), indexed: 0, by_name: Combiner::new(options.combine) }
    }

    /// `H{node} ← H{node} + amount`, or `emit(node, amount)` when the scope is `none`.
    #[inline(always)]
    pub fn add<T>(&mut self, node: Text, amount: T, out: &mut Output)
    where
        M: AddAssign<T>,
    {
        self.update(node, out, |message| *message += amount);
    }

    /// Adds to the message for `node`, as [`Partial::MERGE`] would.
    #[inline(always)]
    pub fn update(&mut self, node: Text, out: &mut Output, change: impl FnOnce(&mut M)) {
        match small_number(node) {
            Some(number) if number < self.by_number.len() => change(&mut self.by_number[number]),
            Some(number) if number < self.indexed => change(self.grown_to(number)),
            _ => self.by_name.merge(node, out, change),
        }
    }

    #[inline(never)]
    fn grown_to(&mut self, number: usize) -> &mut M {
        self.by_number.resize_with(number + 1, M::default);
        &mut self.by_number[number]
    }

    /// Marks the end of a node's links, where the scope `document` emits.
    #[inline]
    pub fn end_node(&mut self, out: &mut Output) {
        self.by_name.end_document(out);
    }

    /// Emits all that is held, as `node→message`. A default says nothing, so it is not sent.
    pub fn flush(mut self, out: &mut Output) {
        for number in in_byte_order(self.by_number.len()) {
            if self.by_number[number] != M::default() {
                out.emit((number, &self.by_number[number]));
            }
        }
        self.by_name.flush(out);
    }
}

/// The numbers from 1 to below `end`, as their digits sort: 1, 10, 11, 2, …
fn in_byte_order(end: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((end > 1).then_some(1), move |&(mut number)| {
        if number * 10 < end {
            return Some(number * 10);
        }
        while number > 0 && (number % 10 == 9 || number + 1 >= end) {
            number /= 10;
        }
        (number > 0).then_some(number + 1)
    })
}

#[test]
fn numbers_come_as_their_digits_sort() {
    for end in (0..130).chain([999, 1000, 1001, 2345]) {
        let mut sorted: Vec<usize> = (1..end).collect();
        sorted.sort_by_key(usize::to_string);
        assert!(in_byte_order(end).eq(sorted), "{end}");
    }
}
