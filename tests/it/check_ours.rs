//! Our own jobs pass `mrp check`.

use itertools::Itertools;

use crate::support::{Sandbox, root};

const EDGES: &str = "1 2 3\n1 4 1\n2 3 2\n2 5 7\n3 4 1\n4 5 2\n5 1 1\n5 2 4\n5 3 1\n3 6 2\n7 8 1\n";

/// In a job, `input` is the file with these `contents`.
fn check_jobs(contents: impl AsRef<[u8]>, jobs: &[impl AsRef<str>]) {
    let sandbox = Sandbox::with("input", contents);
    for job in jobs {
        let report = sandbox.run(&format!("mrp check --finest 12 {} input", job.as_ref()));
        assert!(!report.contains("Warning"), "{}: {report}", job.as_ref());
    }
}

#[test]
fn the_text_jobs_pass() {
    let text = std::fs::read(root().join("testdata/harbour.txt")).unwrap();
    let jobs = ["cooccur", "relfreq", "pmi"].iter().cartesian_product(["pairs", "stripes"]);
    let jobs = jobs.map(|(job, method)| format!("{job} --method {method} --combiner"));
    let script = root().join("scripts/wordcount.sh");
    let by_script = format!("run '{}' --combiner --top 3 --ordered", script.display());
    check_jobs(text, &jobs.chain([by_script]).collect_vec());
}

#[test]
fn the_document_jobs_pass() {
    let documents = "d1\tone fish two fish\nd2\tred fish blue fish\nd3\tred cat\nd4\tgreen eggs\n";
    let jobs =
        ["index", "index --method buffered", "tfidf --method three-jobs", "tfidf --method fused"];
    check_jobs(documents, &jobs);
}

#[test]
fn the_table_jobs_pass() {
    let readings = (1..=12).map(|n| format!("s{}\t{}\t{n}.5\n", n % 3, n * 7 % 13)).join("");
    let jobs = [
        "mean --key 1 --value 3 --combiner",
        "mean --key 1 --value 3 --method values",
        "secondary-sort --method value-to-key --ordered",
        "secondary-sort --method buffered --ordered",
        "count --by 1",
        "distinct --by 1",
        "sort --by 2:desc --ordered --then cat",
        "join --on 1 --method bloom input",
    ];
    check_jobs(readings, &jobs);
}

#[test]
fn the_graph_jobs_pass() {
    let jobs = [
        "adjacency",
        "degrees --combiner",
        "triangles",
        "subgraphs --pattern a-b,b-c,c-a",
        "sssp --source 1 --paths",
        "mst",
        "maxflow --source 1 --sink 3",
        "matching",
        "communities",
    ];
    check_jobs(EDGES, &jobs);
}

#[test]
fn the_rounds_pass() {
    let jobs = [
        "bfs --source 1 --paths --method rounds",
        "sssp --source 1 --paths --method rounds",
        "components --method rounds",
        "pagerank --iterations 2 --method one-pass --combiner",
        "pagerank --iterations 1 --method two-pass",
    ];
    check_jobs(EDGES, &jobs);
}
