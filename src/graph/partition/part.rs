//! The reducer's side: one part of a graph, in memory.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::{Group, host_of};
use crate::graph::lists::Lists;
use crate::graph::{Id, Names, neighbours};
use crate::task::{Parse, Text, Values};

/// The edges of one part. Its nodes are numbered from 0 by rising degree, so that a node has few
/// higher neighbours even if it is a hub.
pub struct GraphPart {
    /// The groups of its corners, in order.
    corners: Vec<Group>,
    names: Names,
    nodes: Vec<PartNode>,
    /// Each node's neighbours with a lower number, in any order.
    pub(in crate::graph) lower: Lists<Id>,
    /// Those with a higher number, in rising order.
    pub(in crate::graph) higher: Lists<Id>,
}

#[derive(Clone, Copy)]
struct PartNode {
    name: Id,
    group: Group,
    degree: u32,
    own_degree: u32,
}

/// A part while its records arrive.
#[derive(Default)]
struct Arrivals {
    names: Names,
    nodes: Vec<PartNode>,
    edges: Vec<[Id; 2]>,
}

impl Arrivals {
    #[inline(always)]
    fn node(&mut self, name: Text, group: Group) -> Id {
        let name = self.names.id(name);
        if name as usize == self.nodes.len() {
            self.nodes.push(PartNode { name, group, degree: 0, own_degree: 0 });
        }
        name
    }

    fn add(&mut self, lists: Text, [row, column]: [Group; 2], is_own: bool) {
        let first_edge = self.edges.len();
        for list in lists.split(b'\t') {
            let mut names = neighbours(list);
            let Some(node) = names.next().map(|name| self.node(name, row)) else { continue };
            for name in names {
                let neighbour = self.node(name, column);
                self.edges.push([node, neighbour]);
            }
        }
        for &end in self.edges[first_edge..].as_flattened() {
            let node = &mut self.nodes[end as usize];
            node.degree += 1;
            node.own_degree += u32::from(is_own);
        }
    }
}

/// The key of a part: the groups of its corners.
struct Corners(Vec<Group>);

impl Parse for Corners {
    fn parse(key: Text) -> Result<Self> {
        let corners: Option<Vec<_>> = key.split(b'.').map(group).collect();
        corners.filter(|corners| corners.len() > 1).map(Self).context("no key of partition_map")
    }
}

fn group(text: Text) -> Option<Group> {
    Group::try_from(text.parse::<u32>().ok()?).ok()
}

impl GraphPart {
    /// Reads the records of one key, unless all are bad for it. Nodes without a list only pass
    /// through, to `pass`.
    pub fn read(records: &mut Values, mut pass: impl FnMut(Text)) -> Result<Option<Self>> {
        let Some(Corners(corners)) = records.parsed_key() else { return Ok(None) };
        let mut arrivals = Arrivals::default();
        records.each(|record| {
            let [row, column, lists] = record.fields();
            if row.is_empty() {
                lists.split(b'\t').for_each(&mut pass);
                return Ok(());
            }
            let groups = group(row)
                .zip(group(column))
                .filter(|(a, b)| corners.contains(a) && corners.contains(b));
            let (row, column) = groups.context("no record of partition_map")?;
            let is_own = corners == owner_of_edges(row, column, corners.len());
            arrivals.add(lists, [row, column], is_own);
            Ok(())
        });
        Self::ranked(corners, arrivals).map(Some)
    }

    fn ranked(
        corners: Vec<Group>,
        Arrivals { names, mut nodes, mut edges }: Arrivals,
    ) -> Result<Self> {
        nodes.sort_unstable_by_key(|node| node.degree);
        let mut ranks = vec![0; nodes.len()];
        (0..).zip(&nodes).for_each(|(rank, node)| ranks[node.name as usize] = rank);
        for edge in &mut edges {
            let [a, b] = edge.map(|end| ranks[end as usize]);
            *edge = [a.max(b), a.min(b)];
        }
        let lower = Lists::collect(nodes.len(), edges.iter().map(|&[high, low]| (high, low)));
        drop(edges);
        let all = 0..nodes.len() as Id;
        let turned = |high| lower.of(high).iter().map(move |&low| (low, high));
        let higher = Lists::collect(nodes.len(), all.clone().flat_map(turned));

        let is_simple = |node| {
            higher.of(node).first() != Some(&node) && higher.of(node).is_sorted_by(|a, b| a < b)
        };
        ensure!(
            { all }.all(is_simple),
            "an edge came twice, or is a loop: make the lists with adjacency_map --simple"
        );
        Ok(Self { corners, names, nodes, lower, higher })
    }

    /// All its nodes.
    pub fn nodes(&self) -> std::ops::Range<Id> {
        0..self.nodes.len() as Id
    }

    /// A node's name on the wire.
    #[inline]
    pub fn name(&self, node: Id) -> Text<'_> {
        self.names.name(self.nodes[node as usize].name)
    }

    /// A node's edges that no other part counts. Over all parts they add up to its degree.
    pub fn own_degree(&self, node: Id) -> u32 {
        self.nodes[node as usize].own_degree
    }

    /// The corners of the shapes that it was made for.
    pub fn corners(&self) -> usize {
        self.corners.len()
    }

    /// A node's group, as an index among the part's own groups.
    pub(in crate::graph) fn side(&self, node: Id) -> usize {
        let group = self.nodes[node as usize].group;
        self.corners.iter().dedup().take_while(|&&other| other < group).count()
    }

    /// The shapes that this part reports: for each kind, its corners on each [`side`](Self::side).
    pub(in crate::graph) fn quotas(&self) -> Vec<Vec<usize>> {
        let (quota, groups): (Vec<_>, Vec<Group>) = self.corners.iter().dedup_with_count().unzip();
        let hosted = groups.iter().filter(|&&group| host_of(group, self.corners()) == self.corners);
        let all_in = |only: &Group| {
            groups.iter().map(|group| if group == only { self.corners() } else { 0 }).collect()
        };
        std::iter::once(quota).chain(hosted.map(all_in)).collect()
    }
}

/// The one part that counts the edges between two groups towards their nodes' degrees.
fn owner_of_edges(a: Group, b: Group, corners: usize) -> Vec<Group> {
    if a == b {
        return host_of(a, corners);
    }
    std::iter::repeat_n(a.min(b), corners - 1).chain([a.max(b)]).collect()
}
