//! Many small files, which jobs join into a few splits.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::support::Sandbox;

const FILES: usize = 40;
const ENGINES: [&str; 3] = ["", "--engine pipe", "--split-size 100"];

fn with_files(contents: impl Fn(usize) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    (0..FILES).for_each(|number| sandbox.write(&format!("in/{number:02}"), contents(number)));
    sandbox
}

fn lines<Key: std::fmt::Display>(counts: BTreeMap<Key, usize>) -> String {
    counts.iter().map(|(key, count)| format!("{key}\t{count}\n")).collect()
}

#[test]
fn they_share_a_task_and_no_word_runs_into_the_next_file() {
    let ends = ["", "\n", "\r", "\r\n"];
    let sandbox = with_files(|number| format!("\u{feff}one\r\ntwo{}", ends[number % 4]));
    sandbox.run("echo one | gzip >in/more.gz; : >in/empty");
    for engine in ENGINES {
        let expected = format!("one\t{}\ntwo\t{FILES}\n", FILES + 1);
        assert_eq!(sandbox.run(&format!("mrp wordcount in {engine}")), expected);
    }
    let commands = sandbox.run("mrp wordcount in --engine pipe --dry-run");
    assert_eq!(commands.matches("wc_map").count(), 1, "{commands}");
}

#[test]
fn a_context_ends_with_its_file() {
    let text = |number| format!("a{}\n{}b{}", number % 3, ["", "\x1c\n"][number / 38], number % 5);
    let sandbox = with_files(text);
    let pairs = (0..FILES).map(|number| format!("a{}\tb{}", number % 3, number % 5));
    let expected = lines(pairs.counts().into_iter().collect());
    for engine in ENGINES {
        let job = format!("mrp cooccur in --context document --window all --forward {engine}");
        assert_eq!(sandbox.run(&job), expected);
    }
}

#[test]
fn each_table_keeps_its_own_layout() {
    let sandbox = with_files(|number| match number % 3 {
        0 => format!("town,sold\nt{},{number}\n", number % 4),
        1 => format!("sold;town\n{number};t{}", number % 4),
        _ => format!("town,sold\n\"t{}\",{number}\n\"two\nlines\",0\n", number % 4),
    });
    let sums = (0..FILES).into_grouping_map_by(|number| format!("t{}", number % 4)).sum();
    let expected = lines(sums.into_iter().collect()) + "two␊lines\t0\n";
    for engine in ENGINES {
        let job = format!("mrp mean in --key town --value sold --stat sum {engine}");
        assert_eq!(sandbox.run(&job), expected);
    }
}

#[test]
fn each_graph_file_still_declares_its_own_edges() {
    let sandbox = with_files(|number| format!("p sp 41 1\na {} {} 1\n", number + 1, number + 2));
    assert_eq!(sandbox.run("mrp sssp in --source 1 --target 41"), "41\t40\n");
    let said = sandbox.error("echo 'p sp 41 1' >in/07; mrp sssp in --source 1");
    assert!(said.contains("declares 1 edges more"), "{said}");
}

#[test]
fn a_bad_record_is_named_by_its_own_file_and_line() {
    let sandbox = with_files(|_| "one\rtwo\r\nthree".to_owned());
    sandbox.write("in/23", b"one\ncaf\xe9\n");
    for options in ["", "--engine pipe", "--split-size 100", "--ngram 2", "--skip-bad-records"] {
        let said = sandbox.run(&format!("mrp wordcount in {options} 2>&1 || true"));
        assert!(said.contains("wc_map: in/23, line 2: "), "{options}: {said}");
    }
}

#[test]
fn a_mapper_of_ones_own_is_told_each_name() {
    let sandbox = with_files(|_| "text\n".to_owned());
    let step = "step -input input -output names -mapper 'printenv mapreduce_map_input_file'";
    sandbox.write("job.sh", format!("{step}; result names"));
    assert_eq!(sandbox.run("mrp run job.sh in").lines().unique().count(), FILES);
}
