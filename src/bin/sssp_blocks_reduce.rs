//! Shortest paths in blocks. A block runs Dijkstra's algorithm to the end from the offers that it
//! has got, and sends offers only over its border. A graph that is one block has no border.

use mapreduce_patterns::graph::blocks::{BlockSearchOptions, Id, Lists, Measure, Nearest};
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
    let mut nearest = Nearest::<M>::new(links);
    entries.into_iter().for_each(|node| nearest.push(node, distances));
    while let Some(node) = nearest.pop(distances) {
        let distance = distances[node as usize].clone();
        for &link in links.of(node) {
            let (neighbour, offer) = measure.follow(&distance, link);
            if offer < distances[neighbour as usize] {
                distances[neighbour as usize] = offer;
                nearest.push(neighbour, distances);
            }
        }
    }
}
