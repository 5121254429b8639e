//! `components`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Graph, HADOOP_WIRINGS, TINY, WIRINGS, check_graphalytics, pairs};
use crate::support::{Sandbox, shared};

/// Passes the smaller label over each edge until none changes.
fn flood(graph: &Graph) -> String {
    let order = |name: &&str| name.parse::<u64>().map_err(|_| name.to_string());
    let mut labels: BTreeMap<_, _> = graph.nodes().into_iter().map(|node| (node, node)).collect();
    while let Some((a, b, _)) = graph.0.iter().find(|(a, b, _)| labels[&**a] != labels[&**b]) {
        let smaller = std::cmp::min_by_key(labels[&**a], labels[&**b], order);
        labels.extend([(&**a, smaller), (&**b, smaller)]);
    }
    labels.iter().map(|(node, label)| format!("{node}\t{label}\n")).collect()
}

fn check(graph: &Graph, options: &str) {
    let printed = graph.sandbox().run(&format!("mrp components graph.tsv {options}"));
    assert_eq!(printed, flood(graph), "{options}");
}

#[test]
fn random_graphs_agree_with_flooding() {
    let scopes = ["", TINY, "--combine none", "--method rounds --combine-memory 0"];
    for (seed, (wiring, scope)) in (1..).zip(WIRINGS.iter().cartesian_product(scopes)) {
        check(&Graph::random(seed, 120, 50 + 5 * seed as usize), &format!("{wiring} {scope}"));
    }
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn a_small_graph_agrees_with_flooding_on_hadoop() {
    let edges = [("10", "a b"), ("9", "a b"), ("7", "7"), ("30", "4"), ("10", "200")];
    let graph = Graph(edges.map(|(from, to)| (from.into(), to.into(), 1)).into());
    let [one, three] = HADOOP_WIRINGS;
    check(&graph, one);
    check(&Graph::random(1, 120, 90), &format!("{one} {TINY}"));
    check(&graph, &format!("{three} --combine none"));
}

#[test]
fn a_chain_takes_a_logarithmic_number_of_rounds() {
    let mut shuffled = (0..1024).collect_vec();
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    for chain in [(0..1024).collect(), shuffled] {
        let edges = chain.iter().tuple_windows().map(|(a, b)| format!("{a} {b}\n")).join("");
        let command = "mrp components in.txt --combine none --max-rounds 11";
        let labels = pairs(&Sandbox::with("in.txt", edges).run(command), '\t');
        assert!(labels.len() == 1024 && labels.values().all(|label| label == "0"));
    }
}

#[test]
fn lone_nodes_and_every_kind_of_number_keep_their_names() {
    let sandbox = Sandbox::with("in.txt", "100 007\n-3 -20 5\nlone\n");
    let printed = sandbox.run("mrp components in.txt --format adjacency");
    assert_eq!(printed, "-20\t-20\n-3\t-20\n007\t007\n100\t007\n5\t-20\nlone\tlone\n");
    assert_eq!(Sandbox::with("in.txt", "").run("mrp components in.txt"), "");
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_components_come_out() {
    for (file, count, largest) in [
        ("gnutella08/p2p-Gnutella08.txt.gz", 2, 6299),
        ("ca-grqc/ca-GrQc.txt", 355, 4158),
        ("ego-facebook/facebook_combined.txt", 1, 4039),
        ("matrix-market/karate.mtx", 1, 34),
    ] {
        for options in ["", "--task-memory 0.1", "--method rounds", "--combine none"] {
            let command = format!("mrp components '{}' {options}", shared(file));
            let sizes = pairs(&Sandbox::new().run(&command), '\t').into_values().counts();
            assert_eq!(
                (sizes.len(), sizes.into_values().max()),
                (count, Some(largest)),
                "{command}"
            );
        }
    }
    for (input, published) in [
        ("example/example-directed-input", "example/example-directed-WCC"),
        ("example/example-undirected-input", "example/example-undirected-WCC"),
        ("wcc/undir-input", "wcc/undir-output"),
    ] {
        check_graphalytics("components", input, published, 0.0);
    }
}
