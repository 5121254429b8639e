//! The MapReduce design patterns of Lin and Dyer, as executables for Hadoop Streaming.
//!
//! To write a mapper or a reducer of your own, start at [`task`].

#![deny(unsafe_code)]
// `eprintln!` panics if stderr is full or closed, unlike `system::say`.
#![deny(clippy::print_stderr)]

pub mod graph;
pub mod input;
pub mod task;
pub mod text;

// Public only for this package's own executables.
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod cooccur;
#[doc(hidden)]
pub mod jobs;
#[doc(hidden)]
pub mod logarithm;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod top;

mod bytes;
mod classroom;
mod driver;
mod local;
mod sort;
mod system;
