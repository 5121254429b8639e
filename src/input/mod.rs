//! Reading input: guess little, check every row.
//!
//! A file becomes rows of cells. A table's columns, a document, a text and an edge are views of a
//! row. For each file, one function proposes a layout from its first lines. The driver hands that
//! to the mappers as ordinary options; in a bare pipe the mapper calls the same function. Every
//! row is then checked against the layout. When one shows what the first lines did not, its task
//! fails, and the driver proposes again from the whole file.

mod cut;
mod documents;
mod graph;
mod labels;
mod layout;
mod options;
mod propose;
mod rows;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod values;

pub use documents::{
    Document, DocumentMapper, DocumentOptions, Naming, WithDocuments, map as map_documents,
};
pub(crate) use documents::{Form, ONE_DOCUMENT_ADVICE, Packer, are_standard, id_and_text};
pub(crate) use graph::{EDGES_COUNTER, OwnLists, PlainEdge, dimacs_terminals};
pub use graph::{Format, GraphOptions, Item, ReaderOptions};
pub use graph::{from_wire, to_wire};
pub(crate) use labels::LabelOptions;
pub(crate) use options::typed;
pub use options::{Column, LayoutOptions, Separator, Width};
use rows::{Row, Rows};
pub(crate) use source::Proposal;
#[doc(hidden)]
pub use source::Source;
#[doc(hidden)]
pub use table::{Cells, Order, OrderOptions, RowOptions, Selection, SortableRow, TableRow};
pub use table::{ColumnOptions, ReadingOptions};
pub(crate) use table::{Keyed, TableRows};
pub(crate) use text::Passage;
pub use text::TextColumns;
#[doc(hidden)]
pub use values::Sortable;
pub use values::{DateOrder, Decimal, DecimalMark, Time, TimeOptions, Timeline};
pub(crate) use values::{POWERS, without_symbols};
