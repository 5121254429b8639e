//! What every job shares: inputs, outputs, failures and scripts, shown on word count.

use itertools::Itertools;
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::{ENGINES, Sandbox, wait_for};

const COUNTS: &str = "café\t2\nend\t1\nstart\t1\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn files_as_people_save_them_give_the_counts_of_a_clean_one() {
    let forms = [
        (b"start caf\xc3\xa9\r\ncaf\xc3\xa9 end\r\n".to_vec(), ""),
        ("start\rcafé\rcafé\rend".into(), ""),
        ("\u{feff}start café\n\n\u{feff}café end\n".into(), ""),
        (utf16("\u{feff}start café\r\ncafé end", u16::to_le_bytes), ""),
        (utf16("\u{feff}start café\r\ncafé end", u16::to_be_bytes), ""),
        (utf16("start café café end", u16::to_le_bytes), "--encoding UTF-16LE"),
        (b"start caf\xe9 CAF\xc9 end".to_vec(), "--encoding latin-1"),
    ];
    for (bytes, option) in forms {
        let sandbox = Sandbox::with("in.txt", &bytes);
        assert_eq!(sandbox.run(&format!("wc_map {option} <in.txt | sort | wc_reduce")), COUNTS);
        assert_eq!(sandbox.run(&format!("mrp wordcount - {option} <in.txt")), COUNTS);
        for engine in ENGINES {
            let job = format!("mrp wordcount --engine {engine} --split-size 7 {option}");
            assert_eq!(sandbox.run(&format!("{job} in.txt")), COUNTS);
            assert_eq!(sandbox.run(&format!("gzip <in.txt >in.gz && {job} in.gz")), COUNTS);
        }
    }
}

#[test]
fn an_unmarked_encoding_names_the_option() {
    for bytes in [b"caf\xe9".to_vec(), utf16("cafe", u16::to_le_bytes)] {
        let sandbox = Sandbox::with("in.txt", bytes);
        assert!(sandbox.error("wc_map <in.txt").contains("--encoding"));
        assert!(sandbox.error("mrp wordcount in.txt").contains("--encoding"));
    }
}

fn check_awkward_paths(engine: &str) {
    let names = ["a b,c.txt", "$(touch x)'\".txt", "[a]*{b}.txt", "-dash", "_under", "c:d%20é"];
    let sandbox = Sandbox::with("folder/deep/er.txt", "word");
    for name in
        names.iter().chain(&["folder/_SUCCESS", "folder/deep/.er.txt.crc", "1.glob", "2.glob"])
    {
        sandbox.write(name, "word");
    }
    let output = "new/out, $(x) *";
    let mut command =
        sandbox.mrp(&["wordcount", "--engine", engine, "-o", output, "--", "folder", "*.glob"]);
    command.args(names).assert().success();
    assert_eq!(sandbox.run("cat new/*/part-* new/*/_SUCCESS"), "word\t9\n");
    assert!(!sandbox.path("x").exists());
}

