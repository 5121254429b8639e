//! Choosing the separator, by the structure of the rows alone.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Line, Sample};
use crate::input::cut::{Dialect, cut_log, field_names};
use crate::input::layout::{Want, has_fixed_width};
use crate::input::values::is_number;
use crate::input::{Column, LayoutOptions, Separator};
use crate::task::Text;

/// The least likely to stand inside a cell comes first.
const DELIMITERS: [Separator; 5] =
    [Separator::TAB, Separator::SEMICOLON, Separator::PIPE, Separator::COMMA, DOUBLE_COLON];
const DOUBLE_COLON: Separator = Separator::Text("::");
/// The lines that decide whether a file is JSON Lines or a log.
const FIRST_LINES: usize = 20;

/// Whether more than half of the first lines that are no blanks or comments pass a test.
fn most<'a>(lines: impl Iterator<Item = Text<'a>>, passes: impl Fn(&[u8]) -> bool) -> bool {
    let first = lines
        .filter(|line| !matches!(line.trim_ascii(), [] | [b'#' | b'`', ..]))
        .take(FIRST_LINES)
        .collect_vec();
    let passed = first.iter().filter(|line| passes(line)).count();
    2 * passed > first.len() || (passed == 1 && first.len() == 2 && passes(&first[0]))
}

pub fn is_json_lines<'a>(lines: impl Iterator<Item = Text<'a>>) -> bool {
    // Python writes NaN, which is no JSON: such a line is a bad record, and not another format.
    most(lines, |line| match line.trim_ascii() {
        [b'{', inside @ .., b'}'] => {
            inside.trim_ascii_start().starts_with(b"\"") || field_names(line).is_ok()
        }
        _ => false,
    })
}

/// Other JSON would pass for a table, or for text, of its own keys and brackets.
pub fn refuse_other_json(lines: &[Text]) -> Result<()> {
    let start = lines.iter().take(5).flat_map(|line| line.iter().take(100));
    let start = start.copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect_vec();
    let goes_on = |line: &Text| matches!(line.trim_ascii(), [.., b'{' | b',']);
    ensure!(
        !(start == b"[{\"" || start.starts_with(b"{\"") && lines.first().is_some_and(goes_on)),
        "this is one JSON array, or an object of several lines: write an object on each line, as \
         jq -c '.[]' or jq -c . does, or give --separator none to read it as plain text"
    );
    Ok(())
}

impl<'a> Sample<'a> {
    /// Cuts `lines` with the separator that the options give, or else with the one that fits.
    /// Where nothing cuts the rows, that is `uncut`.
    pub fn new(
        lines: &'a [Text<'a>],
        options: &LayoutOptions,
        wants: &[Want],
        uncut: Separator,
    ) -> Result<Self> {
        let base = Dialect::new(Separator::None, options, wants)?;
        let cut = |separator| Self::cut(lines, Dialect { separator, ..base }, wants);
        if has_fixed_width(wants) {
            return Ok(cut(Separator::None));
        } else if let Some(separator) = options.separator {
            return Ok(cut(separator));
        } else if is_json_lines(lines.iter().copied()) {
            return Ok(cut(Separator::Json));
        } else if most(lines.iter().copied(), |line| cut_log(line, &mut Vec::new()).is_ok()) {
            return Ok(cut(Separator::Log));
        }

        refuse_other_json(lines)?;
        let spaced = cut(Separator::Spaces);
        let delimited = DELIMITERS.map(cut);
        // A first line that is the one name asked for heads one column, unless it is a title.
        let (lone, asked) = (cut(Separator::None), asked_names(wants));
        let holds_names = |row: &Line| asked > 0 && row.names_held(wants) == asked;
        let is_header = |row: &Line| row.filled() > 1 && holds_names(row);
        if lone.rows.first().is_some_and(holds_names)
            && !delimited.iter().flat_map(|it| &it.rows).any(is_header)
        {
            return Ok(lone);
        }
        let best = choose(&delimited, &spaced, wants)?;
        // Above a single column, the words of a title can look like cells.
        let lone_rows = || spaced.rows.iter().rev().take_while(|row| is_lone(row, best));
        let is_one_column = uncut == Separator::None
            && (lone_rows().count() >= 3 || lone_rows().count() > best.map_or(0, Self::cut_rows));
        Ok(best.filter(|_| !is_one_column).cloned().unwrap_or_else(|| cut(uncut)))
    }

    /// How many rows it cuts at all. It does not cut a row by cutting through a pair of quotes,
    /// or with a TAB that only ends the rows.
    fn cut_rows(&self) -> usize {
        let only_ends =
            self.separator() == Separator::TAB && self.rows.iter().all(|row| row.reach() < 2);
        self.rows.iter().filter(|row| !only_ends && row.cells.len() > 1 && !is_torn(row)).count()
    }

    /// How many rows it cuts into the same number of cells.
    fn alike_rows(&self) -> usize {
        let is_alike = |row: &&Line| row.cells.len() == self.width && !is_torn(row);
        if self.cut_rows() == 0 { 0 } else { self.rows.iter().filter(is_alike).count() }
    }

    /// Whether each comma of the rows that it cuts stands inside a number.
    fn has_commas_only_in_numbers(&self) -> bool {
        let cut = self.rows.iter().filter(|row| row.cells.len() == self.width);
        let mut with_commas = cut.flat_map(|row| &row.cells).filter(|cell| cell.contains(','));
        with_commas.clone().next().is_some()
            && with_commas.all(|cell| {
                is_number(cell.as_bytes()) && !cell.starts_with(',') && !cell.ends_with(',')
            })
    }
}

