//! What scripts can rely on, and what jobs print: counters, progress, dry runs and help.

use itertools::Itertools;

use crate::support::{ENGINES, Sandbox, root, sorted};

/// Each job, on the inputs of [`sandbox`]. Those with rounds need only the one that a dry run shows.
const JOBS: &[&str] = &[
    "wordcount text --top 2",
    "mean table.csv --key sensor --value celsius",
    "secondary-sort table.csv --key sensor --time hour --value celsius",
    "count table.csv --by sensor,hour",
    "distinct table.csv --by sensor",
    "sort table.csv --by celsius",
    "sort table.csv --by celsius --top 1 --per sensor",
    "join table.csv table.csv --on sensor",
    "join table.csv table.csv --on sensor --method bloom",
    "cooccur text --method pairs --combiner",
    "relfreq text",
    "pmi text",
    "adjacency graph --reverse",
    "bfs graph --source 4",
    "sssp graph --source 4",
    "pagerank graph --iterations 1",
    "pagerank graph --iterations 1 --method one-pass",
    "pagerank graph --iterations 1 --method two-pass",
    "pagerank graph --iterations 1 --teleport 2",
    "components graph",
    "mst graph",
    "maxflow graph --source 1 --sink 3 --cut",
    "matching graph",
    "communities graph",
    "degrees graph",
    "triangles graph",
    "subgraphs graph --pattern a-b,b-c,c-a",
    "index documents",
    "index documents --method buffered",
    "tfidf documents",
    "tfidf documents --method three-jobs",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with("text", "one fish two fish\nred fish blue fish\n");
    sandbox.write("documents", "d1\tone fish two fish\nd2\tred fish\nd3\tblue bird\n");
    sandbox.write("table.csv", "sensor,hour,celsius\na,2,20.5\nb,1,7\na,1,19\n");
    sandbox.write("graph", "1 2\n1 3\n1 4\n2 3\n3 1\n");
    sandbox
}

#[test]
fn the_commands_of_a_dry_run_give_the_result_of_every_job() {
    let sandbox = sandbox();
    let help = sandbox.run("mrp --help");
    let listed = help.split_once("Jobs:\n").unwrap().1.split_once("\nTools:").unwrap().0;
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let tried = JOBS.iter().filter_map(|job| job.split(' ').next()).dedup();
    assert_eq!(names.filter(|name| !name.is_empty()).collect_vec(), tried.collect_vec());
    for job in JOBS {
        let expected = sorted(&sandbox.run(&format!("mrp {job}")));
        for engine in ENGINES {
            let pasted = format!(
                "mrp {job} --engine {engine} --dry-run | sed 's/^#   //' >commands && bash -eo pipefail commands"
            );
            assert_eq!(sorted(&sandbox.run(&pasted)), expected, "{job} on {engine}");
        }
    }
}

#[test]
fn a_dry_run_does_not_end_a_job_that_needs_more_rounds() {
    let sandbox = Sandbox::with("path", "1 2\n2 3\n3 4\n4 5\n5 6\n");
    for job in [
        "bfs --source 1 --method rounds",
        "sssp --source 1 --method rounds",
        "pagerank --top 2 --method one-pass",
        "components --method rounds",
    ] {
        assert_eq!(
            sandbox
                .run(&format!("mrp {job} path --dry-run >commands && bash -eo pipefail commands")),
            ""
        );
    }
}

/// Never renew `testdata/released-scripts`: it stands for the copies that users have made.
#[test]
fn copies_of_released_scripts_still_run() {
    let sandbox = sandbox();
    let jobs = [
        ("cooccur", "text --window 1 --forward --min-count 1 --stopwords english --combine none"),
        ("cooccur", "text --method pairs --combiner --unordered --top 3"),
        ("pagerank", "graph --iterations 2 --undirected --alpha 0.3"),
        ("pagerank", "graph --tolerance 0.1 --teleport 2 --method two-pass"),
    ];
    sandbox.run(&format!("cp '{}'/testdata/released-scripts/* .", root().display()));
    for library in ["testdata/released-scripts", "scripts"] {
        sandbox.run(&format!("cp '{}'/{library}/lib.sh .", root().display()));
        for (job, options) in jobs {
            assert_eq!(
                sandbox.run(&format!("./{job}.sh {options}")),
                sandbox.run(&format!("mrp {job} {options}"))
            );
        }
    }
}

