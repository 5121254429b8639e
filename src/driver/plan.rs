//! What the driver and the steps tell each other, through files in the work folder.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::options::EngineName;
use crate::local::Counters;

/// Tells a script, and so its steps, where the work folder is.
pub const WORK_VARIABLE: &str = "MRP_WORK";
// Steps write beside these files, and Hadoop would hide a step whose name starts with `_`.
pub const PREPARED_FOLDER: &str = "_prepared";
pub const REPORTS_FILE: &str = "_steps.jsonl";
/// Each report again under its step's name, so that finding one reads no other.
const REPORTS_FOLDER: &str = "_reports";
/// The input files that tasks read in place, each as it was at the start.
pub const STAMPS_FILE: &str = "_inputs.json";
/// Describes the run of a job that has rounds.
pub const MANIFEST_FILE: &str = "_saved.json";
/// Made by the script's `next_round` once there is a round worth keeping.
pub const WORTH_KEEPING_FILE: &str = "_resumable";
pub const HALT_FILE: &str = "_halt.json";
const PLAN_FILE: &str = "_plan.json";
/// What `next_round` first calls `$this`.
pub const FIRST_ROUND: &str = "round-1";

/// Everything that a step needs to know of its job.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    pub(super) work: PathBuf,
    pub(super) engine: EngineName,
    /// Where the engine keeps the steps' output, if not in the work folder.
    pub(super) remote_folder: Option<String>,
    pub(super) node_bin: Option<PathBuf>,
    /// The script, if the user wrote or edited it.
    pub(super) users_script: Option<PathBuf>,
    /// What `-input input` stands for: paths that Hadoop takes as they are.
    pub(super) inputs: Vec<String>,
    /// Added to a mapper that reads those inputs.
    pub(super) settled_options: String,
    /// `NAME=VALUE` for the environment of such a step.
    pub(super) input_variables: Vec<String>,
    pub(super) keep_files_whole: bool,
    /// Whether such a step leaves its failure to the driver, which may try again.
    pub(super) holds_failure: bool,
    /// Shipped with each step whose commands name them.
    pub(super) side_files: Vec<PathBuf>,
    pub(super) requirements: Vec<Requirement>,
    pub(super) reducers: Option<usize>,
    pub(super) split_size: Option<u64>,
    pub(super) properties: Vec<String>,
    pub(super) dry_run: bool,
    /// Whether the commands of a dry run keep their logs, for later ones to read counters from.
    pub(super) keeps_logs: bool,
    pub(super) keep_work: bool,
    pub(super) quiet: bool,
    pub(super) verbose: bool,
}

/// A total that one of the job's counters must have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Requirement {
    /// `None` stands for each step that reads the job's input.
    pub step: Option<String>,
    pub counter: String,
    pub total: i64,
    pub complaint: String,
}

/// What a finished step did.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct StepReport {
    /// Its `-output`, as the script names it.
    pub name: String,
    /// Wall time.
    pub seconds: f64,
    /// The totals over all tasks.
    pub counters: Counters,
    /// Its whole Streaming command line.
    #[serde(default)]
    pub flags: Vec<String>,
    /// The length of the lines that reached the reducers. Only the local engine tells.
    #[serde(default)]
    pub shuffled_bytes: Option<u64>,
    /// The most that one program used in the map phase and in the reduce phase, likewise.
    #[serde(default)]
    pub peak_memory: [Option<u64>; 2],
    /// A checksum of each thing of the user's that made its output, by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_by: Option<BTreeMap<String, u32>>,
}

/// Why a script may not go on. The driver acts on it, even if the script ignores the status.
#[derive(Serialize, Deserialize)]
pub enum Halt {
    /// A step that reads the job's input failed.
    InputStep(String),
    /// The saved rounds were made by something that has changed since.
    Outdated(String),
    /// No result of this run could be trusted.
    Fatal(String),
}

