//! The one rule for what stands above the data of a table, a graph or a file of documents.

use anyhow::{Result, bail};
use bstr::ByteSlice;
use itertools::Itertools;

use super::shape::{Shape, has_years, is_name, stem};
use super::{Line, Sample, position};
use crate::input::layout::{Kind, Want};
use crate::input::values::is_number;
use crate::input::{Column, Separator};

/// More rows than this above the data are not taken for a title.
const MOST_TITLE_ROWS: usize = 100;

/// Whether cells are the standard names of the columns that a job reads.
pub type StandardNames<'a> = &'a dyn Fn(&[String]) -> bool;

/// What stands above the data.
#[derive(Default)]
pub struct Heading {
    /// The title and the header.
    pub rows: Vec<Line>,
    pub names: Option<Vec<String>>,
    /// Whether a row of data could have the header's text.
    pub is_like_data: bool,
}

/// `has_header` is the user's word on it.
pub fn find_header(
    sample: &Sample,
    has_header: Option<bool>,
    wants: &[Want],
    standard: StandardNames,
) -> Result<Heading> {
    let asked = row_with_asked_names(sample, wants);
    let column = |(index, want): (usize, &Want)| match &want.column {
        Column::Number(number) => Some(number - 1),
        Column::Name(name) => position(&asked?.cells, name),
        Column::Characters(..) => Some(index),
    };
    let columns = wants.iter().enumerate().map(column).zip(wants);
    let columns = columns.filter_map(|(column, want)| Some((column?, &want.kind))).collect_vec();
    // A line such as `#name` is a row only if it fits the table.
    let rows = sample
        .rows
        .iter()
        .filter(|row| !row.text.starts_with('#') || row.cells.len() == sample.width);
    let top = Top { sample, rows: rows.collect(), columns };

    let header = match (asked, has_header) {
        (Some(row), _) => Some(top.check_no_data_is_above(row, "give the columns by number")?),
        (_, Some(false)) => None,
        // The caller reports the name that no row holds.
        _ if wants.iter().any(|want| matches!(want.column, Column::Name(_))) => None,
        (_, Some(true)) => top.text_above_values().or_else(|| top.first_row()),
        (_, None) => match top.row_of_standard_names(standard)? {
            Some(row) => Some(top.check_no_data_is_above(row, "give --header no")?),
            None => top.by_shape()?,
        },
    };
    // Other comments are dropped wherever they stand.
    let is_untyped = top.typed().next().is_none();
    let comments_above = |number| {
        let above = sample.comments.iter().filter(move |row| row.number < number);
        above.filter(|row| top.has_values(row) || is_untyped && row.cells.len() > 1)
    };
    let Some(header) = header else {
        let titles = top.rows.iter().copied().take_while(|row| top.is_title(row)).collect_vec();
        let Some(first) = top.rows.get(titles.len()) else { return Ok(Heading::default()) };
        let rows = titles.into_iter().chain(comments_above(first.number).filter(|_| is_untyped));
        let rows = rows.sorted_by_key(|row| row.number).cloned().collect();
        return Ok(Heading { rows, ..Heading::default() });
    };
    let is_rule =
        |row: &&&Line| row.text.contains("--") && !row.text.contains(char::is_alphanumeric);
    let above = top.rows.iter().filter(|row| row.number < header.number);
    let comments = comments_above(header.number);
    let rules = top.below(header).iter().take_while(is_rule);
    let rows = above.copied().chain(comments).chain([header]).chain(rules.copied());
    Ok(Heading {
        rows: rows.sorted_by_key(|row| row.number).cloned().collect(),
        names: Some(header.cells.clone()),
        is_like_data: top.is_list()
            || top.key_recurs(header)
            || header.cells.iter().all(|cell| is_number(cell.as_bytes())),
    })
}

/// A title may be one of the names too, but it has fewer of them, or fewer cells.
fn row_with_asked_names<'s>(sample: &'s Sample, wants: &[Want]) -> Option<&'s Line> {
    let found = |row: &Line| row.names_held(wants);
    let rows = sample.rows.iter().take(MOST_TITLE_ROWS).chain(sample.comments.iter().rev());
    let rank = |row: &&Line| (found(row), row.filled() > 1, row.cells.len() == sample.width);
    rows.filter(|row| found(row) > 0).min_by_key(|row| std::cmp::Reverse(rank(row)))
}

