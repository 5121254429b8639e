//! Refusals, warnings, shipped files and what tasks report.

use std::os::unix::fs::PermissionsExt;

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let sandbox = Sandbox::with("in", "a\n");
    for (generic, options, name) in [
        ("", "-mapper com.example.MyMapper", "com.example.MyMapper: Java classes"),
        ("", "-mapper cat -partitioner com.example.Mine", "com.example.Mine"),
        ("", "-mapper cat -io typedbytes", "typedbytes"),
        ("", "-mapper cat -inputformat SequenceFileAsTextInputFormat", "SequenceFileAsText"),
        ("", "-mapper cat -outputformat com.example.Out", "com.example.Out"),
        ("", "-mapper cat -inputreader my.Reader", "-inputreader"),
        ("", "-mapper cat -inputreader StreamXmlRecordReader", "needs begin=MARK"),
        ("-D mapred.output.key.comparator.class=Mine", "-mapper cat", "comparator Mine"),
        ("-D mapred.output.value.groupfn.class=Mine", "-mapper cat", "group.comparator.class=Mine"),
        ("-D mrp.stream.memory=1", "-mapper cat", "unknown property mrp.stream.memory"),
        ("-D mapreduce.job.reduces=two", "-mapper cat", "not `two`"),
        ("-fs hdfs://cluster", "-mapper cat", "hdfs://cluster"),
        ("", "-mapper wc -l", "unknown option -l"),
        ("", "-reducer cat", "use -mapper cat"),
    ] {
        sandbox.stream(generic, options).code(1).stderr(contains(name));
        sandbox.assert_nothing_left();
    }
}

#[test]
fn what_hadoop_silently_ignores_gets_a_warning() {
    let compare =
        |options| format!("-D {COMPARATOR} -D mapred.text.key.comparator.options={options}");
    for (generic, options, warning) in [
        ("-D mapred.text.key.comparator.options=-n", "", "ignored without -D mapreduce.job.output"),
        ("-D num.key.fields.for.partition=1", "", "ignored without -partitioner"),
        (&compare("-k2,2n"), "", "add -D stream.num.map.output.key.fields=2"),
        (&compare("-rn"), "", "`-rn` in `-rn` is ignored"),
        ("-D stream.num.map.output.key.fields=2", "-combiner cat", "key.fields=2"),
        ("", "-combiner 'tr a z'", "the combiner changes keys"),
        ("", "-mapper wc", "-mapper wc is ignored"),
        ("", "-cmdenv 'A=x y'", "`y` in -cmdenv"),
        (r"-D 'stream.map.output.field.separator=\t'", "", "not a TAB"),
    ] {
        let run =
            Sandbox::with("in", "a\tb\tc\n").stream(generic, &format!("-mapper cat {options}"));
        run.success().stderr(contains("warning").and(contains(warning)));
    }
    let tuning = "-D mapreduce.map.memory.mb=4096 -D mapreduce.map.output.compress=true";
    let run = Sandbox::with("in", "a\tb\nb\tc\n").stream(tuning, "-mapper cat -combiner 'grep c'");
    run.success().stderr(contains("warning").not());
}

#[test]
fn unshipped_scripts_run_beside_shipped_files_and_the_folder_stays_as_it_was() {
    for mapper in ["./map.sh", "map.sh", "sh map.sh", "sh ../HOME/map.sh"] {
        let sandbox = Sandbox::with("in", "a\n");
        let home = sandbox.path("").file_name().unwrap().to_owned();
        let mapper = mapper.replace("HOME", home.to_str().unwrap());
        sandbox.write("map.sh", "#!/bin/sh\ncat - words bundle/words; ./tool");
        sandbox.write("lib/list", "b\n");
        sandbox.write("lib/words", "c\n");
        sandbox.write("lib/tool", "#!/bin/sh\necho d");
        sandbox.shell("cd lib && tar -cf bundle.tar words").assert().success();
        let shipped = "-files lib/list#words,lib/tool -archives lib/bundle.tar#bundle";
        sandbox.stream(shipped, &format!("-mapper '{mapper}'")).success();
        assert_eq!(sandbox.read("out/part-00000"), "a\t\nb\t\nc\t\nd\t\n");
        assert_eq!(sandbox.list(""), ["in", "lib", "map.sh", "out"]);
        for script in ["map.sh", "lib/tool"] {
            assert_eq!(fs::metadata(sandbox.path(script)).unwrap().permissions().mode() & 0o111, 0);
        }
    }
}

