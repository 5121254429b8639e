//! Every step of our own jobs passes `mrp check`.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Sandbox, root};

const EDGES: &str = "1 2 3\n1 4 1\n2 3 2\n2 5 7\n3 4 1\n4 5 2\n5 1 1\n5 2 4\n5 3 1\n3 6 2\n7 8 1\n";

/// Reducers whose lines are partial results, each with what finishes them.
const UNFINISHED: [(&str, &str); 2] = [
    ("triangles_reduce", "LC_ALL=C sort | clustering_reduce"),
    ("largestar_reduce", "mrp components - --format edges -q"),
];

/// Runs each job on `input`, and checks the first step that has each set of programs.
fn check_steps(input: impl AsRef<[u8]>, jobs: &[&str]) {
    let (sandbox, mut seen) = (Sandbox::with("input", input), HashSet::new());
    for job in jobs {
        sandbox.run(&format!("mrp {job} input -q --keep-work --report steps.json"));
        let steps: Vec<Value> = serde_json::from_str(&sandbox.run("cat steps.json")).unwrap();
        assert!(!steps.is_empty());
        for step in steps {
            let flags = step["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
            let flags = flags.collect_vec();
            let programs = flags
                .windows(2)
                .filter(|pair| ["-mapper", "-combiner", "-reducer"].contains(&pair[0]));
            let programs = programs.map(|pair| pair[1].split(' ').next().unwrap()).join(" ");
            let rest = UNFINISHED.iter().find(|(reducer, _)| programs.ends_with(reducer));
            if seen.insert(programs) {
                let mut check = sandbox.mrp(&["check"]);
                check.args(&flags).args(rest.iter().flat_map(|(_, rest)| ["--then", rest]));
                check.assert().append_context("step", flags.join(" ")).success();
            }
        }
    }
}

fn text() -> Vec<u8> {
    std::fs::read(root().join("testdata/harbour.txt")).unwrap()
}

#[test]
fn the_text_jobs_pass() {
    let jobs = ["cooccur", "relfreq", "pmi"].iter().cartesian_product(["pairs", "stripes"]);
    let jobs =
        jobs.map(|(job, method)| format!("{job} --method {method} --combiner")).collect_vec();
    check_steps(text(), &jobs.iter().map(String::as_str).collect_vec());
    check_steps(text(), &["wordcount --combiner --top 3"]);
}

#[test]
fn the_document_jobs_pass() {
    let documents = "d1\tone fish two fish\nd2\tred fish blue fish\nd3\tred cat\nd4\tgreen eggs\n";
    let jobs =
        ["index", "index --method buffered", "tfidf --method three-jobs", "tfidf --method fused"];
    check_steps(documents, &jobs);
}

#[test]
fn the_table_jobs_pass() {
    let readings = (1..=12).map(|n| format!("s{}\t{}\t{n}.5\n", n % 3, n * 7 % 13)).join("");
    let jobs = [
        "mean --key 1 --value 3 --combiner",
        "mean --key 1 --value 3 --method values",
        "secondary-sort --method value-to-key",
        "secondary-sort --method buffered",
    ];
    check_steps(readings, &jobs);
}

#[test]
fn the_graph_jobs_pass() {
    check_steps(
        EDGES,
        &["adjacency", "degrees --combiner", "triangles", "subgraphs --pattern a-b,b-c,c-a"],
    );
}

#[test]
fn the_rounds_pass() {
    let jobs = [
        "bfs --source 1 --paths --method rounds",
        "sssp --source 1 --paths --method rounds",
        "components --method rounds",
        "sssp --source 1 --paths",
        "pagerank --until-stable 2 --combiner",
        "pagerank --iterations 1 --method two-pass",
    ];
    check_steps(EDGES, &jobs);
}
