//! Which columns of a table hold an edge.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::GraphOptions;
use super::words::is_whole_number;
use crate::input::layout::{Kind, Layout, Want};
use crate::input::propose::{Line, Sample, position};
use crate::input::values::is_number;
use crate::input::{Column, Separator};
use crate::task::Text;

/// The standard names of the columns, as a whole cell or as its first word.
const SOURCES: [&str; 9] =
    ["source", "src", "from", "origin", "start", "tail", "parent", "follower", "u"];
const TARGETS: [&str; 10] =
    ["target", "dst", "to", "destination", "dest", "end", "head", "child", "followee", "v"];
const WEIGHTS: [&str; 7] = ["weight", "cost", "length", "distance", "dist", "value", "w"];
const CAPACITIES: [&str; 5] = ["capacity", "cap", "weight", "value", "w"];

/// The columns that the options name. `nodes` is what the first two hold.
pub fn wants(options: &GraphOptions, nodes: Kind) -> Vec<Want> {
    let end = |option, given: &Option<Column>, default| {
        Want::new(
            option,
            given.as_ref(),
            default,
            if given.is_some() { Kind::Key } else { nodes.clone() },
        )
    };
    let others = [
        ("weight", &options.weight, Kind::Number),
        ("type-column", &options.type_column, Kind::Text),
    ];
    let others = others
        .into_iter()
        .filter_map(|(option, given, kind)| Some(Want::given(option, given.as_ref()?, kind)));
    [end("from", &options.from, 1), end("to", &options.to, 2)].into_iter().chain(others).collect()
}

/// The columns that are called one of `words` or, failing that, start with one. A word that is
/// listed earlier comes first.
fn named(names: &[String], words: &[&str]) -> Vec<usize> {
    let bare = names.iter().map(|name| name.trim_start_matches(['#', ' ', ':'])).collect_vec();
    let first_word = |name: &str, word: &str| {
        word.len() > 1
            && name
                .split([' ', '_', '.', '('])
                .next()
                .is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    let find = |is_called: &dyn Fn(&str, &str) -> bool| {
        let columns = |word| bare.iter().positions(move |name| is_called(name, word));
        words.iter().copied().flat_map(columns).collect_vec()
    };
    Some(find(&str::eq_ignore_ascii_case))
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| find(&first_word))
}

pub fn named_ends(names: &[String]) -> Option<[usize; 2]> {
    Some([*named(names, &SOURCES).first()?, *named(names, &TARGETS).first()?])
}

/// The columns of the two nodes, unless the header or the rows leave room for others.
fn usual_ends(names: &[String], sample: &Sample) -> Option<[usize; 2]> {
    let is_called = |at: usize, words: &[&str]| named(&names[at..=at], words) == [0];
    // A data frame or a database numbers its rows in a first column.
    let first = usize::from(
        names.len() > 2 && !names[2].is_empty() && is_called(0, &["", "index", "edge"]),
    );
    if let Some(ends) = named_ends(names) {
        // A start may be a time, and a head is either end of an arrow.
        let is_vague = is_called(ends[0], &["start", "tail"]);
        return (ends == [first, first + 1] || !is_vague)
            .then_some(ends)
            .filter(|_| !is_vague || named(names, &SOURCES).len() == 1);
    }
    let others =
        (first..names.len()).filter(|&at| !names[at].is_empty() && !is_called(at, &WEIGHTS));
    if others.clone().count() <= 2 {
        return Some(others.collect_array().unwrap_or([first, first + 1]));
    }
    let cells =
        |at| sample.rows.iter().map(move |row| row.cell(at)).filter(|cell| !cell.is_empty());
    let share_nodes = |[a, b]: [usize; 2]| cells(a).any(|cell| cells(b).contains(&cell));
    let is_plain = !is_called(0, &["id"])
        && sample.separator() != Separator::Json
        && (share_nodes([first, first + 1])
            || !others.take(6).array_combinations().any(share_nodes));
    is_plain.then_some([first, first + 1])
}

