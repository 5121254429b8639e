//! The rows of a selection, as cells with TABs between them.

use std::ops::Range;

use anyhow::{Context, Result};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::Selection;
use super::picker::{cell_ends, write_with_symbols};
use crate::bytes::pad;
use crate::bytes::scan::LANES;
use crate::input::cut::MOST_CELLS;
use crate::input::{Rows, Separator};
use crate::task::{Field, Input, MapTask, Output, Padded, Text, encoding, fatal};

/// A row of a table. No cell holds a TAB or a line break: `␉` and `␊` stand for them.
#[derive(Clone, Copy)]
pub struct TableRow<'a> {
    /// The cells of the key.
    pub key: Text<'a>,
    /// The row's other cells.
    pub others: Cells<'a>,
}

/// Some cells of a row. Each is written with a TAB after it.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    text: &'a [u8],
    /// Where each cell starts in `text`, and where one more would.
    starts: &'a [u32],
    /// Cells that are next to each other are copied as one.
    runs: &'a [Range<usize>],
}

impl<'a> Cells<'a> {
    /// A run of the row's cells, whether or not they are among these, without its last TAB.
    #[inline(always)]
    pub(super) fn run(self, run: Range<usize>) -> Text<'a> {
        Text::within(self.text, self.starts[run.start] as usize..self.starts[run.end] as usize - 1)
    }

    /// Other cells of the same row.
    #[inline(always)]
    pub(super) fn with(self, runs: &'a [Range<usize>]) -> Self {
        Self { runs, ..self }
    }
}

impl Field for Cells<'_> {
    #[inline(always)]
    fn write(&self, line: &mut Vec<u8>) {
        for run in self.runs {
            let bytes = self.starts[run.start] as usize..self.starts[run.end] as usize;
            Text::within(self.text, bytes).write(line);
        }
    }
}

pub(super) fn runs_of(cells: Vec<usize>) -> Vec<Range<usize>> {
    cells.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

/// Cuts a whole block at once if all its rows are usual, and otherwise row by row.
pub(crate) struct TableRows {
    pub(super) rows: Rows,
    key_runs: Vec<Range<usize>>,
    other_runs: Vec<Range<usize>>,
    /// A shorter row is filled up with empty cells.
    needed_width: usize,
    /// Whether the job reads nothing but a key of one cell.
    is_one_cell: bool,
    /// The cells of the block's rows, or of the latest row.
    text: Vec<u8>,
    starts: Vec<u32>,
    /// The places in `starts` of the block's rows that are still to be read, and their width.
    ahead: Range<usize>,
    width: usize,
    joined_key: Padded,
}

impl TableRows {
    pub fn new(selection: &Selection, starts_file: bool) -> Self {
        let layout = &selection.layout;
        let mut rows = Rows::new(layout.clone(), starts_file);
        if let Some(json) = &mut rows.cutter.json {
            json.refuses_other_fields = selection.refuses_other_fields;
        }
        let named = (0..layout.wants.len()).map(|want| layout.cell_of(want));
        let (text, starts, ahead, width, joined_key) = Default::default();
        Self {
            rows,
            key_runs: runs_of(selection.key_cells()),
            other_runs: runs_of(selection.other_cells()),
            needed_width: named.chain(selection.row_cells()).max().map_or(0, |last| last + 1),
            is_one_cell: selection.row_cells().is_empty() && selection.key_cells().len() == 1,
            text,
            starts,
            ahead,
            width,
            joined_key,
        }
    }

    /// Does most of the work for a block, if each of its lines is then [read](Self::read).
    pub fn look_ahead(&mut self, block: &Input) {
        let Self { rows, text, starts, .. } = self;
        let is_open = rows.is_at_start_of_row() && block.block().len() < MOST_CELLS;
        let Some(syntax) = rows.cutter.dialect.syntax().filter(|_| is_open) else { return };
        if dispatch!(Level::new(), simd => cell_ends(simd, syntax, block, starts)) {
            return;
        }
        starts.iter_mut().for_each(|end| *end += 1);
        starts.insert(0, 0);
        let (width, allowed) =
            (starts.len().saturating_sub(1) / block.line_count(), rows.layout.width);
        if !(allowed.least.max(self.needed_width).max(1)..=allowed.most).contains(&width) {
            return;
        }
        let mut start = 0;
        let is_usual = |(line, cells): (Text, &[u32])| {
            start += line.len() + 1;
            (cells[width - 1] as usize == start) & (line.len() >= width)
                && line[0] != b'#'
                && !rows.ignored.holds(line)
        };
        if block.lines().zip(starts[1..].chunks_exact(width)).all(is_usual) {
            text.clear();
            text.extend_from_slice(block.block());
            pad(text);
            if !self.is_one_cell {
                dispatch!(Level::new(), simd => end_cells_with_tabs(simd, syntax.separator, text));
            }
            (self.ahead, self.width) = (0..block.line_count() * width, width);
        }
    }

    /// The keys of the rows that were cut ahead, as far as they need no copying.
    #[inline]
    pub fn keys_ahead(&self) -> impl Iterator<Item = Text<'_>> + Clone {
        let rows = self.ahead.clone().step_by(self.width.max(1));
        rows.filter_map(|row| match &self.key_runs[..] {
            [only] => {
                let cells = Cells { text: &self.text, starts: &self.starts[row..], runs: &[] };
                Some(cells.run(only.clone()))
            }
            _ => None,
        })
    }

    /// The row that `line` completes, if it is data.
    #[inline(always)]
    pub fn read(&mut self, line: Text) -> Result<Option<TableRow<'_>>> {
        let mut first = self.ahead.start;
        if first < self.ahead.end {
            self.ahead.start += self.width;
        } else if self.cut_alone(line.detached())? {
            first = 0;
        } else {
            return Ok(None);
        }
        let others =
            Cells { text: &self.text, starts: &self.starts[first..], runs: &self.other_runs };
        let key = match &self.key_runs[..] {
            [only] => others.run(only.clone()),
            runs => {
                let key = self.joined_key.set(others.with(runs));
                key.slice(0..key.len().saturating_sub(1))
            }
        };
        Ok(Some(TableRow { key, others }))
    }

    #[inline(never)]
    fn cut_alone(&mut self, line: Text) -> Result<bool> {
        let Self { rows, text, starts, .. } = self;
        // Without a header, the width of TSV is that of its widest row, which may come late.
        let is_unsure =
            rows.layout.dialect.separator == Separator::TAB && rows.layout.ignored.is_empty();
        let row = rows
            .cut(line)
            .map_err(|error| if is_unsure { fatal(error.to_string()) } else { error });
        let Some(row) = row? else { return Ok(false) };
        text.clear();
        starts.clear();
        starts.push(0);
        for column in 0..self.needed_width {
            write_with_symbols(row.get(column).unwrap_or(Text::EMPTY), row.may_hold_breaks, text);
            text.push(b'\t');
            starts.push(text.len() as u32);
        }
        pad(text);
        Ok(true)
    }
}

