//! The MapReduce design patterns of Lin and Dyer, as executables for Hadoop Streaming.
//!
//! To write a mapper or a reducer of your own, start at [`task`].

#![deny(unsafe_code)]

mod bytes;
mod classroom;
pub mod cli;
pub mod cooccur;
pub mod driver;
pub mod graph;
pub mod jobs;
mod local;
pub mod logarithm;
pub mod search;
pub mod sort;
pub mod table;
pub mod task;
pub mod text;
pub mod top;
