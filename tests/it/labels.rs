//! `--labels`.

use crate::support::{ENGINES, Sandbox};

/// Node 3 has no name, and nodes 1 and 4 have the same.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with("g", "1 2\n2 3\n3 1\n3 4\n");
    sandbox.write("names.csv", "id,name\n1,Paris\n2,\"Bonn, Köln\"\n4,Paris\n9,Oslo\n");
    sandbox
}

fn check_jobs(wirings: &[String], jobs: usize) {
    let cases = [
        ("bfs --source 2 --paths", "3→1→B→3\nB→0→B\nParis→2→B→3→Paris\nParis→2→B→3→Paris\n"),
        ("sssp --source 1", "3→2\nB→1\nParis→0\nParis→3\n"),
        ("components", "3→Paris\nB→Paris\nParis→Paris\nParis→Paris\n"),
        ("pagerank --iterations 0 --teleport 2 --top 1", "B→1\n"),
        ("mst --top 2", "3→Paris→1\nParis→3→1\n"),
        ("maxflow --source 1 --sink 2", "Paris→B→1\n"),
        ("matching", "3→Paris\nB→3\nParis→B\n"),
        ("communities --iterations 0", "3→3\nB→B\nParis→Paris\nParis→Paris\n"),
        ("degrees --per-node", "3→3\nB→2\nParis→2\nParis→1\n"),
        ("triangles", "3→1→0.3333333333333333\nB→1→1.0\nParis→1→1.0\nParis→0→0.0\n"),
        ("subgraphs --pattern a-b-c-a", "Paris→B→3\n"),
    ];
    for ((job, lines), wiring) in cases.iter().take(jobs).zip(wirings.iter().cycle()) {
        let printed = sandbox().run(&format!("mrp {job} g --labels names.csv {wiring}"));
        assert_eq!(printed, lines.replace('→', "\t").replace('B', "Bonn, Köln"), "{job} {wiring}");
    }
}

#[test]
fn every_job_shows_names_for_nodes_and_leaves_numbers_alone() {
    check_jobs(&ENGINES.map(|engine| format!("--engine {engine} --reducers 3")), usize::MAX);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_shows_the_same_names() {
    check_jobs(&["--engine hadoop --reducers 2".into()], 1);
}

#[test]
fn the_columns_can_be_chosen_and_the_table_may_be_packed_or_a_pipe() {
    let sandbox = sandbox();
    sandbox.run(r"printf 'New York\t3\t1\t2\nRome\t1\t1\t1\n' | gzip >index.gz");
    let job = "mrp degrees g --per-node --top 1 --label-id 2 --label-name 1 --labels";
    assert_eq!(sandbox.run(&format!("{job} index.gz")), "New York\t3\n");
    assert_eq!(sandbox.run(&format!("{job} <(gzip -dc index.gz)")), "New York\t3\n");
}

#[test]
fn a_header_chooses_the_columns_and_a_name_may_hold_spaces() {
    let sandbox = Sandbox::with("g", "1 2\n");
    for table in ["name,type,id\nNew York,city,1\nAyr,town,2\n", "1 New York\n2 Ayr\n"] {
        sandbox.write("names", table);
        assert_eq!(sandbox.run("mrp bfs g --source 1 --labels names"), "Ayr\t1\nNew York\t0\n");
    }
}

#[test]
fn mistakes_are_named_before_any_task_starts() {
    let sandbox = sandbox();
    sandbox.write("twice", "1\tParis\n2\tBonn\n1\tRome\n");
    for (job, message) in [
        ("pagerank --labels twice", "line 3"),
        ("pagerank --labels absent", "--labels absent"),
        ("pagerank --labels names.csv --label-name title", "no column title"),
        ("pagerank --labels names.csv --label-id 2", "different columns"),
        ("degrees --labels names.csv", "--per-node"),
        ("subgraphs --pattern a-b --count --labels names.csv", "--count"),
    ] {
        let error = sandbox.error(&format!("mrp {job} g"));
        assert!(error.contains(message) && !error.contains("records in"), "{job}: {error}");
    }
    assert!(sandbox.leftovers().is_empty());
}