fn counting(rest: &str) -> Sandbox {
    let step = "step -input input -output one -files count.sh -mapper count.sh";
    let sandbox = Sandbox::with("job.sh", format!("{step}\n{rest}\nresult one"));
    sandbox.write(
        "count.sh",
        "#!/bin/sh\ncat; printf 'reporter:counter:%s\\n' BFS,small,2 mrp,changed,3 >&2",
    );
    sandbox
}

#[test]
fn a_counter_by_a_wrong_name_fails_the_job_wherever_it_is_read() {
    let mistakes = [
        ("n=$(counter one small)", r#""small" in the group "BFS""#),
        ("if [[ $(counter one Changed) -gt 0 ]]; then :; fi", r#""changed" in the group "mrp""#),
        ("echo $(counter one bfs small)", r#"group "BFS""#),
        ("echo $(counter_options one chnaged)", r#""changed""#),
        ("echo $(counter eno changed)", "no step has written"),
    ];
    for ((call, hint), engine) in mistakes.iter().zip(ENGINES.iter().cycle()) {
        let error = counting(call).error(&format!("mrp run job.sh job.sh -q --engine {engine}"));
        assert!(error.contains(hint), "{call}: {error}");
    }
    let records = counting("counter one 'Map-Reduce Framework' 'Map input records'");
    assert!(records.error("mrp run job.sh job.sh --engine pipe").contains("keeps no counters"));
}

#[test]
fn a_counter_that_nobody_reported_is_0_and_progress_shows_the_others() {
    let sandbox = counting("counter one unchanged >totals; counter one BFS small >>totals");
    let log = sandbox.run("mrp run job.sh job.sh -o out 2>&1");
    assert!(log.contains("; small (BFS): 2; changed: 3\n"), "{log}");
    assert_eq!(sandbox.run("cat totals"), "0\n2\n");
}

#[test]
fn many_rounds_get_few_lines() {
    let sandbox = sandbox();
    let lines = |option| {
        sandbox.run(&format!(
            "mrp pagerank graph --method one-pass --iterations 40 {option} 2>&1 >ranks"
        ))
    };
    let short = lines("");
    assert!(short.matches("round-").count() < 20 && short.contains("\nranks: "), "{short}");
    assert_eq!(lines("--verbose").matches("round-").count(), 41);
}

#[test]
fn help_comes_in_groups_and_lists_no_option_that_is_refused() {
    let sandbox = sandbox();
    let help = sandbox.run("mrp bfs --help");
    let places = ["--source <", "Input:", "--undirected", "Tuning:", "--reducers <"]
        .map(|it| help.find(it).unwrap());
    assert!(
        places.is_sorted() && !help.contains("--top") && !help.contains("--weight <"),
        "{help}"
    );
    assert!(sandbox.run("mrp sssp --help").contains("--weight <"));
    assert!(sandbox.error("mrp bfs graph --source 1 --top 3").contains("no number to rank by"));
}

#[test]
fn a_loop_gets_its_last_round_as_side_data_and_its_programs_from_beside_it() {
    let sandbox = Sandbox::with("elsewhere/three", "3\n");
    sandbox.write("my job/start", "#!/bin/sh\ncat >/dev/null; cat one\n");
    sandbox.write("my job/one", "1\n");
    sandbox.write(
        "my job/bin/times.awk",
        "{ \"cat power/part-*\" | getline power; print $1 * power }",
    );
    sandbox.write(
        "my job/job.sh",
        "step -input input -output \"$this\" -files one -mapper start -numReduceTasks 0
        while ((round < 4)) && next_round; do
          step -input input -output \"$this\" -files \"$last#power\" -mapper 'awk -f bin/times.awk' -numReduceTasks 0
        done
        result \"$this\"",
    );
    let run = "cd elsewhere; mrp run '../my job/job.sh' three";
    for engine in ENGINES {
        assert_eq!(sandbox.run(&format!("{run} --engine {engine}")).trim(), "81");
    }
    sandbox.write("elsewhere/one", "2\n");
    assert_eq!(sandbox.run(run).trim(), "162");
    sandbox.write("elsewhere/round-0", "");
    assert!(sandbox.error(run).contains("both a file and an earlier step"));
}

#[test]
fn a_script_with_crlf_is_told_so() {
    let sandbox =
        Sandbox::with("job.sh", "step -input input -output a -mapper cat\r\nresult a\r\n");
    assert!(sandbox.error("mrp run job.sh job.sh").contains("end in CRLF"));
}
