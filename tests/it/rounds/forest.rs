//! `mst`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::resume::check_resumes;
use super::{Graph, HADOOP_WIRINGS, SMALL, TINY, WIRINGS, hundredths, run_with_log};
use crate::support::{Sandbox, shared};

/// Kruskal's algorithm, with each tree as a list of its nodes.
fn kruskal(graph: &Graph) -> Vec<(&str, &str, u64)> {
    let edges = graph.0.iter().map(|(a, b, weight)| (*weight, &**a.min(b), &**a.max(b)));
    let mut tree_of: BTreeMap<_, _> = graph.nodes().into_iter().zip(0..).collect();
    let mut trees = graph.nodes().into_iter().map(|node| vec![node]).collect_vec();
    let mut forest = Vec::new();
    for (weight, a, b) in edges.sorted() {
        let mut ends = [tree_of[a], tree_of[b]];
        ends.sort_by_key(|&tree: &usize| trees[tree].len());
        if let [small, large] = ends
            && small != large
        {
            let moved = std::mem::take(&mut trees[small]);
            tree_of.extend(moved.iter().map(|&node| (node, large)));
            trees[large].extend(moved);
            forest.push((a, b, weight));
        }
    }
    forest.into_iter().sorted().collect()
}

/// Returns the job's log.
fn check(graph: &Graph, options: &str) -> String {
    let (printed, log) =
        run_with_log(&graph.sandbox(), &format!("mst graph.tsv --node-names any {options}"));
    let forest = kruskal(graph);
    let line = |&(a, b, weight): &(_, _, u64)| format!("{a}\t{b}\t{}\n", hundredths(weight));
    assert!(printed == forest.iter().map(line).join(""), "{options}");
    let total = hundredths(forest.iter().map(|edge| edge.2).sum());
    assert!(log.contains(&format!("edges: {}; total weight: {total}\n", forest.len())), "{log}");
    log
}

#[test]
fn one_block_agrees_with_kruskal() {
    for (seed, wiring) in (1..).zip(WIRINGS) {
        let log = check(&Graph::random(seed, 120, 100 * seed as usize), wiring);
        assert!(!log.contains("round-1"), "{log}");
    }
}

#[test]
fn a_graph_whose_nodes_do_not_fit_takes_several_rounds() {
    for (seed, wiring) in (10..).zip([WIRINGS[0], "--reducers 3 --split-size 2000"]) {
        let log = check(&Graph::random(seed, 70, 150), &format!("{TINY} {wiring}"));
        assert!(log.contains("round-3"), "{log}");
    }
}

#[test]
fn a_dense_graph_is_filtered_in_parts() {
    let log = check(&Graph::random(5, 50, 1500), &format!("{SMALL} --engine pipe"));
    assert!(log.contains("round-2"), "{log}");
}

#[test]
fn the_rounds_resume() {
    let chain = (0..400).map(|node| format!("{node} {} {}\n", node + 1, node % 7)).join("");
    check_resumes(&Sandbox::with("in.txt", chain), &format!("mrp mst in.txt {SMALL}"), "local");
}

#[test]
fn weights_of_any_sign_and_length_are_exact_in_one_block_and_in_many() {
    let edges =
        "a b -1.50\nb c 0.30000000000000000001\nc a 0.3\nc d 1e30\nd d -9\nd e -1.25\ne d -1\n";
    let big = format!("1{}", "0".repeat(30));
    let loops = (0..300).map(|node| format!("{node} {node} 1\n")).join("");
    let sandbox = Sandbox::with("in.txt", format!("{edges}{loops}"));
    for memory in ["", SMALL] {
        let (printed, log) =
            run_with_log(&sandbox, &format!("mst in.txt --node-names any --header no {memory}"));
        assert_eq!(printed, format!("a\tb\t-1.5\na\tc\t0.3\nc\td\t{big}\nd\te\t-1.25\n"));
        assert!(log.contains(&format!("total weight: {}7.55\n", "9".repeat(29))), "{log}");
        assert_eq!(log.contains("round-1"), memory == SMALL);
    }
}

#[test]
fn a_graph_without_weights_or_without_edges_has_a_forest() {
    assert_eq!(
        Sandbox::with("in.txt", "10 9\n9 8\n8 10\n").run("mrp mst in.txt"),
        "10\t8\t1\n10\t9\t1\n"
    );
    assert_eq!(Sandbox::with("in.txt", "p sp 3 0\n").run("mrp mst in.txt"), "");
    assert_eq!(Sandbox::with("in.txt", "").run("mrp mst in.txt"), "");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_agrees_with_kruskal_in_one_block_and_in_many() {
    check(&Graph::random(6, 12, 20), HADOOP_WIRINGS[1]);
    let log = check(&Graph::random(7, 300, 400), &format!("{SMALL} --engine hadoop --reducers 2"));
    assert!(log.contains("round-2"), "{log}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_forests_come_out() {
    for (file, summary) in [
        ("algs4/tinyEWG.txt", "edges: 7; total weight: 1.81\n"),
        ("rome99/rome99.gr", "edges: 3352; total weight: 1186386\n"),
        ("asoiaf/asoiaf-book1-edges.csv", "edges: 186; total weight: 677\n"),
        ("asoiaf/asoiaf-all-edges.csv", "edges: 795; total weight: 2828\n"),
    ] {
        let (_, log) = run_with_log(&Sandbox::new(), &format!("mst '{}'", shared(file)));
        assert!(log.contains(summary), "{file}: {log}");
    }
}
