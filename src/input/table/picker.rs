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

/// Where a row's fields start and end. All zeros for a row that needs a closer look.
pub(super) type Spans<const N: usize> = [[u16; 2]; N];

/// Picks `N` fields from each row, fit to be written into a record.
pub(super) struct Picker<const N: usize> {
    pub rows: Rows,
    /// The columns of each field: none for an absent key, several for a date and a time.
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
        let single_columns = (times.len() <= 1)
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

    /// Cuts all the usual rows of a block in two tight loops. `note` gets the index and the last
    /// field of each.
    #[inline(always)]
    pub fn look_ahead(&mut self, block: &Input, mut note: impl FnMut(usize, Text)) {
        self.next = 0;
        self.ahead.clear();
        let Some(columns) = self.single_columns.filter(|_| block.block().len() < MOST_CELLS) else {
            return;
        };
        let Some(syntax) = self.rows.cutter.dialect.syntax() else {
            return self.look_ahead_in_json(block, columns, note);
        };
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
        self.ahead.resize(block.line_count(), [[0; 2]; N]);
        let (text, mut ends, mut start) = (block.block(), &self.ends[..], 0);
        for index in 0..block.line_count() {
            let line = start..block.start_of(index + 1) - 1;
            start = line.end + 1;
            let Some((row, later)) =
                ends.split_at_checked(width).filter(|(row, _)| row[width - 1] as usize == line.end)
            else {
                ends = &ends[ends.iter().take_while(|&&end| end as usize <= line.end).count()..];
                continue;
            };
            ends = later;
            let (mut spans, mut cell, mut is_usual) =
                ([[0; 2]; N], (0, 0), line.len() <= u16::MAX.into());
            for (span, column) in spans.iter_mut().zip(columns) {
                let cell_start =
                    column.checked_sub(1).map_or(line.start, |left| row[left] as usize + 1);
                cell = (cell_start, row[column] as usize);
                if has_quotes {
                    cell = quick::unquoted(text, cell.0, cell.1);
                }
                is_usual &= cell.0 < cell.1;
                *span = [(cell.0 - line.start) as u16, (cell.1 - line.start) as u16];
            }
            is_usual &=
                !self.doubts_totals || !totals::is_labelled(&text[line.start..row[0] as usize]);
            if is_usual && !self.rows.ignored.holds(Text::within(text, line)) {
                self.ahead[index] = spans;
                note(index, Text::within(text, cell.0..cell.1));
            }
        }
    }

    /// The same for the lines that are like the block's first but for their values.
    #[inline(never)]
    fn look_ahead_in_json(
        &mut self,
        block: &Input,
        columns: [usize; N],
        mut note: impl FnMut(usize, Text),
    ) {
        let Rows { cutter, ignored, .. } = &mut self.rows;
        let Some(json) = &mut cutter.json else { return };
        // A bad line is reported when its turn comes.
        let _ = json.cut(block.line(0), &mut Vec::new(), &mut Vec::new());
        self.ahead.resize(block.line_count(), [[0; 2]; N]);
        for (index, line) in block.lines().enumerate() {
            let mut cells = [[0; 2]; N];
            let is_usual = line.len() <= u16::MAX.into()
                && json
                    .matches(line, |path, span| cells[path] = [span.start as u16, span.end as u16]);
            let spans = columns.map(|column| cells[column]);
            if is_usual && spans.iter().all(|[start, end]| start < end) && !ignored.holds(line) {
                self.ahead[index] = spans;
                note(index, line.slice(spans[N - 1][0].into()..spans[N - 1][1].into()));
            }
        }
    }

    /// Moves on to the block's next line. If that is usual, gives its index and its fields, none
    /// of which is empty; otherwise the line is for [`pick`](Self::pick).
    #[inline(always)]
    pub fn next_usual<'a>(&mut self, line: Text<'a>) -> Option<(usize, [Text<'a>; N])> {
        let index = self.next;
        self.next += 1;
        let spans = self.ahead.get(index)?;
        if spans[0][1] == 0 || !self.rows.is_at_start_of_row() {
            return None;
        }
        let mut fields = [line; N];
        for (field, [start, end]) in fields.iter_mut().zip(spans) {
            *field = line.slice(usize::from(*start)..usize::from(*end));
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
        if self.doubts_totals && row.get(0).is_some_and(|cell| totals::is_labelled(&cell)) {
            return Err(fatal(format!("this row {}", totals::DOUBT)));
        }
        rewrite(row, &self.columns, &mut self.rewritten).map(Some)
    }
}

/// Lists the ends of the cells of the block's usual rows, and tells whether any has quotes.
#[inline(always)]
fn cell_ends<S: Simd>(simd: S, syntax: quick::Syntax, block: &Input, ends: &mut Vec<u32>) -> bool {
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

/// Joins the cells of each field with spaces. TABs and line breaks would end the field, so they
/// become their visible symbols.
#[inline]
fn rewrite<'a, const N: usize>(
    row: Row,
    columns: &[Vec<usize>; N],
    buffer: &'a mut Vec<u8>,
) -> Result<[Text<'a>; N]> {
    buffer.clear();
    let mut spans: [Range<usize>; N] = [const { 0..0 }; N];
    for (span, columns) in spans.iter_mut().zip(columns) {
        let start = buffer.len();
        if columns.is_empty() {
            whole_table().write(buffer);
        }
        for &column in columns {
            let cell = row.cell(column)?;
            if cell.is_empty() {
                buffer.truncate(start);
                break;
            }
            if buffer.len() > start {
                buffer.push(b' ');
            }
            if row.may_hold_breaks && cell.position(b'\t').or(cell.position(b'\n')).is_some() {
                buffer.extend(cell.replace("\t", "␉").replace("\n", "␊"));
            } else {
                cell.write(buffer);
            }
        }
        *span = start..buffer.len();
    }
    buffer.extend_from_slice(&[0; 32]);
    Ok(spans.map(|span| Text::within(buffer, span)))
}
