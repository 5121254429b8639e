//! Cutting a row at its separators.

use std::ops::Range;

use super::MOST_CELLS;
use super::quick::Syntax;
use crate::input::Separator;
use crate::task::Text;

/// The bytes that [`Text::position`] looks at in one step.
const SHORT_CELL: usize = 16;

/// The rules for cutting.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub separator: Separator,
    pub has_quotes: bool,
    /// Whether a quote that is open at the end of a line goes on, rather than being plain text.
    /// `None` if none was seen: then it does in CSV, and is in doubt elsewhere.
    pub multiline: Option<bool>,
}

/// What else there is to know of a row that has been cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cut {
    /// Each cell is exactly its span.
    Plain,
    /// Some quoted cells hold doubled quotes.
    Escaped,
    /// The last cell, whose quote is at this byte, goes on in the next line.
    Open(usize),
    /// It has more than [`MOST_CELLS`].
    TooWide,
}

impl Dialect {
    #[inline(always)]
    pub fn syntax(self) -> Option<Syntax> {
        match self.separator {
            Separator::Byte(separator) => Some(Syntax { separator, has_quotes: self.has_quotes }),
            _ => None,
        }
    }

    /// Finds the cells of `row`, without their quotes and the spaces around them. A cell is quoted
    /// only if quotes enclose all of it, so `"Go," she said` and `5" disk` stay as they are.
    #[inline(always)]
    pub(super) fn cut(self, row: Text, spans: &mut Vec<Range<usize>>) -> Cut {
        // Hadoop ends a line that has no value with a TAB, which is no part of the last cell.
        let is_padding = |byte: &&u8| **byte == b'\t' && self.separator != Separator::TAB;
        let row = row.slice(0..row.len() - row.iter().rev().take_while(is_padding).count());
        spans.clear();
        let mut cut = Cut::Plain;
        let mut start = 0;
        loop {
            start = self.after_padding(&row, start);
            if start == row.len() && self.separator == Separator::Spaces {
                return cut;
            }
            let mut end = None;
            if self.has_quotes && row.get(start) == Some(&b'"') {
                match closing_quote(row, start + 1) {
                    Some((close, is_escaped)) => {
                        end = self.end_of_cell_at(&row, close + 1);
                        if end.is_some() {
                            spans.push(start + 1..close);
                            cut = if is_escaped { Cut::Escaped } else { cut };
                        }
                    }
                    None if self.multiline != Some(false) => return Cut::Open(start),
                    None => {}
                }
            }
            let end = end.unwrap_or_else(|| {
                let end = self.next_separator(row, start);
                let padding = row[start..end].iter().rev().take_while(|&&byte| byte == b' ');
                spans.push(start..end - padding.count());
                end
            });
            if end == row.len() {
                return cut;
            }
            if spans.len() == MOST_CELLS {
                return Cut::TooWide;
            }
            start = end + if let Separator::Text(text) = self.separator { text.len() } else { 1 };
        }
    }

    #[inline(always)]
    fn after_padding(self, row: &[u8], mut at: usize) -> usize {
        let tab = if self.separator == Separator::Spaces { b'\t' } else { b' ' };
        while row.get(at).is_some_and(|&byte| byte == b' ' || byte == tab) {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn next_separator(self, row: Text, start: usize) -> usize {
        let rest = row.slice(start..row.len());
        let first = |text: Text, byte| text.position(byte).unwrap_or(text.len());
        start
            + match self.separator {
                Separator::Byte(byte) => first(rest, byte),
                Separator::Text(text) => bstr::ByteSlice::find(&*rest, text).unwrap_or(rest.len()),
                Separator::Json | Separator::Log | Separator::None => rest.len(),
                // A search for spaces alone would cross a whole row of TABs for each of its cells.
                Separator::Spaces => {
                    let near = rest.slice(0..rest.len().min(SHORT_CELL));
                    match first(near.slice(0..first(near, b' ')), b'\t') {
                        SHORT_CELL => memchr::memchr2(b' ', b'\t', &rest).unwrap_or(rest.len()),
                        end => end,
                    }
                }
            }
    }

    /// The separator or row end that follows `at` with nothing but padding before it.
    #[inline(always)]
    fn end_of_cell_at(self, row: &[u8], at: usize) -> Option<usize> {
        let next = self.after_padding(row, at);
        match self.separator {
            _ if next == row.len() => Some(next),
            Separator::Byte(byte) => (row[next] == byte).then_some(next),
            Separator::Text(text) => row[at..].starts_with(text.as_bytes()).then_some(at),
            Separator::Spaces => (next > at).then_some(at),
            Separator::Json | Separator::Log | Separator::None => None,
        }
    }
}

/// The first quote from `from` on that is not doubled, and whether doubled ones come before it.
#[inline(always)]
pub(super) fn closing_quote(row: Text, from: usize) -> Option<(usize, bool)> {
    let mut at = from;
    loop {
        let quote = at + row.slice(at..row.len()).position(b'"')?;
        if row.get(quote + 1) != Some(&b'"') {
            return Some((quote, at != from));
        }
        at = quote + 2;
    }
}

/// Copies the cells of `row` to `cells` with doubled quotes made single, and moves `spans` there.
pub(super) fn unescape(row: &[u8], spans: &mut [Range<usize>], cells: &mut Vec<u8>) {
    cells.clear();
    for span in spans {
        let (mut rest, start) = (&row[span.clone()], cells.len());
        let is_quoted = row[..span.start].ends_with(b"\"");
        while is_quoted && let Some(quote) = memchr::memchr(b'"', rest) {
            cells.extend_from_slice(&rest[..=quote]);
            rest = &rest[quote + 2..];
        }
        cells.extend_from_slice(rest);
        *span = start..cells.len();
    }
}

#[test]
fn blanks_cut_as_a_plain_split_does_however_long_the_row() {
    let dialect =
        Dialect { separator: Separator::Spaces, has_quotes: true, multiline: Some(false) };
    let mut random = fastrand::Rng::with_seed(2);
    let mut mixed = || (0..200).map(|_| random.choice(*b"aaaaaaaaaaaaaaaa \t").unwrap()).collect();
    let rows: Vec<Vec<u8>> = (0..500).map(|_| mixed()).chain([b"a\t".repeat(1 << 19)]).collect();
    let mut spans = Vec::new();
    for row in rows {
        dialect.cut(Text::from(&row), &mut spans);
        let plain = row.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty());
        assert!(spans.iter().map(|span| &row[span.clone()]).eq(plain));
    }
}