#[test]
fn awkward_paths_are_just_paths() {
    ENGINES.into_iter().for_each(check_awkward_paths);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn awkward_paths_are_just_paths_on_hadoop() {
    check_awkward_paths("hadoop");
}

#[test]
fn a_glob_skips_the_hidden_folders_that_it_matches() {
    let sandbox = Sandbox::with("d/_temporary/a", "hidden");
    sandbox.write("d/shown/a", "shown");
    assert_eq!(sandbox.run("mrp wordcount 'd/*/*'"), "shown\t1\n");
    assert_eq!(sandbox.run("mrp wordcount 'd/_temporary/*'"), "hidden\t1\n");
}

#[test]
fn compressed_steps_are_refused() {
    let error = Sandbox::with("a", "a").error("mrp wordcount a -D mapred.output.compress=true");
    assert!(error.contains("plain text"), "{error}");
}

#[test]
fn a_tasks_temporary_folder_is_private() {
    let sandbox = Sandbox::with("a", "a");
    sandbox.write("mode.sh", "#!/bin/sh\nls -ld \"$TMPDIR\"/../../mrp-* | cut -c1-10");
    let job = "mrp stream -input a -output out -mapper ./mode.sh -reducer NONE";
    assert_eq!(sandbox.run(&format!("{job} && cut -f1 out/part-*")), "drwx------\n");
}

#[test]
fn empty_input_gives_an_empty_result() {
    let sandbox = Sandbox::with("empty.txt", "");
    sandbox.write("folder/_SUCCESS", "");
    assert_eq!(sandbox.run("wc_map <empty.txt | sort | wc_reduce"), "");
    for engine in ENGINES {
        assert_eq!(sandbox.run(&format!("mrp wordcount empty.txt --engine {engine} --top 3")), "");
        assert_eq!(sandbox.run(&format!("mrp wordcount folder --engine {engine}")), "");
    }
}

fn check_bad_record(engine: &str) {
    let sandbox = Sandbox::with("in.txt", [&b"good\n".repeat(40)[..], b"b\xffd\ngood\n"].concat());
    let job = format!("mrp wordcount in.txt --engine {engine} --split-size 80");
    let error = sandbox.error(&format!("{job} -o out"));
    assert_eq!(error.matches("wc_map: ").count(), 1, "{error}");
    for part in ["in.txt, line 41", r#""b\xffd""#, "--skip-bad-records"] {
        assert!(error.to_lowercase().contains(part), "{error}");
    }
    assert_eq!(sandbox.list("."), ["in.txt"]);
    assert!(!sandbox.leftovers().iter().any(|name| name.starts_with("mrp")));

    let skipping = sandbox.shell(&format!("{job} --skip-bad-records --quiet")).assert();
    skipping
        .success()
        .stdout("good\t41\n")
        .stderr(contains("bad records skipped: 1"))
        .stderr(contains("line 41"));
}

#[test]
fn a_bad_record_fails_the_job_or_is_counted() {
    ENGINES.into_iter().for_each(check_bad_record);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn a_bad_record_fails_the_job_or_is_counted_on_hadoop() {
    check_bad_record("hadoop");
}

#[test]
fn a_failed_task_of_a_later_step_can_be_rerun_from_kept_work() {
    let script =
        "step -input input -output one -mapper cat\nstep -input one -output two -mapper topk_map";
    let sandbox = Sandbox::with("job.sh", script);
    assert!(sandbox.error("mrp run job.sh job.sh").contains("Add --keep-work"));
    let error = sandbox.error("mrp run job.sh job.sh --keep-work");
    assert!(sandbox.error(error.lines().last().unwrap()).contains("topk_map: "));
}

#[test]
fn stop_words_are_in_utf8_or_in_the_jobs_encoding() {
    let sandbox = Sandbox::with("in.txt", b"caf\xe9 noir");
    for list in [&b"caf\xe9"[..], "café".as_bytes()] {
        sandbox.write("stop.txt", list);
        let counts = sandbox.run("mrp wordcount in.txt --encoding latin1 --stopwords stop.txt");
        assert_eq!(counts, "noir\t1\n");
    }
}

#[test]
fn mistakes_get_one_line_and_change_nothing() {
    let sandbox = Sandbox::with("in.txt", "word");
    sandbox.write("mine/notes.txt", "keep");
    sandbox.run("mrp wordcount in.txt -o done");
    let before = sandbox.run("ls -AR . && cat done/* mine/*");
    for (arguments, cause) in [
        ("missing.txt -o new/out", "missing.txt: no such file"),
        ("'done/_*' -o done --overwrite", "no such file"),
        ("in.txt -o done", "done already exists"),
        ("in.txt -o mine --overwrite", "holds something else"),
        ("in.txt -o in.txt --overwrite", "would replace the input"),
        ("done -o done --overwrite", "would replace the input"),
        ("in.txt --stopwords missing -o done --overwrite", "--stopwords"),
    ] {
        let error = sandbox.error(&format!("mrp wordcount {arguments}"));
        assert!(error.contains(cause) && error.lines().count() == 1, "{error}");
    }
    sandbox.error("printf '\\377' | mrp wordcount - -o done --overwrite");
    assert_eq!(sandbox.run("ls -AR . && cat done/* mine/*"), before);
    assert_eq!(sandbox.leftovers(), [""; 0]);
    assert_eq!(
        sandbox.run("echo new | mrp wordcount - -o done --overwrite && cat done/*"),
        "new\t1\n"
    );
}

#[test]
fn of_two_jobs_racing_for_a_folder_one_wins_whole() {
    // The script starts the rival itself, after its own check of the folder has passed.
    let script =
        "step -input input -output copy -mapper cat\nmrp wordcount in.txt -o out\nresult copy";
    let sandbox = Sandbox::with("job.sh", script);
    sandbox.write("in.txt", "Word");
    assert!(sandbox.error("mrp run job.sh in.txt -o out").contains("another job"));
    assert_eq!(sandbox.run("cat out/*"), "word\t1\n");
    assert_eq!(sandbox.list("."), ["in.txt", "job.sh", "out"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox =
        Sandbox::with("in.txt", (0..300_000).map(|number| format!("w{number}\n")).join(""));
    for command in ["wc_map <in.txt", "mrp wordcount -q in.txt"] {
        sandbox
            .shell(&format!("{command} | head -1 | tr -d 0-9"))
            .assert()
            .success()
            .stdout("w\t\n")
            .stderr("");
    }
}

#[test]
fn a_dry_run_prints_commands_that_do_the_job() {
    for engine in ENGINES {
        let sandbox = Sandbox::with("in put.txt", "start café café end");
        let job = format!(
            "mrp wordcount 'in put.txt' --engine {engine} --token-regex '[^ ]+' --top 3 -o out"
        );
        sandbox.run(&format!("{job} --dry-run >commands && test ! -e out"));
        assert_eq!(sandbox.run("bash -e commands && cat out/*"), COUNTS);
    }
}

#[test]
fn a_script_of_ones_own_has_steps_and_counters() {
    let script = r#"
        step -input input -output words -files count.sh -mapper count.sh -reducer wc_reduce
        step -input words -output tagged -mapper "sed s/^/$1$(counter words mine lines)/"
        discard words
        result tagged"#;
    let sandbox = Sandbox::with("job.sh", script);
    sandbox.write("count.sh", "#!/bin/sh\nwhile read -r w; do printf '%s\\t1\\n' $w; echo reporter:counter:mine,lines,1 >&2; done");
    sandbox.write("in.txt", "a\nb\na\n");
    for engine in ENGINES {
        assert_eq!(
            sandbox.run(&format!("mrp run job.sh in.txt --engine {engine} --arg x")),
            "x3a\t2\nx3b\t1\n"
        );
    }
}

#[test]
fn a_signal_leaves_no_child_and_no_file() {
    for (engine, signal) in [
        ("local", Signal::INT),
        ("local", Signal::QUIT),
        ("local", Signal::TERM),
        ("pipe", Signal::TERM),
    ] {
        let sandbox = Sandbox::with(
            "job.sh",
            "step -input input -output never -files wait.sh -mapper wait.sh",
        );
        let pid_file = sandbox.path("pid");
        sandbox.write(
            "wait.sh",
            format!("#!/bin/sh\necho $$ >'{}'\nexec sleep 600", pid_file.display()),
        );
        let arguments = ["run", "job.sh", "job.sh", "-o", "out", "--engine", engine];
        let job = sandbox
            .process("mrp")
            .args(arguments)
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let task = wait_for(|| {
            Pid::from_raw(std::fs::read_to_string(&pid_file).ok()?.trim().parse().ok()?)
        });

        kill_process(Pid::from_child(&job), signal).unwrap();
        let ended = job.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(128 + signal.as_raw()));
        assert!(String::from_utf8_lossy(&ended.stderr).contains("stopped by SIG"));
        wait_for(|| test_kill_process(task).err());
        assert_eq!((sandbox.leftovers(), sandbox.path("out").exists()), (vec![], false));
    }
}

#[test]
fn a_descriptor_is_read_like_any_file() {
    let sandbox = Sandbox::with("in.txt", "start café café end");
    sandbox.run("ln -s /dev/stdin link");
    for input in ["/dev/stdin <", "/dev/fd/0 <", "/dev/fd/3 3<", "link <"] {
        for engine in ENGINES {
            assert_eq!(
                sandbox.run(&format!("mrp wordcount --engine {engine} {input}in.txt")),
                COUNTS
            );
        }
        let compared = sandbox.run(&format!("mrp compare wordcount --combine task {input}in.txt"));
        assert!(compared.contains("the same 3 lines"), "{compared}");
    }
    assert_eq!(sandbox.run("cat in.txt | mrp wordcount /dev/stdin"), COUNTS);
}

fn check_changing_input(engine: &str) {
    let changes = [
        "echo a >in.txt",
        "echo c >>in.txt",
        "cp -p in.txt new; mv new in.txt",
        "cp -p in.txt old; printf 'b\\na\\n' >in.txt; touch -r old in.txt",
        "rm in.txt",
    ];
    for change in changes {
        let sandbox = Sandbox::with("in.txt", "a\nb\n");
        sandbox.write(
            "change.sh",
            format!("#!/bin/sh\ncat; cd '{}'; {change}", sandbox.path("").display()),
        );
        // Even a script that ignores the step's status gets no result.
        sandbox.write("job.sh", "step -input input -output copy -files change.sh -mapper change.sh || true\nresult copy");
        let error = sandbox.error(&format!("mrp run job.sh in.txt --engine {engine} -o out"));
        assert!(error.contains("mrp: in.txt changed during the job"), "{change}: {error}");
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn an_input_that_changes_fails_the_job() {
    ENGINES.into_iter().for_each(check_changing_input);

    let sandbox = Sandbox::with("in.txt", "a\n");
    let step = "step -input input -mapper cat -output";
    sandbox.write("between.sh", format!("{step} one; echo b >>in.txt; {step} two; result two"));
    assert!(sandbox.error("mrp run between.sh in.txt").contains("in.txt changed"));
    sandbox.write("after.sh", format!("{step} one; rm in.txt; result one"));
    assert_eq!(sandbox.run("mrp run after.sh in.txt | cut -f1"), "a\nb\n");

    let stream =
        "echo a >in; mrp stream -input in -output out -mapper \"sh -c 'cat; echo b >>$PWD/in'\"";
    assert!(sandbox.error(stream).contains("in changed") && !sandbox.path("out").exists());
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn an_input_that_changes_fails_the_job_on_hadoop() {
    check_changing_input("hadoop");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn a_job_without_tasks_needs_no_counters_on_hadoop() {
    let script = "step -input input -output none -mapper cat -numReduceTasks 0; result none";
    let job = "mkdir empty; mrp run job.sh empty --engine hadoop";
    assert_eq!(Sandbox::with("job.sh", script).run(job), "");
}
