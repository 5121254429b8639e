//! The small graph that `subgraphs` looks for.

use std::str::FromStr;

use anyhow::{Result, ensure};
use itertools::Itertools;

/// The most nodes of a pattern.
pub const MOST_CORNERS: usize = 5;

/// What to look for, and what to report.
#[derive(clap::Args, Clone, Debug)]
pub struct PatternOptions {
    /// The pattern's edges, such as a-b,b-c,c-d,d-a or a-b-c-d-a; connected, and of at most 5 nodes
    #[arg(long, value_name = "EDGES")]
    pub pattern: Pattern,

    /// Leave out a match whose nodes have an edge that the pattern lacks
    #[arg(long)]
    pub induced: bool,

    /// Give only the number of matches
    #[arg(long)]
    pub count: bool,
}

/// A connected, undirected graph. Its corners are numbered as they first occur in its text.
#[derive(Clone, Debug)]
pub struct Pattern {
    corners: usize,
    is_joined: [[bool; MOST_CORNERS]; MOST_CORNERS],
}

impl Pattern {
    /// The number of its nodes.
    pub fn corners(&self) -> usize {
        self.corners
    }

    pub(super) fn joins(&self, a: usize, b: usize) -> bool {
        self.is_joined[a][b]
    }

    /// The renumberings of its corners that keep every edge.
    pub(super) fn symmetries(&self) -> Vec<Vec<usize>> {
        let pairs = || (0..self.corners).cartesian_product(0..self.corners);
        let keeps_edges =
            |to: &Vec<usize>| pairs().all(|(a, b)| self.joins(a, b) == self.joins(to[a], to[b]));
        (0..self.corners).permutations(self.corners).filter(keeps_edges).collect()
    }

    /// The corners that can be reached from `first`, each next one being the most constrained by
    /// those before. Of equals it goes on from the latest, since `first` may be placed on a hub.
    pub(super) fn search_order(&self, first: usize) -> Vec<usize> {
        let links = |corner, among: &[usize]| {
            among.iter().filter(|&&other| self.joins(corner, other)).count()
        };
        let all = (0..self.corners).collect_vec();
        let latest = |corner, among: &[usize]| among.iter().rposition(|&it| self.joins(corner, it));
        let mut order = vec![first];
        while let Some(next) = (0..self.corners)
            .filter(|corner| !order.contains(corner) && links(*corner, &order) > 0)
            .max_by_key(|&corner| {
                (links(corner, &order), latest(corner, &order), links(corner, &all))
            })
        {
            order.push(next);
        }
        order
    }
}

impl FromStr for Pattern {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut names = Vec::new();
        let mut is_joined = [[false; MOST_CORNERS]; MOST_CORNERS];
        for path in text.split([',', ';']).filter(|path| !path.trim().is_empty()) {
            ensure!(
                !path.contains(['<', '>']),
                "{path:?} has a direction; patterns and graphs are read as undirected"
            );
            let mut corners = Vec::new();
            for name in path.split('-').map(str::trim) {
                let is_name = !name.is_empty()
                    && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
                ensure!(
                    is_name && path.contains('-'),
                    "{path:?} is not an edge such as a-b; commas part the edges"
                );
                if !names.contains(&name) {
                    ensure!(
                        names.len() < MOST_CORNERS,
                        "a pattern has at most {MOST_CORNERS} nodes"
                    );
                    names.push(name);
                }
                corners.extend(names.iter().position(|&known| known == name));
            }
            for (a, b) in corners.into_iter().tuple_windows() {
                ensure!(a != b, "{path:?} has a loop, and the graph's loops are dropped");
                (is_joined[a][b], is_joined[b][a]) = (true, true);
            }
        }
        let pattern = Self { corners: names.len(), is_joined };
        ensure!(pattern.corners > 0, "a pattern needs an edge, such as a-b");
        ensure!(pattern.search_order(0).len() == pattern.corners, "the pattern is not connected");
        Ok(pattern)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symmetries_are_those_of_the_textbook() {
        let counts = [
            ("a-b", 2),
            ("a-b-c-a", 6),
            ("a-b, b-c, c-d, d-a", 8),
            ("a-b-c-d-e-a", 10),
            ("h-a,h-b,h-c,h-d", 24),
            ("a-b-c-d-e-a-c-e-b-d-a", 120),
        ];
        for (text, count) in counts {
            assert_eq!(text.parse::<Pattern>().unwrap().symmetries().len(), count, "{text}");
        }
    }

    #[test]
    fn any_text_is_refused_or_is_a_pattern_within_the_limit() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["a-", "b-", "c", "d", "é", "f-", "-", ",", " ", ">"];
        let texts = (0..50_000)
            .map(|_| (0..random.usize(..12)).map(|_| pieces[random.usize(..10)]).join(""));
        let patterns = texts.filter_map(|text| text.parse::<Pattern>().ok()).collect_vec();
        assert!(patterns.len() > 500);
        for pattern in patterns {
            assert!((2..=MOST_CORNERS).contains(&pattern.corners));
            assert!(
                (0..pattern.corners)
                    .all(|a| (0..pattern.corners).any(|b| a != b && pattern.joins(a, b)))
            );
        }
    }
}
