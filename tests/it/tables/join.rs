use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::*;
use crate::support::{Sandbox, sorted};

const KINDS: [&str; 6] = ["inner", "left", "right", "full", "semi", "anti"];
const METHODS: [&str; 3] = ["reduce-side", "replicated", "bloom"];

/// Nested loops. The key is the first `fields` cells, and each side has one more.
fn reference(left: &[Row], right: &[Row], fields: usize, how: &str) -> String {
    let meet = |a: &Row, b: &Row| a[..fields] == b[..fields] && !a[..fields].contains(&"".into());
    let row = |key: &Row, cells: &[&str]| {
        key[..fields]
            .iter()
            .map(String::as_str)
            .chain(cells.iter().copied())
            .map(String::from)
            .collect()
    };
    let mut rows: Vec<Row> = Vec::new();
    for a in left {
        let matches = right.iter().filter(|b| meet(a, b)).collect_vec();
        match (how, matches.is_empty()) {
            ("semi", false) | ("anti", true) => rows.push(a.clone()),
            ("left" | "full", true) => rows.push(row(a, &[&a[fields], ""])),
            ("semi" | "anti", _) => {}
            _ => rows.extend(matches.iter().map(|b| row(a, &[&a[fields], &b[fields]]))),
        }
    }
    let unmatched = right.iter().filter(|b| !left.iter().any(|a| meet(a, b)));
    rows.extend(
        unmatched.filter(|_| ["right", "full"].contains(&how)).map(|b| row(b, &["", &b[fields]])),
    );
    sorted(&printed(rows))
}

/// A third of the rows have one key, and some keys are on one side only.
fn side(random: &mut Rng, rows: usize, fields: usize, kinds: usize) -> Vec<Row> {
    let row = |number| {
        let key = (0..fields).map(|_| match random.usize(..6) {
            0 | 1 => "hot".into(),
            2 => format!("k{}", random.usize(..12)),
            _ => awkward(random, kinds),
        });
        let key = key.collect_vec();
        let is_blank = key.iter().all(String::is_empty);
        [
            key,
            vec![if is_blank || number % 2 == 0 {
                format!("v{number}")
            } else {
                awkward(random, kinds)
            }],
        ]
        .concat()
    };
    (0..rows).map(row).collect()
}

fn check(engines: &[&str], takes: impl Fn(usize) -> bool) {
    let mut random = Rng::with_seed(1);
    let shapes = [(90, 40, 1, 4), (30, 50, 2, 12), (0, 5, 1, 4), (5, 0, 1, 4)];
    let mut case = 0..;
    for (lefts, rights, fields, kinds) in shapes {
        let [left, right] = [lefts, rights].map(|rows| side(&mut random, rows, fields, kinds));
        let sandbox = Sandbox::with("left.csv", csv(&["x", "k", "l"][2 - fields..], &left));
        // The right side has another format, and its key last.
        let names = ["r", "id", "x"];
        let turned = right.iter().map(|row| row.iter().rev().cloned().collect()).collect_vec();
        let write = if fields == 1 { csv } else { json_lines };
        sandbox.write("right", write(&names[..=fields], &turned));
        let on = ["x", "k=id"][2 - fields..].join(",");
        for (how, method, engine) in iproduct!(KINDS, METHODS, engines) {
            let is_empty = lefts * rights == 0;
            if !case.next().is_some_and(&takes) || is_empty && *engine == WITHOUT_JAVA[0] {
                continue;
            }
            let line =
                format!("mrp join left.csv right --on {on} --how {how} --method {method} {engine}");
            assert_eq!(
                sorted(&sandbox.run(&line)),
                reference(&left, &right, fields, how),
                "{line}"
            );
        }
    }
}

#[test]
fn every_kind_and_method_gives_the_rows_of_nested_loops() {
    check(&WITHOUT_JAVA, |_| true);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn every_kind_and_method_gives_the_rows_of_nested_loops_on_hadoop() {
    // Each kind with each method, on the two shapes with rows in turn, and a few empty sides.
    check(&ON_HADOOP, |case| if case < 36 { (case + case / 18) % 2 == 0 } else { case % 7 == 0 });
}

#[test]
fn the_sizes_choose_the_method_and_the_summary_says_which() {
    let many = (0..90_000).map(|row| format!("key{row}\tvalue\n")).join("");
    let sandbox = Sandbox::with("many", many);
    sandbox.write("few", "key7\tx\n");
    sandbox.write("none", "");
    let summary = |options| sandbox.run(&format!("mrp join {options} 2>&1 >/dev/null"));
    assert!(summary("few many").contains("replicated, with the left side"));
    assert!(summary("many few --how anti").contains("replicated, with the right side"));
    assert!(summary("few many --how left --task-memory 1").contains("reduce-side, since"));
    assert!(summary("few none --how full --method replicated -q").contains("reduce-side, since"));
    let filtered = summary("many few --method bloom");
    let dropped = filtered.split("rows dropped by the filter").nth(1).unwrap().replace(',', "");
    let dropped = dropped.split(|sign: char| !sign.is_ascii_digit()).find(|it| !it.is_empty());
    assert!((89_900..90_000).contains(&dropped.unwrap().parse::<u32>().unwrap()), "{filtered}");
}

#[test]
fn a_table_joins_itself_and_rows_that_come_late_keep_their_cells() {
    let sandbox = Sandbox::with("staff.csv", "id,boss\n1,\n2,1\n3,2\n");
    let late =
        (0..30_000).map(|row| format!("{{\"k\":{row}}}\n")).join("") + "{\"k\":2,\"v\":[1]}\n";
    sandbox.write("late.jsonl", late);
    for method in METHODS {
        let join = |options| sorted(&sandbox.run(&format!("mrp join {options} --method {method}")));
        assert_eq!(join("staff.csv staff.csv --on boss=id"), "1\t2\t\n2\t3\t1\n");
        assert_eq!(join("staff.csv late.jsonl --on id=k"), "1\t\t\n2\t1\t\n2\t1\t[1]\n3\t2\t\n");
    }
    assert!(sandbox.error("mrp join staff.csv").contains("two inputs"));
}
