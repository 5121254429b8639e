//! Saving the rounds of a job that is cut short, and `--resume`.
//!
//! What is saved is the work folder itself. A resumed script starts from its top, and each step
//! that the folder records returns at once with its old counters, so the script takes the same turns.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::plan::{REPORTS_FILE, read_reports};
use super::variables::Variables;
use super::{InputFile, JobOptions, Plan, StepReport};

/// Covers these files, the names of the built-in scripts' steps, and the records of their rounds.
/// A release that changes one of them must still read the older formats.
const FORMAT: u32 = 1;
const MANIFEST_FILE: &str = "_saved.json";
/// The steps that a resumed script need not run again.
const SAVED_STEPS_FILE: &str = "_saved-steps.jsonl";
/// Made by the script's `next_round` once there is a round worth keeping.
const WORTH_KEEPING_FILE: &str = "_resumable";
/// What `next_round` first calls `$this`.
const FIRST_ROUND: &str = "round-1";
/// Options that change no round's meaning, and so may differ on resuming.
const FREE_OPTIONS: [&str; 5] = ["resume", "max_rounds", "combine_memory", "task_memory", "chart"];
/// How long the last tasks of a job that was stopped a moment ago may take to end.
const TIME_TO_END: Duration = Duration::from_secs(1);

/// The options of a job that loops.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct RoundOptions {
    /// Fail, and save the rounds, if the answer is not final after this many
    #[arg(long, value_name = "N")]
    pub max_rounds: Option<NonZeroU32>,

    /// Go on from the saved rounds of the same command
    #[arg(long)]
    pub resume: bool,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// The job, its options, and the size and time of each input.
    #[serde(default)]
    run: BTreeMap<String, String>,
    /// Of what has no size and time to go by: standard input, and the files that options name.
    #[serde(default)]
    checksum: u32,
}

/// What tells the rounds of one run from those of any other.
pub(super) struct Rounds {
    run: BTreeMap<String, String>,
    saved_checksum: Option<u32>,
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
                Some(remote) => format!("{} {} {}", file.name, remote.bytes, remote.modified),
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
        Self { run, saved_checksum: None, manifest: None }
    }

    /// Takes over the folder in `parent` where this run has come furthest, if there is one.
    pub fn take_saved(&mut self, parent: &Path) -> Result<Option<PathBuf>> {
        let folders = parent.read_dir()?.flatten().map(|entry| entry.path());
        let saved = folders.filter_map(|folder| Some((saved_in(&folder)?, folder)));
        let ours = saved.filter(|(manifest, _)| manifest.run == self.run);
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
        // A run that is stopped while it replays has recorded less than it was given.
        if size(&folder, REPORTS_FILE) > size(&folder, SAVED_STEPS_FILE) {
            fs::rename(folder.join(REPORTS_FILE), folder.join(SAVED_STEPS_FILE))?;
        }
        Ok(Some(folder))
    }

    /// Describes a new run in its folder, or checks the `prepared` files of a resumed one.
    pub fn start(&mut self, plan: &Plan, prepared: &Path) -> Result<()> {
        let checksum = checksum(prepared)?;
        if let Some(saved) = self.saved_checksum {
            ensure!(
                checksum == saved,
                "the input, or a file that an option names, is not what the saved rounds were made \
                 from; leave out --resume"
            );
            let steps = read_reports(&plan.work.join(SAVED_STEPS_FILE))?;
            if plan.cluster.is_some() {
                // A download that was cut short would pass for a whole one.
                let copies = steps.iter().map(|step| plan.work.join(&step.name));
                copies.filter(|copy| copy.exists()).try_for_each(fs::remove_dir_all)?;
            }
            if let Some(last) = steps.last().filter(|_| !plan.quiet) {
                eprintln!("resuming after {}", last.name);
            }
            return Ok(());
        }
        let manifest = Manifest { format: FORMAT, run: self.run.clone(), checksum };
        fs::write(plan.work.join(MANIFEST_FILE), serde_json::to_vec_pretty(&manifest)?)?;
        self.lock(&plan.work)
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

/// Whether a job that ends now leaves this folder behind.
pub(super) fn is_worth_keeping(folder: &Path) -> bool {
    [WORTH_KEEPING_FILE, MANIFEST_FILE].iter().all(|name| folder.join(name).exists())
}

/// A script that ends after one round has not marked it, having asked for no second.
pub(super) fn keep_until_delivered(plan: &Plan) -> Result<()> {
    if plan.reports()?.iter().any(|step| step.name == FIRST_ROUND) {
        fs::write(plan.work.join(WORTH_KEEPING_FILE), "")?;
    }
    Ok(())
}

/// The result is delivered, so the rounds are no longer needed.
pub(super) fn finish(folder: &Path) -> Result<()> {
    let marker = folder.join(WORTH_KEEPING_FILE);
    Ok(if marker.exists() { fs::remove_file(marker) } else { Ok(()) }?)
}

/// The script starts again, and takes over none of its earlier steps.
pub(super) fn forget(folder: &Path) -> Result<()> {
    finish(folder)?;
    Ok(fs::write(folder.join(SAVED_STEPS_FILE), "")?)
}

/// Where a script stands among the saved steps.
pub(super) enum Replay {
    /// Its next step has already been run.
    Saved(StepReport),
    /// It has come to where the saved run stopped.
    CaughtUp,
    /// It has passed that, or is not resumed.
    Fresh,
}

impl Replay {
    pub fn of(plan: &Plan) -> Result<Self> {
        let path = plan.work.join(SAVED_STEPS_FILE);
        if !path.exists() {
            return Ok(Self::Fresh);
        }
        let (saved, done) = (read_reports(&path)?, plan.reports()?.len());
        let at_end = if done == saved.len() { Self::CaughtUp } else { Self::Fresh };
        Ok(saved.into_iter().nth(done).map_or(at_end, Self::Saved))
    }
}

/// The manifest of a folder of saved rounds. Other people's folders may lie beside ours.
fn saved_in(folder: &Path) -> Option<Manifest> {
    let found = folder.symlink_metadata().ok()?;
    let is_ours = found.is_dir() && found.uid() == rustix::process::geteuid().as_raw();
    let manifest = (is_ours && is_worth_keeping(folder)).then(|| folder.join(MANIFEST_FILE))?;
    serde_json::from_slice(&fs::read(manifest).ok()?).ok()
}

fn progress(folder: &Path) -> u64 {
    size(folder, REPORTS_FILE).max(size(folder, SAVED_STEPS_FILE))
}

fn size(folder: &Path, name: &str) -> u64 {
    folder.join(name).metadata().map_or(0, |found| found.len())
}

/// Of the files that lie directly in `folder`, which need not exist.
fn checksum(folder: &Path) -> Result<u32> {
    let files = folder.read_dir().into_iter().flatten().map_ok(|entry| entry.path());
    let files: Vec<_> = files.try_collect()?;
    let mut all = flate2::CrcWriter::new(io::sink());
    for file in files.iter().filter(|path| path.is_file()).sorted() {
        io::copy(&mut File::open(file)?, &mut all)?;
        all.write_all(b"\0")?;
    }
    Ok(all.crc().sum())
}
