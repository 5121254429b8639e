//! Finding a pattern in one part, by backtracking.
//!
//! A match is sought from its node of the highest degree, among nodes of lower degree (Chiba and
//! Nishizeki). So a hub's list is read for the hub, and not again for each of its small neighbours.

use std::cell::Cell;
use std::time::Instant;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::lists::Lists;
use super::pattern::{MOST_CORNERS, PatternOptions};
use super::{GraphPart, Id, from_wire};
use crate::task::STATUS_INTERVAL;
use crate::task::{Output, Text};

/// A node's marks: bit k if it is a neighbour of the node placed at step k, and this one.
const TAKEN: u8 = 1 << 7;

/// Finds the matches of one pattern.
pub struct Matcher {
    /// One for each kind of corner that a match's highest node can be.
    plans: Vec<Plan>,
}

/// A plan for placing a pattern's corners one by one.
struct Plan {
    steps: Vec<Placement>,
    /// For each symmetry of the pattern, the step that places each corner.
    spellings: Vec<Vec<usize>>,
    only_counts: bool,
}

/// What the node for one corner must be, given those placed before.
struct Placement {
    /// The earlier step among whose neighbours it is sought.
    anchor: usize,
    /// The marks that matter, and those of them that it must have.
    tested: u8,
    required: u8,
    /// The earlier steps whose nodes must have a higher number: the first, and those that leave
    /// exactly one of the placements that differ by a symmetry (Grochow and Kellis).
    below: Vec<usize>,
}

impl Plan {
    fn new(options: &PatternOptions, first: usize) -> Self {
        let pattern = &options.pattern;
        let (order, symmetries) = (pattern.search_order(first), pattern.symmetries());
        let step = |(depth, &corner): (usize, &usize)| {
            let joined = (0..depth).filter(|&earlier| pattern.joins(order[earlier], corner));
            let anchor = joined.clone().next_back().unwrap_or(0);
            let required = joined.map(|earlier| 1 << earlier).sum::<u8>() & !(1 << anchor);
            let tested =
                if options.induced { ((1 << depth) - 1) & !(1 << anchor) } else { required };
            let can_swap = |&earlier: &usize| {
                let keeps_placed =
                    |to: &&Vec<usize>| order[..earlier].iter().all(|&placed| to[placed] == placed);
                symmetries.iter().filter(keeps_placed).any(|to| to[order[earlier]] == corner)
            };
            Placement {
                anchor,
                tested: tested | TAKEN,
                required,
                below: (0..depth).filter(|earlier| *earlier == 0 || can_swap(earlier)).collect(),
            }
        };
        let step_of = |corner: &usize| order.iter().position(|placed| placed == corner);
        Self {
            steps: order.iter().enumerate().map(step).collect(),
            spellings: symmetries
                .iter()
                .map(|to| to.iter().filter_map(step_of).collect())
                .collect(),
            only_counts: options.count,
        }
    }
}

impl Matcher {
    /// Plans the search.
    pub fn new(options: &PatternOptions) -> Self {
        let symmetries = options.pattern.symmetries();
        let kinds = (0..options.pattern.corners())
            .filter(|&corner| symmetries.iter().all(|to| to[corner] >= corner));
        Self { plans: kinds.map(|first| Plan::new(options, first)).collect() }
    }

    /// Counts the matches that `part` reports and, unless only that is wanted, emits each.
    pub fn search(&self, part: &GraphPart, out: &mut Output) -> Result<u64> {
        let corners = self.plans[0].steps.len();
        ensure!(
            part.corners() == corners,
            "the graph was partitioned for {} corners, not {corners}",
            part.corners()
        );
        let quotas = part.quotas();
        let sides = quotas[0].len();
        let edges_to = |node: Id| {
            let (side, others) =
                (part.side(node) as Id, part.lower.of(node).iter().chain(part.higher.of(node)));
            others.map(move |&other| (other * sides as Id + side, node))
        };
        let lists = Lists::collect(part.nodes().len() * sides, part.nodes().flat_map(edges_to));
        let mut search = Backtracker {
            plan: &self.plans[0],
            part,
            lists: &lists,
            quota: Vec::new(),
            placed: [0; MOST_CORNERS],
            marks: vec![0; part.nodes().len()],
            found: 0,
            candidates: Cell::new(0),
            out,
        };
        let mut last_status = Instant::now();
        for (plan, quota) in self.plans.iter().cartesian_product(quotas) {
            (search.plan, search.quota) = (plan, quota);
            for node in part.nodes() {
                if search.quota[part.side(node)] > 0 {
                    search.place(0, node, part.side(node));
                }
                if last_status.elapsed() > STATUS_INTERVAL {
                    search.out.status(&format!("{} matches in this part", search.found));
                    last_status = Instant::now();
                }
            }
        }
        search.out.count("candidates", search.candidates.get() as i64);
        Ok(search.found)
    }
}

