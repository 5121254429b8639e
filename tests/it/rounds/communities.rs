//! `communities`.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::resume::check_resumes;
use super::{Graph, HADOOP_WIRINGS, TINY, WIRINGS, check_graphalytics, run_with_log};
use crate::support::Sandbox;

/// Graphalytics' definition. It returns the result's lines and the summary.
fn propagate(graph: &Graph, iterations: usize) -> (String, String) {
    let edges: BTreeSet<_> =
        graph.0.iter().map(|(a, b, _)| (&**a, &**b)).filter(|(a, b)| a != b).collect();
    let neighbours = edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).into_group_map();
    let mut labels: BTreeMap<_, _> = graph.nodes().into_iter().map(|node| (node, node)).collect();
    for _ in 0..iterations {
        let old = labels.clone();
        for (node, list) in &neighbours {
            let votes = list.iter().map(|other| old[other]).counts().into_iter();
            let order = |&(label, count): &(&str, usize)| {
                (std::cmp::Reverse(count), label.parse::<u64>().map_err(|_| label.to_owned()))
            };
            labels.insert(node, votes.min_by_key(order).unwrap().0);
        }
    }
    let count = edges.len() as f64;
    let within = edges.iter().filter(|(a, b)| labels[a] == labels[b]).count() as f64;
    let degrees = edges.iter().flat_map(|(a, b)| [labels[a], labels[b]]).counts();
    let by_chance: f64 = degrees.values().map(|&sum| (sum as f64 / (2.0 * count)).powi(2)).sum();
    let (communities, modularity) = (labels.values().unique().count(), within / count - by_chance);
    (
        labels.iter().map(|(node, label)| format!("{node}\t{label}\n")).collect(),
        format!("communities: {communities}; modularity: {modularity:.6}\n"),
    )
}

fn check(graph: &Graph, iterations: usize, options: &str) {
    let command = format!("communities graph.tsv --iterations {iterations} {options}");
    let (printed, log) = run_with_log(&graph.sandbox(), &command);
    let (lines, summary) = propagate(graph, iterations);
    assert!(printed == lines, "{command}");
    assert!(log.contains(&summary), "{command}: {summary}{log}");
    assert_eq!(log.contains("round-0"), options.contains(TINY), "{log}");
}

#[test]
fn one_block_follows_the_definition() {
    for (seed, (wiring, iterations)) in (1..).zip(WIRINGS.iter().cartesian_product([0, 1, 10])) {
        check(&Graph::random(seed, 90, 40 * seed as usize), iterations, wiring);
    }
}

#[test]
fn rounds_follow_the_definition() {
    for (seed, (wiring, iterations)) in (20..).zip(WIRINGS.iter().zip([10, 0, 2])) {
        check(&Graph::random(seed, 60, 90), iterations, &format!("{TINY} {wiring}"));
    }
}

#[test]
fn rounds_stop_when_no_label_changes_and_resume() {
    let triangle = |first: usize| [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (first + a, first + b));
    let edges = (0..60).step_by(3).flat_map(triangle);
    let graph = Graph::numbered(edges.map(|(a, b): (usize, usize)| (a, b, 0)));
    check(&graph, 10, &format!("{TINY} --max-rounds 3"));
    check_resumes(&graph.sandbox(), &format!("mrp communities graph.tsv {TINY}"), "local");
}

#[test]
fn a_node_without_neighbours_keeps_its_own_label() {
    let sandbox = Sandbox::with("in.txt", "007 10 9\nlone\n5 5\n");
    let (printed, _) =
        run_with_log(&sandbox, "communities in.txt --format adjacency --iterations 1");
    assert_eq!(printed, "007\t9\n10\t007\n5\t5\n9\t007\nlone\tlone\n");
    let (printed, log) = run_with_log(&Sandbox::with("in.txt", ""), "communities in.txt");
    assert!(printed.is_empty() && log.contains("communities: 0; modularity: 0.000000"), "{log}");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_follows_the_definition_in_one_block_and_in_many() {
    check(&Graph::random(12, 12, 20), 3, HADOOP_WIRINGS[1]);
    check(&Graph::random(13, 60, 90), 2, &format!("{TINY} --engine hadoop --reducers 2"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_communities_come_out() {
    for (iterations, input, published) in [
        (2, "example/example-directed-input", "example/example-directed-CDLP"),
        (2, "example/example-undirected-input", "example/example-undirected-CDLP"),
        (5, "cdlp/undir-input", "cdlp/undir-output"),
    ] {
        check_graphalytics(
            &format!("communities --iterations {iterations}"),
            input,
            published,
            0.0,
        );
    }
}
