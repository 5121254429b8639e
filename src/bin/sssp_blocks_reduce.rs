//! Shortest paths in blocks. A block runs Dijkstra's algorithm to the end from the offers that it
//! has got, and sends offers only over its border. A graph that is one block has no border.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use mapreduce_patterns::graph::blocks::{BlockSearchOptions, Id, Lists, Measure};
use mapreduce_patterns::task;

fn main() {
    let about =
        "Read weighted blocks and their offers; write them and new offers, or node→distance";
    task::reducer(about, |options: BlockSearchOptions, task| {
        task.each_region(&options, |mut region, out| {
            if let Some(links) = region.in_units()? {
                return region.search(links, dijkstra, out);
            }
            let links = region.in_decimals()?;
            region.search(links, dijkstra, out)
        })
    });
}

fn dijkstra<M: Measure>(
    measure: &M,
    links: &Lists<M::Link>,
    distances: &mut [M::Distance],
    entries: Vec<Id>,
) {
    let entries = entries.into_iter().map(|node| Reverse((distances[node as usize].clone(), node)));
    let mut nearest = BinaryHeap::from_iter(entries);
    while let Some(Reverse((distance, node))) = nearest.pop() {
        if distance > distances[node as usize] {
            continue;
        }
        for &link in links.of(node) {
            let (neighbour, offer) = measure.follow(&distance, link);
            if offer < distances[neighbour as usize] {
                distances[neighbour as usize] = offer.clone();
                nearest.push(Reverse((offer, neighbour)));
                links.prefetch(neighbour);
            }
        }
    }
}
