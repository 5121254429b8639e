//! Cutting lines into cells, in each of the formats.

mod delimited;
mod json;
mod log;
pub(super) mod quick;

use std::ops::Range;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use fearless_simd::{Level, dispatch};

use self::delimited::Cut;
pub(super) use self::delimited::Dialect;
pub(super) use self::json::{Json, field_names};
pub(super) use self::log::{COLUMNS as LOG_COLUMNS, cut as cut_log};
use super::layout::Want;
use super::{Column, Row, Separator};
use crate::task::{Text, fatal};

/// The longest row that spans lines. A stray quote would otherwise swallow a whole file.
const ROW_LIMIT_MIB: usize = 128;
/// Far more than any spreadsheet or database allows.
pub(super) const MOST_CELLS: usize = 1 << 20;

/// Cuts lines into cells, and joins the lines of a quoted cell.
pub(super) struct Cutter {
    pub dialect: Dialect,
    /// Set for JSON Lines.
    pub json: Option<Json>,
    /// The characters of each column, from 0, if they have a fixed width.
    fixed: Vec<Range<usize>>,
    ends: Vec<u32>,
    spans: Vec<Range<usize>>,
    /// The lines of the latest row that had several.
    joined: Vec<u8>,
    /// Where the cell starts in `joined` that goes on in the next line.
    open_cell: Option<usize>,
    decoded: Vec<u8>,
}

impl Cutter {
    /// From JSON and from columns of a fixed width, it takes only the `wants`.
    pub fn new(dialect: Dialect, wants: &[Want]) -> Self {
        let json = (dialect.separator == Separator::Json).then(|| Json::new(wants));
        let fixed = wants.iter().filter_map(|want| match want.column {
            Column::Characters(first, last) => Some(first - 1..last),
            _ => None,
        });
        let (ends, spans, joined, decoded) = Default::default();
        Self {
            dialect,
            json,
            fixed: fixed.collect(),
            ends,
            spans,
            joined,
            open_cell: None,
            decoded,
        }
    }

