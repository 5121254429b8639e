//! A maximum matching of a graph that is one block. A greedy pass matches most nodes. Then each
//! phase grows a tree of alternating paths from every free left node at once. A path that reaches
//! a free right node is an augmenting path: swapping its edges adds one pair.
//!
//! Edges reach a task in no fixed order, so no choice here depends on the order of a list.

use mapreduce_patterns::graph::MemoryOptions;
use mapreduce_patterns::graph::blocks::{Id, Lists};
use mapreduce_patterns::graph::pairing::{Bipartite, FREE, Matching};
use mapreduce_patterns::task;

fn main() {
    task::reducer(
        "Read graph→packed edges; write left→right",
        |memory: MemoryOptions, task| {
            task.whole_graph(memory.budget(), |block, out| {
                let graph = Bipartite::of(block);
                let mut matching = greedy(&graph);
                while augment(&graph.choices, &mut matching) {}
                graph.emit(&matching, out);
                Ok(())
            })
        },
    );
}

/// Nodes with few choices choose first, and take the partner that the fewest others want.
fn greedy(graph: &Bipartite) -> Matching {
    let mut matching = Matching::empty(graph.count());
    let mut demand = graph.right_degrees();
    for left in graph.fewest_choices_first() {
        let choices = graph.choices.of(left).iter();
        let least_wanted = choices.map(|&right| (demand[right as usize], right)).min();
        if let Some((_, right)) = least_wanted.filter(|&(_, right)| matching.left_of(right) == FREE)
        {
            matching.pair(left, right);
            demand[right as usize] = u32::MAX;
        }
    }
    matching
}

/// One phase: a breadth-first search. It tells whether it found an augmenting path.
fn augment(choices: &Lists<Id>, matching: &mut Matching) -> bool {
    let mut came_from = vec![FREE; matching.count()];
    let mut is_spent = vec![false; matching.count()];
    // Each entry is a left node, and the root of its tree.
    let mut queue: Vec<_> = matching.free_lefts().map(|left| (left, left)).collect();
    let (mut next, mut new_rights) = (0, Vec::new());
    while let Some(&(left, root)) = queue.get(next) {
        next += 1;
        if is_spent[root as usize] {
            continue;
        }
        new_rights.clear();
        new_rights
            .extend(choices.of(left).iter().filter(|&&right| came_from[right as usize] == FREE));
        new_rights.sort_unstable();
        new_rights.dedup();
        if let Some(&end) = new_rights.iter().find(|&&right| matching.left_of(right) == FREE) {
            came_from[end as usize] = left;
            let mut right = end;
            while right != FREE {
                right = matching.pair(came_from[right as usize], right);
            }
            is_spent[root as usize] = true;
        } else {
            for &right in &new_rights {
                came_from[right as usize] = left;
                queue.push((matching.left_of(right), root));
            }
        }
    }
    is_spent.contains(&true)
}