#[inline(always)]
fn end_cells_with_tabs<S: Simd>(simd: S, separator: u8, padded: &mut [u8]) {
    for chunk in padded.as_chunks_mut::<LANES>().0 {
        let bytes = u8x64::from_slice(simd, chunk);
        let ends = bytes.simd_eq(separator) | bytes.simd_eq(b'\n');
        ends.select(u8x64::splat(simd, b'\t'), bytes).store_slice(chunk);
    }
}

impl Selection {
    /// Hands each row of a whole file to `take`, outside any task.
    pub(crate) fn each_row(
        &self,
        mut input: Input,
        mut take: impl FnMut(TableRow) -> Result<()>,
    ) -> Result<()> {
        let mut rows = TableRows::new(self, true);
        while input.next_block()? {
            encoding::check(input.block())?;
            rows.look_ahead(&input);
            for (index, line) in input.lines().enumerate() {
                let row = rows.read(line);
                if let Some(row) =
                    row.with_context(|| format!("line {}", input.line_number(index)))?
                {
                    take(row)?;
                }
            }
        }
        rows.rows.finish()
    }
}

impl MapTask {
    /// Runs `map` for each row of a table.
    #[doc(hidden)]
    #[inline]
    pub fn each_table_row(
        &mut self,
        selection: &Selection,
        mut map: impl FnMut(TableRow, &mut Output),
    ) -> Result<()> {
        self.each_table_row_after(
            selection,
            |_| {},
            |row, out| {
                map(row, out);
                Ok(())
            },
        )
    }

    /// The same, but `prepare` sees each block's rows first, and an error marks a bad record.
    #[inline]
    pub(crate) fn each_table_row_after(
        &mut self,
        selection: &Selection,
        prepare: impl Fn(&TableRows),
        mut map: impl FnMut(TableRow, &mut Output) -> Result<()>,
    ) -> Result<()> {
        let mut rows = TableRows::new(selection, self.split()?.head().is_some());
        let look_ahead = |rows: &mut TableRows, block: &Input| {
            rows.look_ahead(block);
            prepare(rows);
        };
        self.read_with(&mut rows, look_ahead, |rows, line, out| {
            rows.read(line)?.map_or(Ok(()), |row| map(row, out))
        })?;
        rows.rows.finish()
    }
}
