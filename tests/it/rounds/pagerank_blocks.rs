//! `pagerank --method blocks` against the lecture's method, with one block and with many.

use itertools::Itertools;

use super::resume::check_resumes;
use super::{Graph, blocks_in};
use crate::support::Sandbox;

/// With this many nodes, a graph is several blocks under [`SMALL`].
const NODES: usize = 2100;
const SMALL: &str = "--task-memory 0.1";

fn of_edges(edges: impl Iterator<Item = (usize, usize)>) -> Sandbox {
    let lines = edges.map(|(from, to)| format!("{from}\t{to}\n"));
    Sandbox::with("graph.tsv", lines.collect::<String>())
}

/// The ranks, how the job says that it stopped, and its number of blocks.
fn outcome(sandbox: &Sandbox, options: &str) -> (String, String, u32) {
    let ranks = sandbox.run(&format!("mrp pagerank graph.tsv --verbose {options} 2>log"));
    (ranks, sandbox.run("sed -n /^stopped/p log"), blocks_in(sandbox))
}

fn check(sandbox: &Sandbox, options: &str, wiring: &str) {
    let (ranks, end, _) = outcome(sandbox, &format!("{options} --method one-pass"));
    assert!(!ranks.is_empty());
    for memory in ["", SMALL] {
        let ours = outcome(sandbox, &format!("{options} {wiring} {memory}"));
        assert!(ours.0 == ranks, "{options} {wiring} {memory}");
        assert_eq!((ours.1.as_str(), ours.2 > 1), (end.as_str(), memory == SMALL), "{options}");
    }
    assert!(sandbox.leftovers().is_empty());
}

#[test]
fn a_chain_has_the_same_digits() {
    let chain = of_edges((0..NODES).map(|node| (node, node + 1)));
    check(&chain, "--iterations 2 --teleport 0,77", "--engine pipe");
    check(&chain, "--iterations 0", "");
}

#[test]
fn a_star_has_the_same_digits_though_no_link_leads_to_most_blocks() {
    check(&of_edges((1..NODES).map(|leaf| (leaf, 0))), "--iterations 2", "--reducers 3");
    check(&of_edges((1..2 * NODES).map(|leaf| (0, leaf))), "--tolerance 0.00001 --top 9", "");
}

#[test]
fn a_grid_stops_in_the_same_round_though_its_leaders_tie() {
    let streets = (0..NODES).flat_map(|node| [(node, node + 50), (node, node + 1)]);
    let grid = of_edges(streets.filter(|&(from, to)| to != from + 1 || to % 50 != 0));
    check(&grid, "--undirected --until-stable 3 --alpha 0.5", "--reducers 2");
    check(&grid, "--undirected --simplified --iterations 1", "");
}

#[test]
fn names_loops_repeats_and_dangling_nodes_have_the_same_digits() {
    let sandbox = Graph::random(11, NODES, 2 * NODES).sandbox();
    sandbox.run(r"printf 'New York\t100%%\t1\nNew York\t100%%\t2\n0\t0\t1\n' >>graph.tsv");
    check(&sandbox, "--node-names any --tolerance 0.2", "--reducers 3 --split-size 6000");
    check(&sandbox, "--node-names any --iterations 2 --teleport 'New York,0'", "--engine pipe");
}

#[test]
fn a_block_may_take_several_lines() {
    let sandbox = of_edges((0..40_000).map(|node| (node, node * 7919 % 40_001)));
    let ranks = |options| outcome(&sandbox, &format!("--iterations 1 {options}"));
    let (ours, lectures) = (ranks("--task-memory 2.3"), ranks("--method one-pass"));
    assert!(ours.0 == lectures.0 && ours.2 == 2);
}

#[test]
fn the_sums_of_many_blocks_leave_a_mapper_that_cannot_hold_them_all() {
    let nodes = 4 * NODES;
    let sandbox = of_edges((0..nodes).map(|node| (node, node * 7919 % nodes)));
    sandbox.run("seq 500 | sed 's/$/\t3/' >>graph.tsv");
    check(&sandbox, "--iterations 1", "--split-size 9000000");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_has_the_same_digits_with_one_block_and_with_many() {
    let sandbox = Graph::random(12, NODES, 2 * NODES).sandbox();
    check(&sandbox, "--iterations 2", "--engine hadoop --reducers 2");
}

#[test]
fn the_rounds_of_many_blocks_resume() {
    let sandbox = of_edges((0..NODES).map(|node| (node, node / 2)));
    check_resumes(&sandbox, &format!("mrp pagerank graph.tsv --iterations 3 {SMALL}"), "local");

    // The saved blocks stay as they were cut, whatever the memory is now.
    let job = "mrp pagerank graph.tsv --until-stable 2";
    sandbox.error(&format!("{job} {SMALL} --max-rounds 1"));
    assert!(sandbox.run(&format!("{job} --resume 2>log")) == sandbox.run(job));
    assert!(sandbox.run("cat log").contains("resuming after round-1"));
}

#[test]
fn one_block_obeys_the_limit_on_rounds_and_draws_the_same_chart() {
    let sandbox = Graph::random(13, 30, 80).sandbox();
    let error = sandbox.error("mrp pagerank graph.tsv --max-rounds 2");
    assert!(error.contains("not converged after round 2"), "{error}");
    assert!(sandbox.leftovers().is_empty());
    let chart = |method| {
        let options = format!("--iterations 12 --max-rounds 12 --method {method} --chart c.svg");
        sandbox.run(&format!("mrp pagerank graph.tsv {options} && cat c.svg"))
    };
    assert!(["blocks", "one-pass"].map(chart).iter().all_equal());
}
