//! The mean against a plain reference and published answers, on every engine.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use crate::support::{ENGINES, Sandbox, build_examples, shared, sorted};

const ALL_STATS: &str = "--stat count,sum,min,max,mean";
const VERSIONS: [&str; 5] = [
    "--method values",
    "--combine none",
    "--combine none --combiner",
    "--combine task",
    "--combine task --combine-memory 0 --combiner",
];

/// Keys that a locale's `sort` interleaves, with amounts in cents.
fn sample() -> Vec<(String, i64)> {
    let mut random = fastrand::Rng::with_seed(12);
    let odd =
        ["resume", "résumé", "Resume", "a b", "ab", "Дом", "a key of more than 32 bytes in all"];
    let mut row = || {
        let key =
            odd.get(random.usize(..30)).map_or(format!("k{}", random.u32(..40)), |&key| key.into());
        (key, random.i64(-99_999_999..99_999_999) >> random.u32(..24))
    };
    (0..3000).map(|_| row()).collect()
}

fn as_table(rows: &[(String, i64)], separator: char) -> String {
    rows.iter()
        .map(|(key, cents)| format!("{key}{separator}{:.2}\n", *cents as f64 / 100.0))
        .collect()
}

/// Whole cents this small divide with one rounding, so plain floating point is exact here.
fn plain_stats(rows: &[(String, i64)]) -> String {
    let groups: BTreeMap<_, _> = rows.iter().cloned().into_group_map().into_iter().collect();
    let line = |(key, cents): (&String, &Vec<i64>)| {
        let (count, sum) = (cents.len(), cents.iter().sum::<i64>());
        let [min, max] =
            [cents.iter().min(), cents.iter().max()].map(|cents| *cents.unwrap() as f64 / 100.0);
        let mean = sum as f64 / (100 * count) as f64;
        format!("{key}\t{count}\t{}\t{min}\t{max}\t{mean:?}\n", sum as f64 / 100.0)
    };
    groups.iter().map(line).collect()
}

/// Two files of different layouts, so that later splits depend on what the driver settled.
fn check_versions(engine: &str) {
    let rows = sample();
    let sandbox =
        Sandbox::with("in/a.tsv", format!("shop\tcost\n{}", as_table(&rows[..1500], '\t')));
    let swapped = as_table(&rows[1500..], ';').replace('.', ",");
    let swapped = swapped.lines().map(|line| line.rsplit(';').join(";")).join("\r\n");
    sandbox.write("in/b.csv", format!("Sales, by 'shop'\r\n\r\nCost;Shop\r\n{swapped}"));
    for (version, reducers) in iproduct!(VERSIONS, [1, 3]) {
        let command = format!(
            "mrp mean in --key shop --value cost {ALL_STATS} --engine {engine} {version} --reducers {reducers} --split-size 9000"
        );
        assert_eq!(sandbox.run(&command), plain_stats(&rows), "{command}");
    }
}