impl Plan {
    /// The plan of the job whose script started this process.
    pub fn of_this_script() -> Result<Self> {
        let work = std::env::var_os(WORK_VARIABLE)
            .context("this command belongs in a job's script; see `mrp run --help`")?;
        Ok(serde_json::from_slice(&fs::read(Path::new(&work).join(PLAN_FILE))?)?)
    }

    pub(super) fn save(&self) -> Result<()> {
        fs::write(self.work.join(REPORTS_FILE), "")?;
        remove(&self.work.join(REPORTS_FOLDER))?;
        self.write(HALT_FILE, &None::<Halt>)?;
        self.write(PLAN_FILE, self)
    }

    pub(super) fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        Ok(fs::write(self.work.join(name), serde_json::to_vec(value)?)?)
    }

    pub(super) fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        Ok(serde_json::from_slice(&fs::read(self.work.join(name))?)?)
    }

    /// Notes that `step` has finished. `report` is its [`StepReport`], as a line of JSON.
    pub(super) fn record(&self, step: &str, report: &str) -> Result<()> {
        let own_file = self.work.join(report_file(step));
        own_file.parent().map(fs::create_dir_all).transpose()?;
        fs::write(own_file, report)?;
        let mut reports = fs::File::options().append(true).open(self.work.join(REPORTS_FILE))?;
        Ok(reports.write_all(format!("{report}\n").as_bytes())?)
    }

    /// Whether the user wrote or edited the script.
    pub fn is_users_script(&self) -> bool {
        self.users_script.is_some()
    }

    /// The steps that have finished, in order.
    pub fn reports(&self) -> Result<Vec<StepReport>> {
        let reports = fs::read_to_string(self.work.join(REPORTS_FILE))?;
        Ok(reports.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    /// The last step that `is_wanted`. It parses none before it, of which there may be thousands.
    pub(super) fn latest(
        &self,
        is_wanted: impl Fn(&StepReport) -> bool,
    ) -> Result<Option<StepReport>> {
        let reports = fs::read_to_string(self.work.join(REPORTS_FILE))?;
        let mut latest_first = reports.lines().rev().map(serde_json::from_str);
        Ok(latest_first.find(|report| report.as_ref().map_or(true, &is_wanted)).transpose()?)
    }

    pub(super) fn report(&self, step: &str) -> Result<StepReport> {
        let report = self.read::<StepReport>(&report_file(step)).ok().filter(|it| it.name == step);
        report.with_context(|| format!("no step has written {step:?}"))
    }

    /// A counter of a finished step: 0 if no task reported it, as in a dry run.
    pub fn counter(&self, step: &str, group: &str, name: &str) -> Result<i64> {
        Ok(self.report(step)?.counters.get(group, name).unwrap_or(0))
    }

    /// Prints a dry run's `command` for `step`. One that must wait for the last round would fail
    /// or mislead after the first, so it is a comment.
    pub(super) fn print(&self, step: &str, command: &str) -> Result<()> {
        let must_wait = !step.starts_with("round-") && self.report(FIRST_ROUND).is_ok();
        let prefix = if must_wait { "#   " } else { "" };
        Ok(command
            .split('\n')
            .try_for_each(|line| writeln!(std::io::stdout(), "{prefix}{line}"))?)
    }

    /// Where the engine keeps the output of `step`.
    pub(super) fn output_of(&self, step: &str) -> String {
        match &self.remote_folder {
            Some(folder) => format!("{folder}/{step}"),
            None => self.work.join(step).display().to_string(),
        }
    }
}

fn report_file(step: &str) -> String {
    format!("{REPORTS_FOLDER}/{step}.json")
}

/// Whether a job that ends now leaves its work folder behind, for `--resume`.
pub fn is_worth_keeping(work: &Path) -> bool {
    [WORTH_KEEPING_FILE, MANIFEST_FILE].iter().all(|name| work.join(name).exists())
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => Ok(fs::remove_dir_all(path)?),
        Ok(_) => Ok(fs::remove_file(path)?),
        Err(_) => Ok(()),
    }
}
