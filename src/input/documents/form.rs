//! What a document is in one file.

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::{DocumentOptions, Naming};
use crate::input::layout::{Kind, Layout, Want};
use crate::input::propose::{SAMPLED_ROWS, Sample, head_lines, is_json_lines, position};
use crate::input::text::usual_text;
use crate::input::{Column, Proposal, Separator, Source};
use crate::task::Text;

/// The standard names of the column of ids, and of the documents' own text.
const IDS: [&str; 10] =
    ["id", "_id", "docid", "doc_id", "docno", "doc", "document_id", "pid", "qid", "key"];
const TEXTS: [&str; 6] = ["text", "body", "content", "contents", "sentence", "review"];

/// How the documents of one file are laid out.
#[derive(Clone)]
pub enum Form {
    /// Rows with an id. The text is that of the columns of text, or else of all other cells.
    Rows(Table),
    /// The lines of a [`Packer`](super::Packer): each is a document, and its id is exact.
    Packed,
    /// The whole file is one document.
    File,
    /// Each line is one. In JSON Lines, its text is that of some fields.
    Offsets(Option<Table>),
}

#[derive(Clone)]
pub struct Table(pub(super) Box<Layout>);

impl Form {
    /// Proposes what `options` leave open, for the file called `name`.
    pub fn new(options: &DocumentOptions, name: &str, source: Source) -> Result<Self> {
        let is_told = options.id_column.is_some() || options.text.describe_a_table();
        match options.doc_id {
            _ if options.packed => Ok(Self::Packed),
            Some(Naming::File) => {
                ensure!(!is_told, "the options of a table go with --doc-id field only");
                Ok(Self::File)
            }
            Some(Naming::Offset) => {
                let layout = options.text.layout(source)?;
                ensure!(
                    options.id_column.is_none()
                        && layout
                            .as_ref()
                            .is_none_or(|layout| layout.dialect.separator == Separator::Json),
                    "the options of a table go with --doc-id field only"
                );
                Ok(Self::Offsets(layout.map(|layout| Table(layout.into()))))
            }
            None if !is_told && !has_ids(name, source) => Ok(Self::File),
            _ => Ok(Self::Rows(Table(layout(options, name, source)?.into()))),
        }
    }

    /// Whether the file has ids from its very first line, and not just TABs somewhere in its text.
    pub fn starts_with_id(&self, head: &[u8]) -> bool {
        let first = head.trim_ascii_start().lines().next();
        matches!((self, first), (Self::Rows(Table(layout)), Some(first))
            if layout.dialect.separator != Separator::TAB || is_id_and_text(first))
    }

    pub fn proposal(&self) -> Proposal {
        let only = |option: &str, description: &str| Proposal {
            options: vec![option.to_owned()],
            description: description.to_owned(),
            unsplit_lines: 0,
        };
        match self {
            Self::Rows(Table(layout)) => {
                let description = match layout.names.is_none() && is_plain(layout) {
                    true => "each line is id→text (--doc-id field)".to_owned(),
                    false => format!("each row is a document (--doc-id field): {layout}"),
                };
                Proposal { description, ..layout.proposal() }
            }
            Self::Packed => only("--packed", ""),
            Self::File => {
                only("--doc-id=file", "each file is a document, named by its path (--doc-id file)")
            }
            Self::Offsets(_) => only(
                "--doc-id=offset",
                "each line is a document, named by its byte offset (--doc-id offset)",
            ),
        }
    }
}

/// Whether the rows are `id→text` lines, in which nothing after the first TAB means anything.
pub(super) fn is_plain(layout: &Layout) -> bool {
    layout.dialect.separator == Separator::TAB
        && layout.dialect.multiline != Some(true)
        && matches!(layout.wants[..], [Want { column: Column::Number(1), .. }])
}

fn layout(options: &DocumentOptions, name: &str, source: Source) -> Result<Layout> {
    let id = Want::new("id-column", options.id_column.as_ref(), 1, Kind::Key);
    let wants = [vec![id], options.text.wants()].concat();
    let mut table = options.text.layout.clone();
    if source.head.is_none() || table.are_complete() {
        ensure!(
            table.separator.is_some() || !is_called_csv(name) || options.doc_id.is_some(),
            "this split does not hold the head of its table: give --separator, or run the job with mrp"
        );
        return Layout::stated(&table, wants);
    }
    // Commas in the text of id→text lines are many, and separate nothing.
    if source.head.is_some_and(has_tabbed_ids) && !is_json_lines(source.head_lines()) {
        table.separator.get_or_insert(Separator::TAB);
    }
    let lines = head_lines(&table, source);
    let mut sample = Sample::new(&lines, &table, &wants, Separator::TAB)?;
    if table.separator.is_none() && sample.separator() == Separator::Spaces {
        table.separator = Some(Separator::TAB);
        sample = Sample::new(&lines, &table, &wants, Separator::TAB)?;
    }
    sample.find_line_breaks(source, table.skip_lines.unwrap_or(0), true)?;
    let mut layout = sample.layout(&table, wants, &are_standard)?;

    let names = layout.names.clone().unwrap_or_default();
    let is_json = sample.separator() == Separator::Json;
    if options.id_column.is_none() {
        match IDS.iter().find_map(|name| position(&names, name)) {
            Some(at) => layout.wants[0].column = sample.column(at),
            None if is_json || names.first().is_some_and(|first| is_one_of(first, &TEXTS)) => {
                bail!(
                    "none of the columns {names:?} is called id: name the ids with --id-column, or give \
                 --doc-id offset to make each line a document"
                )
            }
            None => ensure!(
                options.doc_id.is_some() || !names.is_empty() || !has_text_first(&sample),
                "these lines seem to hold the text first and then an id or a label: give --id-column 2, \
                 or --doc-id offset to make each line a document, or --doc-id field if the ids are first"
            ),
        }
    }
    let id = layout.cell_of(0);
    if layout.wants.len() == 1 && is_json {
        layout.wants.push(usual_text(&sample, &layout)?);
    } else if layout.wants.len() == 1 && id > 0 && names.len() > 2 && names[0].is_empty() {
        // pandas and R write their row numbers under an empty name.
        let others = (1..names.len()).filter(|&at| at != id);
        layout
            .wants
            .extend(others.map(|at| Want::given("text-columns", &sample.column(at), Kind::Text)));
    }
    Ok(layout)
}

