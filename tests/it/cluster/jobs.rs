//! Every job gives the same lines on Hadoop, with several maps and reducers, as on the local engine.
//! These tests run in local mode as well, which is how another version of Hadoop is tried.

use super::{graph, text};
use crate::support::{Sandbox, sorted};

fn check(job: &str, input: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("in", input);
    let expected = sandbox.run(&format!("mrp {job} in"));
    assert!(expected.lines().count() > 2, "{expected}");
    let spread = format!("--reducers 2 --split-size {}", input.len().div_ceil(2));
    let found = sandbox.run(&format!("mrp {job} in --engine hadoop {spread}"));
    assert_eq!(sorted(&found), sorted(&expected));
}

/// A header, which only the first split sees, and `sensor,time,value` rows.
fn readings() -> String {
    let rows = (0..60).map(|row| format!("s{},{},{}.5\n", row % 7, row * 37 % 61 - 30, row % 11));
    "sensor,time,value\n".to_owned() + &rows.collect::<String>()
}

fn documents() -> String {
    text(30, 40).lines().zip(1..).map(|(line, id)| format!("{id}\t{line}\n")).collect()
}

/// A test for each `name: job, input;`.
macro_rules! same_as_local {
    ($($name:ident: $job:expr, $input:expr;)*) => {$(
        #[test]
        #[ignore = "needs with-hadoop.sh"]
        fn $name() {
            check($job, &$input);
        }
    )*};
}

same_as_local! {
    wordcount: r#"wordcount --combiner --top 9 --token-regex "[é '\"]?w[0-9]+""#, text(99, 40);
    mean: "mean --key sensor --value value --combiner", readings();
    secondary_sort: "secondary-sort --key sensor --time time --value value", readings();
    count: "count --by sensor,value --combiner", readings();
    distinct: "distinct", readings();
    top_rows: "sort --by time:desc --top 2 --per sensor", readings();
    replicated_join: "join in --on time=value --how anti", readings();
    cooccur: "cooccur --combiner", text(99, 40);
    relfreq: "relfreq --method pairs --combiner", text(99, 40);
    pmi: "pmi", text(99, 40);
    index: "index --positions", documents();
    tfidf: "tfidf", documents();
    adjacency: "adjacency --format edges --reverse", graph();
    degrees: "degrees --format edges", graph();
    bfs: "bfs --format edges --source 0 --paths", graph();
    sssp: "sssp --format edges --source 0", graph();
    pagerank: "pagerank --format edges --iterations 1 --combiner", graph();
    triangles: "triangles --format edges", graph();
    components: "components --format edges", graph();
    mst: "mst --format edges", graph();
    maxflow: "maxflow --format edges --undirected --source 0 --sink 1 --flows", graph();
    matching: "matching --format edges", graph();
    communities: "communities --format edges", graph();
    subgraphs: "subgraphs --format edges --pattern a-b,b-c,c-a", graph();
}
