//! What a cell means: an exact number, a time, or no value.

mod date;
mod decimal;
mod digits;
mod missing;
mod number;
mod plain;
mod sortable;
mod time;

pub use date::DateOrder;
pub use decimal::Decimal;
pub(crate) use digits::POWERS;
pub(super) use missing::{Missing, Spellings};
pub use number::DecimalMark;
pub(super) use number::{NumberStyle, is_number};
pub(super) use plain::PlainNumbers;
pub use sortable::Sortable;
pub(crate) use sortable::{without_symbols, write_sortable};
pub(super) use sortable::{write_sortable_digits, write_sortable_text};
pub(super) use time::{PossibleOrders, TimeKind, meaning};
pub use time::{Time, TimeOptions, Timeline};