/// Whether a row is one word or number, which the `best` separator leaves whole too.
fn is_lone(row: &Line, best: Option<&Sample>) -> bool {
    let is_whole = |best: &Sample| {
        best.rows.iter().any(|other| other.number == row.number && other.cells.len() == 1)
    };
    row.cells.len() == 1 && best.is_none_or(is_whole)
}

/// Whether one cell starts a quote that a later cell ends.
fn is_torn(row: &Line) -> bool {
    let is_open = |cell: &&String| {
        let is_quoted = || row.text.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        cell.matches('"').count() % 2 == 1 && !is_quoted()
    };
    row.cells.iter().take(1000).filter(is_open).nth(1).is_some()
}

fn asked_names(wants: &[Want]) -> usize {
    wants.iter().filter(|want| matches!(want.column, Column::Name(_))).count()
}

fn choose<'s, 'a>(
    delimited: &'s [Sample<'a>; 5],
    spaced: &'s Sample<'a>,
    wants: &[Want],
) -> Result<Option<&'s Sample<'a>>> {
    let [tab, semicolon, pipe, comma, colons] = delimited;
    let asked = asked_names(wants);
    let holds_names = |sample: &&Sample| {
        sample.rows.iter().chain(&sample.comments).any(|row| row.names_held(wants) == asked)
    };
    let has_names = delimited.iter().any(|sample| sample.cut_rows() > 0 && holds_names(&sample));
    let has_decimal_commas = [tab, semicolon, pipe].iter().any(|sample| {
        sample.has_commas_only_in_numbers() && 2 * sample.alike_rows() >= comma.alike_rows()
    });
    let has_number_inside = |row: &Line| {
        row.cells.len() > 2 && row.cells.iter().rev().skip(1).any(|cell| is_number(cell.as_bytes()))
    };
    // A TAB is seldom an accident, and `::` is one unless the rows are like `1::Toy Story::1995`.
    let score = |sample: &&Sample| match sample.separator() {
        Separator::TAB => 2 * sample.cut_rows(),
        Separator::COMMA if has_decimal_commas => 0,
        DOUBLE_COLON if colons.rows.last().is_some_and(has_number_inside) => {
            2 * sample.alike_rows()
        }
        _ => sample.alike_rows(),
    };
    let candidates = delimited.iter().filter(|sample| !has_names || holds_names(sample));
    let best = candidates.rev().max_by_key(score).filter(|best| score(best) > 0);

    // Runs of spaces come last: the other separator need only cut most of the rows that they do.
    let Some(best) = best else { return Ok((spaced.cut_rows() > 0).then_some(spaced)) };
    if [Separator::SEMICOLON, Separator::PIPE].contains(&best.separator())
        && let Some(row) = comma.rows.last().filter(|row| !row.text.contains(", "))
    {
        ensure!(
            score(&comma) < score(&best) || comma.width <= best.width || !holds_names(&comma),
            "{} may be cut in two ways: give --separator comma or --separator {}",
            row.shown(),
            best.separator()
        );
    }
    let cuts_last_row = |sample: &Sample| sample.rows.last().is_some_and(|row| row.cells.len() > 1);
    let weight = match best.separator() {
        DOUBLE_COLON => score(&best) * 2 - 1,
        _ => score(&best).max(best.cut_rows()) * (2 + usize::from(cuts_last_row(best))),
    };
    let is_outnumbered = weight < 2 * spaced.alike_rows() + usize::from(!cuts_last_row(best));
    let is_ruled = spaced.rows.first().is_some_and(|row| row.cells.contains(&"|".into()));
    let may_be_spaced = !is_ruled && (!has_names || holds_names(&spaced));
    if may_be_spaced && best.separator() == Separator::COMMA && spaced.has_commas_only_in_numbers()
    {
        let example = spaced.rows.iter().find(|row| row.text.contains(','));
        ensure!(
            spaced.alike_rows() != best.cut_rows(),
            "the comma in {} may separate cells or stand inside a number: give --separator comma \
             or --separator spaces",
            example.map(Line::shown).unwrap_or_default()
        );
        return Ok(Some(if spaced.alike_rows() > best.cut_rows() { spaced } else { best }));
    }
    Ok(Some(if is_outnumbered && may_be_spaced { spaced } else { best }))
}
