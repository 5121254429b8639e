//! Picking a job's key, time and value from each row.

use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;
use fearless_simd::{Level, Simd, dispatch};

use super::{Keyed, totals};
use crate::input::cut::{MOST_CELLS, quick};
use crate::input::{Row, Rows};
use crate::task::{Field, Input, Text, fatal};

/// The key of every row under `--no-key`, with the room after it that makes a text quick.
const WHOLE_TABLE: &[u8; 32] = b"all                             ";

#[inline(always)]
fn whole_table() -> Text<'static> {
    Text::within(WHOLE_TABLE, 0..3)
}

/// Where a row's fields start and end in its line. A row with an empty one needs a closer look.
type Spans<const N: usize> = [[u32; 2]; N];

/// Picks `N` fields from each row, fit to be written into a record.
pub(super) struct Picker<const N: usize> {
    pub rows: Rows,
    /// The columns of each field: none for an absent key, several for a wide key or a time.
    columns: [Vec<usize>; N],
    /// The same, if no field has several; an absent key borrows the value's.
    single_columns: Option<[usize; N]>,
    has_key: bool,
    doubts_totals: bool,
    /// For each line of the block that was looked at.
    ahead: Vec<Spans<N>>,
    next: usize,
    ends: Vec<u32>,
    rewritten: Vec<u8>,
}

impl<const N: usize> Picker<N> {
    pub fn new(Keyed { layout, doubts_totals, .. }: Keyed, starts_file: bool) -> Self {
        let [key, times, value] = ["key", "time", "value"].map(|option| layout.cells_of(option));
        let field = |index| match index {
            0 => &key,
            _ if index == N - 1 => &value,
            _ => &times,
        };
        let columns = std::array::from_fn(|index| field(index).to_vec());
        let single_columns = (times.len() <= 1 && key.len() <= 1)
            .then(|| std::array::from_fn(|index| *field(index).first().unwrap_or(&value[0])));
        let (ahead, ends, rewritten) = Default::default();
        Self {
            rows: Rows::new(layout, starts_file),
            columns,
            single_columns,
            has_key: !key.is_empty(),
            doubts_totals,
            ahead,
            next: 0,
            ends,
            rewritten,
        }
    }

    /// Cuts all the usual rows of a block. Loops that do one thing each keep their values in registers.
    pub fn look_ahead(&mut self, block: &Input) {
        self.next = 0;
        self.ahead.clear();
        let Some(columns) = self.single_columns.filter(|_| block.block().len() < MOST_CELLS) else {
            return;
        };
        match self.rows.cutter.dialect.syntax() {
            Some(syntax) => self.look_ahead_in_cells(block, columns, syntax),
            None => self.look_ahead_in_json(block, columns),
        }
        if !self.rows.ignored.is_empty() {
            let lines = block.lines().zip(&mut self.ahead);
            let ignored = lines.filter(|(line, _)| self.rows.ignored.holds(*line));
            ignored.for_each(|(_, spans)| *spans = [[0; 2]; N]);
        }
    }

    #[inline(never)]
    fn look_ahead_in_cells(&mut self, block: &Input, columns: [usize; N], syntax: quick::Syntax) {
        let width = match self.rows.layout.width.most {
            // Rows may be ragged, and the block's last one is as good a sample as any.
            usize::MAX => block.line(block.line_count() - 1).split(syntax.separator).count(),
            width => width,
        };
        if columns.iter().any(|&column| column >= width) {
            return;
        }
        let has_quotes =
            dispatch!(Level::new(), simd => cell_ends(simd, syntax, block, &mut self.ends));
        let (text, doubts_totals, mut ends) = (block.block(), self.doubts_totals, &self.ends[..]);
        self.ahead.resize(block.line_count(), [[0; 2]; N]);
        for (spans, [start, end]) in self.ahead.iter_mut().zip(block.line_spans()) {
            let Some((row, later)) =
                ends.split_at_checked(width).filter(|(row, _)| row[width - 1] == end)
            else {
                ends = &ends[ends.iter().take_while(|&&other| other <= end).count()..];
                continue;
            };
            ends = later;
            let first_cell = || &text[start as usize..row[0] as usize];
            if doubts_totals && (first_cell().is_empty() || totals::is_labelled(first_cell())) {
                continue;
            }
            for (span, column) in spans.iter_mut().zip(columns) {
                let cell_start = column.checked_sub(1).map_or(start, |left| row[left] + 1);
                *span = [cell_start - start, row[column] - start];
            }
        }
        if has_quotes {
            for (spans, line) in self.ahead.iter_mut().zip(block.lines()) {
                for [start, end] in spans.iter_mut().filter(|[start, end]| start < end) {
                    let cell = quick::unquoted(&line, *start as usize, *end as usize);
                    (*start, *end) = (cell.0 as u32, cell.1 as u32);
                }
            }
        }
    }

