//! The Hadoop Streaming protocol: the library for writing a mapper or a reducer.
//!
//! Call [`mapper()`] or [`reducer()`] from `main`, with a closure that runs one of the loops of
//! [`MapTask`] or [`ReduceTask`]. The library cleans and checks the input, puts a reducer's records
//! in order when nothing promises that they are, buffers the output, and reports errors and counters.
//!
//! ```no_run
//! use mapreduce_patterns::task;
//!
//! task::reducer("Keep the largest number of each key", |(), task| {
//!     task.each_group(|key, values, out| {
//!         if let Some(largest) = values.parsed::<u64>().max() {
//!             out.emit((key, largest));
//!         }
//!         Ok(())
//!     })
//! });
//! ```
//!
//! A task can also be a struct that implements [`Mapper`] or [`Reducer`].
//!
//! # Bad records
//!
//! An error from a closure that was handed *one record* marks that record as bad. It ends the task
//! with the record's place, unless `--skip-bad-records` leaves the record out. So read the whole
//! record before you emit or add anything. Any other error ends the task, and so does [`fail`].

pub(crate) mod allowance;
mod bad_records;
mod combiner;
pub(crate) mod encoding;
mod exit;
mod hooks;
mod input;
mod mapper;
mod offsets;
pub(crate) mod options;
mod output;
mod own_sort;
mod reducer;
mod side;
pub(crate) mod split;
mod values;
mod wiring;

pub use anyhow::Result;
pub(crate) use bad_records::{SKIPPED_COUNTER, fatal, is_fatal};
pub use combiner::{CombineOptions, Combiner, Partial, Scope};
pub(crate) use exit::is_closed_pipe;
pub use exit::{fail, warn};
pub use hooks::{Mapper, Reducer, map, reduce};
#[doc(hidden)]
pub use input::Input;
pub use mapper::{MapTask, mapper};
pub(crate) use offsets::WithOffsets;
pub use output::Output;
pub(crate) use output::{COUNTER_GROUP, STATUS_INTERVAL};
pub use reducer::{ReduceTask, reducer};
pub(crate) use side::side_lines;
pub use split::Split;
pub use values::Values;
pub(crate) use wiring::{KEY_FIELD_PARTITIONER, reducer_count};
pub use wiring::{Key, in_map_task};

pub use crate::bytes::{Field, Padded, Parse, Text, TextList, TextMap};
pub(crate) use crate::bytes::{scan, short_number};
