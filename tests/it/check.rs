//! `mrp check`, on the jobs of testdata/faults and on our own.

use itertools::Itertools;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{Sandbox, build_examples, root, wait_for};

const PARTITIONED: &str = "-D mapreduce.partition.keypartitioner.options=-k1,1 \
    -D stream.num.map.output.key.fields=2 \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner";

/// Holds `text`, `numbers` and `graph`, and the programs of testdata/faults as commands.
pub fn classroom() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("text", std::fs::read(root().join("testdata/harbour.txt")).unwrap());
    sandbox.write("numbers", (1..=40).map(|n| format!("k{}\t{}\n", n % 3, n * n % 17)).join(""));
    sandbox.write("graph", "a\t0\tb c\nb\t1\tc d\nc\tinf\ta\nd\tinf\t\ne\tinf\td\n");
    for entry in root().join("testdata/faults").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        sandbox.write(name, format!("exec awk -f '{}'\n", path.display()));
    }
    sandbox
}

pub fn check(sandbox: &Sandbox, flags: &str) -> Value {
    let done = sandbox.shell(&format!("mrp check {flags} --json")).output().unwrap();
    let report: Value = serde_json::from_slice(&done.stdout).unwrap_or_else(|_| panic!("{done:?}"));
    assert_eq!(done.status.code(), Some((report["passed"] != true).into()), "{report:#}");
    assert_eq!(sandbox.leftovers(), [""; 0]);
    report
}

