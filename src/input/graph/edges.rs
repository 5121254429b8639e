//! Edge lists: tables with an edge in each row.

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::names::NodeNames;
use super::reader::Rules;
use super::words::{before_attributes, before_comment, is_comment, is_whole_number};
use super::{GraphLayout, GraphOptions, Item};
use crate::input::layout::{Kind, Layout, Want};
use crate::input::propose::{Sample, position};
use crate::input::values::{NumberStyle, is_number};
use crate::input::{Column, Decimal, Row, Rows, Separator, Width};
use crate::task::{Text, short_number};

/// The standard names of the columns, as a whole cell or as its first word.
const SOURCES: [&str; 9] =
    ["source", "src", "from", "origin", "start", "tail", "parent", "follower", "u"];
const TARGETS: [&str; 10] =
    ["target", "dst", "to", "destination", "dest", "end", "head", "child", "followee", "v"];
const WEIGHTS: [&str; 7] = ["weight", "cost", "length", "distance", "dist", "value", "w"];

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

/// The first column that is called one of `words` or, failing that, starts with it.
fn named(names: &[String], words: &[&str]) -> Option<usize> {
    let first_words = names.iter().map(|name| {
        let name = name.trim_start_matches(['#', ' ', ':']);
        name.split([' ', '_', '.', '('])
            .next()
            .filter(|word| word.len() > 1)
            .unwrap_or(name)
            .to_owned()
    });
    let first_words = first_words.collect_vec();
    [names, &first_words]
        .into_iter()
        .cartesian_product(words)
        .find_map(|(names, word)| position(names, word))
}

pub fn named_ends(names: &[String]) -> Option<[usize; 2]> {
    Some([named(names, &SOURCES)?, named(names, &TARGETS)?])
}

