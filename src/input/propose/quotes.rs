//! What a quote means that is still open at the end of its line.

use anyhow::{Result, bail};

use super::Sample;
use crate::input::cut::{Cutter, Dialect};
use crate::input::{Separator, Source};
use crate::task::Text;

/// Between TABs, a quote that is open for longer is plain text.
const MOST_LINES_OF_A_CELL: usize = 1 << 20;

impl Sample<'_> {
    /// Finds out whether quoted cells hold line breaks, unless the options say. Between TABs, a
    /// quote that its line leaves open may be plain text; `favours_text` settles a doubt that way.
    pub fn find_line_breaks(
        &mut self,
        source: Source,
        skip: usize,
        favours_text: bool,
    ) -> Result<()> {
        let dialect = self.dialect;
        let has_cells = ![Separator::Json, Separator::Log].contains(&dialect.separator);
        if dialect.multiline.is_some() || !dialect.has_quotes || !has_cells {
            return Ok(());
        }
        let [mut joining, mut plain] = [true, false]
            .map(|joins| Cutter::new(Dialect { multiline: Some(joins), ..dialect }, &[]));
        let (mut number, mut opened) = (0, None);
        let (mut joined_width, mut lines_fit) = (None, true);
        source.scan(|line| {
            number += 1;
            if opened.is_none()
                && (number <= skip || line.starts_with(b"# ") || !line.contains(&b'"'))
            {
                return true;
            }
            let width = joining.cut(line).map(|row| row.map(|(_, row)| row.len()));
            if opened.is_none() && !matches!(width, Ok(None)) {
                return true;
            }
            let (first, _) = opened.get_or_insert_with(|| (number, line.to_string()));
            lines_fit &= matches!(plain.cut(line), Ok(Some((_, row))) if row.len() == self.width);
            joined_width = *width.as_ref().unwrap_or(&None);
            matches!(width, Ok(None))
                && (dialect.separator.is_csv() || number - *first < MOST_LINES_OF_A_CELL)
        })?;
        let Some((number, line)) = opened else { return Ok(()) };
        let is_cut_short = joining.open_row().is_some() && !source.is_seen_whole();
        // The lines of a cell have fewer cells than a row, so they may outvote the true width.
        let joins = joined_width.is_some_and(|width| width >= self.width);
        let is_plain_text = match (joins, lines_fit) {
            _ if dialect.separator.is_csv() => {
                self.dialect.multiline = joined_width.map(|_| true);
                return Ok(());
            }
            (true, true) if favours_text || line.starts_with('"') => true,
            (true, true) => bail!(
                "the quote in line {number}, {:?}, may open a cell that goes on in the next line, \
                 or be plain text: give --multiline or --no-quotes",
                Text::from(&line)
            ),
            (false, false) if is_cut_short => return Ok(()),
            _ => !joins,
        };
        // A program that leaves one quote unpaired does not quote its cells at all.
        let multiline = (!is_plain_text).then_some(true);
        *self = Self::cut(
            self.lines,
            Dialect { has_quotes: !is_plain_text, multiline, ..dialect },
            &[],
        );
        Ok(())
    }
}
