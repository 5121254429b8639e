//! Jobs that go wrong end with the cause named, and leave nothing behind.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::process::Stdio;

use predicates::prelude::*;
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use super::*;

/// Starts a mapper that leaves a grandchild, and tells when all its processes have gone: they
/// hold a named pipe open, whose reader sees the end only then.
struct Watched {
    sandbox: Sandbox,
    pipe: fs::File,
}

impl Watched {
    fn new(last_words: &str) -> Watched {
        let sandbox = Sandbox::with("in", "a\n");
        sandbox.write(
            "map.sh",
            format!(
                "exec 9>alive; echo open >&9; (sleep 600; echo survived >&9) &\n{last_words}\n"
            ),
        );
        sandbox.shell("mkfifo alive").assert().success();
        let without_waiting = rustix::fs::OFlags::NONBLOCK.bits() as i32;
        let pipe = fs::File::options()
            .read(true)
            .custom_flags(without_waiting)
            .open(sandbox.path("alive"));
        Watched { pipe: pipe.unwrap(), sandbox }
    }

    /// Returns what the mapper wrote to the pipe.
    fn assert_all_gone(mut self) -> String {
        rustix::io::ioctl_fionbio(&self.pipe, false).unwrap();
        let mut text = String::new();
        self.pipe.read_to_string(&mut text).unwrap();
        assert!(!text.contains("survived"), "the grandchild ended by itself");
        self.sandbox.assert_nothing_left();
        text
    }
}

#[test]
fn a_crash_names_the_task_and_shows_its_stderr_once() {
    let watched = Watched::new("echo 'no such column' >&2; kill -KILL $$");
    let log = stderr(&watched.sandbox.stream("", "-mapper map.sh").code(1));
    assert!(
        log.contains(
            "map task m_000000 (in, bytes 0-2) failed: the mapper `map.sh` was killed by SIGKILL"
        ),
        "{log}"
    );
    assert_eq!(log.matches("no such column").count(), 1);
    assert_eq!(watched.assert_all_gone(), "open\n");
}

#[test]
fn a_hang_ends_at_the_timeout() {
    for hang in ["wait", "kill $!; exec sleep 600 >&- 2>&-"] {
        let watched = Watched::new(hang);
        let run = watched.sandbox.stream("-D mapred.task.timeout=300", "-mapper map.sh");
        run.code(1).stderr(contains("timed out").and(contains("mapreduce.task.timeout")));
        watched.assert_all_gone();
    }
}

