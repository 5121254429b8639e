//! `mrp check run`, on chains and loops with faults planted in them.

use crate::check::{caught, check, classroom, passes};
use crate::support::Sandbox;

const COUNT: &str = "step -input input -output counts -mapper words -reducer sum";

/// Holds `job.sh`, and a short `text`.
fn scripted(lines: &[&str]) -> Sandbox {
    let sandbox = classroom();
    sandbox.write("text", "to be or\nnot to be\nto do\n");
    sandbox.write("job.sh", lines.join("\n"));
    sandbox
}

/// A breadth-first search of `graph`, for three rounds.
fn search(reducer: &str) -> Sandbox {
    let sandbox = scripted(&[
        "step -input input -output \"$this\" -mapper cat -numReduceTasks 0",
        "while ((round < 3)) && next_round; do",
        &format!("  step -input \"$last\" -output \"$this\" -mapper offer -reducer {reducer}"),
        "  discard \"$last\"",
        "done",
        "result \"$this\"",
    ]);
    sandbox.write(
        "offer",
        r#"awk -F'\t' '{ print $1 "\tA\t" $2 "\t" $3; n = split($3, to, " ")
        if ($2 != "inf") for (i = 1; i <= n; i++) print to[i] "\tB\t" $2 + 1 }'"#,
    );
    let least = r#"awk -F'\t' '$2 == "A" { links[$1] = $4 } $3 != "inf" && (!($1 in d) || $3 < d[$1]) { d[$1] = $3 }
        END { for (k in links) print k "\t" (k in d ? d[k] : "inf") "\t" links[k] }'"#;
    sandbox.write("least", least);
    sandbox.write("record-first", least.replace("= $4 }", "= $4; delete d[$1] }"));
    sandbox
}

#[test]
fn names_the_second_step_of_a_chain() {
    let second = "step -input counts -output spectrum -mapper by-count -combiner sum -reducer";
    let sandbox = scripted(&[COUNT, &format!("{second} \"$1\""), "result spectrum"]);
    sandbox.write("by-count", r#"awk '{ print $2 "\t1" }'"#);
    let fault = caught(
        &sandbox,
        "run job.sh text --arg count-lines",
        "combiner-passes",
        2,
        "counting lines",
    );
    assert_eq!(fault["step"], "spectrum");
    sandbox.write("want", "1\t3\n2\t1\n3\t1\n");
    let report = passes(&sandbox, "run job.sh text --arg sum --expected want");
    assert_eq!(report["steps"], serde_json::json!(["counts", "spectrum"]));
}

#[test]
fn names_the_body_of_a_loop() {
    let fault =
        caught(&search("record-first"), "run job.sh graph", "value-order", 2, "secondary sort");
    // A later round mends what an earlier one has lost, so only the last one shows the fault.
    assert_eq!(fault["step"], "round-3");
    let sandbox = search("least");
    sandbox.write("want", "a\t0\tb c\nb\t1\tc d\nc\t1\ta\nd\t2\ne\tinf\td\n");
    passes(&sandbox, "run job.sh graph --expected want");
}

#[test]
fn a_step_may_leave_partial_results_to_the_next() {
    let subtotals = "step -input input -output subtotals -mapper words -reducer subtotal";
    let sandbox = scripted(&[
        subtotals,
        "step -input subtotals -output all -mapper cat -reducer \"$1\"",
        "result all",
    ]);
    sandbox.write("subtotal", r#"awk '{ total += $2 } END { print "all\t" total }'"#);
    passes(&sandbox, "run job.sh text --arg sum");
    let report = check(&sandbox, "run job.sh text --arg count-lines");
    assert_eq!(report["verdict"], "answer-changes");
}

#[test]
fn blames_the_step_that_minds_how_its_input_is_filed() {
    let sandbox =
        scripted(&[COUNT, "step -input counts -output rest -mapper 'tail -n +2'", "result rest"]);
    let fault = caught(&sandbox, "run job.sh text", "splits", 2, "first line");
    assert_eq!(fault["step"], "rest");
}

#[test]
fn catches_a_counter_that_counts_tasks() {
    let second = "step -input counts -output n -mapper \"sed s/^/$(counter counts keys)/\"";
    let sandbox = scripted(&[&COUNT.replace("sum", "counting"), second, "result n"]);
    sandbox.write("counting", "sh sum; echo reporter:counter:mrp,keys,1 >&2");
    let fault = caught(&sandbox, "run job.sh text", "reducers", 0, "Counters");
    assert_eq!([&fault["step"], &fault["key"]], ["counts", "the counter keys"]);
}

#[test]
fn catches_a_loop_that_ends_only_on_a_laptop() {
    let sandbox = scripted(&[
        "while next_round; do",
        "  step -input input -output \"$this\" -mapper cat -reducer counting",
        "  (($(counter \"$this\" tasks) > 1)) || break",
        "done; result \"$this\"",
    ]);
    sandbox.write("text", "a\nb\n");
    sandbox.write("counting", "cat; echo reporter:counter:mrp,tasks,1 >&2");
    caught(&sandbox, "run job.sh text --mixes 0", "reducers", 0, "Counters");
}

#[test]
fn a_script_may_keep_a_file_of_its_own() {
    let sandbox = scripted(&["mkdir lock", COUNT, "rmdir lock", "result counts"]);
    passes(&sandbox, "run job.sh text");
}

#[test]
fn a_failure_or_a_limit_names_its_step() {
    let sandbox =
        scripted(&[COUNT, "step -input counts -output second -mapper \"$1\"", "result second"]);
    for (options, verdict, cause) in [
        ("--arg false", "job-fails", "exited with status 1"),
        ("--arg missing.py", "job-fails", "cannot start"),
        ("--arg yes --output-limit 1", "over-limit", "--output-limit"),
        ("--arg 'sleep 100' --time-limit 2", "over-limit", "--time-limit"),
    ] {
        let report = check(&sandbox, &format!("run job.sh text {options}"));
        let error = report["error"].as_str().unwrap();
        assert!(
            report["verdict"] == verdict && error.contains("step second") && error.contains(cause),
            "{report:#}"
        );
    }
    for words in ["none", "- <text", "text -o out", "text --engine pipe", "text --typo"] {
        sandbox.shell(&format!("mrp check run job.sh {words}")).assert().code(2).stdout("");
    }
}
