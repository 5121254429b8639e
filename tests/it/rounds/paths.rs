//! `bfs` and `sssp`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{FIVE_NODES, Graph, HADOOP_WIRINGS, WIRINGS, check_graphalytics, numbers};
use crate::support::{Sandbox, shared};

/// Dijkstra's algorithm from node 0, with ties by hops and then by predecessor.
pub(super) fn dijkstra(graph: &Graph, is_weighted: bool, shows_paths: bool) -> String {
    let mut done = BTreeMap::<&str, (u64, Vec<&str>)>::from([("0", (0, vec!["0"]))]);
    loop {
        let leaving = graph.0.iter().filter(|(_, to, _)| !done.contains_key(to.as_str()));
        let offers = leaving.filter_map(|(from, to, weight)| {
            let (distance, path) = done.get(from.as_str())?;
            Some((distance + if is_weighted { *weight } else { 100 }, path.len(), from, to))
        });
        let Some((distance, _, from, to)) = offers.min() else { break };
        let path = [&done[from.as_str()].1[..], &[to]].concat();
        done.insert(to, (distance, path));
    }
    let line = |node| match done.get(node) {
        None => format!("{node}\tinf\n"),
        Some((distance, path)) => {
            let stops =
                path.iter().filter(|_| shows_paths).map(|stop| format!("\t{stop}")).join("");
            format!("{node}\t{}{stops}\n", *distance as f64 / 100.0)
        }
    };
    graph.nodes().into_iter().map(line).collect()
}

fn check(graph: &Graph, options: &str) {
    let sandbox = graph.sandbox();
    for job in ["bfs", "sssp"] {
        let command = format!("mrp {job} graph.tsv --source 0 --method rounds {options}");
        let expected = dijkstra(graph, job == "sssp", options.contains("--paths"));
        assert_eq!(sandbox.run(&command), expected, "{command}");
    }
    assert!(sandbox.leftovers().is_empty());
}

/// What `command` prints, which must be the same by both methods.
fn by_both(sandbox: &Sandbox, command: &str) -> String {
    let printed = sandbox.run(command);
    assert_eq!(sandbox.run(&format!("{command} --method rounds")), printed, "{command}");
    printed
}

