//! Breadth-first search in blocks. A block searches to the end from the offers that it has got,
//! and sends offers only over its border. A graph that is one block has no border, and is done.

use std::collections::VecDeque;

use mapreduce_patterns::graph::blocks::{BlockSearchOptions, Hops, Id, Lists};
use mapreduce_patterns::task;

fn main() {
    let about = "Read blocks and their offers; write them and new offers, or node→distance";
    task::reducer(about, |options: BlockSearchOptions, task| {
        task.each_region(&options, |mut region, out| {
            let links = region.in_hops();
            region.search(links, breadth_first, out)
        })
    });
}

/// The entries differ in distance, so each joins the queue when the search has come as far.
fn breadth_first(_: &Hops, links: &Lists<Id>, distances: &mut [u32], entries: Vec<Id>) {
    let mut entries: Vec<_> =
        entries.iter().map(|&node| (distances[node as usize], node)).collect();
    entries.sort_unstable_by(|a, b| b.cmp(a));
    let mut queue = VecDeque::<(u32, Id)>::new();
    loop {
        let entry = entries.pop_if(|entry| queue.front().is_none_or(|next| entry.0 <= next.0));
        let Some((distance, node)) = entry.or_else(|| queue.pop_front()) else { break };
        for &neighbour in links.of(node) {
            if distance + 1 < distances[neighbour as usize] {
                distances[neighbour as usize] = distance + 1;
                queue.push_back((distance + 1, neighbour));
                links.prefetch(neighbour);
            }
        }
    }
}
