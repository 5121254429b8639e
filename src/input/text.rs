//! A row as text, for the jobs that count words.

use anyhow::{Result, bail, ensure};

use super::layout::{Kind, Layout, Want};
use super::propose::{Sample, head_lines, is_json_lines, position, refuse_other_json};
use super::{Column, LayoutOptions, Proposal, Row, Rows, Separator, Source};
use crate::task::split::FILE_SEPARATOR;
use crate::task::{Field, MapTask, Output, Padded, Text};

/// Where the text stands, if the input is a table.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct TextColumns {
    /// The columns or JSON fields that hold the text [default: whole lines; in JSON Lines, text]
    #[arg(long, value_name = "COL,COL", value_delimiter = ',')]
    pub text_columns: Vec<Column>,

    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub layout: LayoutOptions,
}

/// What a mapper of text reads next.
pub enum Passage<'a> {
    Line(Text<'a>),
    /// No context goes on past this.
    EndOfDocument,
}

impl TextColumns {
    /// Whether any of the options says that the input is a table.
    pub(crate) fn describe_a_table(&self) -> bool {
        !self.text_columns.is_empty() || self.layout != LayoutOptions::default()
    }

    pub(super) fn wants(&self) -> Vec<Want> {
        self.text_columns
            .iter()
            .map(|column| Want::given("text-columns", column, Kind::Text))
            .collect()
    }

    /// The layout of a table of texts; `None` for plain lines.
    pub(super) fn layout(&self, source: Source) -> Result<Option<Layout>> {
        let (options, wants) = (&self.layout, self.wants());
        let plain = LayoutOptions { separator: Some(Separator::None), ..LayoutOptions::default() };
        let is_plain = match self.describe_a_table() {
            true => wants.is_empty() && *options == plain,
            false => !is_json_lines(source.head_lines()),
        };
        if !self.describe_a_table() {
            refuse_other_json(&Vec::from_iter(source.head_lines().take(5)))?;
        }
        if is_plain || source.head.is_some_and(|head| head.trim_ascii().is_empty()) {
            return Ok(None);
        } else if source.head.is_none() || options.are_complete() {
            ensure!(!wants.is_empty(), "give --text-columns, or run the job with mrp");
            return Layout::stated(options, wants).map(Some);
        }
        let lines = head_lines(options, source);
        let mut sample = Sample::new(&lines, options, &wants, Separator::None)?;
        sample.find_line_breaks(source, options.skip_lines.unwrap_or(0), true)?;
        let mut layout =
            sample.layout(options, wants, &|names| position(names, "text").is_some())?;
        if layout.wants.is_empty() {
            layout.wants.push(usual_text(&sample, &layout)?);
        }
        Ok(Some(layout))
    }

    pub(crate) fn propose(&self, source: Source) -> Result<Proposal> {
        let plain = || Proposal {
            options: self.layout.separator.iter().map(|_| "--separator=none".to_owned()).collect(),
            ..Proposal::default()
        };
        Ok(self.layout(source)?.map_or_else(plain, |layout| layout.proposal()))
    }
}

/// The column that is called `text`.
pub(super) fn usual_text(sample: &Sample, layout: &Layout) -> Result<Want> {
    let names = layout.names.as_deref().unwrap_or_default();
    let Some(at) = position(names, "text") else {
        bail!(
            "no column is called text: give --text-columns with some of {:?}, or --separator none \
             to read whole lines",
            &names[..names.len().min(50)]
        )
    };
    Ok(Want::given("text-columns", &sample.column(at), Kind::Text))
}

/// Makes one text of some cells, with `between` after each and in place of their line breaks.
pub(super) fn join<'a>(
    row: Row,
    cells: impl Iterator<Item = usize>,
    between: u8,
    text: &'a mut Padded,
) -> Text<'a> {
    text.fill(|text| {
        for cell in cells {
            row.get(cell).unwrap_or_default().write(text);
            text.push(b'\n');
        }
        text.pop();
        text.iter_mut().for_each(|byte| *byte = if *byte == b'\n' { between } else { *byte });
    });
    text.text()
}

impl MapTask {
    /// The one loop through which every mapper of text gets it. Each row of a table is a document;
    /// any other file is one.
    #[inline]
    pub(crate) fn each_passage(
        &mut self,
        columns: &TextColumns,
        mut take: impl FnMut(Passage, &mut Output),
    ) -> Result<()> {
        let split = self.split()?;
        let layout = columns.layout(Source::of_head(split.head()))?;
        ensure!(
            split.head().is_some()
                || columns.describe_a_table()
                || !is_json_lines(split.input.lines()),
            "this split starts in the middle of JSON Lines: give --separator json and \
             --text-columns, or --separator none to read whole lines, or run the job with mrp"
        );
        let cells =
            layout.as_ref().map(|layout| layout.cells_of("text-columns")).unwrap_or_default();
        let mut rows = layout.map(|layout| Rows::new(layout, split.head().is_some()));
        let (mut text, is_joined) = (Padded::default(), split.is_joined());
        self.each_line(|line, out| {
            let mut rest = match &mut rows {
                None if is_joined && *line == [FILE_SEPARATOR] => {
                    take(Passage::EndOfDocument, out);
                    return Ok(());
                }
                None => line,
                Some(rows) => match text_of_row(rows, &cells, line, &mut text)? {
                    Some(text) => text,
                    None => return Ok(()),
                },
            };
            // `take` is inlined only if one place calls it for lines.
            loop {
                let (line, later) = match rows.as_ref().and_then(|_| rest.split_once(b'\n')) {
                    Some((line, later)) => (line, Some(later)),
                    None => (rest, None),
                };
                take(Passage::Line(line), out);
                let Some(later) = later else { break };
                rest = later;
            }
            if rows.is_some() {
                take(Passage::EndOfDocument, out);
            }
            Ok(())
        })?;
        take(Passage::EndOfDocument, self.out());
        rows.iter().try_for_each(Rows::finish)
    }
}

#[inline(never)]
fn text_of_row<'a>(
    rows: &mut Rows,
    cells: &[usize],
    line: Text,
    text: &'a mut Padded,
) -> Result<Option<Text<'a>>> {
    Ok(rows.cut(line)?.map(|row| join(row, cells.iter().copied(), b'\n', text)))
}
