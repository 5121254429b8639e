//! Tasks that fail, tasks that are killed, and Ctrl-C.

use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::{PAGERANK, on_yarn, sabotage_pagerank, shared_folder, write_program};

const ONE_ATTEMPT: &str = "-D mapreduce.map.maxattempts=1 -D mapreduce.job.ubertask.enable=false";

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_bad_record_is_named_whether_it_fails_the_job_or_is_skipped() {
    let sandbox = on_yarn();
    sandbox.write("my file", b"good\ncaf\xe9\n");
    sandbox.run("hadoop fs -mkdir /bad-tmp");
    let job = "mrp wordcount 'my file' --engine hadoop --cluster-tmp /bad-tmp -o out";
    for settings in ["", ONE_ATTEMPT] {
        let said = sandbox.error(&format!("{job} {settings}"));
        assert!(said.contains("wc_map: my file, line 2: not UTF-8"), "{said}");
        assert!(!said.contains("bundle.sh"), "{said}");
    }
    assert_eq!(sandbox.list("."), ["my file"]);
    assert_eq!(sandbox.run("hadoop fs -ls /bad-tmp"), "");

    let said = sandbox.run(&format!("{job} --skip-bad-records 2>&1"));
    assert!(said.contains("wc_map: my file, line 2: skipped the record"), "{said}");
    assert_eq!(sandbox.run("cat out/part-*"), "good\t1\n");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_build_for_another_processor_is_explained() {
    const MACHINE_FIELD: usize = 18;
    const SPARC: u8 = 2;
    let sandbox = on_yarn();
    let mut foreign = std::fs::read(env!("CARGO_BIN_EXE_wc_map")).unwrap();
    foreign[MACHINE_FIELD] = SPARC;
    write_program(&sandbox, "bin/wc_map", &foreign);
    write_program(&sandbox, "bin/wc_reduce", &foreign);
    let said = sandbox
        .error(&format!("echo a | mrp wordcount - --engine hadoop --node-bin bin {ONE_ATTEMPT}"));
    assert!(said.contains(sandbox.run("uname -sm").trim()), "{said}");
    assert!(said.contains("hadoop/bundle.sh"), "{said}");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn ctrl_c_kills_the_application() {
    let sandbox = on_yarn();
    let shared = shared_folder();
    let started = shared.path().join("started");
    let program = format!("#!/bin/sh\necho $mapreduce_job_id >{}\nsleep 600\n", started.display());
    write_program(&sandbox, "slow", program);
    sandbox.write("in", "a\n");
    sandbox.write("job.sh", "step -input input -output out -files slow -mapper slow\nresult out\n");
    sandbox.run("hadoop fs -mkdir /stop-tmp");
    let mut job = sandbox.process("mrp");
    job.args(["run", "job.sh", "in", "--engine", "hadoop", "--cluster-tmp", "/stop-tmp"]);
    let mut job = job.stderr(Stdio::null()).spawn().unwrap();

    let mut id = String::new();
    wait_until("the task starts", || {
        id = std::fs::read_to_string(&started).unwrap_or_default();
        id.ends_with('\n')
    });
    kill_process(Pid::from_child(&job), Signal::INT).unwrap();
    assert_eq!(job.wait().unwrap().code(), Some(130));

    let status = format!("yarn application -status {}", id.replace("job_", "application_"));
    wait_until("it is killed", || sandbox.run(&status).contains("Final-State : KILLED"));
    assert_eq!(sandbox.run("hadoop fs -ls /stop-tmp"), "");
    assert_eq!(sandbox.leftovers(), [""; 0]);
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn killing_tasks_in_a_pagerank_round_changes_no_digit() {
    let sandbox = on_yarn();
    // Each is killed once, when it has had its input but not its end. The mapper dies inside the
    // master, and the reducer in a container of the run that follows.
    let die =
        "mkdir $shared/killed-$program 2>/dev/null && exec < <(cat; sleep 0.5; kill -KILL $$)";
    let shared = sabotage_pagerank(&sandbox, die);
    let ranks = sandbox.run(&format!("{PAGERANK} --engine hadoop --node-bin bin"));
    assert_eq!(ranks, sandbox.run(PAGERANK));
    let killed = sandbox.run(&format!("cd {}; echo killed-*", shared.path().display()));
    assert_eq!(killed, "killed-pagerank_map killed-pagerank_reduce\n");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_job_needs_no_history_server() {
    let sandbox = on_yarn();
    // As if each job inside the master were over before the client had found the master.
    let late = r#"#!/bin/bash
        if [[ $1 = jar && $* != *ubertask.enable=false* ]]; then
          set -- jar "$2" -D mapreduce.job.am-access-disabled=true "${@:3}"
        fi
        exec "$HADOOP_HOME/bin/hadoop" "$@""#;
    write_program(&sandbox, "late/hadoop", late);
    sandbox.write("in", b"good\ncaf\xe9\n");
    let job = "PATH=$PWD/late:$PATH mrp wordcount in --engine hadoop \
               -D mapreduce.jobhistory.address=master:10021";

    let said = sandbox.error(job);
    assert!(said.contains("wc_map: in, line 2: not UTF-8"), "{said}");
    assert!(!said.contains("killing") && !said.contains("still be running"), "{said}");

    assert_eq!(sandbox.run(&format!("{job} --encoding latin1 2>said")), "café\t1\ngood\t1\n");
    sandbox.run("grep 'running it again' said");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_slow_task_that_skips_a_record_fits_the_default_virtual_memory() {
    let sandbox = on_yarn();
    // YARN looks every three seconds, and forgives a process that it sees for the first time.
    write_program(&sandbox, "slow", "#!/bin/sh\nsleep 7\nexec ./wc_map\n");
    let files = format!("slow,{}", env!("CARGO_BIN_EXE_wc_map"));
    let step =
        format!("step -input input -output out -files {files} -mapper slow -numReduceTasks 0");
    sandbox.write("job.sh", step + "\nresult out\n");
    sandbox.write("in", b"good\ncaf\xe9\n");
    let job = format!("mrp run job.sh in --engine hadoop --skip-bad-records {ONE_ATTEMPT} 2>said");
    assert_eq!(sandbox.run(&job), "good\t1\n");
    sandbox.run("grep 'in, line 2: skipped the record' said");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn rounds_stay_on_the_cluster_until_they_are_resumed() {
    let sandbox = on_yarn();
    sandbox.write("in", "0 1\n1 2\n");
    sandbox.run("hadoop fs -mkdir /resume-tmp");
    let job = "mrp bfs in --source 0 --target 2 --method rounds --engine hadoop --cluster-tmp /resume-tmp";
    let said = sandbox.error(&format!("{job} --max-rounds 1"));
    assert!(said.contains("stay on the cluster, in /resume-tmp/mrp-"), "{said}");

    assert_eq!(sandbox.run(&format!("{job} --resume 2>said")), "2\t2\n");
    sandbox.run("grep 'resuming after round-1' said");
    assert_eq!(sandbox.run("hadoop fs -ls /resume-tmp"), "");
    assert_eq!(sandbox.leftovers(), [""; 0]);
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_script_that_starts_again_finds_its_folder_on_the_cluster_clean() {
    let sandbox = on_yarn();
    let script = r#"while ((round < 2)) && next_round; do
          step -input input -output "$this" -files tag -mapper tag -numReduceTasks 0
        done
        result round-1"#;
    sandbox.write("job.sh", script);
    sandbox.write("in", "a\n");
    let job = "mrp run job.sh in --engine hadoop";
    write_program(&sandbox, "tag", "#!/bin/sh\nawk '{ print $0 \"\\told\" }'\n");
    sandbox.error(&format!("{job} --max-rounds 1"));
    write_program(&sandbox, "tag", "#!/bin/sh\nawk '{ print $0 \"\\tnew\" }'\n");
    assert_eq!(sandbox.run(&format!("{job} --resume")), "a\tnew\n");
    assert_eq!(sandbox.leftovers(), [""; 0]);
}

fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(240);
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
