//! The order that `sort` is asked for, and rows spelled so that their bytes have that order.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::cells::{TableRows, runs_of};
use super::selection::wants_of;
use super::{RowOptions, Selection, TableRow, find_date_order};
use crate::input::layout::{Kind, Layout};
use crate::input::propose::{SAMPLED_ROWS, is_placeholder};
use crate::input::values::{
    Missing, NumberStyle, Spellings, TimeKind, meaning, write_sortable, write_sortable_digits,
    write_sortable_text,
};
use crate::input::{Column, DateOrder, Proposal, Rows, Source, TimeOptions};
use crate::task::{Field, MapTask, Output, Padded, Text};

/// Hadoop adds a TAB to a line that is all key, and other engines do not. This marks the true end.
const END_OF_ROW: u8 = b'$';
/// Stands between the parts of a sort key, and is less than all their bytes.
const NEXT_PART: u8 = 0x0b;
/// Greater than the first byte of any other part.
const EMPTY: u8 = b'~';

/// By what the rows are sorted.
#[derive(clap::Args, Clone, Debug)]
pub struct OrderOptions {
    /// The columns to sort by. Add :desc for the largest first, or :text to sort numbers as text
    #[arg(long, value_name = "COL[:desc],…", value_delimiter = ',', default_value = "1")]
    pub by: Vec<SortColumn>,

    /// With --top: keep the first rows of each group that these columns make
    #[arg(long, value_name = "COL,COL", value_delimiter = ',')]
    pub per: Vec<Column>,

    /// What sorts last like an empty cell, as in NA,inf
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    missing: Vec<Spellings>,

    #[command(flatten)]
    dates: TimeOptions,

    #[command(flatten)]
    pub rows: RowOptions,
}

/// What the cells of a column are sorted as.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sorted {
    AsText,
    ByValue(TimeKind),
}

const SORTED: [(&str, Sorted); 5] = [
    ("text", Sorted::AsText),
    ("number", Sorted::ByValue(TimeKind::Number)),
    ("date", Sorted::ByValue(TimeKind::LocalDate)),
    ("instant", Sorted::ByValue(TimeKind::Instant)),
    ("clock", Sorted::ByValue(TimeKind::TimeOfDay)),
];

impl Sorted {
    fn name(self) -> &'static str {
        SORTED.iter().find(|(_, sorted)| *sorted == self).map_or("", |(name, _)| name)
    }
}

/// A column and how it is sorted, such as `amount:desc`.
#[derive(Clone, Debug)]
pub struct SortColumn {
    column: Column,
    is_descending: bool,
    /// `None` until the column's cells have shown it.
    sorted: Option<Sorted>,
}

impl FromStr for SortColumn {
    type Err = anyhow::Error;

    fn from_str(mut text: &str) -> Result<Self> {
        let (mut is_descending, mut sorted) = (false, None);
        while let Some((before, word)) = text.rsplit_once(':') {
            let word = word.trim().to_lowercase();
            match SORTED.iter().find(|(name, _)| *name == word) {
                Some(&(_, named)) => sorted = Some(named),
                None if word == "desc" || word == "asc" => is_descending = word == "desc",
                None => break,
            }
            text = before;
        }
        Ok(Self { column: text.parse()?, is_descending, sorted })
    }
}

impl fmt::Display for SortColumn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let words =
            self.sorted.map(Sorted::name).into_iter().chain(self.is_descending.then_some("desc"));
        write!(formatter, "{}{}", self.column, words.map(|word| format!(":{word}")).join(""))
    }
}

/// How the rows of one file are read and ordered.
pub struct Order {
    pub(crate) selection: Selection,
    /// Each with its place in the row.
    by: Vec<(usize, SortColumn)>,
    per: Vec<usize>,
    dates: TimeOptions,
    missing: Missing,
    numbers: NumberStyle,
}

impl Order {
    /// Sorts a column by value if most of its cells are numbers, or times of one kind.
    pub fn new(options: &OrderOptions, source: Source) -> Result<Self> {
        let (mut by, mut dates) = (options.by.clone(), options.dates.clone());
        let missing = Missing::new(&options.missing);
        let mut wants = wants_of("by", &by.iter().map(|by| by.column.clone()).collect_vec());
        wants.extend(wants_of("per", &options.per));
        let selection = Selection::new("by", wants, true, &options.rows, source, |layout| {
            for (want, by) in by.iter_mut().enumerate() {
                by.column = layout.wants[want].column.clone();
                if by.sorted.is_none() {
                    by.sorted = commonest_kind(layout, want, &dates, &missing, source)?;
                }
                let Some(Sorted::ByValue(kind)) = by.sorted else { continue };
                layout.wants[want].kind = Kind::Time(dates.clone());
                if kind != TimeKind::Number && dates.date_order.is_none() {
                    dates.date_order = find_date_order(layout, &[layout.cell_of(want)], source)?;
                }
            }
            Ok(())
        })?;
        let layout = &selection.layout;
        let name = layout.names.iter().flatten().find(|name| missing.has_word(Text::from(name)));
        if let (Some(name), None) = (name, options.rows.layout.header) {
            bail!(
                "the first row, with {name:?}, may be a header or data: give --header yes or --header no"
            );
        }
        let (by, per) =
            (layout.cells_of("by").into_iter().zip(by).collect(), layout.cells_of("per"));
        Ok(Self { numbers: layout.numbers(), selection, by, per, dates, missing })
    }

