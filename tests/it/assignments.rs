//! The assignments, and the guide to writing a pair.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, root};

/// Each with the arguments of its grade.sh.
const ASSIGNMENTS: [(&str, &str); 7] = [
    ("1-local-aggregation", ""),
    ("2-mean", ""),
    ("3-pairs-and-stripes", "pairs"),
    ("3-pairs-and-stripes", "stripes"),
    ("4-order-inversion", ""),
    ("5-secondary-sort", ""),
    ("6-graph-round", ""),
];

/// Grades a copy of the programs in `source`, after the shell command `edit`.
fn grade(source: &str, (name, arguments): (&str, &str), edit: &str) -> Value {
    let (sandbox, root) = (Sandbox::new(), root().display());
    sandbox.run(&format!("cp '{root}/{source}/{name}'/*.py . && {edit}"));
    let done =
        sandbox.shell(&format!("'{root}/assignments/{name}/grade.sh' {arguments} --json")).output();
    serde_json::from_slice(&done.unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs Python"]
fn the_solutions_pass_and_the_starters_do_not() {
    for assignment in ASSIGNMENTS {
        let report = grade("testdata/solutions", assignment, "true");
        assert!(
            report["passed"] == true && report["warnings"][0].is_null(),
            "{assignment:?}: {report:#}"
        );
        let report = grade("assignments", assignment, "true");
        assert!(report["error"].as_str().unwrap().contains("NotImplementedError"), "{report:#}");
    }
}

#[test]
#[ignore = "needs Python"]
fn grading_catches_the_usual_mistakes() {
    let one_record_a_request = "awk '{ print $2 \"\\t1\\t\" $4 + 0 }'";
    let baseline =
        format!("import os; os.execlp('sh', 'sh', '-c', r'''{one_record_a_request} ''')");
    let edited = |file: &str, change: &str| format!("sed '{change}' {file} >new && mv new {file}");
    for (assignment, edit, verdict) in [
        (0, format!("cat >mapper.py <<'END'\n{baseline}\nEND"), "shuffles-too-much"),
        (0, edited("reducer.py", "s/sent +=/sent =/"), "answer-changes"),
        (1, edited("mapper.py", "s/in sys.stdin/in list(sys.stdin)[1:]/"), "answer-changes"),
        (1, edited("combiner.py", "s|total, count, sep|total / count, 1, sep|"), "answer-changes"),
        (4, edited("mapper.py", "s/\"[*]\"/\"~\"/"), "job-fails"),
        (5, edited("mapper.py", "s/.zfill(3)//"), "wrong-answer"),
        (
            6,
            edited("reducer.py", "s/least = min(least, distance, key=float)/least = distance/"),
            "answer-changes",
        ),
    ] {
        let report = grade("testdata/solutions", ASSIGNMENTS[assignment], &edit);
        assert_eq!(report["verdict"], verdict, "{edit}: {report:#}");
    }
}

/// Grades the solution, the starter, and a copy of the solution for each of the `mistakes`: a file,
/// an edit for `sed`, and what the report must then say.
fn check_points(name: &str, mistakes: &[(&str, &str, &str)]) {
    let (sandbox, root) = (Sandbox::new(), root().display());
    let (assignment, solution) =
        (format!("'{root}/assignments/{name}'"), format!("'{root}/testdata/solutions/{name}'"));
    sandbox.run(&format!(
        "mkdir class; cp -R {solution} class/model; cp -R {assignment} class/starter"
    ));
    for (number, (file, edit, _)) in mistakes.iter().enumerate() {
        sandbox.run(&format!(
            "cp -R {solution} class/{number} && sed '{edit}' {solution}/{file} >class/{number}/{file}"
        ));
    }
    let sheet = sandbox.run(&format!("mrp grade {assignment} class/*"));
    let points = |student: &str| -> f64 {
        let mut rows =
            csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap);
        rows.find(|row| &row[0] == student).unwrap()[1].parse().unwrap()
    };
    assert_eq!([points("model"), points("starter")], [10.0, 0.0], "{sheet}");
    assert!(sandbox.run("cat reports/starter.txt").contains("NotImplementedError"));
    for (number, (_, edit, finding)) in mistakes.iter().enumerate() {
        let report = sandbox.run(&format!("cat reports/{number}.txt"));
        assert!(points(&number.to_string()) < 10.0 && report.contains(finding), "{edit}: {report}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_chain_is_graded() {
    check_points(
        "7-tfidf-index",
        &[
            ("tf_reducer.py", "s/int(count) for/1 for/", "The step at fault is frequencies"),
            ("index_reducer.py", "s/sorted(/list(/", "The step at fault is index"),
        ],
    );
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_joins_are_graded() {
    let keeps_the_last_name = r#"s/name = "?"/name = locals().get("name", "?")/"#;
    check_points(
        "8-join",
        &[("reducer.py", keeps_the_last_name, "depends on the number of reducers")],
    );
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_pagerank_loop_is_graded() {
    let expects_the_page_first =
        "s/old_rank, links = float/received, old_rank, links = 0.0, float/";
    check_points(
        "9-pagerank",
        &[
            ("reducer.py", "s|dangling / pages + ||", "not the expected one"),
            ("reducer.py", expects_the_page_first, "The step at fault is round-1"),
        ],
    );
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn k_means_is_graded() {
    let sends_means = "s|sum_x, sum_y, count, sep|sum_x / count, sum_y / count, 1, sep|";
    check_points(
        "10-k-means",
        &[
            // Later rounds can mend the centres of an earlier one, so any round may be the one.
            ("mapper.py", sends_means, "The step at fault is round-"),
            ("mapper.py", "s/part-[*]/part-00000/", "depends on the number of reducers"),
        ],
    );
}

#[test]
fn our_own_jobs_give_the_expected_results() {
    let sandbox = Sandbox::new();
    for (name, job) in [
        ("2-mean", "mean --key station --value minutes"),
        ("3-pairs-and-stripes", "cooccur --window all --distinct"),
        ("4-order-inversion", "relfreq --window 1 --forward"),
    ] {
        let folder = root().join("assignments").join(name).display().to_string();
        sandbox.run(&format!(
            "mrp {job} '{folder}/input.txt' | mrp diff - '{folder}/expected.txt' --tolerance 1e-6"
        ));
    }
}

#[test]
fn the_guide_shows_its_example_as_it_is_built() {
    let guide = fs::read_to_string(root().join("docs/writing-a-pair.md")).unwrap();
    for name in ["anagram_map", "anagram_reduce"] {
        let source = fs::read_to_string(root().join(format!("examples/{name}.rs"))).unwrap();
        assert!(guide.contains(&format!("```rust\n{source}```")), "{name}");
    }
}
