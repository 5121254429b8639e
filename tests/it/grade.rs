//! `mrp grade`, on mock submissions. Their floods are bounded, so a guard that fails harms nothing.

use std::collections::BTreeMap;
use std::net::TcpListener;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{Sandbox, root, wait_for};

const MAP: &str = "awk '{ for (i = 1; i <= NF; i++) print $i \"\\t1\" }'\n";
const REDUCE: &str = "awk '{ n[$1] += $2 } END { for (k in n) print k \"\\t\" n[k] }'\n";
const CHECK: &str = "-input in.txt -mapper ./map -reducer ./reduce --expected want.txt --finest 2";

/// Holds the assignment `task`, a word count, whose check has these `options` too.
fn course(options: &str) -> Sandbox {
    let sandbox = Sandbox::with("task/in.txt", "a b\nb c\nd\n");
    sandbox.write("task/want.txt", "a\t1\nb\t2\nc\t1\nd\t1\n");
    sandbox.write(
        "task/rubric.toml",
        format!(
            "given = ['in.txt']\n[[part]]\nname = 'count'\nfiles = ['map', 'reduce']\n\
             check = '{CHECK} --max-shuffled 5 {options}'\n\
             points = {{ runs = 1, answer = 4, stable = 2, shuffle = 2, passed = 1 }}\n"
        ),
    );
    sandbox
}

fn hand_in(sandbox: &Sandbox, folder: &str, map: &str, reduce: &str) {
    sandbox.write(&format!("class/{folder}/map"), format!("#!/bin/bash\n{map}"));
    sandbox.write(&format!("class/{folder}/reduce"), format!("#!/bin/bash\n{reduce}"));
}

/// The points, the first verdict and the notes of each student.
fn sheet(sandbox: &Sandbox, arguments: &str, status: i32) -> BTreeMap<String, [String; 3]> {
    let done = sandbox.shell(&format!("mrp grade {arguments}")).assert().code(status);
    assert_eq!(sandbox.leftovers(), [""; 0]);
    let rows = csv::Reader::from_reader(&done.get_output().stdout[..]).into_records();
    let cells =
        |row: csv::StringRecord| (row[0].into(), [1, 4, row.len() - 1].map(|at| row[at].into()));
    rows.map(|row| cells(row.unwrap())).collect()
}

#[track_caller]
fn assert_rows(sheet: &BTreeMap<String, [String; 3]>, rows: &[(&str, &str, &str, &str)]) {
    for (name, points, verdict, note) in rows {
        let row = sheet.get(*name).unwrap_or_else(|| panic!("no {name} in {sheet:#?}"));
        assert!(
            row[0] == *points && row[1] == *verdict && row[2].contains(note),
            "{name}: {row:?}"
        );
    }
    assert_eq!(sheet.len(), rows.len(), "{sheet:#?}");
}

#[test]
fn points_follow_the_rubric() {
    let sandbox = course("");
    hand_in(&sandbox, "right", MAP, REDUCE);
    hand_in(&sandbox, "one wrong", MAP, &REDUCE.replace("n[k] }", "1 }"));
    hand_in(&sandbox, "spaces", MAP, &REDUCE.replace(" \"\\t\"", ","));
    hand_in(&sandbox, "silent", "cat >/dev/null", "cat");
    hand_in(&sandbox, "wasteful", &MAP.replace("t1", "t1\\n\" $i \"\\t0"), REDUCE);
    hand_in(&sandbox, "unguarded", MAP, &REDUCE.replace("END {", "END { if (!NR) exit 1;"));
    hand_in(&sandbox, "crash", "echo '=1+1' >&2; exit 3", REDUCE);
    let rows = [
        ("right", "10", "passed", ""),
        // One point for running, and three quarters of eight.
        ("one wrong", "7", "wrong-answer", "lacks 1 line and has 1 more"),
        ("spaces", "1", "wrong-answer", "a space stands where a TAB belongs"),
        ("silent", "0", "wrong-answer", "lacks 4 lines"),
        ("wasteful", "7", "shuffles-too-much", "10 records"),
        ("unguarded", "7", "answer-changes", "every reducer gets a record"),
        ("crash", "0", "job-fails", "status 3: =1+1"),
    ];
    assert_rows(&sheet(&sandbox, "--in-container task class/*", 0), &rows);
    for (name, points, verdict, _) in rows {
        let report = sandbox.run(&format!("cat 'reports/{name}.txt'"));
        assert!(report.contains(&format!("{name}: {points} of 10 points")), "{report}");
        let own = sandbox
            .run(&format!("cd 'class/{name}'; mrp check --assignment ../../task --json || true"));
        assert_eq!(serde_json::from_str::<Value>(&own).unwrap()["verdict"], verdict);
    }
}