    /// What each column is sorted as, if the file shows it.
    pub(crate) fn kinds(&self) -> Vec<Option<&'static str>> {
        self.by.iter().map(|(_, by)| by.sorted.map(Sorted::name)).collect()
    }

    pub(crate) fn proposal(&self) -> Proposal {
        let mut proposal = self.selection.proposal();
        proposal.options.retain(|option| !option.starts_with("--by="));
        proposal.options.push(format!("--by={}", self.by.iter().map(|(_, by)| by).join(",")));
        proposal.options.extend(self.dates.date_order.map(DateOrder::as_option));
        if !self.selection.is_blank {
            let kinds = self.kinds().into_iter().map(|kind| kind.unwrap_or("empty")).join(" and ");
            proposal.description += &format!(", sorted as {kinds}");
        }
        proposal
    }

    /// Appends `sort key→cells→$`.
    #[inline(always)]
    fn write(
        &self,
        row: TableRow,
        runs: &[std::ops::Range<usize>],
        line: &mut Vec<u8>,
    ) -> Result<()> {
        for (cell, by) in &self.by {
            self.write_part(row.others.run(*cell..cell + 1), by, line)?;
            line.push(NEXT_PART);
        }
        line.pop();
        line.push(b'\t');
        row.others.with(runs).write(line);
        line.push(END_OF_ROW);
        Ok(())
    }

    #[inline(always)]
    fn write_part(&self, cell: Text, by: &SortColumn, line: &mut Vec<u8>) -> Result<()> {
        match by.sorted {
            _ if cell.is_empty() || is_missing(&self.missing, cell, self.numbers) => {
                line.push(EMPTY)
            }
            Some(Sorted::AsText) => write_sortable_text(cell, by.is_descending, line),
            Some(Sorted::ByValue(TimeKind::Number))
                if self.numbers.trusts_point
                    && write_sortable_digits(cell, by.is_descending, line) => {}
            _ => self.write_unusual_part(cell.detached(), by, line)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn write_unusual_part(&self, cell: Text, by: &SortColumn, line: &mut Vec<u8>) -> Result<()> {
        let column = &by.column;
        let Some(Sorted::ByValue(kind)) = by.sorted else {
            let advice =
                format!("give --by {column}:text, :number or :date, or run the job with mrp");
            return Err(crate::task::fatal(format!(
                "nothing shows how to sort {cell:?}: {advice}"
            )));
        };
        let found = match kind {
            TimeKind::Number => self.numbers.read(cell).map(|number| (kind, number)),
            _ => meaning(cell, self.numbers, &self.dates),
        };
        match found {
            Ok((found, value)) if found == kind => write_sortable(&value, by.is_descending, line),
            Err(error) if self.dates.kind_of(cell) == Some(kind) => return Err(error),
            _ => bail!(
                "{cell:?} is no {}, unlike most cells of column {column}: give --by {column}:text, \
                 or --missing if it stands for no value, or --time-zone if only some dates have \
                 an offset",
                Sorted::ByValue(kind).name()
            ),
        }
        Ok(())
    }

    /// The group of a row under `--per`, as one field.
    #[inline(always)]
    fn write_group(&self, row: TableRow, line: &mut Vec<u8>) {
        for &cell in &self.per {
            match row.others.run(cell..cell + 1) {
                cell if cell.is_empty() => line.push(EMPTY),
                cell => write_sortable_text(cell, false, line),
            }
            line.push(NEXT_PART);
        }
        line.pop();
    }
}

#[inline(always)]
fn is_missing(missing: &Missing, cell: Text, numbers: NumberStyle) -> bool {
    !missing.is_default() && missing.holds(cell.detached(), numbers)
}

/// The first cells decide, and all of them once a task has met one of another kind.
fn commonest_kind(
    layout: &Layout,
    want: usize,
    dates: &TimeOptions,
    missing: &Missing,
    source: Source,
) -> Result<Option<Sorted>> {
    let (mut rows, mut counts) =
        (Rows::new(layout.clone(), true), SORTED.map(|(_, kind)| (kind, 0)));
    let (mut seen, mut placeholders) = (0, 0);
    source.scan(|line| {
        let cell = rows.cut(line).ok().flatten().and_then(|row| row.get(layout.cell_of(want)));
        if let Some(cell) =
            cell.filter(|&it| !it.is_empty() && !is_missing(missing, it, layout.numbers()))
        {
            // `NA` is no sign that the other cells are text.
            if is_placeholder(&cell) {
                placeholders += 1;
                return true;
            }
            let found = dates.kind_of(cell).map_or(Sorted::AsText, Sorted::ByValue);
            counts.iter_mut().for_each(|(kind, count)| *count += usize::from(*kind == found));
            seen += 1;
        }
        seen < SAMPLED_ROWS || source.reopen.is_some()
    })?;
    if seen == 0 && placeholders > 0 && source.is_seen_whole() {
        return Ok(Some(Sorted::AsText));
    }
    let has_values = 2 * counts[0].1 < seen;
    let commonest = counts[usize::from(has_values)..].iter().max_by_key(|(_, count)| count);
    Ok(commonest
        .filter(|_| seen > 0)
        .map(|&(kind, _)| if has_values { kind } else { Sorted::AsText }))
}

/// A row whose bytes are in the order that was asked for.
#[derive(Clone, Copy)]
pub struct SortableRow<'a> {
    /// Empty without `--per`.
    pub group: Text<'a>,
    /// `sort key→cells→$`.
    pub text: Text<'a>,
}

