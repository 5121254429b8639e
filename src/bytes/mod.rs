//! Borrowed and padded bytes, vector scans and memory hints: what `task` and `sort` both rest on.

mod field;
mod map;
#[allow(unsafe_code, reason = "the processor's and the system's hints have no safe form")]
pub(crate) mod memory;
mod padded;
pub(crate) mod scan;
mod text;

pub(crate) use field::{Adjoined, short_number, value_of_digits};
pub use field::{Field, Parse};
pub use map::TextMap;
pub(crate) use map::{Queue, Sought};
pub(crate) use padded::pad;
pub use padded::{Padded, TextList};
pub use text::Text;
pub(crate) use text::shared_len;

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
