//! Edge lists: tables with an edge in each row.

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::columns::are_usual_ends;
use super::names::NodeNames;
use super::reader::Rules;
use super::words::bare;
use super::{GraphLayout, Item};
use crate::input::layout::Layout;
use crate::input::propose::is_placeholder;
use crate::input::values::{NumberStyle, is_number};
use crate::input::{Decimal, Row, Rows, Separator, Width};
use crate::task::{Text, short_number};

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
        is_weighted: bool,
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
        let mut rows = Rows::new(Layout { width: Width::ANY, ..layout.clone() }, starts_file);
        if let Some(json) = &mut rows.cutter.json {
            // A field that comes late may be the weight.
            json.refuses_other_fields = is_weighted && cells.weight.is_none();
        }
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
            false if names.is_comment(line) => (Text::EMPTY, None),
            false if ![Separator::Json, Separator::Log].contains(&cells.separator) => bare(line),
            _ => (line, None),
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
        } else if names <= NodeNames::Words
            && to.first().is_some_and(|first| !first.is_ascii_digit())
        {
            ensure!(
                !(is_placeholder(&to) && is_number(&from) && to.parse::<f64>().is_err()),
                "{to:?} seems to stand for no node: leave that cell empty or, if it is a node, give \
                 --node-names any"
            );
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

fn weight_among(attributes: Text) -> Option<Result<Decimal>> {
    let weight = || {
        let (_, rest) = attributes.split_once_str("'weight':")?;
        Some(Text::from(rest[..rest.find_byteset(",}")?].trim_ascii()))
    };
    (attributes.len() > 2)
        .then(|| weight().context("NetworkX's attributes have none called weight")?.parse())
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
