//! Jobs that are killed outright, and machines in an odd state.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::{Sandbox, wait_for};

/// Once it is being fed, it notes its own number and its parent's, and waits unless there is a `go`.
const WAITING_TASK: &str = r#"#!/bin/sh
[ -e "$HERE/go" ] && exec cat
read -r line
echo $$ $PPID >"$HERE/pids"
exec sleep 600"#;

/// Starts the command, and gives its process and those of a task and of the task's runner.
fn start(sandbox: &Sandbox, command: &str) -> (std::process::Child, [Pid; 2]) {
    sandbox.write("in", "a\t1\n");
    sandbox.write("wait.sh", WAITING_TASK);
    let mut job = sandbox.process("bash");
    job.args(["-c", &format!("exec {command}")]).env("HERE", sandbox.path(""));
    let job = job.stderr(Stdio::null()).spawn().unwrap();
    let pids = wait_for(|| {
        let pids = std::fs::read_to_string(sandbox.path("pids")).ok()?;
        let (task, runner) = pids.strip_suffix('\n')?.split_once(' ')?;
        Some([task, runner].map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap()))
    });
    (job, pids)
}

/// In a container, nobody may ever reap an orphan.
fn wait_for_end(pid: Pid) {
    let state = || std::fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero()));
    let is_zombie = || state().is_ok_and(|state| state.contains(") Z "));
    wait_for(|| (test_kill_process(pid).is_err() || is_zombie()).then_some(()));
}

#[test]
fn sigkill_leaves_no_task_and_no_temporary_file() {
    for (command, also_the_runner) in [
        ("mrp run job.sh in", false),
        ("mrp run job.sh in", true),
        ("mrp run job.sh in --engine pipe", false),
        ("mrp stream -input in -output out -mapper wait.sh", false),
    ] {
        let script = "step -input input -output never -files wait.sh -mapper wait.sh";
        let sandbox = Sandbox::with("job.sh", script);
        let (mut job, [task, runner]) = start(&sandbox, command);
        if also_the_runner {
            kill_process(runner, Signal::KILL).unwrap();
        }
        job.kill().and_then(|()| job.wait()).unwrap();
        wait_for_end(task);
        wait_for(|| sandbox.leftovers().is_empty().then_some(()));
    }
}

#[test]
fn sigkill_removes_no_folder_that_a_variable_names() {
    let sandbox = Sandbox::with("mine/file", "");
    let (mut job, [task, _]) =
        start(&sandbox, "env folders=mine mrp check -input in -mapper wait.sh -cmdenv HERE=$PWD");
    job.kill().and_then(|()| job.wait()).unwrap();
    wait_for_end(task);
    // The guardian would remove it within its next few waits.
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(sandbox.list("mine"), ["file"]);
}

#[test]
fn a_job_that_was_killed_resumes_in_a_tmpdir_with_spaces_and_accents() {
    let script = r#"step -input input -output round-0 -mapper cat
        while ((round < 2)) && next_round; do
          [[ $round = 1 ]] && mapper=cat || mapper=wait.sh
          step -input "$last" -output "$this" -files wait.sh -mapper "$mapper"
        done
        result "$this""#;
    let sandbox = Sandbox::with("job.sh", script);
    sandbox.run("mkdir 'my té, {1}#'");
    let command = "env TMPDIR='my té, {1}#' HERE=\"$PWD\" mrp run job.sh in";
    let (mut job, [task, runner]) = start(&sandbox, command);
    job.kill().and_then(|()| job.wait()).unwrap();
    [task, runner].into_iter().for_each(wait_for_end);

    let saved = sandbox.list("my té, {1}#");
    assert_eq!(sandbox.run(&format!("touch go; {command} --resume 2>said")), "a\t1\n");
    sandbox.run("grep 'resuming after round-1' said");
    assert_eq!(sandbox.list("my té, {1}#"), [""; 0]);
    assert_eq!(saved.len(), 1);
    assert!(std::path::Path::new("/tmp").join(&saved[0]).symlink_metadata().is_err());
}

#[test]
fn neither_stderr_nor_an_empty_tmpdir_ends_a_job() {
    let sandbox = Sandbox::with("in", b"b 1\ncaf\xe9 3\na 2\n");
    // Nobody reads this pipe any more.
    let broken = "exec 3> >(true); wait $! 2>/dev/null || sleep 1;";
    for engine in ["local", "pipe"] {
        let job = format!("mrp mean in --skip-bad-records --verbose --engine {engine}");
        for line in
            [format!("{job} 2>&-"), format!("{broken} {job} 2>&3"), format!("TMPDIR= {job}")]
        {
            assert_eq!(sandbox.run(&line), "a\t2.0\nb\t1.0\n", "{line}");
        }
    }
}

#[test]
fn a_thread_that_cannot_start_is_a_plain_error() {
    // No system has room for such a stack.
    let no_threads = "RUST_MIN_STACK=1000000000000000000";
    let step = "step -input input -output out -mapper cat";
    let sandbox = Sandbox::with("job.sh", format!("{no_threads} {step}; result out"));
    for line in [
        format!("{no_threads} mrp wordcount job.sh"),
        format!("{no_threads} mrp stream -input job.sh -output out -mapper cat"),
        format!("{no_threads} mrp diff job.sh job.sh"),
        "mrp run job.sh job.sh".to_owned(),
    ] {
        let said = sandbox.error(&line);
        assert!(said.contains("cannot start a thread") && !said.contains("panick"), "{said}");
        assert_eq!((sandbox.leftovers(), sandbox.list(".")), (vec![], vec!["job.sh".to_owned()]));
    }
}

#[test]
fn a_task_that_is_stopped_for_a_while_has_not_ended() {
    let pause = "#!/bin/sh\n(sleep 0.2; while kill -CONT $$; do sleep 0.1; done) >/dev/null 2>&1 &\n\
        exec >&-; cat >/dev/null; kill -STOP $$; exit 3\n";
    let sandbox = Sandbox::with("pause.sh", pause);
    let said = sandbox.error("mrp stream -input pause.sh -output out -mapper pause.sh");
    assert!(said.contains("exited with status 3"), "{said}");
}