struct Backtracker<'a> {
    plan: &'a Plan,
    part: &'a GraphPart,
    /// A rising list of neighbours for each node and side.
    lists: &'a Lists<Id>,
    /// The corners still to place on each side.
    quota: Vec<usize>,
    placed: [Id; MOST_CORNERS],
    marks: Vec<u8>,
    found: u64,
    /// The lengths of all the lists that were asked for, which bound the work.
    candidates: Cell<usize>,
    out: &'a mut Output,
}

impl<'a> Backtracker<'a> {
    /// A node's neighbours on one side that are numbered below `limit`.
    #[inline]
    fn neighbours(&self, node: Id, side: usize, limit: Id) -> &'a [Id] {
        let all = self.lists.of(node * self.quota.len() as Id + side as Id);
        let count = all.partition_point(|&other| other < limit);
        self.candidates.update(|sum| sum + count);
        &all[..count]
    }

    /// Tries every way to go on from `node` at step `depth`, which is not the last.
    fn place(&mut self, depth: usize, node: Id, side: usize) {
        self.placed[depth] = node;
        self.quota[side] -= 1;
        self.toggle_marks(depth);
        let step = &self.plan.steps[depth + 1];
        let limit = step.below.iter().map(|&earlier| self.placed[earlier]).min().unwrap_or(0);
        for next_side in 0..self.quota.len() {
            if self.quota[next_side] == 0 {
                continue;
            }
            let candidates = self.neighbours(self.placed[step.anchor], next_side, limit);
            if depth + 2 == self.plan.steps.len() {
                self.finish(depth + 1, candidates);
                continue;
            }
            for &next in candidates {
                if self.marks[next as usize] & step.tested == step.required {
                    self.place(depth + 1, next, next_side);
                }
            }
        }
        self.toggle_marks(depth);
        self.quota[side] += 1;
    }

    #[inline]
    fn toggle_marks(&mut self, depth: usize) {
        let (node, mark) = (self.placed[depth], 1 << depth);
        self.marks[node as usize] ^= TAKEN;
        if self.plan.steps[depth + 1..].iter().any(|step| step.tested & mark != 0) {
            for side in (0..self.quota.len()).filter(|&side| self.quota[side] > 0) {
                self.neighbours(node, side, self.placed[0])
                    .iter()
                    .for_each(|&other| self.marks[other as usize] ^= mark);
            }
        }
    }

    /// The last step, in which each fitting candidate is a match.
    #[inline]
    fn finish(&mut self, depth: usize, candidates: &[Id]) {
        let Placement { tested, required, .. } = self.plan.steps[depth];
        let mut fitting =
            candidates.iter().filter(|&&node| self.marks[node as usize] & tested == required);
        if !self.plan.only_counts {
            for &node in &mut fitting {
                self.placed[depth] = node;
                emit(&self.placed, self.plan, self.part, self.out);
                self.found += 1;
            }
        } else if tested == TAKEN {
            let taken =
                self.placed[..depth].iter().filter(|node| candidates.binary_search(node).is_ok());
            self.found += (candidates.len() - taken.count()) as u64;
        } else {
            self.found += fitting.count() as u64;
        }
    }
}

/// Of the ways to write one match, takes the first by its names, which no partition changes.
fn emit(placed: &[Id; MOST_CORNERS], plan: &Plan, part: &GraphPart, out: &mut Output) {
    let names = placed.map(|node| from_wire(part.name(node).bytes()));
    let names = names.each_ref().map(Text::from);
    let ranks =
        names.map(|name| names[..plan.steps.len()].iter().filter(|&&other| other < name).count());
    let as_number = |steps: &&Vec<usize>| {
        steps.iter().fold(0, |number, &step| number * MOST_CORNERS + ranks[step])
    };
    let first = plan.spellings.iter().min_by_key(as_number).into_iter().flatten();
    for (position, &step) in first.with_position() {
        out.write(names[step]);
        out.write(if position.is_last() { "\n" } else { "\t" });
    }
}
