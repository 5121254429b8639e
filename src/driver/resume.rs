//! Saving the rounds of a job that is cut short, and `--resume`.
//!
//! What is saved is the work folder itself. A resumed script starts from its top, and each step
//! that the folder records returns at once with its old counters, so the script takes the same turns.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::num::NonZeroU32;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::inputs::InputFile;
use super::makers::{FREE_OPTIONS, checksum};
use super::options::JobOptions;
use super::plan::{
    self, FIRST_ROUND, MANIFEST_FILE, PREPARED_FOLDER, Plan, REPORTS_FILE, StepReport,
    WORTH_KEEPING_FILE, is_worth_keeping,
};
use super::variables::Variables;
use crate::system::say;

/// Covers these files, the names of the built-in scripts' steps, and the records of their rounds.
/// A release that changes one of them must still read the older formats.
const FORMAT: u32 = 1;
/// The options of each input file. Release 0.1.0 counted this list among the prepared files.
pub(super) const LAYOUTS_FILE: &str = "mrp-layouts";
/// The steps that a resumed script need not run again.
const SAVED_STEPS_FILE: &str = "_saved-steps.jsonl";
/// How long the last tasks of a job that was stopped a moment ago may take to end.
const TIME_TO_END: Duration = Duration::from_secs(1);

/// The options of a job that loops.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct RoundOptions {
    /// Fail if the job has not converged after N rounds, and save them for --resume
    #[arg(long, value_name = "N")]
    pub max_rounds: Option<NonZeroU32>,

    /// Continue from the rounds that the same command saved
    #[arg(long)]
    pub resume: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedRun {
    format: u32,
    /// The job, its options, and the size and time of each input.
    #[serde(default)]
    run: BTreeMap<String, String>,
    /// Of what has no size and time to go by: standard input, and the files that options name.
    #[serde(default)]
    checksum: u32,
    /// False in what release 0.1.0 saved, when a command that named no method ran the lecture's.
    #[serde(default)]
    blocks_by_default: bool,
}

/// What tells the rounds of one run from those of any other.
pub(super) struct Rounds {
    run: BTreeMap<String, String>,
    saved_checksum: Option<u32>,
    /// Whether the saved rounds are older than `--method blocks`.
    pub predate_blocks: bool,
    /// Locked for as long as the driver, or anything that it has started, uses the folder.
    manifest: Option<File>,
}

impl Rounds {
    pub fn of(
        job: &str,
        variables: &Variables,
        options: &JobOptions,
        inputs: &[InputFile],
    ) -> Self {
        let given = variables.given().filter(|(id, _)| !FREE_OPTIONS.contains(id));
        let mut run: BTreeMap<_, _> = given.map(|(id, words)| (id.into(), words.into())).collect();
        let stamp = |file: &InputFile| match file.path.metadata() {
            Ok(found) if found.is_file() => {
                let (size, seconds, nanos) = (found.len(), found.mtime(), found.mtime_nsec());
                format!("{} {size} {seconds}.{nanos:09}", file.path.display())
            }
            _ => match &file.remote {
                Some(remote) => format!("{} {} {}", file.name, remote.bytes(), remote.modified()),
                None => file.name.clone(),
            },
        };
        let shared = [
            ("job", job.to_owned()),
            ("inputs", inputs.iter().map(stamp).join("\n")),
            ("engine", format!("{:?}", options.engine)),
            ("top", options.top.iter().join("")),
            ("encoding", options.read.encoding.map_or("", |encoding| encoding.name()).to_owned()),
            ("skip_bad_records", options.read.skip_bad_records.to_string()),
        ];
        run.extend(shared.map(|(name, value)| (name.to_owned(), value)));
        Self { run, saved_checksum: None, predate_blocks: false, manifest: None }
    }

    /// Takes over the folder in `parent` where this run has come furthest, if there is one.
    pub fn take_saved(&mut self, parent: &Path) -> Result<Option<PathBuf>> {
        let folders = parent.read_dir()?.flatten().map(|entry| entry.path());
        let saved = folders.filter_map(|folder| Some((saved_in(&folder)?, folder)));
        let ours = saved.filter(|(manifest, _)| identity(&manifest.run) == identity(&self.run));
        let Some((manifest, folder)) = ours.max_by_key(|(_, folder)| progress(folder)) else {
            crate::task::warn(format_args!(
                "{} holds no rounds saved with these options and these inputs as they are now; \
                 starting from the beginning",
                parent.display()
            ));
            return Ok(None);
        };
        let name = folder.display();
        ensure!(
            manifest.format <= FORMAT,
            "{name} was saved in format {}, and this release reads up to {FORMAT}; upgrade, or \
             leave out --resume",
            manifest.format
        );
        self.lock(&folder).with_context(|| format!("the job that uses {name} is still running"))?;
        self.saved_checksum = Some(manifest.checksum);
        self.predate_blocks = !manifest.blocks_by_default;
        // A run that is stopped while it replays has recorded less than it was given.
        if steps_in(&folder, REPORTS_FILE).len() > steps_in(&folder, SAVED_STEPS_FILE).len() {
            fs::rename(folder.join(REPORTS_FILE), folder.join(SAVED_STEPS_FILE))?;
        }
        let prepared = folder.join(PREPARED_FOLDER).read_dir().into_iter().flatten().flatten();
        for entry in prepared.filter(|entry| entry.file_name() != LAYOUTS_FILE) {
            plan::remove(&entry.path())?;
        }
        Ok(Some(folder))
    }

