//! Random tables and graphs in every dialect, with one revealing row anywhere in them. A job gives
//! the right result or a refusal that names the cause, and never a third thing.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use itertools::Itertools;

use crate::support::Sandbox;

/// More cases are run with `MRP_DIALECT_CASES=2000`.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("MRP_DIALECT_CASES").map_or(30, |count| count.parse().unwrap())
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

struct Case {
    file: String,
    command: String,
    /// `None` for a damaged file, which must be refused.
    expected: Option<String>,
}

/// Runs each case in a bare pipe's engine and in several splits.
fn check(make: fn(&mut Rng) -> Case) {
    let (mut right, mut readable, mut wrong) = (0, 0, Vec::new());
    for seed in seeds() {
        let Case { file, command, expected } = make(&mut Rng::with_seed(seed));
        let sandbox = Sandbox::with("in", &file);
        let splits =
            format!("--split-size {} --reducers 2", file.len() / (2 + seed as usize % 4) + 1);
        let outcomes = ["--engine pipe", &splits].map(|engine| {
            let done = sandbox.shell(&format!("{command} in {engine}")).output().unwrap();
            let [printed, said] =
                [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
            let names_cause =
                said.contains(" --") && !said.contains("panicked") && printed.is_empty();
            match done.status.code() {
                Some(0) if expected.as_ref() == Some(&printed) => true,
                Some(1) if names_cause => {
                    println!(
                        "seed {seed}{}: {said}",
                        if expected.is_some() { ", readable" } else { "" }
                    );
                    false
                }
                _ => {
                    wrong.push(format!(
                        "seed {seed}: {command} {engine}\n{file:.300}\n{printed:.300}\n{said}"
                    ));
                    false
                }
            }
        });
        if outcomes[0] != outcomes[1] {
            wrong.push(format!("seed {seed}: only one engine reads it"));
        }
        readable += usize::from(expected.is_some());
        right += usize::from(outcomes[0]);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    println!("{right} of {readable} readable files were read");
    assert!(10 * right >= 8 * readable, "only {right} of {readable} were read");
}

/// A few rows, more than the sample, or far more than the head; and the place of the odd one.
fn size_and_place(random: &mut Rng, past_the_head: usize) -> (usize, usize) {
    let size = pick(random, &[6, 400, past_the_head]);
    (size, if random.bool() { size - 1 - random.usize(..size / 6) } else { random.usize(1..size) })
}

fn table(random: &mut Rng) -> Case {
    let separator = pick(random, &["\t", ",", ";", "|", "::", "  ", "json"]);
    let (is_json, is_spaced) = (separator == "json", separator == "  ");
    let (has_header, quotes_all) = (random.bool(), random.usize(..4) == 0);
    let mark = if is_json || random.bool() { "." } else { "," };
    let line = |cells: &[String]| {
        if is_json {
            let value = if cells[1].is_empty() { "null" } else { &cells[1] };
            return format!("{{\"k\":{:?},\"v\":{value},\"note\":{:?}}}", cells[0], cells[2]);
        }
        let quoted = |cell: &String| {
            let must = cell.contains([separator.as_bytes()[0].into(), '"', '\n'])
                || is_spaced && cell.is_empty();
            if must || quotes_all {
                format!("\"{}\"", cell.replace('"', "\"\""))
            } else {
                cell.clone()
            }
        };
        cells.iter().map(quoted).join(separator)
    };

    let (size, place) = size_and_place(random, 5000);
    let keys = [["a", "b", "é"], ["Gate 1 North", "Gate 2 East", "Bad Ems"], ["17", "4", "230"]];
    let (keys, note) = (
        pick(random, &keys),
        pick(random, &["x", "some words, 5; a|b"]).to_owned() + &"_".repeat(60),
    );
    let (mut lines, mut tenths, mut is_damaged) =
        (Vec::new(), BTreeMap::<String, u64>::new(), false);
    for index in 0..size {
        let whole = random.u64(1..1000);
        let mut cells = vec![pick(random, &keys).to_owned(), whole.to_string(), note.clone()];
        let mut value = Some(10 * whole);
        match if index == place { random.usize(..10) } else { 10 } {
            0 => (cells[1], value) = (format!("{whole}{mark}5"), Some(10 * whole + 5)),
            1 if !is_json => {
                let gap = if mark == "." { "," } else { "." };
                (cells[1], value) = (format!("1{gap}234{gap}567"), Some(12_345_670));
                lines.push(line(&[cells[0].clone(), format!("1{gap}000"), note.clone()]));
                *tenths.entry(cells[0].clone()).or_default() += 10_000;
            }
            2 => {
                cells[2] = format!("one{}\nend", "\nand more".repeat(pick(random, &[0, 3, 20_000])))
            }
            3 => cells[2] = format!("one\n{}\nend", line(&cells).replace('"', "")),
            4 => cells[0] = pick(random, &["#tag", "", "Total", "5\" disk, a;b|c"]).to_owned(),
            5 => (cells[1], value) = (String::new(), None),
            6 => (cells[1], is_damaged) = ("5 kg".to_owned(), true),
            7 if !is_json && (has_header || separator != "\t") => {
                cells.insert(1, "7".to_owned());
                is_damaged = true;
            }
            8 if has_header && !is_json => lines.push(line(&["k", "v", "note"].map(String::from))),
            _ => {}
        }
        lines.push(line(&cells));
        if let Some(value) = value {
            *tenths.entry(cells[0].clone()).or_default() += value;
        }
    }
    let mut command = "mrp mean --stat sum".to_owned();
    if has_header && !is_json {
        lines.insert(0, line(&["k", "v", "note"].map(String::from)));
        lines.splice(
            ..0,
            pick(random, &[&[][..], &["Sales of 2024", ""], &["# by shop, in euros"]])
                .iter()
                .map(|&title| title.into()),
        );
    }
    if (has_header || is_json) && random.bool() {
        command += " --key k --value v";
    }
    let sums = tenths.iter().map(|(key, tenths)| format!("{key}\t{}\n", *tenths as f64 / 10.0));
    let line_end = pick(random, &["\n", "\r\n"]);
    Case {
        file: lines.join(line_end) + line_end,
        command,
        expected: (!is_damaged).then(|| sums.collect()),
    }
}

#[test]
fn a_table_is_read_rightly_or_refused() {
    check(table);
}

/// Each node's neighbours, with their weights.
type Lists = Vec<(String, Vec<(String, u32)>)>;

fn graph(random: &mut Rng) -> Case {
    let dialect = pick(
        random,
        &[
            "edges",
            "edges",
            "edges",
            "json",
            "lists",
            "lists",
            "dictionary",
            "pairs",
            "dimacs",
            "mtx",
            "metis",
            "sym",
        ],
    );
    let is_numbered = ["dimacs", "mtx", "metis", "sym"].contains(&dialect) || random.bool();
    let (size, place) = size_and_place(random, if is_numbered { 30_000 } else { 6000 });
    let name = |node: usize| {
        if is_numbered { node.to_string() } else { format!("a_node_with_a_long_name_{node}") }
    };
    let mut lists: Lists =
        (1..=size).map(|node| (name(node), vec![(name(node + 1), random.u32(1..100))])).collect();
    let separator = pick(random, &["\t", " ", ",", ";"]);
    let mut extra_line = None;
    match random.usize(..5) {
        0 if !is_numbered && dialect == "edges" && separator != " " => {
            lists[place].1[0].0 = pick(random, &["New York", "#tag", "é's"]).to_owned();
            let odd = lists[place].1[0].0.clone();
            lists.insert(place + 1, (odd, vec![(name(1), 5)]));
        }
        1 if dialect == "edges" || dialect == "lists" => {
            extra_line = Some(("# a note, in passing", false))
        }
        2 if dialect == "edges" => extra_line = Some(("7 <- 5", true)),
        3 if ["dimacs", "mtx", "metis"].contains(&dialect) => extra_line = Some(("", true)),
        _ => lists[place].1.extend([(name(1), 7), (name(2), 8)].into_iter().take(place.min(3) - 1)),
    }
    let is_weighted =
        ["dictionary", "pairs"].contains(&dialect) || dialect != "metis" && random.bool();
    let is_mutual = ["metis", "sym"].contains(&dialect);
    let edges = || {
        lists
            .iter()
            .flat_map(|(from, list)| list.iter().map(move |(to, weight)| (from, to, weight)))
    };
    let weight = |before: &str, weight: &u32| {
        if is_weighted { format!("{before}{weight}") } else { String::new() }
    };
    let listed =
        |start: &str, between: &str, end: &str, entry: &dyn Fn(&(String, u32)) -> String| {
            lists
                .iter()
                .map(|(node, list)| {
                    format!("{node}{start}{}{end}", list.iter().map(entry).join(between))
                })
                .collect_vec()
        };

    let mut plain: BTreeMap<String, BTreeSet<(String, String)>> = BTreeMap::new();
    for (from, to, amount) in edges() {
        let [from, to] = [from, to].map(|name| name.replace(' ', "%20"));
        plain.entry(from.clone()).or_default().insert((to.clone(), weight(":", amount)));
        plain.entry(to).or_default().extend(is_mutual.then(|| (from, weight(":", amount))));
    }
    let (nodes, count) = (size + 1, edges().count());
    let (top, mut lines) = match dialect {
        "edges" => {
            let header = format!(
                "source{separator}target{}\n",
                if is_weighted { separator.to_owned() + "weight" } else { String::new() }
            );
            let rows = edges().map(|(from, to, amount)| {
                format!("{from}{separator}{to}{}", weight(separator, amount))
            });
            (if random.bool() { header } else { String::new() }, rows.collect_vec())
        }
        "json" => (
            String::new(),
            edges()
                .map(|(from, to, amount)| {
                    format!("{{\"from\":{from:?},\"to\":{to:?},\"weight\":{amount}}}")
                })
                .collect(),
        ),
        "lists" => {
            let (start, between, end) = pick(
                random,
                &[
                    (" ", " ", ""),
                    ("\t", " ", ""),
                    ("\t", ",", ""),
                    (": ", ", ", ""),
                    (" -> ", " ", ""),
                    ("\t[", ", ", "]"),
                ],
            );
            (
                String::new(),
                listed(start, between, end, &|(to, amount)| format!("{to}{}", weight(":", amount))),
            )
        }
        "dictionary" => {
            (String::new(), listed("\t{", ", ", "}", &|(to, amount)| format!("'{to}': {amount}")))
        }
        "pairs" => {
            (String::new(), listed("\t", "\t", "", &|(to, amount)| format!("{to},{amount}")))
        }
        "dimacs" => (
            format!("c roads\np sp {nodes} {count}\n"),
            edges().map(|(from, to, amount)| format!("a {from} {to} {amount}")).collect(),
        ),
        "mtx" => (
            format!("%%MatrixMarket matrix coordinate integer general\n{nodes} {nodes} {count}\n"),
            edges().map(|(from, to, amount)| format!("{from} {to} {amount}")).collect(),
        ),
        "metis" => (
            format!("{nodes} {count}\n"),
            (1..=nodes).map(|node| plain[&name(node)].iter().map(|(to, _)| to).join(" ")).collect(),
        ),
        _ => (
            "% sym weighted\n".to_owned(),
            edges()
                .map(|(from, to, amount)| format!("{from} {to}{}", weight(" ", amount)))
                .collect(),
        ),
    };
    match extra_line {
        Some(("", _)) => lines.truncate(place),
        Some((line, _)) => lines.insert(place, line.to_owned()),
        None => {}
    }
    let shown = plain.iter().map(|(node, list)| {
        format!("{node}\t{}\n", list.iter().map(|(to, weight)| format!("{to}{weight}")).join(" "))
    });
    let options = [(is_weighted, " --weighted"), (dialect == "metis", " --format metis")];
    Case {
        file: top + &lines.join("\n") + "\n",
        command: options
            .iter()
            .filter(|(is_set, _)| *is_set)
            .fold("mrp adjacency".to_owned(), |command, (_, option)| command + option),
        expected: extra_line.is_none_or(|(_, is_damage)| !is_damage).then(|| shown.collect()),
    }
}

#[test]
fn a_graph_is_read_rightly_or_refused() {
    check(graph);
}
