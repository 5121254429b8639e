//! Tables as people have them: their layout, their cells, exact numbers and times.
//!
//! [`Layout::settle`] decides once, from the head of a file, how it is to be read. The driver
//! passes that on to every mapper as [`Layout::options`]; in a bare pipe the mapper makes the same
//! call itself. [`Rows`] then cuts lines into cells.
//!
//! ```
//! use mapreduce_patterns::table::{Kind, Layout, LayoutOptions, Rows, Want};
//!
//! let file = "Rainfall\nTown;mm\n\"Bad Ems\";1,5\n";
//! let wants = [Want::new("value", "mm".parse()?, Kind::Number)];
//! let layout = Layout::settle(&LayoutOptions::default(), Some(file.as_bytes()), &wants, &[])?;
//! let (column, numbers) = (layout.columns[0], layout.numbers);
//! let mut rows = Rows::new(layout);
//! for line in file.lines() {
//!     if let Some(row) = rows.cut(line.into())? {
//!         assert_eq!(numbers.read(row.cell(column)?)?.to_string(), "1.5");
//!     }
//! }
//! rows.finish()?;
//! # anyhow::Ok(())
//! ```

mod cells;
mod column;
mod date;
mod decimal;
mod digits;
mod each_row;
mod head;
mod layout;
mod missing;
mod number;
mod options;
mod picker;
mod quick;
mod records;
mod rows;
mod running;
mod sorting;
mod summary;
#[cfg(test)]
mod tests;
mod time;

pub use cells::Separator;
pub use column::{Column, Kind, Want};
pub use date::DateOrder;
pub use decimal::Decimal;
pub use layout::{Layout, LayoutOptions};
pub use missing::Spellings;
pub use number::{DecimalMark, NumberStyle};
pub use options::{ColumnOptions, KeyedLayout};
pub use records::{DateOrderSearch, Numbers, Readings, TimeColumns};
pub use rows::{Row, Rows};
pub use running::{RunningSum, SumAndCount};
pub use sorting::{SecondarySortOptions, Series, SortMethod, SortOptions};
pub use summary::{MeanMethod, MeanOptions, Stat, Summary};
pub use time::{Time, TimeOptions, Timeline};
