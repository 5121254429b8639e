//! Cutting usual rows from masks of their separators and quotes, without a loop over their bytes.

use fearless_simd::{prelude::*, u8x64};

use crate::task::Text;
use crate::task::scan::{LANES, equal, first_lanes, push_positions};

/// The bytes that matter in a row.
#[derive(Clone, Copy)]
pub struct Syntax {
    pub separator: u8,
    pub has_quotes: bool,
}

/// Appends `base` plus the end of each cell of `rows`, which are one line or several, and tells
/// whether they hold quotes.
///
/// It gives up, and appends nothing, unless quotes only enclose cells, no cell is padded, and none
/// holds a TAB or a line break. Such rows are for `Dialect::cut`.
#[inline(always)]
pub fn cell_ends<S: Simd>(
    simd: S,
    syntax: Syntax,
    rows: Text,
    base: usize,
    ends: &mut Vec<u32>,
) -> Option<bool> {
    let (len_before, mut all_quotes, mut faults) = (ends.len(), 0, 0);
    // What the byte before this vector was, as 0 or 1.
    let (mut was_inside, mut was_end, mut was_closing, mut was_space) = (0u64, 1, 0, 0);
    let mut at = 0;
    while at <= rows.len() && faults == 0 {
        let rest = rows.slice(at..rows.len());
        let bytes = match rest.window::<LANES>() {
            Some(window) => u8x64::from_slice(simd, window),
            None => u8x64::from_slice(simd, &padded(rest.bytes())),
        };
        let in_rows = first_lanes(rest.len());
        let (quotes, spaces) = (equal(bytes, b'"') & in_rows, equal(bytes, b' ') & in_rows);
        let line_ends = equal(bytes, b'\n') & in_rows | in_rows.wrapping_add(1);
        let mut cell_ends = equal(bytes, syntax.separator) & in_rows | line_ends;
        if quotes | was_inside | was_closing != 0 {
            let inside = between_quotes(quotes) ^ was_inside.wrapping_neg();
            let (opening, closing) = (quotes & inside, quotes & !inside);
            cell_ends &= !inside;
            faults |=
                opening & !(cell_ends << 1 | was_end) | (closing << 1 | was_closing) & !cell_ends;
            faults |= line_ends & inside | u64::from(!syntax.has_quotes);
            (was_inside, was_closing, all_quotes) =
                (inside >> 63, closing >> 63, all_quotes | quotes);
        }
        faults |= spaces & (cell_ends << 1 | was_end) | (spaces << 1 | was_space) & cell_ends;
        faults |= equal(bytes, b'\t') & in_rows & !cell_ends;
        (was_end, was_space) = (cell_ends >> 63, spaces >> 63);
        push_positions::<8>(cell_ends, base + at, ends);
        at += LANES;
    }
    if faults != 0 {
        ends.truncate(len_before);
    }
    (faults == 0).then_some(all_quotes != 0)
}

#[cold]
fn padded(short: &[u8]) -> [u8; LANES] {
    let mut bytes = [0; LANES];
    bytes[..short.len()].copy_from_slice(short);
    bytes
}

/// The lanes from each odd quote up to the next quote.
#[inline(always)]
fn between_quotes(mut quotes: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        quotes ^= quotes << shift;
    }
    quotes
}

/// A cell that [`cell_ends`] found, without its quotes.
#[inline(always)]
pub fn unquoted(rows: &[u8], start: usize, end: usize) -> (usize, usize) {
    let quote = usize::from(rows.get(start) == Some(&b'"'));
    (start + quote, end - quote)
}

#[test]
fn agrees_with_the_plain_cutter_or_gives_up() {
    use fearless_simd::{Level, dispatch};

    use super::delimited::{Cut, Dialect};
    use crate::input::Separator;

    let mut random = fastrand::Rng::with_seed(8);
    let cells =
        ["a", "word", "", "a few more words", "\"q\"", "\"a, b, c\"", "\"\"", "1234567", "é"];
    let (mut spans, mut taken) = (Vec::new(), 0);
    for round in 0..20_000 {
        let syntax = Syntax { separator: b",\t"[round % 2], has_quotes: round % 5 > 0 };
        let row = (0..random.usize(1..24)).map(|_| cells[random.usize(..cells.len())]);
        let mut buffer = bstr::join([syntax.separator], row);
        for _ in 0..random.usize(..3) {
            buffer.insert(random.usize(..=buffer.len()), b"\" \t,\n"[random.usize(..5)]);
        }
        let len = buffer.len();
        buffer.extend(b"\",\t \n".repeat(random.usize(..16)));
        let (rows, mut ends) = (Text::within(&buffer, 0..len), Vec::new());
        if dispatch!(Level::new(), simd => cell_ends(simd, syntax, rows, 0, &mut ends)).is_none() {
            assert!(ends.is_empty());
            continue;
        }
        let separator = Separator::Byte(syntax.separator);
        let dialect = Dialect { separator, has_quotes: syntax.has_quotes, multiline: None };
        let mut plain = Vec::new();
        for row in rows.split(b'\n') {
            assert_eq!(dialect.cut(row, &mut spans), Cut::Plain, "{rows:?}");
            plain.extend(spans.iter().map(|span| row.slice(span.clone())));
        }
        let starts = std::iter::once(0).chain(ends.iter().map(|&end| end as usize + 1));
        let quick = starts.zip(&ends).map(|(start, &end)| unquoted(&rows, start, end as usize));
        assert_eq!(quick.map(|(start, end)| rows.slice(start..end)).collect::<Vec<_>>(), plain);
        assert!(plain.iter().all(|cell| !cell.contains(&b'\t')), "{rows:?}");
        taken += 1;
    }
    assert!(taken > 5000, "{taken}");
}
