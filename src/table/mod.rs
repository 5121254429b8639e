//! What the jobs on tables keep for each key: exact sums, and readings in order of time.

mod running;
mod sorting;
mod summary;

pub use running::{RunningSum, SumAndCount};
pub use sorting::{SecondarySortOptions, Series, SortMethod, SortOptions};
pub use summary::{MeanMethod, MeanOptions, Stat, Summary};
