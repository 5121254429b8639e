//! Mappers whose tables outgrow the processor's cache, where updates wait in a queue, and then
//! their budget, which empties them with updates still waiting.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::support::Sandbox;

const KEYS: usize = 90_000;
const ONE_TASK: &str = "--split-size 100000000 --reducers 1";

/// Short, long with a shared start, and now and then too long for the queue.
fn key(number: usize) -> String {
    match number {
        _ if number.is_multiple_of(999) => format!("{}{number}", "z".repeat(1500)),
        _ if number.is_multiple_of(3) => format!("averylongsharedbeginning{number}"),
        _ => format!("k{number}"),
    }
}

fn keys() -> impl Iterator<Item = String> {
    let mut random = fastrand::Rng::with_seed(0);
    (0..2 * KEYS).map(move |_| key(random.usize(..KEYS)))
}

#[test]
fn counts_are_those_of_a_plain_map() {
    let sandbox =
        Sandbox::with("text", keys().chunks(7).into_iter().map(|mut it| it.join(" ")).join("\n"));
    let counts: BTreeMap<_, _> = keys().counts().into_iter().collect();
    let expected = counts.iter().map(|(key, count)| format!("{key}\t{count}\n")).join("");
    for mebibytes in [150, 8] {
        let counted =
            sandbox.run(&format!("mrp wordcount text {ONE_TASK} --combine-memory {mebibytes}"));
        assert!(counted == expected, "{mebibytes} MiB");
    }
}

#[test]
fn sums_and_ranges_are_those_of_plain_integers() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut table, mut values) = (String::new(), BTreeMap::<_, Vec<i128>>::new());
    for key in keys() {
        let value =
            i128::from(random.i8(..)) * [1, 1, 10_i128.pow(16), 10_i128.pow(25)][random.usize(..4)];
        table += &format!("{key}\t{value}{}\n", ["", ".0", ".000"][random.usize(..3)]);
        values.entry(key).or_default().push(value);
    }
    let sandbox = Sandbox::with("table", table);
    let figure = |stat, values: &[i128]| match stat {
        "count" => values.len() as i128,
        "sum" => values.iter().sum(),
        _ => *values.iter().max().unwrap(),
    };
    for (stats, mebibytes) in [(["count", "sum"], 150), (["sum", "max"], 12)] {
        let line = |(key, values): (&String, &Vec<i128>)| {
            format!("{key}\t{}\n", stats.map(|stat| figure(stat, values)).iter().join("\t"))
        };
        let options = format!("--stat {} --combine-memory {mebibytes}", stats.join(","));
        let found = sandbox.run(&format!("mrp mean table {ONE_TASK} {options}"));
        assert!(found == values.iter().map(line).join(""), "{options}");
    }
}

#[test]
fn the_first_predecessor_wins_a_tie_between_paths() {
    let leaves = || (0..KEYS / 2).map(key);
    let hubs = ["hub1", "hub2", "hub3"];
    let to_leaves = leaves().cartesian_product(hubs).map(|(leaf, hub)| format!("{hub}\t{leaf}\n"));
    let graph = hubs.map(|hub| format!("root\t{hub}\n")).join("") + &{ to_leaves }.join("");
    let sandbox = Sandbox::with("graph", graph);
    let paths = sandbox.run(&format!(
        "mrp bfs graph --source root --paths --method rounds {ONE_TASK} | grep -v '^[hr]'"
    ));
    assert!(
        paths == leaves().sorted().map(|leaf| format!("{leaf}\t2\troot\thub1\t{leaf}\n")).join("")
    );
}
