//! `matching`.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{Graph, HADOOP_WIRINGS, SMALL, TINY, WIRINGS, run_with_log};
use crate::support::{Sandbox, shared};

/// The size of a maximum matching, by Kuhn's algorithm: one search for each left node.
fn kuhn(graph: &Graph) -> usize {
    type Choices<'a> = HashMap<&'a str, Vec<&'a str>>;
    fn place<'a>(
        left: &'a str,
        choices: &Choices<'a>,
        holders: &mut HashMap<&'a str, &'a str>,
        tried: &mut HashSet<&'a str>,
    ) -> bool {
        let found = choices[left].iter().find(|&&right| {
            tried.insert(right)
                && holders.get(right).copied().is_none_or(|it| place(it, choices, holders, tried))
        });
        found.map(|right| holders.insert(right, left)).is_some()
    }
    let choices = graph.0.iter().map(|(left, right, _)| (&**left, &**right)).into_group_map();
    let mut holders = HashMap::new();
    let lefts = choices.keys().sorted();
    lefts.filter(|left| place(left, &choices, &mut holders, &mut HashSet::new())).count()
}

/// Returns the result, which is a matching of the largest size.
fn check(graph: &Graph, options: &str) -> String {
    let (printed, log) =
        run_with_log(&graph.sandbox(), &format!("matching graph.tsv --node-names any {options}"));
    let pairs = printed.lines().map(|line| line.split_once('\t').unwrap()).collect_vec();
    let edges: HashSet<_> = graph.0.iter().map(|(left, right, _)| (&**left, &**right)).collect();
    assert!(pairs.iter().all(|pair| edges.contains(pair)), "{options}");
    assert!(pairs.iter().map(|pair| pair.0).all_unique(), "{options}");
    assert!(pairs.iter().map(|pair| pair.1).all_unique(), "{options}");
    assert_eq!(pairs.len(), kuhn(graph), "{options}");
    assert!(log.ends_with(&format!("pairs: {}\n", pairs.len())), "{log}");
    assert_eq!(log.contains("round-1"), options.contains("--task-memory"), "{log}");
    printed
}

#[test]
fn one_block_finds_the_same_maximum_matching_under_every_wiring() {
    for (seed, edges) in [(1, 40), (2, 400), (3, 900), (4, 1200)] {
        let graph = Graph::random(seed, 300, edges);
        let wirings = ["--engine pipe", "--split-size 1500"];
        assert!(wirings.map(|wiring| check(&graph, wiring)).iter().all_equal());
    }
}

#[test]
fn regions_find_the_same_maximum_matching_under_every_wiring() {
    check(&Graph::random(5, 40, 70), TINY);
    let (graph, wirings) =
        (Graph::random(6, 400, 900), [WIRINGS[0], "--reducers 3 --split-size 20000"]);
    assert!(wirings.map(|wiring| check(&graph, &format!("{SMALL} {wiring}"))).iter().all_equal());
}

#[test]
fn uneven_splits_do_not_turn_one_block_into_several() {
    let sandbox = Graph::random(8, 60, 500).sandbox();
    // With a title of its own, each small file keeps its own split.
    let text = |file| format!("Part {file}\n\nsource\ttarget\n{file}\t0\n");
    (0..40).for_each(|file| sandbox.write(&format!("more/{file}"), text(file)));
    let job = format!("matching graph.tsv more --node-names any {SMALL}");
    let (printed, log) = run_with_log(&sandbox, &job);
    assert!(log.contains("too large") && !log.contains("round-1"), "{log}");
    assert_eq!(printed, sandbox.run(&format!("mrp {job} --engine pipe")));
}

#[test]
fn each_format_has_two_sides() {
    let matrix = "%%MatrixMarket matrix coordinate pattern";
    for (file, pairs) in [
        ("1 1\n2 1\n1 2\n", "1\t2\n2\t1\n"),
        ("% bip unweighted\n1 7\n", "1\t7\n"),
        ("Source,Target,Type\nAnn Lee,cook,Undirected\n", "Ann Lee\tcook\n"),
        ("ann cook pilot\nbob cook\ncy\n", "ann\tpilot\nbob\tcook\n"),
        (&format!("{matrix} general\n2 5 3\n1 5\n2 5\n2 3\n"), "1\t5\n2\t3\n"),
        (&format!("{matrix} general\n5 1 1\n5 1\n"), "5\t1\n"),
        (&format!("{matrix} symmetric\n2 2 1\n2 1\n"), "1\t2\n2\t1\n"),
        ("", ""),
    ] {
        assert_eq!(Sandbox::with("in.txt", file).run("mrp matching in.txt"), pairs, "{file}");
    }
    let job =
        format!("(echo 1 1; echo 1 2; seq 50 | sed 's/$/ 1/') | mrp matching - {TINY} | cut -f 2");
    assert_eq!(Sandbox::new().run(&job), "2\n1\n");
    let error = Sandbox::with("in.txt", "1 2\n").error("mrp matching in.txt --undirected");
    assert!(error.contains("the first column is always one side"), "{error}");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_finds_the_same_matching_in_one_block_and_in_many() {
    let graph = Graph::random(6, 12, 20);
    assert_eq!(check(&graph, HADOOP_WIRINGS[1]), check(&graph, ""));
    let graph = Graph::random(7, 900, 200);
    let on_hadoop = check(&graph, &format!("{SMALL} --engine hadoop --reducers 2"));
    assert!(on_hadoop == check(&graph, SMALL));
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_matchings_come_out() {
    for (file, pairs) in [
        ("matrix-market/west0067.mtx", 67),
        ("matrix-market/lp_afiro.mtx", 27),
        ("matrix-market/karate.mtx", 27),
        ("gnutella08/p2p-Gnutella08.txt.gz", 2195),
        ("gnutella08/p2p-Gnutella08-adj.txt", 2195),
    ] {
        let printed = Sandbox::new().run(&format!("mrp matching '{}'", shared(file)));
        assert_eq!(printed.lines().count(), pairs, "{file}");
    }
}