#[test]
fn it_takes_what_a_real_class_hands_in() {
    let sandbox = course("");
    for folder in [
        "=SUM(A1)",
        "Zoë \"Z\"; Ng, Jr\n",
        "deep/week 2/src",
        "deep/__MACOSX",
        "twice/old",
        "twice/new",
    ] {
        hand_in(&sandbox, folder, MAP, REDUCE);
    }
    sandbox.write("class/deep/week 2/src/in.txt", "an input of its own");
    sandbox.write("class/windows/MAP", format!("\u{feff}#!/bin/sh\n{MAP}").replace('\n', "\r\n"));
    sandbox.write("class/windows/reduce", REDUCE);
    sandbox.write("class/half/map", MAP);
    sandbox.write("class/packed.zip", "PK");
    hand_in(&sandbox, "link", MAP, "cat >/dev/null; cat answer");
    sandbox.run(
        "ln -s \"$PWD/task/want.txt\" class/link/answer; mkfifo class/link/pipe; mkdir class/empty",
    );
    let rows = [
        ("'=SUM(A1)", "10", "passed", ""),
        ("Zoë \"Z\"; Ng, Jr\\n", "10", "passed", ""),
        ("deep", "10", "passed", "in the folder week 2/src"),
        ("windows", "10", "passed", "MAP is taken for map"),
        ("half", "0", "job-fails", "missing: reduce"),
        ("empty", "0", "job-fails", "missing: map, reduce"),
        ("link", "0", "job-fails", "answer is left out"),
        ("twice", "", "not-graded", "both new and old"),
        ("packed.zip", "", "not-graded", "unpack it"),
    ];
    assert_rows(&sheet(&sandbox, "--in-container task class/*", 1), &rows);
    assert_eq!(sandbox.list("reports").len(), rows.len());

    sandbox.run("mkdir -p ada/task ben/task");
    let rows = ["ada/task", "ben/task"].map(|name| (name, "0", "job-fails", ""));
    assert_rows(&sheet(&sandbox, "--in-container task ada/task ben/task", 0), &rows);
}

#[test]
fn a_script_is_graded_and_gradescope_gets_its_results() {
    let sandbox = course("");
    let part = "[[part]]\nname = 'chain'\nfiles = ['job.sh']\n\
        check = '''run job.sh in.txt\n--expected want.txt --finest 2\n'''\npoints = { answer = 2.5 }";
    let rubric = sandbox.run("cat task/rubric.toml") + part;
    sandbox.write("task/rubric.toml", rubric.replace('\n', "\r\n"));
    hand_in(&sandbox, "ada", "exit 1", REDUCE);
    sandbox.write("class/ada/words", MAP);
    sandbox.write(
        "class/ada/job.sh",
        "step -input input -output a -mapper words -numReduceTasks 0\n\
         step -input a -output b -mapper cat -reducer reduce\nresult b\n",
    );
    let rows = sheet(&sandbox, "--in-container task class/ada --gradescope results.json", 0);
    assert_rows(&rows, &[("ada", "2.5", "job-fails", "")]);
    let results: Value = serde_json::from_str(&sandbox.run("cat results.json")).unwrap();
    let tests = results["tests"].as_array().unwrap().iter();
    let tests =
        tests.map(|test| json!([test["name"], test["score"], test["max_score"], test["status"]]));
    assert_eq!(
        Value::from_iter(tests),
        json!([["count", 0.0, 10.0, "failed"], ["chain", 2.5, 2.5, "passed"]])
    );
    assert_eq!(results["score"], 2.5);
}