#[test]
fn a_signal_stops_every_process() {
    for (signal, name, code) in [(Signal::INT, "SIGINT", 130), (Signal::TERM, "SIGTERM", 143)] {
        let watched = Watched::new("echo ready >&2; wait");
        let mut job = watched.sandbox.process("mrp");
        job.args("stream -input in -output out -mapper map.sh".split(' '));
        let mut job = job.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(job.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(log.next().unwrap(), "From map task m_000000 (in, bytes 0-2):");
        assert_eq!(log.next().unwrap(), "ready");
        kill_process(Pid::from_child(&job), signal).unwrap();
        assert!(log.next().unwrap().ends_with(&format!("interrupted by {name}")));
        assert_eq!(job.wait().unwrap().code(), Some(code));
        assert_eq!(watched.assert_all_gone(), "open\n");
    }
}

#[test]
fn an_early_exit_fails_where_hadoop_would_notice() {
    let small = Sandbox::with("in", "line\n".repeat(24_000));
    small.stream("", "-mapper true").success().stderr(contains("without reading all its input"));
    for lines in [100_000, 1_000_000] {
        let large = Sandbox::with("in", "line\n".repeat(lines));
        large.stream("", "-mapper true").code(1).stderr(contains("exited early"));
        large.assert_nothing_left();
        let run = large.stream("-D stream.minRecWrittenToEnableSkip_=0", "-mapper true");
        run.success().stderr(contains(format!("Map input records={lines}")));
    }
}

#[test]
fn a_flood_of_stderr_is_cut_short_but_its_end_is_shown() {
    let sandbox = Sandbox::with("in", "a\n");
    sandbox.write("map.sh", "yes noise | head -n 900000 >&2; echo 'the real cause' >&2; exit 4");
    let log = stderr(&sandbox.stream("", "-mapper map.sh").code(1));
    assert!(log.len() < 1_200_000);
    assert!(log.contains("exited with status 4") && log.contains("noise\n  the real cause"));

    let run = sandbox.stream("-D mapreduce.task.timeout=300", r#"-mapper "sh -c 'yes >&2'""#);
    run.code(1).stderr(contains("timed out").or(contains("flooded stderr")));
    sandbox.assert_nothing_left();
}

#[test]
fn a_failed_write_names_the_place() {
    let sandbox = Sandbox::with("in", "some key\tand a value\n".repeat(100_000));
    for (memory, place) in [(1, "cannot spill"), (100, "part-00000")] {
        let job = format!(
            "ulimit -f 100; mrp stream -D mrp.stream.memory.mb={memory} -input in -output out -mapper cat -reducer cat"
        );
        sandbox
            .shell(&job)
            .assert()
            .code(1)
            .stderr(contains(place).and(contains("File too large")));
        sandbox.assert_nothing_left();
    }
}

#[test]
fn the_command_in_a_failure_reruns_that_task_alone() {
    for (options, output) in [
        ("-mapper 'sh fussy.sh' -reducer cat", "b\t\n"),
        ("-mapper cat -combiner 'sh fussy.sh' -reducer cat", "b\t\n"),
        ("-mapper cat -reducer 'sh fussy.sh' -numReduceTasks 2", "b\t\n"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("in/1", "a\n");
        sandbox.write("in/2", "b\n");
        sandbox.write("fussy.sh", "awk '/b/ { exit 1 } 1'");
        let log = stderr(&sandbox.stream("", options).code(1));
        sandbox.write("fussy.sh", "cat");
        sandbox.shell(log.lines().last().unwrap()).assert().success().stdout(output);
        sandbox.assert_nothing_left();
    }
}

#[test]
fn a_program_that_cannot_start_is_found_before_any_task_runs() {
    for (script, cause) in [
        ("#!/bin/sh\r\ncat\r\n", "ends in CRLF"),
        ("#!/no/such/python\n", "`/no/such/python`, which is not installed"),
        ("#!/usr/bin/env no-such-python\n", "`no-such-python`, which is not installed"),
        ("\u{FEFF}#!/bin/sh\n", "byte order mark"),
    ] {
        let sandbox = Sandbox::with("in", "a\n");
        sandbox.write("reduce.py", script);
        sandbox
            .stream("", "-mapper 'touch ran' -reducer reduce.py")
            .code(1)
            .stderr(contains(cause));
        sandbox
            .stream("", "-mapper 'touch ran' -reducer absent")
            .code(1)
            .stderr(contains("there is no absent"));
        assert!(!sandbox.path("ran").exists());
        sandbox.assert_nothing_left();
    }
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.stream("", "-mapper cat").code(5).stderr(contains("input in: no such file"));
    for bytes in ["", "not gzip"] {
        sandbox.write("in/a.gz", bytes);
        sandbox.stream("", "-mapper cat").code(1).stderr(contains("cannot read in/a.gz"));
    }
    sandbox.write("in/b.lz4", "");
    sandbox.stream("", "-mapper cat").code(5).stderr(contains(".lz4 files are not supported"));
    sandbox.assert_nothing_left();
}

#[test]
fn an_existing_output_folder_is_left_alone() {
    let sandbox = Sandbox::with("in", "a\n");
    sandbox.write("out/part-00000", "precious");
    sandbox.stream("", "-mapper cat").code(5).stderr(contains("already exists"));
    assert_eq!(sandbox.read("out/part-00000"), "precious");
}
