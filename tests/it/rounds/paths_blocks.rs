//! `bfs` and `sssp` with `--method blocks`, with one block and with many.

use itertools::Itertools;

use super::paths::dijkstra;
use super::resume::check_resumes;
use super::{Graph, TINY, blocks_in};
use crate::support::Sandbox;

/// `mrp JOB` prints `expected` from one block, and from several.
fn check_job(sandbox: &Sandbox, job: &str, expected: &str) {
    for memory in ["", TINY] {
        let command = format!("mrp {job} graph.tsv --source 0 {memory} --verbose 2>log");
        assert_eq!(sandbox.run(&command), expected, "{command}");
        assert_eq!(blocks_in(sandbox) > 2, memory == TINY, "{command}");
    }
    assert!(sandbox.leftovers().is_empty());
}

/// `paths.rs` holds the lecture's method to the same reference.
fn check(graph: &Graph, job: &str) {
    let expected = dijkstra(graph, job.starts_with("sssp"), job.contains("--paths"));
    check_job(&graph.sandbox(), job, &expected);
}

/// Its streets lead both ways, and its numbers say nothing of where a node lies.
fn grid(side: usize, weights: &[u64]) -> Graph {
    let (mut random, mut names) = (fastrand::Rng::with_seed(1), (0..side * side).collect_vec());
    random.shuffle(&mut names[1..]);
    let mut edges = Vec::new();
    for (row, column) in (0..side).cartesian_product(1..side) {
        let (across, down) = (row * side + column, column * side + row);
        for (a, b) in [(across - 1, across), (down - side, down)] {
            let weight = *random.choice(weights).unwrap();
            edges.extend([(names[a], names[b], weight), (names[b], names[a], weight)]);
        }
    }
    Graph::numbered(edges)
}

#[test]
fn names_loops_and_repeats_agree_with_dijkstra() {
    check(&Graph::random(1, 60, 150), "sssp --paths --reducers 3 --split-size 900");
    check(&Graph::random(2, 60, 150), "bfs --paths --engine pipe");
    check(&Graph::random(3, 60, 100), "sssp --engine pipe");
}

#[test]
fn the_ties_of_a_grid_and_of_zero_weights_are_broken_alike() {
    check(&grid(7, &[100]), "bfs --paths");
    check(&grid(7, &[0, 0, 50]), "sssp --paths --reducers 2");
}

#[test]
fn a_star_and_pairs_that_nothing_reaches_agree_with_dijkstra() {
    let rays = (1..50).flat_map(|leaf| [(leaf, 50, 10), (50, leaf - 1, 25)]);
    let pairs = (50..90).map(|pair| (2 * pair, 2 * pair + 1, 1));
    check(&Graph::numbered(rays.chain(pairs).chain([(0, 50, 0)])), "bfs");
}

#[test]
fn a_chain_takes_a_round_for_each_region_and_not_for_each_hop() {
    let mut names = (0..400).collect_vec();
    fastrand::Rng::with_seed(2).shuffle(&mut names[1..]);
    let chain = Graph::numbered(names.iter().tuple_windows().map(|(&a, &b)| (a, b, 7)));
    let command = "mrp sssp graph.tsv --source 0 --task-memory 0.012 --max-rounds 20";
    assert_eq!(chain.sandbox().run(command), dijkstra(&chain, true, false));
}

#[test]
fn a_target_has_its_path_traced_back_through_the_blocks() {
    let graph = grid(7, &[10, 20, 30]);
    let paths = dijkstra(&graph, true, true);
    let longest = paths.lines().max_by_key(|line| line.len()).unwrap();
    let job = format!("sssp --paths --target {}", longest.split('\t').next().unwrap());
    check_job(&graph.sandbox(), &job, &format!("{longest}\n"));
}

#[test]
fn weights_that_no_machine_integer_holds_have_the_lectures_sums() {
    let sandbox = Graph::random(4, 50, 120).sandbox();
    let odd = r"0\t3\t1e-25\n3\t9\t4294967296\n0\t900\t99999999\n900\t901\t1e30\n901\t902\t0.5\n";
    sandbox.run(&format!("printf '{odd}' >>graph.tsv"));
    check_job(&sandbox, "sssp", &sandbox.run("mrp sssp graph.tsv --source 0 --method rounds"));

    // Each weight fits 32 bits, but not in the units of the other.
    let sandbox = Sandbox::with("in.txt", "a b 99999999\nb c 0.000001\n");
    assert_eq!(
        sandbox.run("mrp sssp in.txt --source a"),
        "a\t0\nb\t99999999\nc\t99999999.000001\n"
    );
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_agrees_with_dijkstra() {
    check(&Graph::random(5, 45, 80), "sssp --paths --engine hadoop --reducers 2");
}

#[test]
fn the_rounds_of_many_blocks_resume() {
    let job = format!("mrp bfs graph.tsv --source 0 --paths {TINY}");
    check_resumes(&grid(7, &[100]).sandbox(), &job, "local");
}

#[test]
fn an_unknown_node_is_named_with_many_blocks_too() {
    let sandbox = grid(7, &[100]).sandbox();
    for (options, option) in [("--source x", "--source"), ("--source 0 --target x", "--target")] {
        let error = sandbox.error(&format!("mrp bfs graph.tsv {options} {TINY}"));
        assert!(error.contains(&format!("{option}: the graph has no node 'x'")), "{error}");
    }
    assert!(sandbox.leftovers().is_empty());
}

#[test]
fn a_trace_shows_the_lectures_method_and_a_comparison_both() {
    let sandbox = Sandbox::with("in.txt", "1 2\n2 3\n");
    let page = sandbox.run("mrp trace sssp in.txt --source 1 -o t.html && cat t.html");
    assert!(page.contains("sssp_map") && !page.contains("blocks_map"));
    let table = sandbox.run("mrp compare bfs in.txt --source 1 --combine task");
    assert!(table.contains("--method rounds") && table.contains("--method blocks"), "{table}");
    assert!(table.ends_with("All 2 versions give the same 3 lines.\n"), "{table}");
}
