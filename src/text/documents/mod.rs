//! Documents, each an id and a text, from the forms in which people keep them.
//!
//! Implement [`DocumentMapper`] and call [`map`] to get the MAP(docid, doc) of the pseudo-code.

mod form;
mod header;
mod pack;
mod reader;

pub use form::{DocumentOptions, Form, Naming};
pub use pack::Packer;
pub(crate) use reader::Reader;
pub use reader::id_and_text;

pub use super::each_document::{DocumentMapper, map};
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