/// The only fault, which must be of `freedom`, on at most `lines` lines, with this in its cure.
pub fn caught(sandbox: &Sandbox, flags: &str, freedom: &str, lines: u64, cure: &str) -> Value {
    let report = check(sandbox, flags);
    let [fault] = &report["faults"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(
        (&report["verdict"], &fault["freedom"]),
        (&json!("answer-changes"), &json!(freedom))
    );
    assert!(fault["input_lines"].as_u64().unwrap() <= lines, "{report:#}");
    assert!(fault["cure"].as_str().unwrap().contains(cure), "{report:#}");
    fault.clone()
}

pub fn passes(sandbox: &Sandbox, flags: &str) -> Value {
    let report = check(sandbox, flags);
    assert_eq!(report["verdict"], "passed", "{flags}: {report:#}");
    report
}

#[test]
fn catches_the_mean_of_means_and_shows_it_on_three_lines() {
    let flags = "-input numbers -mapper cat -combiner mean -reducer mean";
    let fault = caught(&classroom(), flags, "combiner-passes", 3, "(sum, count)");
    // The example must be true: work out both of its answers from the lines that it shows.
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let value = |line: &Value| line.as_str().unwrap().split_once('→').unwrap().1.parse().unwrap();
    let splits = fault["splits"].as_array().unwrap().iter();
    let splits = splits.map(|lines| lines.as_array().unwrap().iter().map(value).collect_vec());
    let splits: Vec<Vec<f64>> = splits.collect();
    let means = splits.iter().map(|values| mean(values)).collect_vec();
    for (run, expected) in [mean(&splits.concat()), mean(&means)].into_iter().enumerate() {
        assert!((value(&fault["runs"][run]["lines"][0]) - expected).abs() < 1e-4, "{fault:#}");
    }
    passes(&classroom(), "-input numbers -mapper cat -reducer mean");
}

#[test]
fn catches_both_wrong_means_of_the_lecture() {
    build_examples();
    let (sandbox, job) = (classroom(), "-input numbers -mapper cat");
    let version_1 = format!("{job} -combiner wrong_mean_of_means -reducer wrong_mean_of_means");
    caught(&sandbox, &version_1, "combiner-passes", 3, "mean of means");
    let version_2 = format!("{job} -combiner wrong_mean_v2_combine -reducer wrong_mean_v2_reduce");
    let fault = caught(&sandbox, &version_2, "combiner-passes", 1, "writes what it reads");
    assert_eq!(fault["runs"][1]["with"], "no combiner pass");
}

#[test]
fn catches_counting_lines_only_behind_a_combiner() {
    let (sandbox, job) = (classroom(), "-input text -mapper words -reducer count-lines");
    caught(&sandbox, &format!("{job} -combiner sum"), "combiner-passes", 2, "counting lines");
    passes(&sandbox, job);
}

#[test]
fn catches_a_forgotten_last_group() {
    caught(
        &classroom(),
        "-input numbers -mapper cat -reducer forget-last",
        "reducers",
        2,
        "last group",
    );
}

#[test]
fn catches_expecting_the_node_record_first() {
    let flags = "-input graph -mapper offers -reducer node-first";
    caught(&classroom(), flags, "value-order", 2, "secondary sort");
}

#[test]
fn catches_order_inversion_without_its_partitioner() {
    let (sandbox, job) = (classroom(), "-input text -mapper marginals -reducer shares");
    let wide = format!("-D stream.num.map.output.key.fields=2 {job}");
    caught(&sandbox, &wide, "reducers", 1, "-k1,1 -partitioner");
    passes(&sandbox, &format!("{PARTITIONED} {job}"));
    // With the number fixed, Hadoop has no choice left, and the answer is always equally wrong.
    let fixed = passes(&sandbox, &format!("{wide} -numReduceTasks 3"));
    assert!(fixed["warnings"][0].as_str().unwrap().contains("fixes 3 reducers"), "{fixed:#}");
}

#[test]
fn catches_a_mapper_that_numbers_its_lines() {
    let sandbox = classroom();
    for reducer in ["cat", "NONE"] {
        let flags = format!("-input text -mapper number-lines -reducer {reducer}");
        caught(&sandbox, &flags, "splits", 2, "a line's number");
    }
    let whole = "-D mapreduce.input.fileinputformat.split.minsize=1000000";
    passes(&sandbox, &format!("{whole} -input text -mapper number-lines"));
    sandbox.run("gzip <text >text.gz");
    passes(&sandbox, "-input text.gz -mapper number-lines");
    let mut packer = bzip2::read::BzEncoder::new(&b"a\nb\n"[..], Default::default());
    std::io::copy(&mut packer, &mut std::fs::File::create(sandbox.path("two.bz2")).unwrap())
        .unwrap();
    caught(&sandbox, "-input two.bz2 -mapper number-lines", "splits", 2, "a line's number");
}

#[test]
fn catches_a_crash_on_empty_input() {
    let (sandbox, job) = (classroom(), "-input text -mapper words -reducer unguarded");
    for reducers in ["", "-numReduceTasks 2", "-numReduceTasks 60"] {
        caught(&sandbox, &format!("{job} {reducers}"), "empty-partitions", 0, "guarded");
    }
    passes(&sandbox, &format!("{job} -numReduceTasks 1"));
    caught(&sandbox, "-input numbers -mapper 'grep k' -reducer sum", "splits", 1, "empty input");
}

#[test]
fn catches_a_combiner_whose_keys_are_cut_short() {
    let sandbox = classroom();
    sandbox.write("add", r#"awk -F'\t' 'NR > 1 && k != $1 FS $2 { print k FS n; n = 0 } { k = $1 FS $2; n += $3 } END { if (NR) print k FS n }'"#);
    let job = "-D stream.num.map.output.key.fields=2 -input text -mapper marginals -combiner add -reducer add";
    caught(&sandbox, job, "combiner-passes", 3, "stream.num.reduce.output.key.fields=2");
}

#[test]
fn partial_results_are_judged_after_the_step_that_finishes_them() {
    let (sandbox, job) = (classroom(), "-input numbers -mapper cat -reducer subtotal");
    sandbox.write("subtotal", r#"awk '{ total += $2 } END { print "all\t" total }'"#);
    caught(&sandbox, job, "reducers", 2, "a second job");
    passes(&sandbox, &format!("{job} --then 'sh sum'"));
    assert_eq!(check(&sandbox, &format!("{job} --then false"))["verdict"], "job-fails");
}

#[test]
fn catches_chance() {
    let sandbox = classroom();
    sandbox.write("pid", "cat >/dev/null; echo $$\n");
    caught(&sandbox, "-input text -mapper pid", "attempts", 1, "Pure tasks");
}

#[test]
fn every_line_reaches_exactly_one_mapper_however_it_ends() {
    let sandbox = classroom();
    sandbox.write("in/a b", "\nx y\r\n\r\nz\rx\n\ny");
    sandbox.write("in/empty", "");
    sandbox.write("in/marked", "\u{feff}x\n");
    sandbox.write("want", "x\t3\ny\t2\nz\t1\n");
    let job = "-mapper words -combiner sum -reducer sum --expected want";
    passes(&sandbox, &format!("-input in {job} --mixes 8"));
    passes(&sandbox, &format!("-input <(echo x x y; echo x y z) {job}"));
    let by_twos = "-D mapreduce.input.lineinputformat.linespermap=2 -D stream.map.input.ignoreKey=true \
        -inputformat org.apache.hadoop.mapred.lib.NLineInputFormat";
    passes(&sandbox, &format!("{by_twos} -input in {job}"));
}

#[test]
fn rounding_is_no_fault_and_a_seed_repeats_a_report() {
    let sandbox = classroom();
    sandbox
        .write("tenths", (1..200).map(|n| format!("k{}\t{}.{}\n", n % 2, n * 7, n % 10)).join(""));
    sandbox.write(
        "add",
        r#"awk '{ s[$1] += $2 } END { for (k in s) printf "%s\t%.17g\n", k, s[k] }'"#,
    );
    let sums = ["sort", "sort -r"].map(|sort| sandbox.run(&format!("{sort} tenths | sh add")));
    assert_ne!(sums[0], sums[1]);
    passes(&sandbox, "-input tenths -mapper cat -combiner add -reducer add");

    let flags = "--seed 5 -input numbers -mapper cat -combiner mean -reducer forget-last";
    assert_eq!(check(&sandbox, flags), check(&sandbox, flags));
}

#[test]
fn grades_against_an_expected_answer_and_a_bound_on_the_shuffle() {
    let sandbox = classroom();
    sandbox.write("in", "a b\nb\n");
    sandbox.write("right", "b\t2\na\t1\n");
    sandbox.write("other", "a\t1\nb\t3\n");
    let job = "-input in -output untouched -mapper words -reducer sum";
    passes(&sandbox, &format!("{job} --expected right --max-shuffled 3"));
    assert_eq!(check(&sandbox, &format!("{job} --max-shuffled=2"))["verdict"], "shuffles-too-much");
    let report = check(&sandbox, &format!("--expected other {job}"));
    assert_eq!(report["verdict"], "wrong-answer");
    let difference =
        ["key", "lines", "unmatched"].map(|field| &report["difference_from_expected"][field]);
    assert_eq!(json!(difference), json!(["b", [["b→3"], ["b→2"]], [1, 1]]));
    assert!(!sandbox.path("untouched").exists());
}

#[test]
fn a_broken_submission_fails_and_a_broken_command_is_trouble() {
    let sandbox = classroom();
    sandbox.write("crash", "printf 'no \\033[2J luck' >&2; exit 3\n");
    for mapper in ["crash", "missing.py"] {
        assert_eq!(
            check(&sandbox, &format!("-input text -mapper {mapper}"))["verdict"],
            "job-fails"
        );
    }
    let crash = sandbox.shell("mrp check -input text -mapper crash").assert().code(1).stderr("");
    crash.stdout(contains("exited with status 3")).stdout(contains("no \\u{1b}[2J luck"));
    for flags in ["-input none", "-input text --expected none", "-input text --tolerence 1"] {
        sandbox.shell(&format!("mrp check -mapper cat {flags}")).assert().code(2).stdout("");
    }
}

#[test]
fn limits_stop_a_runaway() {
    let sandbox = classroom();
    sandbox.write("endless-line", "tr '\\0' x </dev/zero\n");
    sandbox.write(
        "hog",
        "awk 'BEGIN { s = \"x\"; for (i = 0; i < 26; i++) s = s s; system(\"sleep 100\") }'\n",
    );
    let mut cases = vec![
        ("-mapper 'sleep 100'", "--time-limit"),
        ("-mapper yes", "--output-limit"),
        ("-mapper cat -reducer endless-line", "--output-limit"),
    ];
    cases.extend(cfg!(target_os = "linux").then_some(("-mapper hog", "--memory-limit")));
    for (job, limit) in cases {
        let amount = if limit == "--memory-limit" { 32 } else { 1 };
        let report = check(&sandbox, &format!("-input text {job} {limit} {amount}"));
        assert_eq!(report["verdict"], "over-limit", "{report:#}");
        assert!(report["error"].as_str().unwrap().contains(limit), "{report:#}");
    }
}

#[test]
fn an_interrupt_leaves_nothing() {
    let sandbox = classroom();
    sandbox.write("slow", "touch started; sleep 100\n");
    let mut command = sandbox.process("mrp");
    let mut child = command.args(["check", "-input", "text", "-mapper", "slow"]).spawn().unwrap();
    wait_for(|| sandbox.path("started").exists().then_some(()));
    sandbox.run(&format!("kill {}", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert_eq!(sandbox.leftovers(), [""; 0]);
}

#[test]
fn the_finest_splits_are_tried_on_a_sample_of_a_long_input() {
    let sandbox = classroom();
    sandbox.write("long", (0..1000).map(|n| format!("k\t{}\n", 1 + u8::from(n == 444))).join(""));
    sandbox.write("most", r#"awk '$2 > most { most = $2 } END { if (NR) print "k\t" most }'"#);
    for mapper in ["tail -n +2", "sed $d"] {
        let flags = format!("-input long -mapper '{mapper}' -reducer most --finest 5");
        caught(&sandbox, &flags, "splits", 2, "treats each line alone");
    }
    passes(&sandbox, "-input long -mapper cat -reducer most --finest 5");
}

#[test]
fn order_counts_only_when_it_is_asked_for() {
    let sandbox = classroom();
    sandbox.write("in", "b\t2\na\t1\nc\t5\nb\t1\n");
    sandbox.write("by-key", "a\t1\nb\t1\nb\t2\nc\t5\n");
    sandbox.write("by-count", "c\t5\nb\t3\na\t1\n");
    sandbox.write("rank", "sh sum | sort -k2,2nr");
    let job = "-input in -mapper cat --ordered";
    caught(&sandbox, &format!("{job} -reducer cat"), "value-order", 2, "secondary sort");
    passes(&sandbox, &format!("{job} -reducer sort --expected by-key"));
    caught(&sandbox, &format!("{job} -reducer rank"), "reducers", 3, "total order");
    passes(&sandbox, &format!("{job} -reducer rank -numReduceTasks 1 --expected by-count"));
    let report =
        check(&sandbox, &format!("{job} -reducer sum -numReduceTasks 1 --expected by-count"));
    assert_eq!(report["difference_from_expected"]["position"], 1, "{report:#}");
    passes(&sandbox, "-input in -mapper cat -reducer sum --expected by-count");
}

#[test]
fn a_last_digit_and_the_order_of_json_keys_are_no_faults() {
    let sandbox = classroom();
    sandbox.write("in", "k\t0.47\nk\t0.55\nk\t1.39\nk\t1.29\n");
    sandbox.write("round", r#"awk '{ s += $2 } END { if (NR) printf "k\t%.2f\n", s / NR }'"#);
    for (expected, verdict) in [("0.92", "passed"), ("0.93", "passed"), ("0.95", "wrong-answer")] {
        sandbox.write("want", format!("k\t{expected}\n"));
        let report = check(&sandbox, "-input in -mapper cat -reducer round --expected want");
        assert!(report["verdict"] == verdict && report["is_rounded"] == true, "{report:#}");
    }
    sandbox.write(
        "stripe",
        r#"awk '{ s = s (s ? ", " : "") "\"" $2 "\": 1" } END { if (NR) print "k\t{" s "}" }'"#,
    );
    sandbox.write("want", "k\t{\"1.39\":1,\"0.47\":1,\"1.29\":1,\"0.55\":1}\n");
    passes(&sandbox, "-input in -mapper cat -reducer stripe --expected want");
}

#[test]
fn a_space_for_a_tab_is_pointed_out() {
    let sandbox = classroom();
    sandbox.write("in", "a b\nb\n");
    sandbox.write("want", "a\t1\nb\t2\n");
    for (format, is_space) in
        [("$1 \" \" $2", true), ("$1 \" \\t \" $2", true), ("\"(\" $1 \",\" $2 \")\"", false)]
    {
        sandbox.write("spelled", format!("sh sum | awk '{{ print {format} }}'"));
        let job = "-input in -mapper words -reducer spelled --expected want";
        let difference = &check(&sandbox, job)["difference_from_expected"];
        assert!(
            difference["key"] == "a" && difference["other_line"].as_str().unwrap().contains('1'),
            "{difference:#}"
        );
        assert_eq!(difference["has_space_for_tab"], is_space);
        assert_eq!(check(&sandbox, &format!("{job} --spaces-as-tabs"))["passed"], is_space);
    }
    sandbox.write("spaced", "awk '{ for (i = 1; i <= NF; i++) print $i, NR }'");
    let report = sandbox.run("mrp check -input in -mapper spaced -reducer sum || true");
    assert!(report.contains("the whole line is the key: a 1"), "{report}");
}

#[test]
#[cfg(target_os = "linux")]
fn children_that_leave_the_process_group_are_measured_and_ended() {
    let (sandbox, nap) = (classroom(), format!("sleep 100.{}", std::process::id()));
    sandbox.write(
        "hog",
        format!("awk 'BEGIN {{ s = \"x\"; for (i = 0; i < 26; i++) s = s s; system(\"{nap}\") }}'"),
    );
    sandbox.write("job.sh", "step -input input -output out -mapper escape; result out");
    for (escape, job, verdict) in [
        ("timeout 100 sh hog; true", "-input text -mapper escape", "over-limit"),
        ("(setsid sh hog &); sleep 100", "run job.sh text", "over-limit"),
        (&format!("setsid {nap} >/dev/null 2>&1 & cat"), "-input graph -mapper escape", "passed"),
    ] {
        sandbox.write("escape", escape);
        let report = check(&sandbox, &format!("{job} --memory-limit 60"));
        assert!(
            report["verdict"] == verdict && !report.to_string().contains("--time-limit"),
            "{report:#}"
        );
        wait_for(|| {
            (!sandbox
                .run(r"{ cat /proc/[0-9]*/cmdline || true; } | tr -c ' -~' ' '")
                .contains(&nap))
            .then_some(())
        });
    }
}
