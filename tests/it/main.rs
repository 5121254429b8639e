//! End-to-end tests.

mod assignments;
mod bad_records;
mod check;
mod check_ours;
mod cluster;
mod collections;
mod compare;
mod compression;
mod cooccur;
mod corpus;
mod dialects;
mod diff;
mod documents;
mod driver;
mod fault_cases;
mod graph_files;
mod graph_shapes;
mod index;
mod labels;
mod many_keys;
mod mean;
mod odd_machines;
mod other_hadoops;
mod quotations;
mod rounds;
mod scripts;
mod search;
mod secondary_sort;
mod support;
mod tables;
mod trace;
mod transcripts;
mod wordcount;

mod small_files;
mod stream;