/// Chooses the columns that the options leave open.
pub fn choose_columns(layout: &mut Layout, sample: &Sample, is_weighted: bool) -> Result<()> {
    let names = layout.names.clone().unwrap_or_default();
    // A data frame or a database numbers its rows in a first column.
    let numbers_rows = names.len() > 2
        && !names[2].is_empty()
        && ["", "id", "index", "edge", "edge_id"]
            .iter()
            .any(|label| names[0].eq_ignore_ascii_case(label));
    let usual = named_ends(&names).unwrap_or(if numbers_rows { [1, 2] } else { [0, 1] });
    for (want, usual) in layout.wants.iter_mut().zip(usual).filter(|(want, _)| !want.is_given) {
        want.column = sample.column(usual);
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
        let mut free = (usize::from(numbers_rows)..width).filter(is_free);
        let weight = match (named(&names, &WEIGHTS), free.clone().count()) {
            (Some(at), _) => Some(at),
            _ if names.is_empty() => free.next(),
            (None, 0) => None,
            (None, 1) if !sample.rows.is_empty() => free.find(has_digits),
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

/// Reads the rows of an edge list.
pub struct EdgeRows {
    pub rows: Rows,
    /// Set where a line of two numbers around it is surely an edge.
    bare_separator: Option<u8>,
    cells: Cells,
}

/// Where the parts of an edge stand in a row.
struct Cells {
    ends: [usize; 2],
    weight: Option<usize>,
    kind: Option<usize>,
    width: Width,
    separator: Separator,
    has_header: bool,
    /// Whether the columns are sure to be nodes, however odd they look.
    is_sure: bool,
    numbers: NumberStyle,
}

impl EdgeRows {
    pub fn new(
        GraphLayout { rows: layout, options, names, .. }: &GraphLayout,
        starts_file: bool,
    ) -> Self {
        let cells = Cells {
            ends: [layout.cell_of(0), layout.cell_of(1)],
            weight: layout.cells_of("weight").pop(),
            kind: layout.cells_of("type-column").pop(),
            width: layout.width,
            separator: layout.dialect.separator,
            has_header: !layout.ignored.is_empty(),
            is_sure: !layout.ignored.is_empty() && layout.dialect.separator != Separator::Spaces,
            numbers: layout.numbers(),
        };
        let is_bare = (cells.width.least..=cells.width.most).contains(&2)
            && (cells.ends, cells.weight) == ([0, 1], None)
            && *names >= NodeNames::Numbers
            && options.edge_count.is_none()
            && !options.bipartite
            && !layout
                .ignored
                .iter()
                .any(|row| row.starts_with(|first: char| first.is_ascii_digit()));
        let bare_separator = match cells.separator {
            Separator::Byte(byte) => Some(byte),
            separator => (separator == Separator::Spaces).then_some(b' '),
        };
        // A lone node is a row too, so the width is checked here.
        let rows = Rows::new(Layout { width: Width::ANY, ..layout.clone() }, starts_file);
        Self { rows, bare_separator: bare_separator.filter(|_| is_bare), cells }
    }

    /// Most published graphs are only such lines, and they need none of a table's checks.
    #[inline(always)]
    pub fn two_numbers<'a>(&self, line: Text<'a>) -> Option<[Text<'a>; 2]> {
        let (from, to) = line.split_once(self.bare_separator?)?;
        short_number(from)
            .and(short_number(to))
            .filter(|_| self.rows.is_at_start_of_row())
            .map(|_| [from, to])
    }

    #[inline]
    pub fn read(
        &mut self,
        line: Text,
        rules: &mut Rules,
        take: &mut impl FnMut(Item),
    ) -> Result<()> {
        let (cells, names) = (&self.cells, rules.names);
        let is_plain = line.first().is_some_and(u8::is_ascii_alphanumeric)
            && line.last().is_some_and(|&last| last > b' ' && last != b'}')
            && line.position(b'#').is_none();
        let (line, attributes) = match is_plain || !self.rows.is_at_start_of_row() {
            true => (line, None),
            false => bare_edge(line, cells.separator, names),
        };
        let Some(row) = self.rows.cut(line)? else { return Ok(()) };
        if row.len() != cells.width.most && !cells.is_edge(row, line)? {
            let is_name = row.len() == 1 && !line.starts_with(b"#");
            return if is_name { cells.lone_node(row.cell(0)?, names).map(take) } else { Ok(()) };
        }
        let (from, to) =
            (names.check(row.cell(cells.ends[0])?, cells.is_sure)?, row.cell(cells.ends[1])?);
        if !from[0].is_ascii_digit() {
            names.check_ends(from, to)?;
            if names != NodeNames::Any
                && (cells.has_header && are_usual_ends(from, to) || from[0] == b'#')
            {
                cells.check_odd_row(row, from)?;
            }
        }
        if to.is_empty() {
            let mut later = row.cells().skip(cells.ends[0].max(cells.ends[1]) + 1);
            ensure!(later.all(Text::is_empty), "this edge has no second node");
            take(Item::Node(from));
            return Ok(());
        }
        rules.edges += 1;
        let weight = || match cells.weight {
            Some(column) => Some(row.cell(column).and_then(|cell| cells.numbers.read(cell))),
            None => attributes.and_then(weight_among),
        };
        let kind = cells.kind.and_then(|column| row.get(column));
        let is_mutual =
            kind.is_some_and(|kind| kind.trim_ascii().eq_ignore_ascii_case(b"undirected"));
        take(rules.edge([from, names.check(to, cells.is_sure)?], weight, is_mutual)?);
        Ok(())
    }
}

/// A line without its comment, and apart from its NetworkX attributes.
#[inline(never)]
pub fn bare_edge(
    line: Text<'_>,
    separator: Separator,
    names: NodeNames,
) -> (Text<'_>, Option<Text<'_>>) {
    if [Separator::Json, Separator::Log].contains(&separator) {
        (line, None)
    } else if is_comment(line) || names <= NodeNames::Numbers && line.starts_with(b"#") {
        (Text::EMPTY, None)
    } else {
        let line = before_comment(line, separator == Separator::Spaces);
        before_attributes(line).map_or((line, None), |(edge, attributes)| (edge, Some(attributes)))
    }
}

fn weight_among(attributes: Text) -> Option<Result<Decimal>> {
    let weight = || {
        let (_, rest) = attributes.split_once_str("'weight':")?;
        Some(Text::from(rest[..rest.find_byteset(",}")?].trim_ascii()))
    };
    (attributes.len() > 2)
        .then(|| weight().context("NetworkX's attributes have none called weight")?.parse())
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

impl Cells {
    /// For a row of an unusual width. False for a lone node, and for a comment such as `#note`.
    #[inline]
    fn is_edge(&self, row: Row, line: Text) -> Result<bool> {
        let Width { least, most } = self.width;
        let mut extra = row.cells().skip(most).filter(|cell| !cell.is_empty());
        let fits = row.len() >= least && extra.next().is_none_or(|cell| cell.starts_with(b"# "));
        ensure!(
            fits || row.len() == 1 || line.starts_with(b"#"),
            "this line has {} fields where the edges above have {}; if a line is a node and its \
             neighbours, give --format adjacency, and if it is one edge, --format edges or --width any",
            row.len(),
            self.width
        );
        Ok(fits && row.len() > 1)
    }

    #[cold]
    fn lone_node<'a>(&self, cell: Text<'a>, names: NodeNames) -> Result<Item<'a>> {
        let name = cell.trim_ascii();
        ensure!(
            name.find_byteset(" \t,;|<>").is_none() && !name.contains_str("--"),
            "this line lacks the separator of the edges, which --separator sets, or has a sign \
             between its nodes"
        );
        let name = names.check(cell, self.is_sure)?;
        names.check_ends(name, name).map(|()| Item::Node(name))
    }

    /// With a weight, `start,end,5` is an edge. Between spaces, `#a b` is as often a comment.
    #[cold]
    fn check_odd_row(&self, row: Row, from: Text) -> Result<()> {
        if from[0] == b'#' {
            ensure!(
                self.separator != Separator::Spaces,
                "this line may be a comment or an edge from {from:?}: put a space after the #, or \
                 give --node-names any"
            );
            return Ok(());
        }
        ensure!(
            row.cells().any(|cell| is_number(&cell)),
            "this looks like a second header, unlike the first: give the files one by one or, if \
             it is an edge, give --format edges"
        );
        Ok(())
    }
}
