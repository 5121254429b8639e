//! Leaving no child and no temporary folder behind, however a job ends.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::inputs::is_plain_path;
use super::plan::{WORTH_KEEPING_FILE, is_worth_keeping};
use crate::local::{self, guardian::Guardian};

static STATE: Mutex<Leftovers> = Mutex::new(Leftovers {
    folders: Vec::new(),
    elsewhere: Vec::new(),
    guardian: None,
    script: None,
    signal: None,
});

struct Leftovers {
    folders: Vec<PathBuf>,
    /// What is left to do for each [`Cleanup`].
    elsewhere: Vec<Option<Removal>>,
    /// Only the process that watches for signals has one.
    guardian: Option<Guardian>,
    script: Option<Pid>,
    signal: Option<i32>,
}

impl Leftovers {
    /// A hidden folder stands beside an output, and may hold the only copy of the earlier result.
    fn tell_guardian(&self) {
        let Some(guardian) = &self.guardian else { return };
        let folders = self.folders.iter().filter(|folder| !local::is_hidden(folder));
        guardian
            .set_folders(folders.flat_map(|folder| [folder.clone(), real_folder(folder)]).dedup());
    }

    fn exit(&mut self, signal: i32) -> ! {
        self.elsewhere.drain(..).flatten().for_each(Removal::run);
        self.folders.iter().for_each(|folder| remove(folder));
        self.guardian = None;
        let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
        crate::task::warn(format_args!("stopped by {name}; the job has no result"));
        std::process::exit(128 + signal)
    }
}

fn state() -> MutexGuard<'static, Leftovers> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The folder itself, if it goes by [`TempFolder::with_plain_path`].
fn real_folder(folder: &Path) -> PathBuf {
    folder.read_link().unwrap_or_else(|_| folder.to_owned())
}

fn remove(path: &Path) {
    let folder = &real_folder(path);
    if folder != path {
        let _ = std::fs::remove_file(path);
    }
    if is_worth_keeping(folder) {
        return crate::task::warn(format_args!(
            "the finished rounds are saved in {}; add --resume to go on from them, or delete it",
            folder.display()
        ));
    }
    // Nothing more can be done about a folder that will not go.
    let _ = std::fs::remove_dir_all(folder);
}

/// From now on, a signal stops the script, waits for it, and removes the temporary folders.
pub fn watch() -> Result<()> {
    let hang_up = local::hangup_would_kill().then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up))?;
    state().guardian = Some(Guardian::of_script(WORTH_KEEPING_FILE)?);
    crate::system::spawn(move || {
        for signal in signals.forever() {
            let mut state = state();
            let Some(script) = state.script else { state.exit(signal) };
            state.signal = Some(signal);
            // It may have ended just now.
            let _ = kill_process_group(
                script,
                if signal == SIGINT { Signal::INT } else { Signal::TERM },
            );
        }
    })?;
    Ok(())
}

/// Call it at the end of the process, when every [`TempFolder`] is gone.
pub fn dismiss_guardian() {
    state().guardian = None;
}

/// Runs a script in a process group of its own, so that a signal reaches all that it started.
pub fn run_in_own_group(script: &mut Command) -> io::Result<ExitStatus> {
    let mut child = {
        let mut state = state();
        let child = script.process_group(0).spawn()?;
        state.script = Some(Pid::from_child(&child));
        state.guardian.iter().for_each(|guardian| guardian.set_groups(state.script));
        child
    };
    let status = child.wait();
    let mut state = state();
    state.script = None;
    state.guardian.iter().for_each(|guardian| guardian.set_groups(None));
    state.signal.map_or(status, |signal| state.exit(signal))
}

/// Runs a command so that a signal stops it too: in the driver by way of [`watch`], and in a step
/// because it is in the script's group.
pub fn run_to_end(command: &mut Command) -> io::Result<ExitStatus> {
    let is_watched = state().guardian.is_some();
    if is_watched { run_in_own_group(command) } else { command.status() }
}

/// Does `work` whole, even if a signal comes.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = state();
    work()
}

/// Keeps a step alive through a signal until its own child, which gets the signal too, has ended.
/// The flag tells whether one has come.
pub fn outlast_signals() -> Result<Arc<AtomicBool>> {
    let has_come = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, has_come.clone())?;
    }
    Ok(has_come)
}

/// A folder on another file system, removed when this is dropped or when a signal ends the job.
pub struct Cleanup(usize);

struct Removal {
    folder: String,
    command: Command,
    /// Saved rounds keep the folder, as they keep this local one.
    work: Option<PathBuf>,
}

impl Cleanup {
    /// `command` removes `folder`.
    pub fn new(folder: &str, command: Command, work: Option<&Path>) -> Self {
        let mut state = state();
        let (folder, work) = (folder.to_owned(), work.map(Path::to_owned));
        state.elsewhere.push(Some(Removal { folder, command, work }));
        Self(state.elsewhere.len() - 1)
    }

    pub fn cancel(self) {
        state().elsewhere[self.0] = None;
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        // The lock makes a signal wait for the removal.
        let mut state = state();
        state.elsewhere[self.0].take().into_iter().for_each(Removal::run);
    }
}

impl Removal {
    fn run(mut self) {
        let folder = self.folder;
        if self.work.is_some_and(|work| is_worth_keeping(&work)) {
            crate::task::warn(format_args!("the rounds' records stay on the cluster, in {folder}"));
        } else if !self.command.process_group(0).output().is_ok_and(|done| done.status.success()) {
            crate::task::warn(format_args!("could not remove the work folder {folder}"));
        }
    }
}

/// A private folder that is removed when it is dropped, or when a signal ends the job.
pub struct TempFolder(PathBuf);

impl TempFolder {
    pub fn create(parent: &Path, prefix: &str) -> Result<Self> {
        let mut state = state();
        let folder = local::private_folder(parent, prefix);
        let path =
            folder.with_context(|| format!("making a folder in {}", parent.display()))?.keep();
        state.folders.push(path.clone());
        state.tell_guardian();
        Ok(Self(path))
    }

    /// Takes charge of one that an earlier run has kept.
    pub fn adopt(path: PathBuf) -> Self {
        let mut state = state();
        state.folders.push(path.clone());
        state.tell_guardian();
        Self(path)
    }

    /// Hadoop misreads a path with spaces, commas or accents, so such a folder goes by a link.
    pub fn with_plain_path(self) -> Result<Self> {
        if is_plain_path(&self.0) {
            return Ok(self);
        }
        let link = Path::new("/tmp").join(self.0.file_name().unwrap_or_default());
        // A run that was killed has left its link, and the name is no secret by now.
        let _ = std::fs::remove_file(&link);
        ensure!(
            is_plain_path(&link) && std::os::unix::fs::symlink(&self.0, &link).is_ok(),
            "Hadoop would misread the temporary folder {}, and /tmp takes no link to it; set \
             TMPDIR to a plainer path",
            self.0.display()
        );
        self.keep();
        Ok(Self::adopt(link))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn keep(&self) {
        let mut state = state();
        state.folders.retain(|folder| *folder != self.0);
        state.tell_guardian();
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        if state().folders.contains(&self.0) {
            remove(&self.0);
            self.keep();
        }
    }
}
