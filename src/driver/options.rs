//! The options that all jobs share.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::hadoop::ClusterOptions;
use crate::task::options::ReadOptions;

/// What runs a step.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Engine {
    /// `mrp stream`: all cores, no JVM
    Local,
    /// `cat | map | sort | reduce`: one mapper a file and one reducer, for testing
    Pipe,
    /// `hadoop jar hadoop-streaming.jar`, with the Hadoop on PATH or in HADOOP_HOME
    Hadoop,
}

/// Where a job reads and writes, and how it is run.
#[derive(clap::Args, Clone, Debug)]
pub struct JobOptions {
    /// Files, folders, globs, or - for standard input; .gz, .bz2 and .zst are unpacked. On Hadoop, also hdfs:// and other URIs
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// Write a Hadoop output folder, here or at a URI [default: the result goes to standard output]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,

    /// Replace an earlier result in that folder, once the job has succeeded
    #[arg(long, requires = "output")]
    pub overwrite: bool,

    /// Give only the K largest results, best first
    #[arg(long, value_name = "K")]
    pub top: Option<NonZeroUsize>,

    /// What runs the steps
    #[arg(long, default_value = "local")]
    pub engine: Engine,

    /// Reducers in each step [default: by the size of the input]
    #[arg(long, value_name = "N")]
    pub reducers: Option<NonZeroUsize>,

    /// Input for each mapper [default: by the size of the input]
    #[arg(long, value_name = "BYTES")]
    pub split_size: Option<NonZeroU64>,

    /// A Hadoop setting for every step
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = property)]
    pub properties: Vec<String>,

    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub read: ReadOptions,

    #[command(flatten)]
    pub(super) cluster: ClusterOptions,

    /// Print the commands, ready to paste, instead of running them
    #[arg(long)]
    pub dry_run: bool,

    /// Write each step's flags, time and counters to this file, as JSON
    #[arg(long, value_name = "FILE", hide = true)]
    pub report: Option<PathBuf>,

    /// Keep the work folder, with the output of every step, even if the job fails
    #[arg(long)]
    pub keep_work: bool,

    /// Print no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

fn property(setting: &str) -> Result<String> {
    ensure!(setting.contains('='), "a setting is NAME=VALUE");
    let compresses = ["mapreduce.output.fileoutputformat.compress=", "mapred.output.compress="]
        .iter()
        .any(|name| {
            setting.strip_prefix(name).is_some_and(|on| on.trim().eq_ignore_ascii_case("true"))
        });
    ensure!(!compresses, "a job's steps write plain text; compress its result afterwards");
    Ok(setting.to_owned())
}