/// The rows of a sample, and the columns that a job reads in them.
struct Top<'s> {
    sample: &'s Sample<'s>,
    rows: Vec<&'s Line>,
    columns: Vec<(usize, &'s Kind)>,
}

impl<'s> Top<'s> {
    fn below(&self, row: &Line) -> &[&'s Line] {
        &self.rows[self.rows.partition_point(|other| other.number <= row.number)..]
    }

    fn typed(&self) -> impl Iterator<Item = (usize, &Kind)> {
        self.columns.iter().copied().filter(|(_, kind)| kind.is_typed())
    }

    /// Whether each line is one cell of text.
    fn is_list(&self) -> bool {
        self.sample.separator() == Separator::None
            && self.sample.width == 1
            && self.typed().next().is_none()
    }

    /// The first that has more than one cell, if the table has.
    fn first_row(&self) -> Option<&'s Line> {
        self.rows.iter().copied().find(|row| row.filled() >= self.sample.width.min(2))
    }

    /// Whether a cell that should hold a number or a time holds one, even if it is mistyped.
    fn has_values(&self, row: &Line) -> bool {
        let is_value = |cell: &str, kind: &Kind| {
            !cell.is_empty() && (!is_name(cell) || kind.fits(cell.as_bytes()))
        };
        self.typed().any(|(column, kind)| is_value(row.cell(column), kind))
    }

    fn fits(&self, row: &Line) -> bool {
        self.typed().all(|(column, kind)| kind.fits(row.cell(column).as_bytes()))
    }

    fn is_followed_by_gap(&self, row: &Line) -> bool {
        self.below(row).first().is_some_and(|next| next.number > row.number + 1)
    }

    /// Whether a row would be data with the table's separator, or with another.
    fn is_data(&self, row: &Line) -> bool {
        let (width, is_typed) = (self.sample.width, self.typed().next().is_some());
        let is_caption = row.filled() < width && self.is_followed_by_gap(row);
        let is_full = row.cells.len() >= width && !is_caption;
        let fits_with = |separator: char| {
            let cells = row.text.split(separator).map(str::trim).collect_vec();
            let fits = |(column, kind): (usize, &Kind)| {
                cells.get(column).is_some_and(|cell| kind.fits(cell.as_bytes()))
            };
            cells.len() == width && self.typed().all(fits) && !cells.contains(&"")
        };
        if !is_typed {
            let is_prose = row.text.contains(", ") && self.is_followed_by_gap(row);
            return row.cells.len() == width && row.filled() > 1 && !is_caption && !is_prose;
        }
        width == 1 && self.fits(row)
            || width > 1 && (is_full && self.has_values(row) || "\t;|,".chars().any(fits_with))
    }

    /// Without a header below it, a row is a title only if it plainly holds no data.
    fn is_title(&self, row: &Line) -> bool {
        let is_typed = self.typed().next().is_some();
        let is_words =
            !row.text.split(|c: char| " \t,;|".contains(c)).any(|word| is_number(word.as_bytes()));
        let is_narrow = row.cells.len() != self.sample.width && !self.has_values(row);
        let stands_alone =
            row.filled() == 1 && row.text.trim().contains(' ') && self.is_followed_by_gap(row);
        let is_comment = is_typed && row.text.starts_with('#');
        let looks_so = row.text.starts_with("sep=")
            || is_comment
            || stands_alone && !self.is_list()
            || is_typed && is_narrow && is_words;
        looks_so && !self.is_data(row) && !self.key_recurs(row)
    }

    fn check_no_data_is_above(&self, header: &'s Line, otherwise: &str) -> Result<&'s Line> {
        let mut above = self.rows.iter().take_while(|row| row.number < header.number);
        // A title may well have a number in it, and in any column.
        match above.find(|row| self.is_data(row) && self.fits(row) && !row.text.starts_with('#')) {
            None => Ok(header),
            Some(row) => bail!(
                "{} looks like data but stands above the header in {} so give --skip-lines {} if \
                 it is a title, or {otherwise} if both are data",
                row.shown(),
                header.shown(),
                header.number - 1
            ),
        }
    }

    fn row_of_standard_names(&self, standard: StandardNames) -> Result<Option<&'s Line>> {
        let is_standard = |row: &&&Line| {
            row.filled() >= self.sample.width.min(2)
                && row.cells.iter().all(|cell| cell.is_empty() || is_name(cell))
                && standard(&row.cells)
        };
        let Some(&row) = self.rows.iter().take(MOST_TITLE_ROWS).find(is_standard) else {
            return Ok(None);
        };
        // A graph of words may well have the edge `from to`.
        let is_first = self.first_row().is_some_and(|first| first.number == row.number);
        match self.key_recurs(row) {
            false => Ok(Some(row)),
            true if !is_first => Ok(None),
            true if self.sample.separator() == Separator::Spaces => Err(doubt(row)),
            true => Ok(Some(row)),
        }
    }

    /// The row that has text where the rows below it have the wanted numbers or times.
    fn text_above_values(&self) -> Option<&'s Line> {
        let width = self.sample.width;
        let is_spaced = self.sample.separator() == Separator::Spaces;
        let is_header = |row: &Line| {
            let names = self.typed().filter(|&(column, _)| is_name(row.cell(column))).count();
            let is_wide = row.filled() >= width.min(2) && (!is_spaced || row.cells.len() == width);
            names > 0 && is_wide && !self.has_values(row) && !self.key_recurs(row)
        };
        let top = self.rows.iter().copied().take(MOST_TITLE_ROWS);
        let above_data = top.take_while(|row| !self.is_data(row)).collect_vec();
        // Of two such rows in one style, the second is faulty data, which must not go unnoticed.
        let prose = if width == 1 { " " } else { ", " };
        let style = |row: &Line| (row.filled(), row.text.contains(prose));
        let follows_header = |row: &Line| {
            let above = above_data.iter().rev().filter(|above| above.number < row.number);
            let mut without_gap = above.take_while(|above| !self.is_followed_by_gap(above));
            !is_spaced && without_gap.any(|above| style(above) == style(row) && is_header(above))
        };
        above_data.iter().copied().rfind(|row| is_header(row) && !follows_header(row))
    }

    /// The header that the shapes of the cells show, if there is one.
    fn by_shape(&self) -> Result<Option<&'s Line>> {
        let has_number = |row: &Line| row.cells.iter().any(|cell| Shape::of(cell) == Shape::Value);
        if let Some(row) = self.text_above_values() {
            let has_nodes = self.typed().any(|(_, kind)| matches!(kind, Kind::NodeNumber));
            return if has_nodes && has_number(row) { Err(doubt(row)) } else { Ok(Some(row)) };
        }
        let Some(row) = self
            .rows
            .iter()
            .find(|row| (row.filled() > 1 || self.is_list()) && !self.is_title(row))
        else {
            return Ok(None);
        };
        let below = self.below(row).iter().filter(|other| other.text != row.text).collect_vec();
        let shapes_below = |column: usize| {
            let shapes = below.iter().map(move |other| Shape::of(other.cell(column)));
            shapes.filter(|&shape| shape != Shape::Empty)
        };
        let shapes = row.cells.iter().take(1000).map(|cell| Shape::of(cell)).collect_vec();
        // How many in four of the cells below a name are numbers or times.
        let quarters_of_values = |(column, &shape): (usize, &Shape)| {
            let values = shapes_below(column).filter(|&shape| shape == Shape::Value).count();
            let is_named = shape != Shape::Empty || column == 0 && row.cell(0).is_empty();
            usize::from(is_named) * 4 * values / shapes_below(column).count().max(1)
        };
        let quarters = shapes.iter().enumerate().map(quarters_of_values).collect_vec();
        // A few cells make up the column, and the first row's is not one of them.
        let heads_kinds = |column: usize| {
            let counts = below.iter().map(|other| other.cell(column)).counts();
            !counts.contains_key(row.cell(column)) && below.len() > 5 * counts.len()
        };
        let is_new = |(column, &shape): (usize, &Shape)| {
            shape != Shape::Empty
                && shapes_below(column).nth(1).is_some()
                && 20 * shapes_below(column).filter(|&other| other == shape).count() < below.len()
        };
        let is_short = |shape: Shape| !matches!(shape, Shape::Value | Shape::Code | Shape::Prose);

        if below.is_empty() || self.key_recurs(row) {
            return Ok(None);
        }
        let is_in_doubt = if has_number(row) || self.typed().next().is_some() {
            has_years(row) && !below.iter().any(|other| has_years(other))
        } else if quarters.iter().any(|&quarters| quarters == 4 || quarters >= 2 && below.len() > 2)
        {
            let full = quarters.iter().filter(|&&quarters| quarters == 4).count();
            if below.len() > 1 && full > usize::from(shapes.contains(&Shape::Prose)) {
                return Ok(Some(row));
            }
            below.len() > 1 || self.sample.separator() != Separator::TAB
        } else if shapes.iter().all(|&shape| is_short(shape)) {
            let has_only_names = (0..shapes.len()).all(|column| {
                5 * shapes_below(column).filter(|&shape| !is_short(shape)).count() <= below.len()
            });
            let separator = self.sample.separator();
            let recurring =
                || below.iter().take(50).filter(|other| self.shares_a_key(other)).count();
            let stands_apart = separator == Separator::TAB
                && below.len() >= 3
                && 10 * recurring() > 9 * below.len().min(50);
            shapes.iter().enumerate().any(is_new)
                || self.columns.iter().any(|(_, kind)| matches!(kind, Kind::Any))
                    && (0..shapes.len()).any(heads_kinds)
                || has_only_names && (separator.is_csv() || stands_apart)
        } else {
            !shapes.contains(&Shape::Prose) && shapes.iter().enumerate().all(is_new)
        };
        if is_in_doubt { Err(doubt(row)) } else { Ok(None) }
    }

    fn keys<'r>(&self, row: &'r Line) -> impl Iterator<Item = &'r str> {
        let columns =
            self.columns.iter().filter(|(_, kind)| matches!(kind, Kind::Key | Kind::NodeNumber));
        columns.map(|&(column, _)| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// Whether another row of the sample has one of this row's keys.
    fn shares_a_key(&self, row: &Line) -> bool {
        let mut others = self.rows.iter().filter(|other| other.text != row.text);
        others.any(|other| self.keys(other).any(|key| self.keys(row).contains(&key)))
    }

    /// Whether one of a row's keys comes again in a row of data, which makes it data too. `d1`
    /// comes again as `d2`.
    fn key_recurs(&self, row: &Line) -> bool {
        let is_typed = self.typed().next().is_some();
        let is_same = |key: &str, other: &str| {
            key == other || !is_typed && stem(key).is_some_and(|own| stem(other) == Some(own))
        };
        // A second header may be the first in other quotes, or in another order.
        let mut data = self.below(row).iter().filter(|other| {
            !other.cells.iter().all(|cell| row.cells.contains(cell))
                && (!is_typed || self.has_values(other))
        });
        if data.any(|other| {
            self.keys(other).any(|theirs| self.keys(row).any(|key| is_same(key, theirs)))
        }) {
            return true;
        }
        let is_edge = |byte: Option<&u8>| {
            byte.is_none_or(|byte| {
                b"\t,;|\"".contains(byte)
                    || *byte == b' ' && self.sample.separator() == Separator::Spaces
            })
        };
        let holds = |line: &[u8], key: &str| {
            line.find_iter(key)
                .any(|at| is_edge(line[..at].last()) && is_edge(line.get(at + key.len())))
        };
        let unsampled = &self.sample.lines[self.sample.rows.last().map_or(0, |last| last.number)..];
        let mut unsampled = unsampled.iter().filter(|line| line.bytes() != row.text.as_bytes());
        !is_typed
            && self.keys(row).count() > 1
            && unsampled.any(|line| self.keys(row).any(|key| holds(line, key)))
    }
}

fn doubt(row: &Line) -> anyhow::Error {
    anyhow::anyhow!("{} may be a header or data: give --header yes or --header no", row.shown())
}