    /// Cuts the lines that are like the block's first but for their values.
    #[inline(never)]
    fn look_ahead_in_json(&mut self, block: &Input, columns: [usize; N]) {
        let Some(json) = &mut self.rows.cutter.json else { return };
        // A bad line is reported when its turn comes.
        let _ = json.cut(block.line(0), &mut Vec::new(), &mut Vec::new());
        self.ahead.extend(block.lines().map(|line| {
            let mut cells = [[0; 2]; N];
            let is_usual =
                json.matches(line, |path, span| cells[path] = [span.start as u32, span.end as u32]);
            if is_usual { columns.map(|column| cells[column]) } else { [[0; 2]; N] }
        }));
    }

    /// Where the last field of each line lies in the block that was looked at.
    #[inline(always)]
    pub fn last_fields(&self, block: &Input) -> impl ExactSizeIterator<Item = [u32; 2]> {
        let lines = self.ahead.iter().zip(block.line_spans());
        lines.map(|(spans, [start, _])| spans[N - 1].map(|at| start + at))
    }

    /// Moves on to the block's next line. If that is usual, gives its index and its fields, none
    /// of which is empty; otherwise the line is for [`pick`](Self::pick).
    #[inline(always)]
    pub fn next_usual<'a>(&mut self, line: Text<'a>) -> Option<(usize, [Text<'a>; N])> {
        let index = self.next;
        self.next += 1;
        let spans = self.ahead.get(index).filter(|_| self.rows.is_at_start_of_row())?;
        let mut fields = [line; N];
        for (field, &[start, end]) in fields.iter_mut().zip(spans) {
            *field = (start < end).then(|| line.slice(start as usize..end as usize))?;
        }
        if !self.has_key {
            fields[0] = whole_table();
        }
        Some((index, fields))
    }

    /// The fields of the row that `line` completes, if it is data.
    #[inline]
    pub fn pick<'a>(&'a mut self, line: Text<'a>) -> Result<Option<[Text<'a>; N]>> {
        let Some(row) = self.rows.cut(line)? else {
            return Ok(None);
        };
        // With a key, such a row gets a line of its own and harms no other.
        if self.doubts_totals && totals::is_total(row) {
            return Err(fatal(format!("this row {}", totals::DOUBT)));
        }
        rewrite(row, &self.columns, &mut self.rewritten).map(Some)
    }
}

/// Lists the ends of the cells of the block's usual rows, and tells whether any has quotes.
#[inline(always)]
pub(super) fn cell_ends<S: Simd>(
    simd: S,
    syntax: quick::Syntax,
    block: &Input,
    ends: &mut Vec<u32>,
) -> bool {
    ends.clear();
    let rows = Text::within(block.block(), 0..block.block().len() - 1);
    if let Some(has_quotes) = quick::cell_ends(simd, syntax, rows, 0, ends) {
        return has_quotes;
    }
    for (index, line) in block.lines().enumerate() {
        quick::cell_ends(simd, syntax, line, block.start_of(index), ends);
    }
    true
}

/// A TAB or a line break would end the field, so it becomes its visible symbol.
#[inline(always)]
pub(super) fn write_with_symbols(cell: Text, may_hold_breaks: bool, buffer: &mut Vec<u8>) {
    if may_hold_breaks && cell.position(b'\t').or(cell.position(b'\n')).is_some() {
        buffer.extend(cell.replace("\t", "␉").replace("\n", "␊"));
    } else {
        cell.write(buffer);
    }
}

/// Joins the cells of the key with TABs, and those of a time with spaces.
#[inline]
fn rewrite<'a, const N: usize>(
    row: Row,
    columns: &[Vec<usize>; N],
    buffer: &'a mut Vec<u8>,
) -> Result<[Text<'a>; N]> {
    buffer.clear();
    let mut spans: [Range<usize>; N] = [const { 0..0 }; N];
    for (field, (span, columns)) in spans.iter_mut().zip(columns).enumerate() {
        let (start, is_key) = (buffer.len(), field == 0);
        if columns.is_empty() {
            whole_table().write(buffer);
        }
        for (part, &column) in columns.iter().enumerate() {
            let cell = row.cell(column)?;
            if cell.is_empty() && !is_key {
                buffer.truncate(start);
                break;
            }
            buffer.extend((part > 0).then_some(if is_key { b'\t' } else { b' ' }));
            write_with_symbols(cell, row.may_hold_breaks, buffer);
        }
        *span = start..buffer.len();
    }
    buffer.extend_from_slice(&[0; 32]);
    Ok(spans.map(|span| Text::within(buffer, span)))
}
