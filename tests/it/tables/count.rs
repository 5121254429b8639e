use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::support::{Sandbox, sorted};

/// The statistics of whole numbers, of which the variance is exact before its one division.
fn statistics(values: &[i64]) -> Vec<f64> {
    let (n, values) = (values.len() as i64, values.iter().copied().sorted().collect_vec());
    let (sum, squares) = values.iter().fold((0, 0), |(sum, squares), x| (sum + x, squares + x * x));
    let median = (values[(values.len() - 1) / 2] + values[values.len() / 2]) as f64 / 2.0;
    let deviation = ((n * squares - sum * sum) as f64 / (n * (n - 1)) as f64).sqrt();
    vec![
        median,
        deviation,
        values.iter().dedup().count() as f64,
        sum as f64 / n as f64,
        values[0] as f64,
    ]
}

fn check(engines: &[&str], seeds: &[usize]) {
    for (&kinds, engine) in seeds.iter().cartesian_product(engines) {
        let mut random = Rng::with_seed(kinds as u64);
        let row = |_| {
            vec![
                awkward(&mut random, kinds),
                random.i32(-12..12).to_string(),
                awkward(&mut random, 3),
            ]
        };
        let rows = (0..150).map(row).collect_vec();
        let sandbox = Sandbox::with("in.csv", csv(&["a", "n", "b"], &rows));
        sandbox.write("in.jsonl", json_lines(&["a", "n", "b"], &rows));
        let run = |job: &str| sandbox.run(&format!("mrp {job} {engine}"));
        let mut groups = BTreeMap::<Row, Vec<i64>>::new();
        for row in &rows {
            groups
                .entry(vec![row[2].clone(), row[0].clone()])
                .or_default()
                .push(row[1].parse().unwrap());
        }
        let with = |figure: fn(&[i64]) -> String| {
            sorted(&printed(
                groups.iter().map(|(key, all)| [key.clone(), vec![figure(all)]].concat()),
            ))
        };
        assert_eq!(run("count in.csv --by b,a --combiner"), with(|all| all.len().to_string()));
        let sums = with(|all| all.iter().sum::<i64>().to_string());
        assert_eq!(run("mean in.csv --key b,a --value n --stat sum --combiner"), sums);
        assert_eq!(run("distinct in.jsonl"), sorted(&printed(rows.iter().unique().cloned())));
        let names = rows.iter().map(|row| row[..1].to_vec()).unique();
        assert_eq!(run("distinct in.csv --by a"), sorted(&printed(names)));

        let found = run("mean in.csv --key b,a --value n --stat median,stddev,distinct,mean,min");
        assert_eq!(found.lines().count(), groups.len());
        for (key, values) in &groups {
            let start = printed([key.clone()]).replace('\n', "\t");
            let figures = found.lines().find_map(|line| line.strip_prefix(&start)).unwrap();
            for (found, expected) in figures.split('\t').zip_eq(statistics(values)) {
                let is_close = |found: f64| (found - expected).abs() <= 4e-16 * expected.abs();
                let is_right =
                    found.parse().map_or(expected.is_nan() && found.is_empty(), is_close);
                assert!(is_right, "{key:?}: {found} for {expected}");
            }
        }
    }
}

#[test]
fn counts_and_statistics_are_those_of_a_plain_table() {
    check(&WITHOUT_JAVA, &[4, 12]);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn counts_and_statistics_are_those_of_a_plain_table_on_hadoop() {
    check(&ON_HADOOP, &[12]);
}

/// NIST's NumAcc3 has a mean of 1000000.2 and a deviation of exactly 0.1, which sums of floats miss.
#[test]
fn the_deviation_is_exact_where_floats_are_not() {
    let sandbox =
        Sandbox::with("in", "1000000.2\n".to_owned() + &"1000000.1\n1000000.3\n".repeat(500));
    let figures = sandbox.run("mrp mean in --stat mean,stddev,median,distinct");
    assert_eq!(figures, "all\t1000000.2\t0.1\t1000000.2\t3\n");
}

#[test]
fn top_ranks_by_the_figure_after_a_key_of_several_columns() {
    let sandbox = Sandbox::with("in.csv", "a,b,n\nx,9,1\nx,9,5\ny,1,7\nz,2,3\nz,2,4\nz,2,5\n");
    assert_eq!(sandbox.run("mrp count in.csv --by a,b --top 1"), "z\t2\t3\n");
    assert_eq!(sandbox.run("mrp mean in.csv --key a,b --value n --top 1"), "y\t1\t7.0\n");
    let steadiest =
        sandbox.run("mrp mean in.csv --key a --value n --stat stddev --top 3 | tail -n 2");
    assert_eq!(steadiest, "z\t1.0\ny\t\n");
}

#[test]
fn whole_rows_lose_no_line_and_gain_no_header() {
    let kinds = "sex\tport\n".to_owned() + &"male\tcork\nfemale\tcork\n".repeat(9);
    let cases = [
        ("New York\nLos Angeles\nNew York\n", "count", "Los Angeles\t1\nNew York\t2\n"),
        ("city\nNew York\nNew York\n", "count --header yes", "New York\t2\n"),
        ("a b c\n\n# d\na b c\ne f\n", "distinct", "# d\na b c\ne f\n"),
        ("a 1\nb 2\na 3\n", "count --by 1", "a\t2\nb\t1\n"),
        ("word\nthe\nword\n", "count --by word", "the\t1\nword\t1\n"),
        ("k\n\"\"\nx\n", "count --by k", "\t1\nx\t1\n"),
        ("year\n3\n10\n", "sort", "3\n10\n"),
        ("column_1\tcolumn_2\nx\ty\n", "sort", "x\ty\n"),
        ("a\t1\t\nb\t2\t\n", "sort", "a\t1\t\nb\t2\t\n"),
        ("{\"id\":1,\"a, b\":\"x\",\"007\":2}\n", "sort", "1\tx\t2\n"),
        ("ip\tv\n192.168.100.200\t1.250\n1.1.1.1\t30\n", "sort --by v --columns v", "1.250\n30\n"),
        ("k,v\na,NA\nb,NA\nc,9\n", "sort --by v", "!--missing"),
        ("name\nLi, Q\nNg, P\n", "sort", "!--separator none"),
        ("name\tage\nann\t3\nbob\tunknown\ncy\t4\n", "sort", "!--header"),
        ("ann\tunknown\nbob\t3\ncy\t4\n", "sort --by 2 --missing unknown", "!--header"),
        (&kinds, "count", "!--header"),
    ];
    for (file, job, expected) in cases {
        let (sandbox, line) = (Sandbox::with("in", file), format!("mrp {job} in"));
        match expected.strip_prefix('!') {
            Some(advice) => assert!(sandbox.error(&line).contains(advice), "{file:?}"),
            None => assert_eq!(sandbox.run(&line), expected, "{file:?}"),
        }
    }
}
