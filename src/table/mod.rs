//! What the jobs on tables keep for each key: exact sums, readings in order of time, the ranges
//! of a sort, and the rows of a join.

mod firsts;
pub mod join;
mod ranges;
mod running;
mod sorting;
mod summary;

pub use firsts::Firsts;
pub use ranges::Ranges;
pub use running::{RunningSum, SumAndCount};
pub use sorting::{SecondarySortOptions, Series, SortMethod, SortOptions};
pub use summary::{MeanMethod, MeanOptions, Stat, Summary};
