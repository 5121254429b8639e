//! `mrp diff`.

use std::collections::BTreeMap;

use itertools::Itertools;
use predicates::str::contains;

use crate::support::{Sandbox, sorted};

#[test]
fn order_parts_trailing_tabs_and_the_way_of_saving_do_not_matter() {
    let sandbox = Sandbox::with("out/part-00000", "é\t\t\nb\t2\n");
    sandbox.write("out/part-00001", "a\t1");
    sandbox.write("out/_SUCCESS", "not a record");
    sandbox.write("out/.part-00000.crc", "nor this");
    let text = "\u{feff}a\t1\t\r\n\r\n  \r\nb\t2\r\né\r\n";
    sandbox.write("windows.txt", text);
    sandbox.write("utf16.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec());
    sandbox.run("gzip <windows.txt >packed.gz");
    for other in ["windows.txt", "utf16.txt", "packed.gz", "'out/part-*'", "- <windows.txt"] {
        sandbox.shell(&format!("mrp diff out {other}")).assert().success().stdout("").stderr("");
    }
}

#[test]
fn it_exits_as_diff_does() {
    let sandbox = Sandbox::with("a", "k\t2\nsame\nsame\n");
    sandbox.write("b", "same\nk\t1\n");
    let differing = sandbox.mrp(&["diff", "a", "b"]).assert().code(1);
    differing
        .stdout("< k\t2\n> k\t1\n< same\n")
        .stderr("2 of 3 lines only in a; 1 of 2 lines only in b\n");
    sandbox.mrp(&["diff", "-q", "a", "b"]).assert().code(1).stdout("").stderr("");
    sandbox.mrp(&["diff", "a", "c"]).assert().code(2).stderr(contains("c: no such file"));
    sandbox.mrp(&["diff", "-", "-"]).assert().code(2);
    sandbox.mrp(&["diff", "a", "b", "--tolerance", "nan"]).assert().code(2);
    sandbox.write("long", (0..100_000).join("\n"));
    sandbox.shell("mrp diff long b | head -n 1").assert().code(1).stdout("< 0\n").stderr("");
}

#[test]
fn a_tolerance_pairs_lines_that_rounding_has_put_in_another_order() {
    let sandbox = Sandbox::with("a", "k\t9.9999\t1\nk\t10\t2\nk\t-5\t3\nbig\t1e9\n");
    sandbox.write("b", "k\t10.0001\t1\nk\t9.9998\t2\nk\t-5.0\t3\nbig\t1000000001\n");
    let run = |options: &str| sandbox.shell(&format!("mrp diff a b {options}")).assert();
    run("--tolerance 0.001").code(1).stdout("< big\t1e9\n> big\t1000000001\n");
    run("--relative-tolerance 1e-4").success();
    run("--relative-tolerance 1e-6").code(1).stderr(contains("2 of 4 lines only in a"));
}

#[test]
fn it_agrees_with_counting_the_lines() {
    let sandbox = Sandbox::new();
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut surplus = BTreeMap::<String, i32>::new();
        for (name, sign) in [("a", 1), ("b", -1)] {
            let count = random.usize(..1500);
            let lines = (0..count).map(|_| format!("k{}\t{}", random.u8(..3), random.u16(..400)));
            let lines = lines.collect_vec();
            lines.iter().for_each(|line| *surplus.entry(line.clone()).or_default() += sign);
            sandbox.write(name, lines.join("\n"));
        }
        let shown = |(line, count): (&String, &i32)| {
            format!("{} {line}\n", if *count > 0 { '<' } else { '>' })
                .repeat(count.unsigned_abs() as usize)
        };
        let expected = sorted(&surplus.iter().map(shown).join(""));
        for options in ["", "--tolerance 0.5"] {
            assert_eq!(sorted(&sandbox.run(&format!("! mrp diff a b {options}"))), expected);
        }
    }
}

#[test]
fn json_keys_may_come_in_any_order_and_spaces_count_unless_told() {
    let sandbox = Sandbox::with("a", "k\t{\"x\": 1, \"y\": 0.5}\nk\t{\"x\": 2}\nm\t1\t2\n");
    sandbox.write("b", "m 1  2 \nk\t{\"x\":2}\nk\t{\"y\":0.5,\"x\":1}\n");
    for tolerance in ["", "--tolerance 0.1"] {
        assert_eq!(sandbox.run(&format!("! mrp diff a b {tolerance}")), "< m\t1\t2\n> m 1  2 \n");
        sandbox.run(&format!("mrp diff a b --spaces-as-tabs {tolerance}"));
    }
}
