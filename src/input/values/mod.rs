//! What a cell means: an exact number, a time, or no value.

mod date;
mod decimal;
mod digits;
mod missing;
mod number;
mod time;

pub use date::DateOrder;
pub use decimal::Decimal;
pub(crate) use digits::POWERS;
pub(super) use digits::Short;
pub(super) use missing::{Missing, Spellings};
pub use number::DecimalMark;
pub(super) use number::{NumberStyle, is_number};
pub(super) use time::PossibleOrders;
pub(crate) use time::write_sortable;
pub use time::{Time, TimeOptions, Timeline};
