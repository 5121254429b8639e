//! A spreadsheet's row of totals, which a sum over all rows would count twice.

use anyhow::{Result, bail};
use bstr::ByteSlice;

use crate::input::layout::Layout;
use crate::input::{Row, Rows, Source};
use crate::task::Text;

const LABELS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];
/// Each travels on the mappers' command line.
const MOST_TOTALS: usize = 100;

/// Whether a row's first cell that is not empty calls it a total.
pub fn is_labelled(first_cell: &[u8]) -> bool {
    let before_note = first_cell.split(|&byte| byte == b'(').next().unwrap_or_default();
    let label = before_note.trim_with(|character| " :\"".contains(character));
    LABELS.iter().any(|total| label.eq_ignore_ascii_case(total.as_bytes()))
}

pub fn is_total(row: Row) -> bool {
    row.cells().find(|cell| !cell.is_empty()).is_some_and(|cell| is_labelled(&cell))
}

/// Makes the layout ignore each such row that equals the sum of the others, or of those since the
/// last total. Returns false if too little of the file can be seen to tell.
pub fn find(layout: &mut Layout, source: Source) -> Result<bool> {
    if !source.is_seen_whole() || layout.picks_cells() {
        return Ok(layout.picks_cells());
    }
    let (mut rows, column, numbers) =
        (Rows::new(layout.clone(), true), layout.cell_of(0), layout.numbers());
    let (mut labelled, mut sum, mut since_last) = (Vec::new(), 0.0, 0.0);
    source.scan(|line| {
        if let Ok(Some((text, row))) = rows.cut_with_text(line)
            && let Ok(value) = row.cell(column).and_then(|cell| numbers.read(cell))
        {
            let value = value.to_f64();
            if is_total(row) {
                labelled.push((text.to_string(), value, std::mem::take(&mut since_last)));
            } else {
                (sum, since_last) = (sum + value, since_last + value);
            }
        }
        true
    })?;
    let has_few = labelled.len() <= MOST_TOTALS;
    let all = sum + labelled.iter().map(|(_, value, _)| value).sum::<f64>();
    for (row, value, above) in labelled {
        // A list of words has no header and no subtotals, and a sheet may show rounded numbers.
        let is_sheet = layout.names.is_some();
        let sums = if is_sheet { [sum, above] } else { [all - value; 2] };
        let error = (value - sums[0]).abs().min((value - sums[1]).abs());
        if error <= 1e-9 * value.abs() && is_sheet && has_few {
            layout.ignored.push(row);
        } else if error <= 0.01 * value.abs() {
            bail!("the row {:?} {DOUBT}", Text::from(&row));
        }
    }
    Ok(true)
}

pub const DOUBT: &str = "may be a total, which would count the other rows twice: leave it out with \
                         --ignore-row and its text, or give --keep-totals if it is data";