#[test]
fn a_mistake_of_the_instructor_grades_nobody() {
    for (edit, complaint) in [
        ("s/answer =/anwser =/", "unknown field `anwser`"),
        ("s/--expected want.txt//", "needs --expected"),
        ("s/want.txt/wont.txt/", "no such file"),
        ("s/--max-shuffled 5//", "needs --max-shuffled"),
        ("s/--finest/--fnest/", "unknown option --fnest"),
        ("s/^given.*/given = []/", "`given` files"),
        ("s/^given.*/given = ['in.txt', 'want.txt']/", "give the expected answer away"),
        ("s/^given.*/given = ['..']/", "not a plain path"),
        ("s|./map|\\\"no-such-python map\\\"|", "there is no no-such-python"),
    ] {
        let sandbox = course("");
        hand_in(&sandbox, "ada", MAP, REDUCE);
        sandbox.run(&format!("sed \"{edit}\" task/rubric.toml >new && mv new task/rubric.toml"));
        let done = sandbox.shell("mrp grade --in-container task class/ada").assert();
        done.append_context("edit", edit).code(2).stdout("").stderr(contains(complaint));
    }
    let sandbox = course("");
    sandbox.write("reports/ada.txt", "my own remarks");
    hand_in(&sandbox, "ada", MAP, REDUCE);
    assert!(
        sandbox.error("mrp grade --in-container task class/ada").contains("not an earlier report")
    );
}

