//! A row, a line or a whole file as a document: an id and a text.

mod each_document;
mod form;
mod pack;
mod reader;

pub use each_document::{DocumentMapper, WithDocuments, map};
pub use form::{Form, are_standard};
pub use pack::Packer;
pub use reader::id_and_text;

use super::{Column, TextColumns};
use crate::task::Text;

/// For input that was taken as one document because it had no ids.
pub const ONE_DOCUMENT_ADVICE: &str = "found no ids, so the whole file is one document; for one a \
                                       line, give --doc-id offset, or --separator for a table";

/// One document.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    /// Its name: not empty, and with no control character.
    pub id: Text<'a>,
    /// Its text as one line, which may be empty.
    pub text: Text<'a>,
}

/// What names a document.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    /// Each line is id→text, or each row of a table holds an id and text
    Field,
    /// Each file is a document, named by its path
    File,
    /// Each line is a document, named by its byte offset in its file
    Offset,
}

/// The options of every job that names documents.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(mut_arg("text_columns", |option| option.help(
    "In a table, the columns of text [default: all others; in JSON Lines, text]"
)))]
pub struct DocumentOptions {
    /// What a document is [default: field for id→text lines, CSV and JSON Lines, else file]
    #[arg(long, value_name = "KIND")]
    pub doc_id: Option<Naming>,

    /// In a table, the column of ids: a number from 1, or a name [default: id, or else 1]
    #[arg(long, value_name = "COL")]
    id_column: Option<Column>,

    #[command(flatten)]
    pub(crate) text: TextColumns,

    /// Every line is id→text, and its id is taken exactly as it stands
    #[arg(long)]
    packed: bool,
}
