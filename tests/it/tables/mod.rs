//! Counting, joining and sorting tables, and results as files.

mod count;
mod files;
mod join;
mod sort;

use fastrand::Rng;
use itertools::Itertools;

type Row = Vec<String>;

/// Each engine, with several splits and reducers where it has them.
const WITHOUT_JAVA: [&str; 2] = ["--engine pipe", "--split-size 300 --reducers 3"];
const ON_HADOOP: [&str; 1] = ["--engine hadoop --split-size 600 --reducers 3"];

/// Cells that a careless program would cut, trim, glue or mistake for something else.
const AWKWARD: [&str; 12] = [
    "",
    "a",
    "A",
    "a b",
    "a, b",
    "say \"hi\"",
    "two\nlines",
    "tab\there",
    " padded ",
    "Köln 東京",
    "$",
    "a key of more than sixteen bytes",
];

fn awkward(random: &mut Rng, kinds: usize) -> String {
    AWKWARD[random.usize(..kinds)].into()
}

fn csv(header: &[&str], rows: &[Row]) -> String {
    let quoted = |cell: &String| match cell.contains([',', '"', '\n', '\t', ' ']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    let lines = rows.iter().map(|row| row.iter().map(quoted).join(",") + "\n");
    header.join(",") + "\n" + &lines.collect::<String>()
}

fn json_lines(header: &[&str], rows: &[Row]) -> String {
    let member = |(name, cell): (&&str, &String)| format!("{name:?}:{}", serde_json::json!(cell));
    rows.iter()
        .map(|row| format!("{{{}}}\n", header.iter().zip(row).map(member).join(",")))
        .collect()
}

/// The rows as a job prints them.
fn printed(rows: impl IntoIterator<Item = Row>) -> String {
    let shown = |cell: &String| cell.replace('\t', "␉").replace('\n', "␊");
    rows.into_iter().map(|row| row.iter().map(shown).join("\t") + "\n").collect()
}
