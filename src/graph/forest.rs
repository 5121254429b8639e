//! In-mapper combining for connected components: edges leave as stars that connect the same nodes.

use std::borrow::Cow;
use std::mem;

use super::MemoryOptions;
use super::names::{Id, Names};
use crate::task::{CombineOptions, Output, Padded, Scope, Text, Values};
use crate::text::Vocabulary;

/// What is held for each node, and what sorting it takes besides.
const BYTES_PER_NODE: usize = 36;

/// Turns a name into its label.
pub type Spelling = fn(&[u8]) -> Cow<[u8]>;

/// A forest stays within both `--combine-memory` and `--task-memory`.
#[derive(clap::Args)]
pub struct ForestOptions {
    #[command(flatten)]
    combine: CombineOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

/// A union-find over the nodes that a mapper has met, within a memory budget. A tree's root is its
/// smallest label.
pub struct Forest {
    names: Names,
    labels: Vocabulary,
    parents: Vec<Id>,
    spell: Spelling,
    scope: Scope,
    budget: usize,
}

impl Forest {
    /// An empty one, for names that `spell` turns into labels.
    pub fn new(ForestOptions { combine, memory }: ForestOptions, spell: Spelling) -> Self {
        let (names, labels) = Default::default();
        let (scope, budget) = (combine.combine, combine.budget().min(memory.budget()));
        Self { names, labels, parents: Vec::new(), spell, scope, budget }
    }

    /// Adds an edge. A node on its own is an edge to itself.
    #[inline]
    pub fn join(&mut self, a: Text, b: Text, out: &mut Output) {
        if self.scope != Scope::Task {
            let (a, b) = ((self.spell)(&a), (self.spell)(&b));
            out.emit((&*a, &*b));
            if a != b {
                out.emit((&*b, &*a));
            }
            return;
        }
        let known = self.parents.len();
        let [a, b] = [a, b].map(|name| self.root_of_name(name));
        if a != b {
            let is_a_smaller = self.labels.word(a) < self.labels.word(b);
            let (root, child) = if is_a_smaller { (a, b) } else { (b, a) };
            self.parents[child as usize] = root;
        }
        if self.parents.len() > known
            && self.names.bytes_needed()
                + self.labels.bytes_needed()
                + self.parents.len() * BYTES_PER_NODE
                > self.budget
        {
            self.flush(out);
        }
    }

    #[inline]
    fn root_of_name(&mut self, name: Text) -> Id {
        let id = self.names.id(name);
        if id as usize == self.parents.len() {
            self.parents.push(id);
            self.labels.push(Text::from(&(self.spell)(&name)));
        }
        root(&mut self.parents, id)
    }

    /// Emits an edge from each node to its root, both ways. Call it when the task closes.
    #[cold]
    pub fn flush(&mut self, out: &mut Output) {
        self.names = Names::default();
        let (labels, mut parents) = (mem::take(&mut self.labels), mem::take(&mut self.parents));
        // Lines that are mostly in order leave the shuffle little to sort.
        let mut order: Vec<_> = (0..parents.len() as Id).collect();
        labels.sort(&mut order);
        for &node in &order {
            out.emit((labels.word(node), labels.word(root(&mut parents, node))));
        }
        for &node in &order {
            let root = root(&mut parents, node);
            if root != node {
                out.emit((labels.word(root), labels.word(node)));
            }
        }
    }
}

/// The root of a node's tree in a union-find. It halves the way up as it goes.
#[inline]
pub fn root(parents: &mut [Id], mut node: Id) -> Id {
    loop {
        let parent = parents[node as usize];
        let grandparent = parents[parent as usize];
        if parent == grandparent {
            return parent;
        }
        parents[node as usize] = grandparent;
        node = grandparent;
    }
}

/// Passes over the repeats among a reducer's sorted neighbours.
#[derive(Default)]
pub struct Distinct(Padded);

impl Distinct {
    /// Hands over each neighbour once.
    #[inline]
    pub fn each(&mut self, neighbours: &mut Values, mut take: impl FnMut(Text)) {
        self.0.clear();
        while let Some(value) = neighbours.next() {
            let neighbour = value.first_fields(1);
            if neighbour != self.0.text() {
                self.0.set(neighbour);
                take(neighbour);
            }
        }
    }
}
