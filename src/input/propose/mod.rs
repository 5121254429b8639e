//! Proposing a layout from the first rows of a file.

mod header;
mod quotes;
mod separator;
mod shape;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

pub(super) use self::header::{StandardNames, find_header};
pub(super) use self::separator::{is_json_lines, refuse_other_json};
pub(super) use self::shape::is_placeholder;
use super::cut::{Cutter, Dialect, LOG_COLUMNS, MOST_CELLS, field_names};
use super::layout::{Kind, Layout, Want};
use super::{Column, DecimalMark, LayoutOptions, Rows, Separator, Source, Width};
use crate::task::Text;

/// Enough to outnumber any title, and few enough to take no time.
pub(super) const SAMPLED_ROWS: usize = 300;
/// Enough of a cell to tell what kind it is.
const SAMPLED_BYTES: usize = 300;
/// Titles and headers travel on the mappers' command line, which has a limit.
const MOST_IGNORED_BYTES: usize = 16 << 10;

/// A row of the head that is not empty.
#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    pub cells: Vec<String>,
    /// The lines of the file up to its end.
    pub number: usize,
}

impl Line {
    pub fn new<'a>(text: Text, cells: impl Iterator<Item = Text<'a>>, number: usize) -> Self {
        let start =
            |text: &[u8], len: usize| text[..text.len().min(len)].to_str_lossy().into_owned();
        let cells = cells.map(|cell| start(cell.trim_ascii(), SAMPLED_BYTES)).collect();
        Self { text: start(&text, MOST_IGNORED_BYTES + 1), cells, number }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells up to the last that is not empty.
    pub fn reach(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// How many of the names that were asked for it holds.
    fn names_held(&self, wants: &[Want]) -> usize {
        let holds = |name| position(&self.cells, name).is_some();
        wants
            .iter()
            .filter(|want| matches!(&want.column, Column::Name(name) if holds(name)))
            .count()
    }

    /// For messages.
    pub fn shown(&self) -> String {
        format!("line {}, {:?},", self.number, Text::from(&self.text))
    }
}

/// Where a header has a name. An exact match comes before one in another letter case.
pub(super) fn position(names: &[String], name: &str) -> Option<usize> {
    let is_like =
        |cell: &String| cell.trim_start_matches(['#', ' ']).to_lowercase() == name.to_lowercase();
    names.iter().position(|cell| cell == name).or_else(|| names.iter().position(is_like))
}

/// The first rows of a file, as one dialect cuts them.
#[derive(Clone)]
pub(super) struct Sample<'a> {
    /// The lines that they were cut from, without those that the options leave out.
    pub lines: &'a [Text<'a>],
    pub dialect: Dialect,
    pub rows: Vec<Line>,
    /// The lines that start with `#` and a space, cut without those.
    pub comments: Vec<Line>,
    /// The commonest number of cells.
    pub width: usize,
    /// The names of the columns, in a format that has no header.
    names: Option<Vec<String>>,
}

/// The lines of the head. Those that the options leave out are empty.
pub(super) fn head_lines<'a>(options: &LayoutOptions, source: Source<'a>) -> Vec<Text<'a>> {
    let is_left_out = |index: usize, line: Text| {
        index < options.skip_lines.unwrap_or(0)
            || options.ignore_row.iter().any(|row| row.as_bytes() == line.bytes())
    };
    let lines = source.head_lines().enumerate();
    lines.map(|(index, line)| if is_left_out(index, line) { Text::EMPTY } else { line }).collect()
}