fn is_one_of(cell: &str, names: &[&str]) -> bool {
    names.iter().any(|name| cell.trim_matches([' ', '"', '#']).eq_ignore_ascii_case(name))
}

/// Whether a row is a header such as `id,text`. `d17,text` is a document.
pub fn are_standard(cells: &[String]) -> bool {
    let is_standard = |cell: &String| {
        is_one_of(cell, &IDS)
            || is_one_of(cell, &TEXTS)
            || is_one_of(cell.rsplit('_').next().unwrap_or(""), &["id"])
    };
    // `doc` or `key` alone may well be the id of a short document.
    let is_plain = |cell: &String| is_standard(cell) && !is_one_of(cell, &["doc", "key"]);
    let most_words = if cells.iter().any(is_plain) { 3 } else { 1 };
    let is_name = |cell: &String| cell.split(' ').count() <= most_words;
    cells.iter().any(is_standard)
        && cells.iter().all(is_name)
        && !ends_in_digit(cells[0].as_bytes())
}

fn ends_in_digit(cell: &[u8]) -> bool {
    cell.last().is_some_and(u8::is_ascii_digit)
}

fn is_called_csv(name: &str) -> bool {
    name.to_lowercase().rsplit('.').take(2).contains(&"csv") && name.contains('.')
}

/// Whether a file holds documents with ids, rather than being one document. Prose has commas too,
/// so CSV must show in its name, its header or its ids.
fn has_ids(name: &str, source: Source) -> bool {
    let Some(head) = source.head else { return true };
    let is_row = |line: &Text| {
        let (cell, rest) =
            line.split_at(line.find_byteset(",;").or(line.find("::")).unwrap_or(line.len()));
        let is_word = !cell.contains(&b' ');
        (is_word && ends_in_digit(cell) && !rest.is_empty())
            || (rest.get(1) == Some(&b'"') && (is_word || cell.ends_with(b"\"")))
    };
    let is_header = |line: Text| {
        let line = line[..line.len().min(1000)].to_str_lossy();
        let cells = line.trim_end().split([',', ';', '\t', '|']).map(String::from).collect_vec();
        cells.len() > 1 && are_standard(&cells) && cells.iter().any(|cell| is_one_of(cell, &IDS))
    };
    let lines = source.head_lines().filter(|line| !line.trim_ascii().is_empty()).take(SAMPLED_ROWS);
    let rows = lines.clone().filter(is_row).count();
    is_called_csv(name)
        || has_tabbed_ids(head)
        || is_json_lines(lines.clone())
        || 2 * rows > lines.clone().count()
        || lines.take(if rows > 0 { 20 } else { 1 }).any(is_header)
}

fn is_id_and_text(line: &[u8]) -> bool {
    line.split_once_str("\t").is_some_and(|(id, _)| !id.trim_ascii().is_empty())
}

/// Whether at least half of the lines that are not blank have an id and a TAB, other than the one
/// that Hadoop adds to a line of prose or of CSV.
fn has_tabbed_ids(head: &[u8]) -> bool {
    let lines = head.lines().filter(|line| !line.trim_ascii().is_empty());
    let are_only_ended = lines.clone().all(|line| !line.trim_ascii_end().contains(&b'\t'));
    2 * lines.clone().filter(|line| is_id_and_text(line)).count() >= lines.count()
        && !(are_only_ended && head.find_byteset(" ,;").is_some())
}

/// Whether the rows are like `a red fish→d17`.
fn has_text_first(sample: &Sample) -> bool {
    let is_id = |cell: &str| ends_in_digit(cell.as_bytes()) && !cell.contains(' ');
    let sentences = sample.rows.iter().filter(|row| row.cell(0).split(' ').count() > 2).count();
    sample.rows.iter().all(|row| row.reach() == 2 && is_id(row.cell(1)))
        && 2 * sentences > sample.rows.len().max(2)
}
