//! The options that all jobs share.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::task::options::ReadOptions;

/// What runs a step.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EngineName {
    /// `mrp stream`: all cores, no JVM
    Local,
    /// `cat | map | sort | reduce`: one mapper a file and one reducer, for testing
    Pipe,
    /// `hadoop jar hadoop-streaming.jar`, with the Hadoop on PATH or in HADOOP_HOME
    Hadoop,
}

/// The form of a result that is one file with named columns.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum OutputFormat {
    Tsv,
    Csv,
    Jsonl,
}

/// Where a job reads and writes, and how it is run.
#[derive(clap::Args, Clone, Debug)]
pub struct JobOptions {
    /// Files, folders, globs, or - for standard input; .gz, .bz2 and .zst are unpacked. On Hadoop, also hdfs:// and other URIs
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// Write the result to FILE.tsv, .csv or .jsonl, or as part files to a folder or URI [default: -, standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Write one file of this form, with named columns, whatever its name; also to standard output
    #[arg(long, value_name = "FORM")]
    pub output_format: Option<OutputFormat>,

    /// Replace an earlier result, once the job has succeeded
    #[arg(long, requires = "output")]
    pub overwrite: bool,

    /// Keep only the K largest results, largest first; in a sort, the first K rows
    #[arg(long, value_name = "K")]
    pub top: Option<NonZeroUsize>,

    /// The engine that runs the steps
    #[arg(long, default_value = "local")]
    pub engine: EngineName,

    /// The number of reducers in each step [default: depends on the size of the input]
    #[arg(long, value_name = "N")]
    pub reducers: Option<NonZeroUsize>,

    /// How much input each mapper gets, in bytes [default: depends on the size of the input]
    #[arg(long, value_name = "BYTES")]
    pub split_size: Option<NonZeroU64>,

    /// Set a Hadoop property in every step
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = property)]
    pub properties: Vec<String>,

    #[command(flatten)]
    pub read: ReadOptions,

    /// On Hadoop: where on the cluster the job makes its work folder
    #[arg(
        long,
        value_name = "DIR",
        default_value = "/tmp",
        env = "MRP_CLUSTER_TMP",
        hide_env_values = true
    )]
    pub cluster_tmp: String,

    /// On Hadoop: ship the executables in this folder, built for the nodes [default: mrp's own]
    #[arg(long, value_name = "DIR", env = "MRP_NODE_BIN", hide_env_values = true)]
    pub node_bin: Option<PathBuf>,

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

    /// Print a line for every step, however many rounds there are
    #[arg(short, long, conflicts_with = "quiet")]
    pub verbose: bool,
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
