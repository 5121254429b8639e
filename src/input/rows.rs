//! From a mapper's lines to the rows of data, each checked against the layout.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};

use super::cut::Cutter;
use super::layout::Layout;
use super::{Separator, Width};
use crate::task::Text;

/// Cuts lines into rows, and passes over all that is not data.
pub(super) struct Rows {
    pub cutter: Cutter,
    pub layout: Layout,
    lines_to_skip: usize,
    pub ignored: Ignored,
}

impl Rows {
    /// For the lines of a file from its start or, unless `starts_file`, of a later split.
    pub fn new(layout: Layout, starts_file: bool) -> Self {
        Self {
            cutter: Cutter::new(layout.dialect, &layout.wants),
            lines_to_skip: if starts_file { layout.skip_lines } else { 0 },
            ignored: Ignored::new(&layout.ignored),
            layout,
        }
    }

    /// The row that `line` completes. `None` for a title, a header, a comment, an empty row, or
    /// a line whose quoted cell goes on in the next one.
    #[inline(always)]
    pub fn cut<'a>(&'a mut self, line: Text<'a>) -> Result<Option<Row<'a>>> {
        Ok(self.cut_with_text(line)?.map(|(_, row)| row))
    }

    /// The same, with the row as it was written.
    #[inline(always)]
    pub fn cut_with_text<'a>(&'a mut self, line: Text<'a>) -> Result<Option<(Text<'a>, Row<'a>)>> {
        if self.skips(line) {
            return Ok(None);
        }
        let Some((whole, row)) = self.cutter.cut(line)? else {
            return Ok(None);
        };
        let Width { least, most } = self.layout.width;
        let is_usual = (least..=most).contains(&row.len())
            && !row.is_empty()
            && whole.first() != Some(&b'#')
            && whole.len() == line.len();
        let is_data = is_usual || is_data(&self.layout, &self.ignored, whole.detached(), row)?;
        Ok(is_data.then_some((whole, row)))
    }

    /// Counts a line, and tells whether it is one that the layout leaves out.
    #[inline(always)]
    pub fn skips(&mut self, line: Text) -> bool {
        if self.lines_to_skip > 0 {
            self.lines_to_skip -= 1;
            return true;
        }
        self.ignored.holds(line) && self.cutter.open_row().is_none()
    }

    /// Whether the next line is read, and read as the start of a row.
    #[inline(always)]
    pub fn is_at_start_of_row(&self) -> bool {
        self.lines_to_skip == 0 && self.cutter.open_row().is_none()
    }

    /// Call it after the last line: fails if that ended inside a quoted cell.
    pub fn finish(&self) -> Result<()> {
        let Some(row) = self.cutter.open_row() else { return Ok(()) };
        bail!(
            "the input ends inside the quotes of the row {row:?}; if cells hold line breaks, give \
             --multiline, which keeps a file in one split; if quotes are plain text, --no-quotes"
        )
    }
}

/// False if there is a reason to drop the row, and an error if it breaks the layout without one.
#[inline(never)]
fn is_data(layout: &Layout, ignored: &Ignored, whole: Text, row: Row) -> Result<bool> {
    let is_blank = row.is_empty() && !layout.picks_cells() && *whole != *b"\"\"";
    if row.spans.is_empty() || is_blank || ignored.holds(whole) {
        return Ok(false);
    }
    // A separator inside a cell, or a lost cell, would shift the columns without a sign.
    let (width, separator) = (layout.width, layout.dialect.separator);
    let filled = row.reach();
    let has_width = row.len() >= width.least && filled <= width.most;
    if whole.starts_with(b"#") {
        let is_remark = whole.get(1).is_none_or(|&next| next == b' ' || next == b'#');
        let fits = layout.wants.iter().enumerate().all(|(index, want)| {
            let cell = row.get(layout.cell_of(index));
            cell.is_some_and(|cell| !is_remark || want.kind.fits(&cell))
        });
        let is_typed = layout.wants.iter().any(|want| want.kind.is_typed());
        let is_short = !is_typed && row.reach() < 2 && separator != Separator::None;
        let is_prose = is_remark && (is_short || separator == Separator::Spaces);
        return Ok(has_width && fits && !is_prose);
    }
    if !has_width {
        let cells = if row.len() < width.least { row.len() } else { filled };
        bail!(
            "the row has {cells} cells where the table has {width} (with --separator {separator}; \
             --width any allows it, --skip-lines skips a title, and --separator none reads whole lines)"
        );
    }
    Ok(true)
}

/// The rows that are not data, each with its first bytes as a number for a quick "no".
pub(super) struct Ignored(Vec<(u128, String)>);

impl Ignored {
    fn new(rows: &[String]) -> Self {
        Self(rows.iter().map(|row| (Text::from(row).packed(), row.clone())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn holds(&self, row: Text) -> bool {
        for (start, ignored) in &self.0 {
            if *start == row.packed() && ignored.as_bytes() == row.bytes() {
                return true;
            }
        }
        false
    }
}

/// The cells of one row, without their quotes.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub text: Text<'a>,
    pub spans: &'a [Range<usize>],
    /// False if it is known that no cell holds a TAB or a line break.
    pub may_hold_breaks: bool,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.spans.len()
    }

    /// Whether no cell holds anything.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.spans.iter().all(Range::is_empty)
    }

    /// The number of cells up to the last that is not empty.
    pub fn reach(self) -> usize {
        self.spans.iter().rposition(|span| !span.is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell, counted from 0, if the row reaches that far.
    #[inline]
    pub fn get(self, column: usize) -> Option<Text<'a>> {
        self.spans.get(column).map(|span| self.text.slice(span.clone()))
    }

    /// A cell, counted from 0, that the row must have.
    #[inline]
    pub fn cell(self, column: usize) -> Result<Text<'a>> {
        self.get(column).ok_or_else(|| no_such_column(column))
    }

    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Text<'a>> {
        self.spans.iter().map(move |span| self.text.slice(span.clone()))
    }
}

#[cold]
fn no_such_column(column: usize) -> anyhow::Error {
    anyhow!("the row has no column {} (--separator says what stands between cells)", column + 1)
}
