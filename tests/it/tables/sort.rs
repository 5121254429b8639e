use std::cmp::Ordering;

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::support::{ENGINES, Sandbox};

const HEADER: [&str; 4] = ["name", "amount", "day", "id"];

fn table(random: &mut Rng, kinds: usize) -> Vec<Row> {
    let row = |_| {
        let amount = match random.usize(..8) {
            0 => String::new(),
            1 => format!("{}e-1", random.i32(-30..30)),
            2 => format!("{:.2}", f64::from(random.i32(-9..9)) / 4.0),
            _ => random.i32(-120..120).to_string(),
        };
        let day = format!("{}/{}/2024", random.u32(1..29), random.u32(1..13));
        vec![awkward(random, kinds), amount, day, random.u32(..3).to_string()]
    };
    (0..120).map(row).collect()
}

fn compare(by: &str, a: &Row, b: &Row) -> Ordering {
    let column = HEADER.iter().position(|name| by.starts_with(name)).unwrap();
    let value = |cell: &str| match column {
        2 => cell.rsplit('/').fold(0.0, |day, part| 100.0 * day + part.parse::<f64>().unwrap()),
        _ => cell.parse().unwrap(),
    };
    let order = match (&a[column], &b[column]) {
        (a, b) if a.is_empty() || b.is_empty() => return a.is_empty().cmp(&b.is_empty()),
        (a, b) if column == 0 || by.contains(":text") => a.cmp(b),
        (a, b) => value(a).partial_cmp(&value(b)).unwrap(),
    };
    if by.contains(":desc") { order.reverse() } else { order }
}

fn in_order(rows: &[Row], by: &str) -> Vec<Row> {
    let rows = rows.iter().cloned().sorted_by_key(|row| printed([row.clone()]).replace('\n', "\t"));
    let by_all = |a: &Row, b: &Row| {
        by.split(',').fold(Ordering::Equal, |order, by| order.then(compare(by, a, b)))
    };
    rows.sorted_by(by_all).collect()
}

fn check(engines: &[&str], seeds: &[usize]) {
    for (&kinds, engine) in seeds.iter().cartesian_product(engines) {
        let rows = table(&mut Rng::with_seed(kinds as u64), kinds);
        let sandbox = Sandbox::with("in.csv", csv(&HEADER, &rows));
        let sort = |options: &str| sandbox.run(&format!("mrp sort in.csv {options} {engine}"));
        for by in ["amount:desc", "name:desc,amount", "name,day:desc", "amount:text"] {
            assert_eq!(sort(&format!("--by {by}")), printed(in_order(&rows, by)), "{by} {engine}");
        }
        let firsts = in_order(&rows, "day").into_iter().take(7);
        assert_eq!(sort("--by day --top 7"), printed(firsts), "{engine}");
        let groups = in_order(&rows, "name,id,amount:desc").into_iter();
        let groups = groups.chunk_by(|row| [row[0].clone(), row[3].clone()]);
        let firsts = groups.into_iter().flat_map(|(_, group)| group.take(2));
        assert_eq!(sort("--by amount:desc --top 2 --per name,id"), printed(firsts), "{engine}");
    }
}

#[test]
fn rows_come_in_the_order_of_a_plain_sort() {
    check(&WITHOUT_JAVA, &[4, 12]);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn rows_come_in_the_order_of_a_plain_sort_on_hadoop() {
    check(&ON_HADOOP, &[12]);
    check_parts("hadoop");
}

/// Nine rows in ten are the same, and have one cell.
fn check_parts(engine: &str) {
    let numbers = (0..4000).map(|row| if row % 10 == 0 { row } else { 1234 }).collect_vec();
    let sandbox = Sandbox::with("in", numbers.iter().join("\n"));
    sandbox.run(&format!("mrp sort in --reducers 4 --split-size 9000 --engine {engine} -o out"));
    let parts = (0..4).map(|part| sandbox.run(&format!("cat out/part-0000{part}"))).collect_vec();
    assert_eq!(
        parts.concat(),
        numbers.iter().sorted().map(|number| format!("{number}\n")).join("")
    );
    for part in parts {
        assert!((500..1500).contains(&part.lines().count()), "{}", part.lines().count());
    }
}

#[test]
fn the_parts_in_order_are_sorted_and_share_a_frequent_key() {
    check_parts("local");
}

#[test]
fn a_column_is_judged_by_all_its_cells() {
    let numbers = (0..40_000).map(|row| format!("{row}\tx\n")).join("");
    let words = (0..50_000).map(|row| format!("w{row}\tx\n")).join("");
    let sandbox = Sandbox::with("stray", format!("{numbers}n/a\tx\n"));
    sandbox.write("words", numbers + &words);
    let message = sandbox.error("mrp sort stray");
    assert!(message.contains("line 40001") && message.contains("--by 1:text"), "{message}");
    assert_eq!(sandbox.run("mrp sort stray --missing N/A --by 1:desc --top 1"), "39999\tx\n");
    assert_eq!(sandbox.run("mrp sort words --top 3"), "0\tx\n1\tx\n10\tx\n");
}

#[test]
fn files_that_are_sorted_together_must_agree() {
    let sandbox = Sandbox::with("a.csv", "k,v\nx,10\ny,9\n");
    sandbox.write("b.csv", "v;k\n8,5;z\n");
    sandbox.write("c.csv", "k,v\nx,one\n");
    assert!(sandbox.error("mrp sort a.csv b.csv --by v").contains("--columns"));
    assert!(sandbox.error("mrp sort a.csv c.csv --by v").contains("v:text"));
    assert!(sandbox.error("mrp sort a.csv --per k").contains("--top"));
    for engine in ENGINES {
        let line = format!("mrp sort a.csv b.csv --by v --columns k,v --engine {engine}");
        assert_eq!(sandbox.run(&line), "z\t8,5\ny\t9\nx\t10\n");
    }
}