impl<'a> Sample<'a> {
    fn cut(lines: &'a [Text<'a>], dialect: Dialect, wants: &[Want]) -> Self {
        let names = match dialect.separator {
            Separator::Log => Some(LOG_COLUMNS.map(String::from).into()),
            Separator::Json => {
                let objects = lines.iter().filter_map(|line| field_names(line).ok());
                Some(objects.take(SAMPLED_ROWS).flatten().unique().collect_vec())
            }
            _ => None,
        };
        // A field that is an object, or a list of them, is no cell, so JSON shows only its names.
        let cut_lines = if dialect.separator == Separator::Json { &[] } else { lines };
        let multiline = dialect.multiline.or((!dialect.separator.is_csv()).then_some(false));
        let mut cutter = Cutter::new(Dialect { multiline, ..dialect }, wants);
        let (mut rows, mut comments) = (Vec::new(), Vec::new());
        for (number, &line) in (1..).zip(cut_lines) {
            let marks = line.iter().take_while(|byte| b"# ".contains(byte)).count();
            let is_comment =
                cutter.open_row().is_none() && matches!(*line, [b'#'] | [b'#', b' ' | b'#', ..]);
            if is_comment {
                let mut cutter = Cutter::new(Dialect { multiline: Some(false), ..dialect }, wants);
                let cut = cutter.cut(line.slice(marks..line.len())).ok().flatten();
                comments.extend(cut.map(|(_, row)| Line::new(line, row.cells(), number)));
            } else if let Ok(Some((text, row))) = cutter.cut(line) {
                rows.extend((!row.is_empty()).then(|| Line::new(text, row.cells(), number)));
            }
            if rows.len() == SAMPLED_ROWS {
                break;
            }
        }
        Self { names, comments, ..Self::of_rows(lines, dialect, rows) }
    }

    pub fn of_rows(lines: &'a [Text<'a>], dialect: Dialect, rows: Vec<Line>) -> Self {
        let widths =
            rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1).collect_vec();
        let counts = widths.iter().counts();
        // A tie goes to the later rows, which are no title.
        let width = widths.iter().max_by_key(|width| counts[width]).map_or(1, |&width| width);
        Self { lines, dialect, rows, comments: Vec::new(), width, names: None }
    }

    pub fn separator(&self) -> Separator {
        self.dialect.separator
    }

    /// Finds the header and the columns, and leaves only the rows of data in the sample.
    pub fn layout(
        &mut self,
        options: &LayoutOptions,
        wants: Vec<Want>,
        standard: StandardNames,
    ) -> Result<Layout> {
        let mut layout = Layout::new(self.dialect, options, wants);
        layout.names = self.names.clone();
        if layout.names.is_none() {
            let heading = find_header(self, options.header, &layout.wants, standard)?;
            layout.names = heading.names;
            let bytes: usize = heading.rows.iter().map(|row| row.text.len()).sum();
            let last = heading.rows.last().map_or(0, |row| row.number);
            if heading.is_like_data || bytes > MOST_IGNORED_BYTES {
                layout.skip_lines = layout.skip_lines.max(last);
            } else {
                layout.ignored.extend(heading.rows.iter().map(|row| row.text.clone()).unique());
            }
            self.rows.retain(|row| row.number > last && !layout.ignored.contains(&row.text));
        }
        self.check_columns_line_up(&layout, options)?;
        for want in &mut layout.wants {
            want.column = self.find_column(want, layout.names.as_deref(), options)?;
        }
        if options.width.is_none() && !layout.picks_cells() {
            layout.width = self.claimed_width(layout.names.as_deref());
        }
        Ok(layout)
    }

    /// Refuses what would put other cells into a column than the user sees there.
    fn check_columns_line_up(&self, layout: &Layout, options: &LayoutOptions) -> Result<()> {
        let Some(row) = self.rows.iter().max_by_key(|row| row.reach()) else { return Ok(()) };
        let Some(names) = &layout.names else {
            let is_aligned = self.separator() == Separator::TAB
                && options.separator.is_none()
                && self
                    .rows
                    .iter()
                    .all(|other| other.filled() == row.filled() && !other.cell(0).is_empty())
                && self.rows.iter().any(|other| other.cells.len() == row.filled());
            ensure!(
                !is_aligned || row.filled() == row.reach(),
                "{} may have an empty cell, or TABs that only align it: give --separator tab or \
                 --separator spaces",
                row.shown()
            );
            return Ok(());
        };
        for want in &layout.wants {
            let Column::Name(name) = &want.column else { continue };
            let option = want.option;
            ensure!(
                names.iter().filter(|other| *other == name).count() < 2,
                "several columns are called {name:?}: give --{option} as a number"
            );
            ensure!(
                self.rows.iter().any(|row| row.reach() != names.len() + 1),
                "{} has one cell more than the header, like every row; if its first cell is the \
                 row's name, give --{option} as a number, and --width any",
                row.shown()
            );
        }
        Ok(())
    }

    /// A column of the sample, from 0, as a layout holds it.
    pub fn column(&self, at: usize) -> Column {
        match &self.names {
            Some(names) if self.separator() == Separator::Json => Column::Name(names[at].clone()),
            _ => Column::Number(at + 1),
        }
    }

    /// The column that `want` names, or a message that lists those there are.
    fn find_column(
        &self,
        want: &Want,
        names: Option<&[String]>,
        options: &LayoutOptions,
    ) -> Result<Column> {
        let (separator, option) = (self.separator(), want.option);
        let is_json = separator == Separator::Json;
        ensure!(
            want.is_given || separator != Separator::Log,
            "this is an access log: give --{option} with one of {}",
            LOG_COLUMNS.join(", ")
        );
        let widest = self.rows.iter().map(|row| row.cells.len()).chain(names.map(<[_]>::len)).max();
        // A name may be a number, such as a year.
        let named = names.and_then(|names| position(names, &want.column.to_string()));
        let found = match (&want.column, widest) {
            (Column::Characters(..), _) => return Ok(want.column.clone()),
            (&Column::Number(number), Some(widest)) if number <= widest => Some(number - 1),
            (&Column::Number(number), None) => Some(number - 1),
            (Column::Name(_), None) => Some(0),
            _ => named,
        };
        if let Some(at) = found.filter(|_| is_json).and(named).or(found) {
            return Ok(self.column(at));
        }
        if is_json && want.is_given && options.separator.is_some() {
            return Ok(want.column.clone());
        }
        let first = self.rows.iter().find(|row| row.cells.len() == self.width);
        let cells = names.or(first.map(|row| &row.cells[..])).unwrap_or_default();
        let cells = cells.iter().take(50).map(|cell| format!("{cell:.40}")).collect_vec();
        let column = &want.column;
        ensure!(
            !is_json,
            "the first objects have no field {column} for --{option}, but {cells:?}; if only later \
             ones have it, give --separator json"
        );
        bail!(
            "there is no column {column} for --{option}: with --separator {separator}, the table \
             starts with {cells:?}"
        )
    }

    fn claimed_width(&self, names: Option<&[String]>) -> Width {
        let most = names.map_or(self.width, <[_]>::len).max(1);
        let least = match self.separator() {
            _ if self.rows.is_empty() && names.is_none() => return Width::ANY,
            // A TAB is never part of a cell by accident, but editors drop those that end a line.
            Separator::TAB if names.is_none() => return Width::ANY,
            Separator::TAB => 1,
            Separator::Spaces => most,
            // Spreadsheets leave out empty last cells, which one short row alone does not show.
            _ => {
                let full = self.rows.iter().filter(|row| row.cells.len() >= most).map(Line::reach);
                let short = self.rows.iter().map(|row| row.cells.len()).sorted().nth(1);
                full.chain(short).min().unwrap_or(most).min(most)
            }
        };
        Width { least, most }
    }

    /// Finds the decimal mark of the wanted numbers: the one that most of them show or, failing
    /// that, most of the sample's other cells.
    pub fn find_decimal_mark(&self, layout: &mut Layout, source: Source) -> Result<()> {
        let is_numeric = |want: &Want| matches!(want.kind, Kind::Number | Kind::Time(_));
        let columns = layout.wants.iter().positions(is_numeric).collect_vec();
        if layout.decimal.is_some() || columns.is_empty() {
            return Ok(());
        }
        let (mut rows, mut shown) = (Rows::new(layout.clone(), true), Vec::new());
        source.scan(|line| {
            let Ok(row) = rows.cut(line) else {
                return source.reopen.is_none() || source.skips_bad_records;
            };
            let cells = columns.iter().filter_map(|&want| row?.get(layout.cell_of(want)));
            shown.extend(cells.filter_map(|cell| DecimalMark::shown_by(&cell)));
            shown.len() < SAMPLED_ROWS
        })?;
        if shown.is_empty() {
            let cells = self.rows.iter().flat_map(|row| &row.cells).take(50 * SAMPLED_ROWS);
            // Such a cell may be a date or a list, so it counts only if its mark suits the separator.
            let unlikely = match self.separator() {
                Separator::COMMA => Some(DecimalMark::Comma),
                Separator::SEMICOLON => Some(DecimalMark::Point),
                _ => None,
            };
            let cells = cells.filter(|cell| cell.parse::<std::net::Ipv4Addr>().is_err());
            let marks = cells.filter_map(|cell| DecimalMark::shown_by(cell.as_bytes()));
            shown.extend(marks.filter(|&mark| Some(mark) != unlikely));
        }
        let commas = shown.iter().filter(|&&mark| mark == DecimalMark::Comma).count();
        let mark = if 2 * commas > shown.len() { DecimalMark::Comma } else { DecimalMark::Point };
        layout.decimal = (!shown.is_empty()).then_some(mark);
        Ok(())
    }
}

/// Refuses a first line that no table has, before anything copies it.
pub(super) fn check_first_line(lines: &[Text]) -> Result<()> {
    let Some(index) = lines.iter().position(|line| !line.is_empty()) else { return Ok(()) };
    ensure!(
        lines[index].len() <= 16 * MOST_CELLS,
        "line {}, {:?}, has {} MiB, and is no row of a table",
        index + 1,
        lines[index],
        lines[index].len() >> 20
    );
    Ok(())
}
