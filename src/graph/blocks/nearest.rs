//! The priority queue of Dijkstra's algorithm.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::{Id, Lists, Measure};
use crate::bytes::memory;

/// So many of the nearest nodes are put in order at a time, and their links fetched together.
const BATCH: usize = 32;

/// Nodes that wait for their turn. Like quicksort it parts them at medians, but it goes on only
/// with the nearer half (Paredes and Navarro's quickheap). That reads memory in sequence, where a
/// large binary heap jumps about.
pub struct Nearest<'a, M: Measure> {
    links: &'a Lists<M::Link>,
    batch: BinaryHeap<Waiting<M::Distance>>,
    /// The farthest first. Each has its least distance, and its nodes in no order.
    layers: Vec<Layer<M::Distance>>,
}

type Layer<Distance> = (Distance, Vec<Waiting<Distance>>);

/// The nearer is the greater.
struct Waiting<Distance>(Distance, Id);

impl<'a, M: Measure> Nearest<'a, M> {
    /// An empty one, for a search over `links`.
    pub fn new(links: &'a Lists<M::Link>) -> Self {
        Self { links, batch: BinaryHeap::new(), layers: Vec::new() }
    }

    /// Adds a node whose distance has just fallen.
    #[inline]
    pub fn push(&mut self, node: Id, distances: &[M::Distance]) {
        self.links.prefetch_start(node);
        let distance = distances[node as usize].clone();
        let place = self.layers.partition_point(|(least, _)| *least > distance);
        match self.layers.get_mut(place) {
            Some((_, layer)) => layer.push(Waiting(distance, node)),
            None => self.batch.push(Waiting(distance, node)),
        }
    }

    /// Takes out the nearest node. One that was added several times comes only once.
    #[inline]
    pub fn pop(&mut self, distances: &[M::Distance]) -> Option<Id> {
        loop {
            if self.batch.len() > 4 * BATCH {
                let crowd = std::mem::take(&mut self.batch).into_vec();
                self.choose_batch(crowd, distances);
            }
            match self.batch.pop() {
                Some(Waiting(distance, node)) if distance == distances[node as usize] => {
                    return Some(node);
                }
                Some(_outdated) => {}
                None => {
                    let (_, layer) = self.layers.pop()?;
                    self.choose_batch(layer, distances);
                }
            }
        }
    }

    fn choose_batch(&mut self, mut nodes: Vec<Waiting<M::Distance>>, distances: &[M::Distance]) {
        while nodes.len() > BATCH {
            let half = nodes.len() / 2;
            nodes.select_nth_unstable_by(half, |a, b| a.0.cmp(&b.0));
            let farther = nodes.split_off(half);
            self.layers.push((farther[0].0.clone(), farther));
        }
        nodes.shrink_to(4 * BATCH);
        nodes.iter().for_each(|&Waiting(_, node)| self.links.prefetch(node));
        for &link in nodes.iter().flat_map(|it| self.links.of(it.1).iter().take(4)) {
            memory::prefetch(distances, M::end(link) as usize);
        }
        self.batch = nodes.into();
    }
}

impl<Distance: Ord> Ord for Waiting<Distance> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

impl<Distance: Ord> PartialOrd for Waiting<Distance> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Distance: Ord> PartialEq for Waiting<Distance> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<Distance: Ord> Eq for Waiting<Distance> {}

#[test]
fn each_node_comes_out_once_and_none_before_a_nearer_one() {
    let (mut random, nodes) = (fastrand::Rng::with_seed(1), 2000);
    let links = Lists::collect(nodes, std::iter::empty());
    for spread in [1, 7, 100_000] {
        let (mut nearest, mut plain) = (Nearest::<super::Hops>::new(&links), Vec::new());
        let (mut distances, mut last) = (vec![u32::MAX; nodes], 0);
        loop {
            for _ in 0..*random.choice(&[1, 1, 1, 2, 300]).unwrap() {
                let (node, offer) = (random.usize(..nodes), last + random.u32(..spread));
                if offer < distances[node] {
                    plain.extend((distances[node] == u32::MAX).then_some(node));
                    distances[node] = offer;
                    nearest.push(node as Id, &distances);
                }
            }
            let Some(node) = nearest.pop(&distances) else { break };
            last = distances[node as usize];
            assert!(plain.iter().all(|&other| distances[other] >= last));
            plain.swap_remove(plain.iter().position(|&it| it == node as usize).unwrap());
        }
        assert!(plain.is_empty() && !distances.contains(&u32::MAX));
    }
}
