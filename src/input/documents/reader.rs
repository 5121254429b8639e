//! From a mapper's lines to documents.

use anyhow::{Context, Result, anyhow, ensure};

use super::form::{Table, is_plain};
use super::{Document, Form};
use crate::input::Rows;
use crate::input::text::join;
use crate::task::{Field, Padded, Text, fatal};

/// An id is repeated in every posting of its document.
const LONGEST_ID: usize = 4096;
/// A whole file must fit in one line once it is packed.
const LARGEST_FILE_MIB: usize = 500;

pub(super) enum Reader {
    /// `id→text` lines, of which the rows know what to leave out.
    Lines(Box<Rows>),
    /// With `id` as `None`, each line starts with its offset.
    Rows {
        rows: Box<Rows>,
        id: Option<usize>,
        chosen: Vec<usize>,
        text: Padded,
    },
    Packed,
    File {
        id: String,
        text: Vec<u8>,
    },
}

impl Reader {
    pub fn new(form: Form, file: &str, starts_file: bool) -> Self {
        let (layout, id) = match form {
            Form::Rows(Table(layout)) if is_plain(&layout) => {
                return Self::Lines(Rows::new(*layout, starts_file).into());
            }
            Form::Rows(Table(layout)) => (layout.clone(), Some(layout.cell_of(0))),
            Form::Offsets(Some(Table(layout))) => (layout, None),
            Form::Offsets(None) | Form::Packed => return Self::Packed,
            Form::File => return Self::File { id: id_of_file(file), text: Vec::new() },
        };
        let chosen = layout.cells_of("text-columns");
        Self::Rows {
            rows: Rows::new(*layout, starts_file).into(),
            id,
            chosen,
            text: Padded::default(),
        }
    }

    /// The document that `line` completes.
    #[inline]
    pub fn read<'a>(&'a mut self, line: Text<'a>) -> Result<Option<Document<'a>>> {
        let halves = || line.split_once(b'\t').context("expected an id, a TAB and the text");
        match self {
            Self::Lines(rows) => match rows.skips(line) {
                true => Ok(None),
                false => id_and_text(line)
                    .map_err(|error| anyhow!("{error} (see --doc-id for other forms)")),
            },
            Self::Packed => halves().map(|(id, text)| Some(Document { id, text })),
            Self::Rows { rows, id: None, chosen, text } => {
                let (id, line) = halves()?;
                Ok(rows.cut(line)?.map(|row| Document {
                    id,
                    text: join(row, chosen.iter().copied(), b' ', text),
                }))
            }
            Self::Rows { rows, id: Some(id), chosen, text } => {
                let Some(row) = rows.cut(line)? else { return Ok(None) };
                let others =
                    (0..if chosen.is_empty() { row.len() } else { 0 }).filter(|cell| cell != id);
                let text = join(row, chosen.iter().copied().chain(others), b' ', text);
                Ok(Some(Document { id: checked_id(row.cell(*id)?)?, text }))
            }
            Self::File { id, text } => {
                if text.len() + line.len() > LARGEST_FILE_MIB << 20 {
                    return Err(fatal(format!(
                        "{id} is larger than {LARGEST_FILE_MIB} MiB, the limit for one document; \
                         --doc-id offset makes each line one"
                    )));
                }
                line.write(text);
                text.push(b' ');
                Ok(None)
            }
        }
    }

    /// The document that the end of the input completes.
    pub fn finish(&self) -> Result<Option<Document<'_>>> {
        match self {
            Self::Lines(_) | Self::Packed => Ok(None),
            Self::Rows { rows, .. } => rows.finish().map(|()| None),
            Self::File { id, text } => Ok(Some(Document { id: id.into(), text: text.into() })),
        }
    }
}

/// A path as it was typed, less a leading `./`, and with control characters escaped.
pub fn id_of_file(path: &str) -> String {
    let escaped = |character: char| match character.is_control() {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    path.trim_start_matches("./").chars().map(escaped).collect()
}

/// Reads an `id→text` line. `None` for a blank line or a comment.
#[inline]
pub fn id_and_text(line: Text<'_>) -> Result<Option<Document<'_>>> {
    if line.trim_ascii().is_empty() {
        return Ok(None);
    }
    // Editors trim the TAB off an empty document, which leaves a bare `17` or `d17`.
    let is_bare_id = || !line.contains(&b' ') && line.last().is_some_and(u8::is_ascii_digit);
    let halves = line.split_once(b'\t').or_else(|| is_bare_id().then_some((line, Text::default())));
    let Some((id, text)) = halves else {
        ensure!(line.starts_with(b"# "), "expected an id, a TAB and the text");
        return Ok(None);
    };
    Ok(Some(Document { id: checked_id(id)?, text }))
}

/// An id without the spaces and the quotes that spreadsheets put round a cell.
#[inline]
fn checked_id(cell: Text<'_>) -> Result<Text<'_>> {
    let start = cell.len() - cell.trim_ascii_start().len();
    let cell = cell.slice(start..start + cell.trim_ascii().len());
    let id = match *cell {
        [b'"', ref inside @ .., b'"'] if !inside.contains(&b'"') => cell.slice(1..cell.len() - 1),
        _ => cell,
    };
    ensure!(!id.is_empty(), "the id is empty");
    ensure!(id.len() <= LONGEST_ID, "the id is longer than {LONGEST_ID} bytes, the limit");
    ensure!(!id.iter().any(u8::is_ascii_control), "the id holds a control character");
    Ok(id)
}

#[test]
fn lines_are_read_as_people_save_them() {
    let read = |line: &str| {
        let shown = |document: Document| format!("{}={}", document.id, document.text);
        id_and_text(line.into()).map(|document| document.map(shown)).ok()
    };
    for (line, expected) in [(" \"a b:1\" \tx\ty", "a b:1=x\ty"), ("7\t", "7="), ("d7", "d7=")] {
        assert_eq!(read(line), Some(Some(expected.to_owned())));
    }
    for line in ["", " \t ", "# note"] {
        assert_eq!(read(line), Some(None), "{line}");
    }
    for line in
        ["My documents", "word", "\ttext", "a\x01\ttext", &format!("{}\tx", "a".repeat(5000))]
    {
        assert_eq!(read(line), None, "{line}");
    }
}
