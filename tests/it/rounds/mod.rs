//! The iterative graph jobs against plain sequential algorithms and published answers.

mod communities;
mod components;
mod flow;
mod forest;
mod matching;
mod pagerank;
mod pagerank_blocks;
mod paths;
mod paths_blocks;
mod resume;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::support::{Sandbox, shared};

/// Each engine that needs no Java; the local one with one reducer, and with three and many splits.
const WIRINGS: [&str; 3] = ["--engine pipe", "--reducers 1", "--reducers 3 --split-size 300"];
const HADOOP_WIRINGS: [&str; 2] =
    ["--engine hadoop --reducers 1", "--engine hadoop --reducers 3 --split-size 60"];

/// A task holds about twenty nodes.
const TINY: &str = "--task-memory 0.002";
/// A task holds about two hundred nodes.
const SMALL: &str = "--task-memory 0.02";

/// The lecture's graph.
const FIVE_NODES: &str = "1 2\n1 4\n2 3\n2 5\n3 4\n4 5\n5 1\n5 2\n5 3\n";

/// Edges, with weights in hundredths.
struct Graph(Vec<(String, String, u64)>);

impl Graph {
    /// It has loops, repeated edges, dangling nodes, weights of 0, and awkward names.
    fn random(seed: u64, nodes: usize, edges: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let odd = ["New York", "100%", "a:b", "Zoë", "inf", "a%20b", "a very long name, indeed"];
        let mut node = || match random.usize(..nodes) {
            number if number % 4 == 1 && number / 4 < odd.len() => odd[number / 4].to_owned(),
            number => (number * 3).to_string(),
        };
        let ends = (0..edges).map(|_| (node(), node())).collect_vec();
        let mut weight = || [0, 10, 20, 30, 100, 255][random.usize(..6)];
        let mut edges = vec![("0".to_owned(), "6".to_owned(), 100)];
        edges.extend(ends.into_iter().map(|(from, to)| (from, to, weight())));
        Self(edges)
    }

    fn numbered(edges: impl IntoIterator<Item = (usize, usize, u64)>) -> Self {
        let named =
            |(from, to, weight): (usize, usize, _)| (from.to_string(), to.to_string(), weight);
        Self(edges.into_iter().map(named).collect())
    }

    /// A sandbox where `$JOB graph.tsv` reads it.
    fn sandbox(&self) -> Sandbox {
        let line = |(from, to, weight): &(_, _, u64)| {
            format!("{from}\t{to}\t{}\n", *weight as f64 / 100.0)
        };
        Sandbox::with(
            "graph.tsv",
            format!("source\ttarget\tweight\n{}", self.0.iter().map(line).join("")),
        )
    }

    fn nodes(&self) -> BTreeSet<&str> {
        self.0.iter().flat_map(|(from, to, _)| [from.as_str(), to]).collect()
    }
}

/// How many blocks the job that wrote the file `log` has cut its graph into.
fn blocks_in(sandbox: &Sandbox) -> u32 {
    sandbox.run(r"sed -n 's/.*; blocks: \([0-9]*\).*/\1/p' log").trim().parse().unwrap_or(1)
}

/// A weight of a [`Graph`], as a result shows it.
fn hundredths(weight: u64) -> String {
    (weight as f64 / 100.0).to_string()
}

/// What `mrp` prints with these arguments: the result, and the steps with the summary.
fn run_with_log(sandbox: &Sandbox, arguments: &str) -> (String, String) {
    let printed = sandbox.run(&format!("mrp {arguments} --verbose 2>log || ! cat log >&2"));
    (printed, std::fs::read_to_string(sandbox.path("log")).unwrap())
}

/// The first two words of each line.
fn pairs(text: &str, separator: char) -> BTreeMap<String, String> {
    let pair = |line: &str| line.split(separator).map(str::to_owned).next_tuple().unwrap();
    let pairs: BTreeMap<_, _> = text.lines().map(pair).collect();
    assert_eq!(pairs.len(), text.lines().count(), "a node has two lines");
    pairs
}

fn numbers(text: &str) -> BTreeMap<String, f64> {
    pairs(text, '\t').into_iter().map(|(node, value)| (node, value.parse().unwrap())).collect()
}

/// Runs `job` on a Graphalytics graph, and compares each node's number with the published one.
fn check_graphalytics(job: &str, input: &str, published: &str, relative_error: f64) {
    let path = |name| shared(&format!("graphalytics/{name}"));
    let run = |memory| Sandbox::new().run(&format!("mrp {job} '{}' {memory}", path(input)));
    let printed = run("");
    assert_eq!(run("--task-memory 0.001"), printed, "{job} {input}");
    let ours = numbers(&printed);
    let published = pairs(&std::fs::read_to_string(path(published)).unwrap(), ' ');
    assert!(ours.keys().eq(published.keys()), "{job} {input}");
    for (node, value) in published {
        let value: f64 = value.replace(&i64::MAX.to_string(), "inf").parse().unwrap();
        let is_close = value.is_finite() && (ours[&node] - value).abs() <= relative_error * value;
        assert!(ours[&node] == value || is_close, "{job} {input}: node {node} has {}", ours[&node]);
    }
}