    /// Describes a new run in its folder, or checks the prepared files of a resumed one.
    pub fn start(&mut self, work: &Path, quiet: bool) -> Result<()> {
        let prepared = work.join(PREPARED_FOLDER).read_dir().into_iter().flatten();
        let checksum = checksum(prepared.map_ok(|entry| entry.path()).try_collect()?)?;
        if let Some(saved) = self.saved_checksum {
            ensure!(
                checksum == saved,
                "the input, or a file that an option names, is not what the saved rounds were made \
                 from; leave out --resume"
            );
            if let Some(last) = steps_in(work, SAVED_STEPS_FILE).last().filter(|_| !quiet) {
                say(format_args!(
                    "resuming after {}",
                    serde_json::from_str::<StepReport>(last)?.name
                ));
            }
            return Ok(());
        }
        let manifest =
            SavedRun { format: FORMAT, run: self.run.clone(), checksum, blocks_by_default: true };
        fs::write(work.join(MANIFEST_FILE), serde_json::to_vec_pretty(&manifest)?)?;
        self.lock(work)
    }

    fn lock(&mut self, folder: &Path) -> Result<()> {
        let manifest = File::open(folder.join(MANIFEST_FILE))?;
        let deadline = Instant::now() + TIME_TO_END;
        // Any other error means a file system without locks, where the job must still run.
        while let Err(fs::TryLockError::WouldBlock) = manifest.try_lock() {
            ensure!(Instant::now() < deadline, "it is locked");
            std::thread::sleep(TIME_TO_END / 100);
        }
        // The script inherits the lock, since it outlives a driver that is killed outright.
        rustix::io::fcntl_setfd(&manifest, rustix::io::FdFlags::empty())?;
        self.manifest = Some(manifest);
        Ok(())
    }
}

/// An option counts by its words, since a later release may give its field another name.
fn identity(run: &BTreeMap<String, String>) -> BTreeSet<(&str, &str)> {
    let is_option = |value: &str| value.trim_start_matches('%').starts_with("--");
    run.iter()
        .map(|(name, value)| (if is_option(value) { "" } else { name.as_str() }, value.as_str()))
        .collect()
}

/// A script that ends after one round has not marked it, having asked for no second.
pub(super) fn keep_until_delivered(reports: &[StepReport], work: &Path) -> Result<()> {
    if reports.iter().any(|step| step.name == FIRST_ROUND) {
        fs::write(work.join(WORTH_KEEPING_FILE), "")?;
    }
    Ok(())
}

/// The rounds are no longer needed.
pub(super) fn finish(work: &Path) -> Result<()> {
    plan::remove(&work.join(WORTH_KEEPING_FILE))
}

/// The script starts again, and takes over none of its earlier steps.
pub(super) fn forget(work: &Path) -> Result<()> {
    finish(work).and(plan::remove(&work.join(SAVED_STEPS_FILE)))
}

/// Where a script stands among the saved steps.
pub(super) enum Replay {
    /// Its next step has already been run, and this line is its report.
    Saved(String),
    /// It has come to where the saved run stopped.
    CaughtUp,
    /// It has passed that, or is not resumed.
    Fresh,
}

impl Replay {
    pub fn of(plan: &Plan) -> Result<Self> {
        let Ok(mut saved) = File::open(plan.work.join(SAVED_STEPS_FILE)) else {
            return Ok(Self::Fresh);
        };
        // A replayed line is recorded as it stands, so the next one starts where those end.
        let done = plan.work.join(REPORTS_FILE).metadata()?.len();
        Ok(match done.cmp(&saved.metadata()?.len()) {
            Ordering::Less => {
                saved.seek(SeekFrom::Start(done))?;
                Self::Saved(BufReader::new(saved).lines().next().transpose()?.unwrap_or_default())
            }
            Ordering::Equal => Self::CaughtUp,
            Ordering::Greater => Self::Fresh,
        })
    }
}

/// The manifest of a folder of saved rounds. Other people's folders may lie beside ours.
fn saved_in(folder: &Path) -> Option<SavedRun> {
    let found = folder.symlink_metadata().ok()?;
    let is_ours = found.is_dir() && found.uid() == rustix::process::geteuid().as_raw();
    let manifest = (is_ours && is_worth_keeping(folder)).then(|| folder.join(MANIFEST_FILE))?;
    serde_json::from_slice(&fs::read(manifest).ok()?).ok()
}

fn progress(folder: &Path) -> usize {
    steps_in(folder, REPORTS_FILE).len().max(steps_in(folder, SAVED_STEPS_FILE).len())
}

/// The lines of a file of reports, which need not exist.
fn steps_in(folder: &Path, name: &str) -> Vec<String> {
    fs::read_to_string(folder.join(name)).unwrap_or_default().lines().map_into().collect()
}
