//! Unconverged and interrupted jobs, and `--resume`.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{FIVE_NODES, Graph, numbers};
use crate::support::{ENGINES, Sandbox, root, wait_for};

/// A small graph has no rounds in blocks.
const BFS: &str = "mrp bfs --method rounds";

/// The folder that a message says the rounds are saved in.
fn saved_folder(message: &str) -> PathBuf {
    let (_, rest) = message.split_once("are saved in ").unwrap_or_else(|| panic!("{message}"));
    rest.split_once(';').unwrap().0.into()
}

pub(super) fn check_resumes(sandbox: &Sandbox, command: &str, engine: &str) {
    let expected = sandbox.run(command);
    let command = format!("{command} --engine {engine}");
    let first = sandbox.error(&format!("{command} --max-rounds 1 -o out"));
    assert!(
        first.contains("not converged after round 1") && !sandbox.path("out").exists(),
        "{first}"
    );
    let second = sandbox.error(&format!("{command} --max-rounds 2 --resume --reducers 2"));
    assert!(!second.contains("round-1:") && second.contains("round-2:"), "{second}");
    assert!(!saved_folder(&second).join("round-1").exists(), "an old round is still there");
    assert_eq!(sandbox.run(&format!("{command} --resume")), expected, "{command}");
    assert!(sandbox.leftovers().is_empty());
}