impl<'a> SortableRow<'a> {
    /// The cells in such a `text`, as they were given.
    #[inline(always)]
    pub fn cells_of(text: Text<'a>) -> Result<Text<'a>> {
        let [_, rest] = text.fields();
        match *rest {
            [.., b'\t', END_OF_ROW, b'\t'] => Ok(rest.slice(0..rest.len() - 3)),
            [.., b'\t', END_OF_ROW] => Ok(rest.slice(0..rest.len() - 2)),
            _ => bail!("this is not a row as sort_map writes it"),
        }
    }
}

/// Makes rows sortable, in buffers that it reuses.
struct Speller<'a> {
    order: &'a Order,
    runs: Vec<std::ops::Range<usize>>,
    group: Padded,
    text: Padded,
}

impl<'a> Speller<'a> {
    fn new(order: &'a Order) -> Self {
        let (group, text) = Default::default();
        Self { order, runs: runs_of(order.selection.row_cells()), group, text }
    }

    #[inline(always)]
    fn spell(&mut self, row: TableRow) -> Result<SortableRow<'_>> {
        self.text.fill(|text| self.order.write(row, &self.runs, text))?;
        if !self.order.per.is_empty() {
            self.group.fill(|group| self.order.write_group(row, group));
        }
        Ok(SortableRow { group: self.group.text(), text: self.text.text() })
    }
}

impl MapTask {
    /// Runs `map` for each row of a table.
    #[doc(hidden)]
    #[inline]
    pub fn each_sortable_row(
        &mut self,
        options: &OrderOptions,
        mut map: impl FnMut(SortableRow, &mut Output),
    ) -> Result<()> {
        let order = Order::new(options, self.source()?)?;
        let mut speller = Speller::new(&order);
        self.each_table_row_after(
            &order.selection,
            |_| {},
            |row, out| {
                map(speller.spell(row)?, out);
                Ok(())
            },
        )
    }

    /// The same for about one row in so many `bytes`. The rows between are not even cut, and a bad
    /// one is passed over: a poor sample can make a sort slow, but never wrong.
    #[doc(hidden)]
    pub fn each_sampled_row(
        &mut self,
        options: &OrderOptions,
        bytes: usize,
        mut map: impl FnMut(SortableRow, &mut Output),
    ) -> Result<()> {
        let order = Order::new(options, self.source()?)?;
        let spans_lines = order.selection.layout.dialect.multiline == Some(true);
        let (mut rows, mut speller) =
            (TableRows::new(&order.selection, false), Speller::new(&order));
        let mut passed = 0;
        self.each_line(|line, out| {
            passed += line.len() + 1;
            if passed < bytes && !spans_lines {
                return Ok(());
            }
            if let Ok(Some(row)) = rows.read(line)
                && passed >= bytes
                && let Ok(row) = speller.spell(row)
            {
                map(row, out);
                passed = 0;
            }
            if !spans_lines && !rows.rows.is_at_start_of_row() {
                rows = TableRows::new(&order.selection, false);
            }
            Ok(())
        })
    }
}