    /// The start of a row whose quoted cell is still open.
    #[inline(always)]
    pub fn open_row(&self) -> Option<Text<'_>> {
        self.open_cell.map(|_| Text::from(&self.joined))
    }

    /// The row that `line` completes, as it was written and as cells.
    #[inline(always)]
    pub fn cut<'a>(&'a mut self, line: Text<'a>) -> Result<Option<(Text<'a>, Row<'a>)>> {
        self.ends.clear();
        // The vectors that every processor has are inlined, which a choice at run time prevents.
        if self.open_cell.is_none()
            && line.len() < MOST_CELLS
            && let Some(syntax) = self.dialect.syntax()
            && dispatch!(Level::baseline(), simd => quick::cell_ends(simd, syntax, line, 0, &mut self.ends)).is_some()
        {
            self.spans.clear();
            let mut next = 0;
            for &end in &self.ends {
                let (start, stop) = quick::unquoted(&line, next, end as usize);
                self.spans.push(start..stop);
                next = end as usize + 1;
            }
            return Ok(Some((line, Row { text: line, spans: &self.spans, may_hold_breaks: false })));
        }
        self.cut_unusual(line.detached())
    }

    #[inline(never)]
    fn cut_unusual<'a>(&'a mut self, line: Text<'a>) -> Result<Option<(Text<'a>, Row<'a>)>> {
        self.spans.clear();
        let mut text = line;
        match self.dialect.separator {
            _ if self.open_cell.is_none() && line.trim_ascii().is_empty() => {}
            Separator::Json => {
                let json = self.json.as_mut().expect("JSON Lines has its reader");
                text = json.cut(line, &mut self.spans, &mut self.decoded)?;
            }
            Separator::Log => log::cut(&line, &mut self.spans)?,
            Separator::None if !self.fixed.is_empty() => {
                self.spans.extend(self.fixed.iter().map(|column| characters(&line, column)));
            }
            _ => return self.cut_delimited(line),
        }
        Ok(Some((line, Row { text, spans: &self.spans, may_hold_breaks: true })))
    }

    #[inline(always)]
    fn cut_delimited<'a>(&'a mut self, line: Text<'a>) -> Result<Option<(Text<'a>, Row<'a>)>> {
        if self.open_cell.is_some() && !self.join(line)? {
            return Ok(None);
        }
        let is_joined = self.open_cell.take().is_some();
        let row = if is_joined { (&self.joined).into() } else { line };
        let cut = self.dialect.cut(row, &mut self.spans);
        if let Cut::Open(cell) = cut {
            if self.dialect.multiline.is_none() && !self.dialect.separator.is_csv() {
                return Err(fatal(
                    "a quote is still open at the end of this line: give --multiline if its cell \
                     goes on in the next one, or --no-quotes if quotes are plain text",
                ));
            }
            if !is_joined {
                line.bytes().clone_into(&mut self.joined);
            }
            self.open_cell = Some(cell);
            return Ok(None);
        }
        ensure!(
            cut != Cut::TooWide,
            "the row has more than {MOST_CELLS} cells, the limit (with --separator {})",
            self.dialect.separator
        );
        let whole = if is_joined { (&self.joined).into() } else { line };
        if is_joined {
            check_breaks_are_quoted(whole, &self.spans)?;
        }
        let mut text = whole;
        if cut == Cut::Escaped {
            delimited::unescape(&whole, &mut self.spans, &mut self.decoded);
            text = (&self.decoded).into();
        }
        Ok(Some((whole, Row { text, spans: &self.spans, may_hold_breaks: true })))
    }

    /// Adds a line to the open row, and tells whether it ends the row.
    #[inline(never)]
    fn join(&mut self, line: Text) -> Result<bool> {
        if self.joined.len() + line.len() > ROW_LIMIT_MIB << 20 {
            self.open_cell = None;
            return Err(fatal(format!(
                "a quote in the row {:?} is still open after {ROW_LIMIT_MIB} MiB, the limit for \
                 one row; if quotes are plain text, give --no-quotes",
                Text::from(&self.joined)
            )));
        }
        self.joined.push(b'\n');
        self.joined.extend_from_slice(&line);
        if delimited::closing_quote(line, 0).is_none() {
            return Ok(false);
        }
        // Each line may open another cell, so cutting from the row's start would be quadratic.
        let start = self.open_cell.unwrap_or(0);
        let Cut::Open(cell) = self.dialect.cut(self.joined[start..].into(), &mut self.spans) else {
            return Ok(true);
        };
        self.open_cell = Some(start + cell);
        Ok(false)
    }
}

/// Two stray quotes, lines apart, must not make one cell of the rows between them.
fn check_breaks_are_quoted(row: Text, spans: &[Range<usize>]) -> Result<()> {
    let is_sound = |span: &Range<usize>| {
        row[..span.start].ends_with(b"\"") || !row[span.clone()].contains(&b'\n')
    };
    if spans.iter().all(is_sound) {
        return Ok(());
    }
    Err(fatal(format!(
        "the quotes of the row {row:?} do not pair up; if they are plain text, give --no-quotes"
    )))
}

/// The bytes of a column of fixed width, without the blanks around them.
fn characters(line: &[u8], column: &Range<usize>) -> Range<usize> {
    let byte = |character: usize| match line.get(..character) {
        Some(before) if before.is_ascii() => character,
        _ => line.char_indices().nth(character).map_or(line.len(), |(at, ..)| at),
    };
    let (start, end) = (byte(column.start), byte(column.end));
    let start = end - line[start..end].trim_ascii_start().len();
    start..start + line[start..end].trim_ascii_end().len()
}

#[test]
fn each_line_of_a_long_row_is_searched_for_cells_once() {
    let dialect = Dialect { separator: Separator::COMMA, has_quotes: true, multiline: None };
    let mut cutter = Cutter::new(dialect, &[]);
    assert!(cutter.cut("\"b".into()).unwrap().is_none());
    for _ in 0..1000 {
        assert!(cutter.cut("a\",\"b".into()).unwrap().is_none());
        assert_eq!(cutter.spans.len(), 1, "the cells of earlier lines were cut again");
    }
    let (_, row) = cutter.cut("a\"".into()).unwrap().unwrap();
    assert_eq!(row.len(), 1001);
    assert!(row.cells().all(|cell| *cell == *b"b\na"));
}