#[test]
fn an_unconverged_job_fails_and_goes_on_to_the_same_result() {
    let sandbox = Graph::random(7, 60, 90).sandbox();
    let jobs = [
        "bfs --source 0 --undirected --paths --method rounds",
        "sssp --source 0 --undirected --method rounds",
        "pagerank --method one-pass --until-stable 10 --teleport 0,6",
        "pagerank --iterations 4 --method two-pass --top 5",
        "components --combine none",
        "components --task-memory 0.001",
    ];
    for (job, engine) in jobs.iter().zip(ENGINES.iter().cycle()) {
        check_resumes(&sandbox, &format!("mrp {job} graph.tsv"), engine);
    }
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn an_unconverged_job_goes_on_on_hadoop() {
    check_resumes(
        &Sandbox::with("in.txt", "1 2\n2 3\n"),
        &format!("{BFS} in.txt --source 1"),
        "hadoop",
    );
}

#[test]
fn an_interrupted_round_is_run_again_but_never_by_two_jobs() {
    for engine in ENGINES {
        let sandbox = Sandbox::with("in.txt", "x\n");
        let script = r#"step -input input -output "$this" -mapper cat
            while ((round < 3)) && next_round; do
              step -input "$last" -output "$this" -files add.sh -mapper "add.sh $round"
              discard "$last"
            done
            result "$this""#;
        sandbox.write("job.sh", script);
        let waiting = sandbox.path("waiting");
        let wait_once = format!("[ $1 != 2 ] || ! mkdir '{}' || exec sleep 600", waiting.display());
        sandbox.write("add.sh", format!("#!/bin/sh\ncat; printf '%s\\tdone\\n' $1\n{wait_once}\n"));

        let arguments = ["run", "job.sh", "in.txt", "--engine", engine];
        let job = sandbox.process("mrp").args(arguments).stderr(Stdio::piped()).spawn().unwrap();
        wait_for(|| waiting.exists().then_some(()));
        let resume = format!("mrp {} --resume | cut -f1", arguments.join(" "));
        let rival = sandbox.shell(&resume).output().unwrap();
        kill_process(Pid::from_child(&job), Signal::INT).unwrap();
        let stopped = job.wait_with_output().unwrap();

        assert!(String::from_utf8_lossy(&rival.stderr).contains("still running"), "{rival:?}");
        assert_eq!(stopped.status.code(), Some(130));
        assert!(saved_folder(&String::from_utf8_lossy(&stopped.stderr)).join("round-1").exists());
        assert_eq!(sandbox.run(&resume), "1\n2\n3\nx\n");
        assert!(sandbox.leftovers().is_empty());
    }
}

#[test]
fn a_result_that_could_not_be_written_is_delivered_without_another_step() {
    let sandbox = Sandbox::with("in.txt", "1 2\n2 3\n");
    let jobs = [
        ("bfs in.txt --source 1 --method rounds", "1\t0\n2\t1\n3\t2\n"),
        ("bfs in.txt --source 1 --target 2 --method rounds", "2\t1\n"),
    ];
    for (job, distances) in jobs {
        // Standard output is open for reading only.
        assert!(saved_folder(&sandbox.error(&format!("mrp {job} 1<in.txt"))).exists());
        assert_eq!(sandbox.run(&format!("mrp {job} --resume 2>log")), distances);
        assert!(!sandbox.run("cat log").contains("records in"));
        assert!(sandbox.leftovers().is_empty());
    }
}

#[test]
fn a_result_whose_folder_was_taken_meanwhile_can_go_to_another() {
    let sandbox = Sandbox::with("in.txt", "a\t1\n");
    let script = r#"while ((round < 2)) && next_round; do
          step -input input -output "$this" -mapper cat
        done
        mkdir -p taken/by-another
        result "$this""#;
    sandbox.write("job.sh", script);
    assert!(sandbox.error("mrp run job.sh in.txt -o taken").contains("another job"));
    sandbox.run("mrp run job.sh in.txt -o free --resume 2>log");
    assert_eq!(sandbox.run("cat free/_SUCCESS free/part-*"), "a\t1\n");
    assert!(!sandbox.run("cat log").contains("records in"));
    assert!(sandbox.leftovers().is_empty());
}

#[test]
fn a_reader_that_stops_early_leaves_no_rounds() {
    let sandbox = Sandbox::with("in.txt", "1 2\n2 3\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut job = sandbox.process("mrp");
    let done = job
        .args(["bfs", "in.txt", "--source=1", "--method=rounds"])
        .stdout(writer)
        .output()
        .unwrap();
    assert!(done.status.success() && sandbox.leftovers().is_empty(), "{done:?}");
}

#[test]
fn the_rounds_of_another_graph_or_other_options_are_never_used() {
    let sandbox = Sandbox::with("in.txt", "1 2\n2 3\n");
    sandbox.error(&format!("{BFS} in.txt --source 1 --max-rounds 1"));
    assert_eq!(sandbox.run(&format!("{BFS} in.txt --source 2 --resume")), "1\tinf\n2\t0\n3\t1\n");
    sandbox.write("in.txt", "1 30\n30 2\n");
    assert_eq!(sandbox.run(&format!("{BFS} in.txt --source 1 --resume")), "1\t0\n2\t2\n30\t1\n");

    sandbox.error(&format!("{BFS} - --source 1 --max-rounds 1 <in.txt"));
    let error = sandbox.error(&format!("echo 1 5 | {BFS} - --source 1 --resume"));
    assert!(error.contains("not what the saved rounds were made from"), "{error}");
}

#[test]
fn a_dry_run_shows_one_round_and_says_so() {
    let sandbox = Sandbox::with("in.txt", FIVE_NODES);
    for job in [
        "bfs --source 1 --method rounds",
        "sssp --source 1 --method rounds",
        "pagerank --iterations 9 --method one-pass",
        "components --method rounds",
    ] {
        let commands = sandbox.run(&format!("mrp {job} in.txt --dry-run"));
        let shows = |text| commands.contains(text);
        assert!(shows("# One round only") && shows("round-1") && !shows("round-2"), "{commands}");
    }
    assert!(sandbox.leftovers().is_empty());
}

const DOUBLE: &str = "#!/bin/sh\nread -r n; echo $((2 * n))\n\
    [ $((2 * n)) -gt 100 ] || echo reporter:counter:mrp,small,1 >&2\n";
const LOOP: &str = r#"step -input input -output "$this" -mapper cat -numReduceTasks 0
while next_round; do
  step -input "$last" -output "$this" -files double.sh -mapper double.sh -numReduceTasks 0
  discard "$last"
  small=$(counter "$this" small)
  ((small > 0)) || break
done
result "$this"
"#;

#[test]
fn the_rounds_of_a_program_that_was_edited_are_not_used() {
    let ways = [
        "-files double.sh -mapper double.sh",
        "-files lib#here -mapper 'sh here/deep/double.sh'",
        "-mapper \"sh $PWD/double.sh\"",
        "-mapper on-path.sh",
    ];
    for way in ways {
        let sandbox = Sandbox::with("loop.sh", LOOP.replace(ways[0], way));
        let programs = ["double.sh", "lib/deep/double.sh", "bin/on-path.sh"];
        let job = "chmod +x bin/*; echo 3 | PATH=$PWD/bin:$PATH mrp run loop.sh -";
        programs.iter().for_each(|name| sandbox.write(name, DOUBLE));
        sandbox.error(&format!("{job} --max-rounds 1"));
        // The same text with a new time is no edit.
        programs.iter().for_each(|name| sandbox.write(name, DOUBLE));
        let log = sandbox.error(&format!("{job} --max-rounds 2 --resume"));
        assert!(!log.contains("round-1:"), "{way}: {log}");

        programs.iter().for_each(|name| sandbox.write(name, DOUBLE.replace("2 * n", "5 * n")));
        assert_eq!(sandbox.run(&format!("{job} --resume 2>log | cut -f1")), "375\n", "{way}");
        assert!(sandbox.run("cat log").contains("has changed since the rounds were saved"));
        assert!(sandbox.leftovers().is_empty());
    }
}

#[test]
fn the_rounds_of_a_script_that_was_edited_are_not_used() {
    let sandbox = Sandbox::with("in.txt", "1 2\n2 3\n");
    sandbox.run(&format!("cp '{}'/scripts/{{lib,bfs}}.sh .", root().display()));
    sandbox.error("./bfs.sh in.txt --source 1 --method rounds --max-rounds 1");
    sandbox.run("sed 's/adjacency_map/& --reverse/' bfs.sh >new && cat new >bfs.sh");
    let distances = sandbox.run("./bfs.sh in.txt --source 1 --method rounds --resume");
    assert_eq!(distances, "1\t0\n2\tinf\n3\tinf\n");

    // The edit is in a file that the script reads.
    sandbox.write("double.sh", DOUBLE.replace("2 * n", "$1 * n"));
    let script = LOOP.replace("-mapper double.sh", "-mapper \"double.sh $factor\"");
    sandbox.write("loop.sh", format!("source ./settings\n{script}"));
    sandbox.error("echo factor=2 >settings; echo 3 | mrp run loop.sh - --max-rounds 2");
    let resumed = "echo factor=5 >settings; echo 3 | mrp run loop.sh - --resume | cut -f1";
    assert_eq!(sandbox.run(resumed), "375\n");
}

#[test]
fn format_1_rounds_of_a_users_script_resume_unless_its_program_is_newer() {
    let saved = root().join("testdata/saved-rounds/mrp-run");
    for (factor, result) in [(2, "192\n"), (5, "375\n")] {
        let sandbox = Sandbox::with("loop.sh", LOOP);
        sandbox.write("double.sh", DOUBLE);
        sandbox.write("edited.sh", DOUBLE.replace("2 * n", "5 * n"));
        // The pauses put the files' times in order.
        let edit = if factor == 5 { "cat edited.sh >double.sh" } else { "true" };
        sandbox
            .run(&format!("cp -R '{}' \"$TMPDIR\"; sleep 0.1; {edit}; sleep 0.1", saved.display()));
        assert_eq!(sandbox.run("echo 3 | mrp run loop.sh - --resume 2>log | cut -f1"), result);
        assert_eq!(sandbox.run("cat log").contains("round-1:"), factor == 5);
    }
}

/// Never make `testdata/saved-rounds` anew: it stands for what users have kept.
#[test]
fn rounds_saved_in_format_1_resume_and_a_later_format_is_refused() {
    let sandbox = Sandbox::with("in.txt", FIVE_NODES);
    let saved = root().join("testdata/saved-rounds");
    sandbox.run(&format!("cp -R '{}'/* \"$TMPDIR\"", saved.display()));
    let resumed = |job| {
        let printed = sandbox.run(&format!("mrp {job} - --resume <in.txt 2>log"));
        let log = fs::read_to_string(sandbox.path("log")).unwrap();
        assert!(log.contains("resuming after round-1"), "{log}");
        printed
    };
    let ranks = numbers(&resumed("pagerank --simplified --iterations 2"));
    assert!((ranks["5"] - 23.0 / 60.0).abs() < 1e-15);
    let paths = "1\t0\t1\n2\t1\t1\t2\n3\t2\t1\t2\t3\n4\t1\t1\t4\n5\t2\t1\t2\t5\n";
    assert_eq!(resumed("bfs --source 1 --paths"), paths);
    assert_eq!(resumed("sssp --source 1 --paths"), paths);
    let two_layouts = "printf '1 2\\n2 3\\n' | mrp bfs - /dev/fd/3 --source 1 --resume \
        3< <(printf 'source,target\\n3,4\\n') 2>log && grep -q 'resuming after round-1' log";
    assert_eq!(sandbox.run(two_layouts), "1\t0\n2\t1\n3\t2\n4\t3\n");

    let folder = saved_folder(&sandbox.error(&format!("{BFS} in.txt --source 1 --max-rounds 1")));
    let manifest = fs::read_to_string(folder.join("_saved.json")).unwrap();
    fs::write(folder.join("_saved.json"), manifest.replace("\"format\": 1", "\"format\": 99"))
        .unwrap();
    let error = sandbox.error(&format!("{BFS} in.txt --source 1 --resume"));
    assert!(error.contains("saved in format 99") && folder.exists(), "{error}");
}

/// Linux adds what a process has read to its parent's count, once it has ended.
#[test]
#[cfg(target_os = "linux")]
fn a_late_round_reads_no_more_than_an_early_one_whether_run_or_replayed() {
    let script = r#"step -input input -output first -mapper cat -numReduceTasks 0
        while ((round < 40)) && next_round; do
          step -input first -output "$this" -mapper cat -numReduceTasks 0
          counter first none >/dev/null
          discard "$this"
          read -r _ bytes </proc/$$/io
          echo "$bytes" >>bytes-read
        done
        result first"#;
    let sandbox = Sandbox::with("job.sh", script);
    sandbox.write("in.txt", "x\n");
    let check = || {
        let totals = sandbox.run("cat bytes-read && rm bytes-read");
        let total = |round| totals.lines().nth(round).unwrap().parse::<u64>().unwrap();
        let [early, late] = [10, 37].map(|round| total(round + 1) - total(round));
        assert!(early > 0 && late < early + 2000, "{early} bytes, and later {late}");
    };
    sandbox.error("mrp run job.sh in.txt --max-rounds 39");
    check();
    sandbox.run("mrp run job.sh in.txt --resume");
    check();
}
