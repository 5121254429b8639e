//! What the driver and the steps tell each other, through files in the work folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Engine;
use super::hadoop::Cluster;
use super::resume::Replay;
use crate::local::Counters;

/// Tells a script, and so its steps, where the work folder is.
pub const WORK_VARIABLE: &str = "MRP_WORK";
// Steps write beside these files, and Hadoop would hide a step whose name starts with `_`.
const PLAN_FILE: &str = "_plan.json";
const FAILURE_FILE: &str = "_failure.json";
pub(super) const REPORTS_FILE: &str = "_steps.jsonl";

/// Everything that a step needs to know of its job.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    pub(super) work: PathBuf,
    pub(super) engine: Engine,
    /// Set if steps read and write on a file system other than this machine's.
    pub(super) cluster: Option<Cluster>,
    pub(super) node_bin: Option<PathBuf>,
    /// What `-input input` stands for: paths that Hadoop takes as they are.
    pub(super) inputs: Vec<String>,
    /// Added to a mapper that reads those inputs.
    pub(super) settled_options: String,
    /// Set instead, as the name of a side file, when the inputs differ in their options.
    pub(super) options_per_file: Option<String>,
    pub(super) keep_files_whole: bool,
    pub(super) skip_bad_records: bool,
    /// Shipped with each step whose commands name them.
    pub(super) side_files: Vec<PathBuf>,
    /// Counters that must sum to zero in a step that reads the inputs, each with its complaint.
    pub(super) zero_counters: BTreeMap<String, String>,
    /// Whether such a step leaves its [`StepFailure`] to the driver, which may try again.
    pub(super) holds_failure: bool,
    pub(super) reducers: Option<usize>,
    pub(super) split_size: Option<u64>,
    pub(super) properties: Vec<String>,
    pub(super) dry_run: bool,
    pub(super) keep_work: bool,
    pub(super) quiet: bool,
}

/// What a finished step did.
#[derive(Debug, Serialize, Deserialize)]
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
}

/// Why a step failed, before the user is told.
#[derive(Serialize, Deserialize)]
pub(super) struct StepFailure {
    pub step: String,
    pub message: String,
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
        Ok(fs::write(self.work.join(PLAN_FILE), serde_json::to_vec(self)?)?)
    }

    pub(super) fn record(&self, report: &StepReport) -> Result<()> {
        let mut reports = fs::File::options().append(true).open(self.work.join(REPORTS_FILE))?;
        let line = serde_json::to_string(report)? + "\n";
        Ok(std::io::Write::write_all(&mut reports, line.as_bytes())?)
    }

    pub(super) fn hold(&self, failure: &StepFailure) -> Result<()> {
        Ok(fs::write(self.work.join(FAILURE_FILE), serde_json::to_vec(failure)?)?)
    }

    pub(super) fn take_failure(&self) -> Result<Option<StepFailure>> {
        let path = self.work.join(FAILURE_FILE);
        let Ok(failure) = fs::read(&path) else { return Ok(None) };
        fs::remove_file(path)?;
        Ok(Some(serde_json::from_slice(&failure)?))
    }

    /// Removes all that the script has written, up to the step that `failed`, and the uploaded inputs.
    pub(super) fn start_over(&self, failed: &str) -> Result<()> {
        super::resume::forget(&self.work)?;
        let finished = self.reports()?.into_iter().map(|report| report.name);
        finished
            .chain([failed.into(), "input".into()])
            .try_for_each(|step| self.remove_output(&step))
    }

    /// The steps that have finished, in order.
    pub fn reports(&self) -> Result<Vec<StepReport>> {
        read_reports(&self.work.join(REPORTS_FILE))
    }

    /// A counter of a finished step: 0 if no task reported it, as in a dry run.
    pub fn counter(&self, step: &str, group: &str, name: &str) -> Result<i64> {
        let report = self.reports()?.into_iter().rfind(|report| report.name == step);
        let report = report.with_context(|| format!("no step has written {step:?}"))?;
        Ok(report.counters.get(group, name).unwrap_or(0))
    }

    /// Deletes the output of a step that no later step reads.
    pub fn discard(&self, step: &str) -> Result<()> {
        if self.dry_run || self.keep_work || matches!(Replay::of(self)?, Replay::Saved(_)) {
            return Ok(());
        }
        // Looking the step up keeps a slip in a script from deleting anything else.
        self.counter(step, "", "")?;
        self.remove_output(step).with_context(|| format!("discarding {step}"))
    }

    /// Removes whatever a step has written, which may be nothing.
    pub(super) fn remove_output(&self, step: &str) -> Result<()> {
        self.remove_from_cluster(step)?;
        for folder in [step, &format!("{step}.files")].map(|name| self.work.join(name)) {
            if folder.exists() {
                fs::remove_dir_all(folder)?;
            }
        }
        Ok(())
    }
}

pub(super) fn read_reports(path: &Path) -> Result<Vec<StepReport>> {
    let reports = fs::read_to_string(path)?;
    Ok(reports.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}