/// Chooses the columns that the options leave open.
pub fn choose(
    layout: &mut Layout,
    sample: &Sample,
    options: &GraphOptions,
    is_weighted: bool,
) -> Result<()> {
    let names = layout.names.clone().unwrap_or_default();
    if !layout.wants[..2].iter().all(|want| want.is_given) {
        let Some(usual) = usual_ends(&names, sample) else {
            bail!("which of the columns {names:?} hold the nodes? Give --from and --to")
        };
        for (want, usual) in layout.wants.iter_mut().zip(usual).filter(|(want, _)| !want.is_given) {
            want.column = sample.column(usual);
        }
    }
    let (from, to) = (&layout.wants[0].column, &layout.wants[1].column);
    ensure!(
        from != to || sample.rows.is_empty() && names.is_empty(),
        "both nodes would come from column {from}: give --from and --to"
    );
    let has = |layout: &Layout, option| !layout.cells_of(option).is_empty();
    if let Some(at) = position(&names, "type").filter(|_| !has(layout, "type-column")) {
        layout.wants.push(Want::given("type-column", &sample.column(at), Kind::Text));
    }
    if is_weighted && !has(layout, "weight") {
        let width = if names.is_empty() {
            sample.rows.iter().map(|row| row.reach()).max().unwrap_or(0)
        } else {
            names.len()
        };
        let is_free = |&at: &usize| {
            names.get(at).is_none_or(|name| !name.is_empty())
                && layout.wants.iter().all(|want| want.column != sample.column(at))
        };
        let has_digits = |&at: &usize| {
            sample.rows.iter().any(|row| row.cell(at).contains(|sign: char| sign.is_ascii_digit()))
        };
        let numbers_rows = named(&names, &["index", "edge", "id"]).contains(&0);
        let mut free = (usize::from(numbers_rows)..width).filter(is_free);
        let is_no_length = |at| named(&names, &["timestamp", "date", "year", "id"]).contains(&at);
        let usual = if options.has_capacities { &CAPACITIES[..] } else { &WEIGHTS };
        let weight = match (named(&names, usual).first(), free.clone().count()) {
            (Some(&at), _) => Some(at),
            _ if names.is_empty() => free.clone().find(has_digits).or(free.next()),
            (None, 0) => None,
            (None, 1) if !sample.rows.is_empty() && !free.clone().any(is_no_length) => {
                free.find(has_digits)
            }
            _ => bail!("give --weight with one of the columns {names:?}"),
        };
        layout
            .wants
            .extend(weight.map(|at| Want::given("weight", &sample.column(at), Kind::Number)));
    }
    Ok(())
}

/// Without a header, a third column must be plainly no node, or else the second may be a relation.
pub fn check_third_column(sample: &Sample) -> Result<()> {
    let cells = |column| {
        sample.rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    };
    let are_numbers = |column| {
        2 * cells(column).filter(|cell| is_whole_number((*cell).into())).count()
            > cells(column).count()
    };
    let is_value = |cell: &str| {
        is_number(cell.as_bytes())
            || cell.starts_with(|first: char| first.is_ascii_digit() || first == '#')
    };
    let is_in_doubt = match (are_numbers(0), are_numbers(1)) {
        (true, true) => false,
        (true, false) if are_numbers(2) => {
            cells(1).unique().count() < 20 && cells(2).any(|cell| cells(0).contains(&cell))
        }
        _ => 2 * cells(2).filter(|cell| !is_value(cell)).count() > cells(2).count(),
    };
    match sample.rows.iter().find(|row| row.reach() > 2).filter(|_| is_in_doubt) {
        None => Ok(()),
        Some(row) => bail!(
            "{} may be an edge and its label, a relation between two nodes, or a node and its \
             neighbours: give --format edges, --from 1 --to 3, or --format adjacency",
            row.shown()
        ),
    }
}

/// Whether two cells are standard names of the two nodes, in either order.
#[inline]
pub fn are_usual_ends(one: Text, other: Text) -> bool {
    let is_among = |cell: &[u8], words: &[&str]| {
        words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
    };
    is_among(&one, &SOURCES) && is_among(&other, &TARGETS)
        || is_among(&one, &TARGETS) && is_among(&other, &SOURCES)
}

/// Whether a row such as `start,end` shares a node with an ordinary edge, and so is one itself.
pub fn has_header_words_as_nodes(pairs: &[Line]) -> bool {
    let is_like_header = |row: &&Line| are_usual_ends(row.cell(0).into(), row.cell(1).into());
    let (like_header, others): (Vec<_>, Vec<_>) = pairs.iter().partition(is_like_header);
    let mut words = like_header.iter().flat_map(|row| &row.cells);
    words.any(|word| others.iter().any(|row| row.cells.contains(word)))
}