#[test]
fn random_graphs_agree_with_dijkstra() {
    for (seed, wiring) in (1..).zip(WIRINGS) {
        check(&Graph::random(seed, 40, 80), wiring);
        check(&Graph::random(seed, 40, 200), &format!("{wiring} --paths"));
    }
    check(&Graph::random(4, 30, 150), "--paths --combine none");
    check(&Graph::random(5, 30, 150), "--paths --combine-memory 0 --reducers 2");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn a_small_graph_agrees_with_dijkstra_on_hadoop() {
    let edges = [("0", "a b", 10), ("0", "2", 250), ("a b", "2", 20), ("x", "0", 5)];
    let graph = Graph(edges.map(|(from, to, weight)| (from.into(), to.into(), weight)).into());
    for wiring in HADOOP_WIRINGS {
        check(&graph, &format!("{wiring} --paths"));
    }
}

#[test]
fn a_longer_chain_of_light_edges_wins_after_every_node_is_reached() {
    let sandbox = Sandbox::with("in.txt", "a b 0.1\nb c 0.2\nc d 1e-20\na c 5\na d 5\n");
    let printed = by_both(&sandbox, "mrp sssp in.txt --source a");
    assert_eq!(printed, "a\t0\nb\t0.1\nc\t0.3\nd\t0.30000000000000000001\n");
}

#[test]
fn a_target_gives_one_line_and_ends_a_search_by_hops_early() {
    let sandbox = Sandbox::with("in.txt", "1 2\n2 3\n3 4\n4 5\n6 1\n");
    let search = |options| by_both(&sandbox, &format!("mrp {options} in.txt --source 1 --paths"));
    assert_eq!(search("bfs --target 3 --max-rounds 2"), "3\t2\t1\t2\t3\n");
    assert_eq!(search("bfs --target 1 --max-rounds 1"), "1\t0\t1\n");
    assert_eq!(search("sssp --target 3"), "3\t2\t1\t2\t3\n");
    assert_eq!(search("bfs --target 6"), "6\tinf\n");
    assert_eq!(search("bfs --target 6 --undirected"), "6\t1\t1\t6\n");
}

#[test]
fn only_the_frontier_sends() {
    let round = "1\t2 3\t0\n2\t3 4\t1\tnew\n3\t1\tinf\n";
    let printed = Sandbox::with("round", round).run("bfs_map --source 1 <round");
    assert_eq!(printed, "1\t2 3\t0\n2\t\t1\n3\t1\tinf\n3\t2\n4\t2\n");
}

#[test]
fn mistakes_are_named_and_leave_nothing() {
    let sandbox = Sandbox::with("in.txt", FIVE_NODES);
    sandbox.write("negative.txt", "a b 1.5\nx y -2\n");
    sandbox.write("empty.txt", "");
    for (command, message) in [
        ("mrp bfs in.txt --source 9", "--source: the graph has no node '9'"),
        ("mrp sssp in.txt --source '$(date)'", "--source: the graph has no node '$(date)'"),
        ("mrp bfs empty.txt --source 1", "--source: the graph has no node '1'"),
        ("mrp bfs in.txt --source 9 --method rounds", "--source: the graph has no node '9'"),
        ("mrp bfs in.txt --source 1 --method blocks --combine none", "has no use"),
        ("mrp bfs in.txt --source 1 --target 0", "--target: the graph has no node '0'"),
        ("mrp sssp negative.txt --source a", "-2 is negative"),
        (r"printf 'a\tb:-1\n' | sssp_map --source a >/dev/null", "negative weight"),
        ("bfs_map --source 1 <in.txt", "as adjacency_reduce writes it"),
        (r"printf '1\t2\t3\t4\n' | bfs_map --source 1", "as adjacency_reduce writes it"),
        (r"printf 'a\tb\t1\tnew\n' | distances_map", "needs another round"),
        (r"printf 'a\t\t0\na\t\t0\n' | bfs_reduce", "two records"),
    ] {
        let error = sandbox.error(command);
        assert!(error.contains(message), "{command}: {error}");
    }
    assert!(sandbox.leftovers().is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_distances_come_out() {
    let distances = |job: &str, file| {
        let (sandbox, command) = (Sandbox::new(), format!("mrp {job} '{}'", shared(file)));
        let paths = format!("{command} --paths");
        assert!(sandbox.run(&format!("{paths} --task-memory 0.1")) == by_both(&sandbox, &paths));
        numbers(&sandbox.run(&command))
    };
    for file in ["gnutella08/p2p-Gnutella08.txt.gz", "gnutella08/p2p-Gnutella08-adj.txt"] {
        let hops = distances("bfs --source 367", file);
        let levels =
            (0..16).map(|level| hops.values().filter(|&&hops| hops == level as f64).count());
        let published = [1, 8, 56, 192, 551, 1126, 1545, 1311, 654, 353, 123, 70, 28, 8, 2, 0];
        assert_eq!((levels.collect_vec(), hops.len()), (published.into(), 6301));
    }

    let metres = distances("sssp --source 1", "rome99/rome99.gr");
    assert_eq!(metres.values().sum::<f64>(), 116_006_476.0);
    assert_eq!((metres["3353"], metres["2966"]), (30_305.0, 69_102.0));
    let hops = distances("bfs --source 1", "rome99/rome99.gr");
    assert_eq!(hops.into_values().reduce(f64::max), Some(47.0));

    let tiny = distances("sssp --source 0", "algs4/tinyEWD.txt");
    assert_eq!(tiny.into_values().collect_vec(), [0.0, 1.05, 0.26, 0.99, 0.38, 0.73, 1.51, 0.6]);

    for (job, input, published) in [
        ("bfs --source 1", "example/example-directed-input", "example/example-directed-BFS"),
        ("bfs --source 2", "example/example-undirected-input", "example/example-undirected-BFS"),
        ("bfs --source 1", "bfs/undir-input", "bfs/undir-output"),
        ("sssp --source 1", "example/example-directed.e", "example/example-directed-SSSP"),
        (
            "sssp --source 2 --undirected",
            "example/example-undirected.e",
            "example/example-undirected-SSSP",
        ),
        ("sssp --source 1 --undirected", "sssp/undir-input.e", "sssp/undir-output"),
    ] {
        check_graphalytics(job, input, published, 1e-12);
    }
}