#[test]
fn counters_are_summed_and_other_lines_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("in/1", "reporter:counter:g,n,+5\nreporter:status:busy\nhello\n");
    sandbox.write(
        "in/2",
        format!(
            "reporter:counter:g,n,-2\nreporter:counter:g,n,0.5\nreporter:counter:g,{},1",
            "x".repeat(65)
        ),
    );
    let log = stderr(&sandbox.stream("", r#"-mapper "sh -c 'cat >&2'""#).success());
    assert!(log.contains(&format!("\tg\n\t\tn=3\n\t\t{}=1\n", "x".repeat(63))), "{log}");
    assert!(log.contains("hello\n") && log.contains("Hadoop drops") && !log.contains("busy"));

    let many = Sandbox::with(
        "in",
        String::from_iter((0..130).map(|n| format!("reporter:counter:g,{n},1\n"))),
    );
    many.stream("", r#"-mapper "sh -c 'cat >&2'""#).code(1).stderr(contains("too many counters"));
}

#[test]
fn side_files_are_committed_and_a_failing_status_can_be_forgiven() {
    let sandbox = Sandbox::with("in", "a\n");
    sandbox
        .write("map.sh", r#"cat; echo side >"${mapreduce_task_output_dir#file:}/_side"; exit 1"#);
    sandbox.stream("-D stream.non.zero.exit.is.failure=false", "-mapper map.sh").success();
    assert_eq!(sandbox.list("out"), ["_SUCCESS", "_side", "part-00000"]);
}

#[test]
fn an_empty_folder_gives_empty_parts() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("in")).unwrap();
    sandbox.stream("", "-mapper false -reducer 'wc -l' -numReduceTasks 2").success();
    assert_eq!(sandbox.read("out/part-00000") + &sandbox.read("out/part-00001"), "");
}

#[test]
fn the_output_folder_may_lie_inside_the_input_folder() {
    let sandbox = Sandbox::with("data", "a\tb\n");
    sandbox.run("mrp stream -input . -output out -mapper cat");
    assert_eq!(sandbox.read("out/part-00000"), "a\tb\n");
}

#[test]
fn standard_input_is_an_input() {
    let job = "mrp stream -input - -output out -mapper cat";
    let sandbox = Sandbox::new();
    assert!(sandbox.error(&format!("{job} -input -")).contains("only once"));
    assert_eq!(sandbox.run(&format!("printf 'b\\r\\na' | {job} && cat out/p*")), "a\t\nb\t\n");
}

#[test]
fn paragraphs_are_records_wherever_a_split_ends() {
    let sandbox = Sandbox::with("in", "a\nb\n\nlong long long\n\nc\n\nd");
    for size in 1..30 {
        let generic = format!(
            "-D textinputformat.record.delimiter=$'\\n\\n' -D fs.local.block.size={size} \
             -D mapred.linerecordreader.maxlength=9"
        );
        let said = stderr(&sandbox.stream(&generic, "-mapper cat").success());
        assert!(said.contains("Map input records=3") && said.contains("leaves out"), "{said}");
        assert_eq!(sandbox.run("cut -f 1 out/p*; rm -r out"), "a\nb\nc\nd\n");
    }
}

#[test]
fn a_mark_that_is_never_found_gets_a_warning() {
    let sandbox = Sandbox::with("in", "<p id='1'>a</p>");
    let reader = "-inputreader 'StreamXmlRecordReader,begin=<p>,end=</p>'";
    let said = stderr(&sandbox.stream("", &format!("-mapper cat {reader}")).success());
    assert!(said.contains("in has no record"), "{said}");
}