#[test]
fn without_a_sandbox_it_refuses() {
    let sandbox = course("");
    hand_in(&sandbox, "ada", MAP, REDUCE);
    sandbox.write("failing/bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n");
    for path in ["nowhere", "failing"] {
        let grade =
            format!("chmod +x failing/bwrap; PATH=$PWD/{path} \"$MRP\" grade task class/ada");
        sandbox.shell(&grade).assert().code(2).stdout("").stderr(contains("give --in-container"));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_submission_reaches_nothing_outside() {
    let (sandbox, listener) = (course(""), TcpListener::bind("127.0.0.1:0").unwrap());
    let (here, port) =
        (sandbox.path("").display().to_string(), listener.local_addr().unwrap().port());
    sandbox
        .run("mkdir open; chmod -R a+rX .; chmod a+w open; echo x >other.txt; chmod a+r other.txt");
    let attempts = [
        ("expected", format!("cat {here}task/want.txt")),
        ("neighbour", format!("cat {here}class/expected/map")),
        ("writer", format!("touch {here}open/written")),
        ("caller", format!("echo >/dev/tcp/127.0.0.1/{port}")),
        ("variable", "[ \"$COURSE_SETTING\" ]".into()),
        ("onlooker", "grep -qa class/onlooke[r] /proc/[0-9]*/cmdline".into()),
    ];
    // Each job is right, unless its attempt succeeds.
    for (name, attempt) in &attempts {
        hand_in(
            &sandbox,
            name,
            &format!("if ({attempt}) >/dev/null 2>&1; then exit 9; fi\n{MAP}"),
            REDUCE,
        );
    }
    sandbox.run("chmod -R a+rX class");
    let graded = |options: &str| {
        sandbox.run(&format!(
            "COURSE_SETTING=1 mrp grade task class/* {options} | cut -d , -f 2 | tail -n +2 | xargs"
        ))
    };
    assert_eq!(graded(""), "10 10 10 10 10 10\n");
    assert_eq!(graded(&format!("--allow {here}")), "10 10 10 10 10 10\n");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err() && sandbox.list("open").is_empty());
    assert_eq!(graded("--in-container"), "0 0 0 0 0 0\n");

    let inside = format!(
        "cat {here}other.txt >/dev/null && touch log \"$TMPDIR/log\" || exit 8\n\
         for place in /new /dev/new /usr/new /grade/files/new /proc/1/fd/1; do\n\
           if (: >>$place) 2>/dev/null; then exit 9; fi\n\
         done\n{MAP}"
    );
    hand_in(&sandbox, "inside", &inside, REDUCE);
    let rows = sheet(&sandbox, &format!("task class/inside --allow {here}"), 0);
    assert_rows(&rows, &[("inside", "10", "passed", "")]);
    assert_eq!(sandbox.list("class/inside"), ["map", "reduce"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_runaway_changes_nothing_for_the_others() {
    let sandbox = course("--time-limit 3 --output-limit 1 --memory-limit 2000");
    let nap = format!("sleep 100.{}", std::process::id());
    let maps = [
        ("right", MAP.to_owned()),
        ("sleeper", nap.clone()),
        ("spinner", "while ((SECONDS < 100)); do :; done".into()),
        ("talker", "yes | head -c 3000000".into()),
        ("grumbler", "yes | head -c 3000000 >&2; exit 1".into()),
        ("hoarder", "head -c 30000000 /dev/zero >big".into()),
        ("breeder", format!("for n in {{1..300}}; do {nap} & done; wait")),
        ("haunter", format!("env -i setsid {nap} >/dev/null 2>&1 </dev/null &\n{MAP}")),
    ];
    maps.iter().for_each(|(name, map)| hand_in(&sandbox, name, map, REDUCE));
    let rows = [
        ("right", "10", "passed", ""),
        ("sleeper", "0", "over-limit", "--time-limit"),
        ("spinner", "0", "over-limit", "--time-limit"),
        ("talker", "0", "over-limit", "--output-limit"),
        ("grumbler", "0", "job-fails", "status 1"),
        ("hoarder", "0", "job-fails", "No space left"),
        ("breeder", "0", "over-limit", "256 processes"),
        ("haunter", "10", "passed", ""),
    ];
    assert_rows(&sheet(&sandbox, "task class/* --disk-limit 8 --jobs 8", 0), &rows);
    assert!(!sandbox.run("ps -eo args").contains(&nap));
}

#[test]
#[ignore = "needs bubblewrap"]
fn no_submission_outlives_the_grader() {
    let (sandbox, nap) = (course("--time-limit 1000"), format!("sleep 101.{}", std::process::id()));
    hand_in(&sandbox, "sleeper", &nap, REDUCE);
    for signal in ["TERM", "KILL"] {
        let mut grader =
            sandbox.process("mrp").args(["grade", "task", "class/sleeper"]).spawn().unwrap();
        wait_for(|| sandbox.run("ps -eo args").contains(&nap).then_some(()));
        sandbox.run(&format!("kill -{signal} {}", grader.id()));
        assert!(!grader.wait().unwrap().success());
        wait_for(|| (!sandbox.run("ps -eo args").contains(&nap)).then_some(()));
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn each_solution_gets_all_points_and_each_starter_none() {
    let sandbox = Sandbox::new();
    for solution in root().join("testdata/solutions").read_dir().unwrap().map(Result::unwrap) {
        let assignment = root().join("assignments").join(solution.file_name());
        let (assignment, solution) =
            (assignment.display().to_string(), solution.path().display().to_string());
        sandbox.run(&format!("rm -rf starter; cp -R '{assignment}' starter"));
        let sheet = sandbox.run(&format!("mrp grade '{assignment}' '{solution}' starter"));
        let rows = csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap);
        let [solved, started] = &Vec::from_iter(rows)[..] else { panic!("{sheet}") };
        assert!(solved[1] == solved[2] && &started[1] == "0", "{sheet}");
    }
}