#[test]
fn every_version_gives_the_reference() {
    ENGINES.into_iter().for_each(check_versions);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn every_version_gives_the_reference_on_hadoop() {
    check_versions("hadoop");
}

#[test]
#[ignore = "needs the en_US.UTF-8 locale"]
fn a_bare_pipe_is_right_in_a_locale_with_any_number_of_combiner_passes() {
    let sandbox = Sandbox::with("in.csv", as_table(&sample(), ','));
    for (version, passes) in iproduct!(["--method values", "--combine none", ""], 0..3) {
        let combiners = format!("sort | mean_combine {ALL_STATS} | ").repeat(passes);
        let command = format!(
            "export LC_ALL=en_US.UTF-8; mean_map {version} {ALL_STATS} <in.csv | {combiners}sort | mean_reduce {ALL_STATS}"
        );
        assert_eq!(sandbox.run(&command), plain_stats(&sample()), "{command}");
    }
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn the_plain_hadoop_command_is_right() {
    let printed = Sandbox::with("in.tsv", as_table(&sample(), '\t')).run(&format!(
        r#"hadoop jar "$HADOOP_STREAMING_JAR" -input in.tsv -output out -numReduceTasks 3 \
           -mapper 'mean_map {ALL_STATS}' -reducer 'mean_reduce {ALL_STATS}' >&2 && cat out/part-*"#
    ));
    assert_eq!(sorted(&printed), sorted(&plain_stats(&sample())));
}

/// Most rows of a block are cut in bulk, and the odd ones among them one by one.
#[test]
fn odd_rows_among_usual_ones_give_the_reference() {
    let mut random = fastrand::Rng::with_seed(14);
    let rows: Vec<_> = std::iter::repeat_n(sample(), 12).flatten().collect();
    for oddities in [1, 2, 4] {
        let line = |(key, cents): &(String, i64)| {
            let value = *cents as f64 / 100.0;
            match random.usize(..=oddities) {
                _ if random.usize(..50) > 0 => format!("{key},x,{value}\n"),
                0 => format!("\n{key},,{value:e},\n{key},x,\nk,note,v\n"),
                1 => {
                    format!("{key},{},{value}\n", "long".repeat(17_000 >> random.u32(..40).min(14)))
                }
                2 => format!("\"{key}\",\"x,y\",\"{value}\"\n"),
                3 => format!(" {key} ,5\" disk, {value}\n"),
                _ => format!("{key},\"x\n{key},x,1\n\"\"y\",{value}\n"),
            }
        };
        let sandbox =
            Sandbox::with("in.csv", format!("k,note,v\n{}", rows.iter().map(line).join("")));
        let printed = sandbox
            .run(&format!("mean_map --value v {ALL_STATS} <in.csv | mean_reduce {ALL_STATS}"));
        assert_eq!(printed, plain_stats(&rows), "{oddities}");
    }
}

#[test]
fn a_sum_outgrows_64_bits_unharmed() {
    let sandbox = Sandbox::with("in", "a\t9000000000000000000\nb\t1\nb\t.5\nb\t1e-30\n".repeat(3));
    let expected = "a\t27000000000000000000\nb\t4.500000000000000000000000000003\n";
    assert_eq!(sandbox.run("mean_map <in | mean_reduce --stat sum"), expected);
}

#[test]
fn no_order_of_extreme_values_changes_a_digit() {
    let values = ["1e308", "0.1", "-1E+308", "5e-324"];
    for order in values.iter().permutations(4).step_by(5) {
        let sandbox =
            Sandbox::with("in", order.iter().map(|value| format!("a {value}\n")).join(""));
        let sum = format!("0.1{}5", "0".repeat(322));
        assert_eq!(
            sandbox.run("mean_map <in | mean_reduce --stat sum,mean"),
            format!("a\t{sum}\t0.025\n")
        );
    }
}

#[test]
fn missing_values_are_left_out_and_counted() {
    let sandbox = Sandbox::with("in.csv", "k;v\nNA;1\nNA;\n;7\nNA;n/a\nNA;-200,0\nNA;2,5\nb;\n");
    let printed = sandbox.run("mrp mean in.csv --missing N/A,NA --missing -200 2>summary");
    assert_eq!(printed, "\t7.0\nNA\t1.75\n");
    assert!(sandbox.run("cat summary").contains("rows with a missing value: 4"));

    let error = sandbox.error("mrp mean in.csv");
    assert!(error.contains("in.csv, line 5") && error.contains("--missing"), "{error}");
    assert_eq!(sandbox.run("mrp mean in.csv --skip-bad-records"), "\t7.0\nNA\t-65.5\n");
    assert!(sandbox.error("mrp mean in.csv --missing -200,0").contains("one number or two"));
}

#[test]
fn headers_are_never_data() {
    let sandbox = Sandbox::with("a.csv", "\u{feff}Rain\r\ntown,2023,2024\r\nx,0,1\r\n");
    sandbox.write("b.csv", "\u{feff}Rain\r\ntown,2023,2024\r\nx,0,2\r\n");
    for command in [
        "mrp mean a.csv b.csv --key town --value 2024",
        "mrp mean a.csv b.csv --key town --value 2024 --split-size 5",
        "cat a.csv b.csv | mrp mean - --key town --value 3",
        "cat a.csv b.csv | mean_map --key town --value 3 | sort | mean_reduce",
    ] {
        assert_eq!(sandbox.run(command), "x\t1.5\n", "{command}");
    }
}

#[test]
fn a_quoted_cell_may_hold_anything() {
    let sandbox =
        Sandbox::with("in.csv", "k,v\n\"a\tb\nc,9\",1\n\"5\"\" disk\",\"1,200.5\"\n".repeat(20));
    assert_eq!(sandbox.run("mrp mean in.csv --split-size 100"), "5\" disk\t1200.5\na␉b␊c,9\t1.0\n");
}

#[test]
fn a_row_of_totals_is_never_added_to_its_parts() {
    for total in ["Total,5", "\"GRAND TOTAL:\",5"] {
        let sandbox = Sandbox::with("t.csv", format!("film,cost\nTotal Recall,1\nUp,4\n{total}\n"));
        let sum = "mrp mean t.csv --no-key --value cost --stat sum";
        assert_eq!(sandbox.run(sum), "all\t5\n");
        assert_eq!(sandbox.run(&format!("{sum} --keep-totals")), "all\t10\n");
        let headless = "tail -n +2 t.csv | mrp mean - --no-key --stat sum";
        assert!(sandbox.error(headless).contains("--ignore-row"));
        assert_eq!(sandbox.run(&format!("{headless} --ignore-row '{total}'")), "all\t5\n");
    }
}

#[test]
fn a_late_row_called_total_is_one_only_if_it_is_the_sum() {
    for (total, sum) in [(200_000, 200_000), (7, 200_007)] {
        let sandbox =
            Sandbox::with("t.csv", format!("k,v\n{}Total,{total}\n", "a,2\n".repeat(100_000)));
        let printed = sandbox.run("mrp mean t.csv --no-key --stat sum --split-size 150000");
        assert_eq!(printed, format!("all\t{sum}\n"));
        assert!(sandbox.error("mean_map --no-key <t.csv").contains("--keep-totals"));
    }
}

#[test]
fn the_header_may_stand_far_below_skipped_lines() {
    let sandbox = Sandbox::with("t", "some prose\n".repeat(30_000) + "k;v\na;1,5\n");
    assert_eq!(
        sandbox.run("mrp mean t --skip-lines 30000 --value v --split-size 99999"),
        "a\t1.5\n"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn columns_of_fixed_width_give_the_published_maximum() {
    let options = "--key c16-19 --value c88-92 --missing 9999 --stat count,min,max";
    let printed = Sandbox::new().run(&format!("mrp mean {} {options}", shared("ncdc/1901.gz")));
    assert_eq!(printed, "1901\t6564\t-333\t317\n");
}

#[test]
fn a_table_needs_no_key_and_no_rows() {
    let sandbox = Sandbox::with("one", "Heights of some trees\nm\n1\n2.5\n");
    assert_eq!(sandbox.run("mrp mean one"), "all\t1.75\n");
    assert_eq!(sandbox.run("mrp mean one --value m"), "all\t1.75\n");
    assert_eq!(sandbox.run("printf 'a,1\\nb,4\\n' | mrp mean - --no-key"), "all\t2.5\n");
    for empty in ["", "\\n", "k,v\\n"] {
        assert_eq!(sandbox.run(&format!("printf '{empty}' | mrp mean - --key k --value v")), "");
        assert_eq!(sandbox.run(&format!("printf '{empty}' | mrp mean -")), "");
    }
}

#[test]
fn top_ranks_by_the_mean_or_else_by_the_first_figure() {
    let sandbox = Sandbox::with("in", "a 2\na 2\nb 3\n");
    assert_eq!(sandbox.run("mrp mean in --stat sum,mean --top 1"), "b\t3\t3.0\n");
    assert_eq!(sandbox.run("mrp mean in --stat sum,max --top 1"), "a\t4\t2\n");
}

#[test]
fn wiring_that_would_be_wrong_says_why() {
    let sandbox = Sandbox::with("in.csv", "k,v\n".to_owned() + &"a,1\na,2\n".repeat(50));
    let stream =
        "mrp stream -D fs.local.block.size=100 -input in.csv -output out -reducer mean_reduce";
    let cases = [
        (format!("{stream} -mapper mean_map"), "--separator"),
        (
            format!("{stream} -mapper 'mean_map --separator , --value v'"),
            "give --value as a number",
        ),
        (
            format!("{stream} -mapper 'mean_map --separator ,' -combiner mean_reduce"),
            "mean of means",
        ),
        ("mean_map <in.csv | mean_reduce --stat max".to_owned(), "the same --stat"),
    ];
    for (command, message) in cases {
        let error = sandbox.error(&format!("rm -rf out; {command}"));
        assert!(error.contains(message), "{command}: {error}");
    }
}

#[test]
fn version_2_breaks_unless_its_combiner_runs_exactly_once() {
    build_examples();
    let sandbox = Sandbox::with("in", "a\t1\na\t2\n");
    let with_passes = |passes| {
        format!("cat in | {}wrong_mean_v2_reduce", "wrong_mean_v2_combine | ".repeat(passes))
    };
    assert!(sandbox.error(&with_passes(0)).contains("expected a sum and a count"));
    assert_eq!(sandbox.run(&with_passes(1)), "a\t1.5\n");
    assert!(sandbox.error(&with_passes(2)).contains("is not a number"));
}

#[test]
#[ignore = "needs ../shared"]
fn certified_means_come_out_to_every_digit() {
    let certified = [
        ("NumAcc1.txt", 60, "3\t10000002.0"),
        ("NumAcc2.txt", 60, "1001\t1.2"),
        ("NumAcc4.txt", 60, "1001\t10000000.2"),
        ("Michelso.txt", 60, "100\t299.8524"),
        ("PiDigits.txt", 60, "5000\t4.5348"),
        ("Lew.dat", 39, "200\t-177.435"),
    ];
    for ((name, prose, answer), is_told) in iproduct!(certified, [true, false]) {
        let skip = if is_told { format!("--skip-lines {prose}") } else { String::new() };
        let command =
            format!("mrp mean '{}' {skip} --stat count,mean", shared(&format!("nist-strd/{name}")));
        assert_eq!(Sandbox::new().run(&command), format!("all\t{answer}\n"), "{command}");
    }
}

/// The job's lines with each figure after the key rounded to `decimals`, halves upwards.
fn rounded(arguments: &str, decimals: usize) -> Vec<Vec<String>> {
    let round = |figure: &str| {
        let scaled: f64 = format!("{figure}e{decimals}").parse().unwrap();
        format!("{:.decimals$}", (scaled + 0.5).floor() / 10f64.powi(decimals as i32))
    };
    let fields = |line: &str| {
        let (key, figures) = line.split_once('\t').unwrap();
        std::iter::once(key.to_owned()).chain(figures.split('\t').map(round)).collect()
    };
    Sandbox::new().run(&format!("mrp mean {arguments}")).lines().map(fields).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_one_billion_row_samples_give_their_published_answers() {
    for name in ["1", "2", "3", "10", "boundaries", "complex-utf8", "rounding", "short"] {
        let file = |suffix| shared(&format!("1brc/measurements-{name}.{suffix}"));
        let lines = rounded(&format!("'{}' --stat min,mean,max", file("txt")), 1);
        let stations = lines.iter().map(|line| format!("{}={}", line[0], line[1..].join("/")));
        let published = std::fs::read_to_string(file("out")).unwrap();
        assert_eq!(format!("{{{}}}", { stations }.join(", ")), published.trim_end(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_tables_are_read_as_they_are() {
    let sitka = "ghcn-daily/sitka_weather_2021_full.csv";
    let cases = [
        (
            sitka,
            "--key NAME --value TMAX --stat count,mean,min,max",
            "SITKA AIRPORT, AK US 364 49.673077 17 78",
        ),
        (sitka, "--value TMIN --stat count,mean", "USW00025333 365 40.989041"),
        (
            "sensor-network/data.csv",
            "--key mote_id --value temperature",
            "1 28.141913 2 28.248780 3 27.109262 4 27.142102",
        ),
        (
            "air-quality/AirQualityUCI.csv",
            "--no-key --value T --stat count,mean",
            "all 9357 9.778305",
        ),
        (
            "air-quality/AirQualityUCI.csv",
            "--no-key --value T --missing -200 --stat count,mean,min,max",
            "all 8991 18.317829 -1.900000 44.600000",
        ),
    ];
    for (name, options, answer) in cases {
        let lines = rounded(&format!("'{}' {options} --split-size 20000", shared(name)), 6);
        assert_eq!(lines.concat().join(" ").replace(".000000", ""), answer);
    }
}
