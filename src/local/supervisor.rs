//! Stopping a job: the first failure or signal kills every program that is running.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::failure::Interrupted;
use super::guardian::Guardian;
use super::pipes::Latch;
use crate::system;

/// How long a job has, after a signal, to stop and clean up.
const GRACE: Duration = Duration::from_secs(20);

/// The jobs of this process; `None` until signals are watched.
static JOBS: Mutex<Option<Vec<Weak<Supervisor>>>> = Mutex::new(None);

/// Knows a job's running programs, and why the job must stop.
pub struct Supervisor {
    /// Takes over if this process is killed.
    pub(super) guardian: Guardian,
    stopped: AtomicBool,
    cause: Mutex<Option<anyhow::Error>>,
    /// Each program leads a process group, and has a latch that frees the threads serving it.
    running: Mutex<Vec<(Pid, Arc<Latch>)>>,
}

impl Supervisor {
    /// While it lives, a signal that would end the process stops its job instead.
    pub fn new() -> Result<Arc<Supervisor>> {
        let (guardian, (stopped, cause, running)) = (Guardian::of_tasks()?, Default::default());
        let supervisor = Arc::new(Supervisor { guardian, stopped, cause, running });
        let mut jobs = JOBS.lock().unwrap();
        if jobs.is_none() {
            watch_signals()?;
        }
        let jobs = jobs.get_or_insert_default();
        jobs.retain(|job| job.strong_count() > 0);
        jobs.push(Arc::downgrade(&supervisor));
        Ok(supervisor)
    }

    /// Stops the job. Only the first cause is kept, since later ones are its effects.
    pub fn stop(&self, cause: anyhow::Error) {
        let mut first = self.cause.lock().unwrap();
        if !self.stopped.swap(true, SeqCst) {
            *first = Some(cause);
        }
        for (group, latch) in self.running.lock().unwrap().iter() {
            kill(*group);
            latch.open();
        }
    }

    /// Fails once the job is stopped.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.stopped.load(SeqCst), "the job was stopped");
        Ok(())
    }

    /// Fails with the cause, if the job is stopped.
    pub fn verdict(&self) -> Result<()> {
        self.cause.lock().unwrap().take().map_or_else(|| self.check(), Err)
    }

    /// The process groups of the programs that are running.
    pub fn groups(&self) -> Vec<Pid> {
        self.running.lock().unwrap().iter().map(|(group, _)| *group).collect()
    }

    pub(super) fn adopt(&self, group: Pid, latch: &Arc<Latch>) {
        self.change_running(|running| running.push((group, latch.clone())));
        if self.check().is_err() {
            kill(group);
            latch.open();
        }
    }

    /// Must be called before the group's leader is reaped, while its number is still its own.
    pub(super) fn release(&self, group: Pid) {
        self.change_running(|running| running.retain(|(other, _)| *other != group));
    }

    fn change_running(&self, change: impl FnOnce(&mut Vec<(Pid, Arc<Latch>)>)) {
        let mut running = self.running.lock().unwrap();
        change(&mut running);
        self.guardian.set_groups(running.iter().map(|(group, _)| *group));
    }
}

pub(super) fn kill(group: Pid) {
    // The group may have ended by itself.
    let _ = kill_process_group(group, Signal::KILL);
}

fn watch_signals() -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGXFSZ])?;
    if hangup_would_kill() {
        signals.add_signal(SIGHUP)?;
    }
    system::spawn(move || {
        // With SIGXFSZ caught, a write past the file size limit fails like one to a full disk.
        for signal in signals.forever().filter(|signal| *signal != SIGXFSZ) {
            let jobs = JOBS.lock().unwrap().clone().unwrap_or_default();
            let living = jobs.iter().filter_map(Weak::upgrade);
            let stopped = living.map(|job| job.stop(Interrupted(signal).into())).count();
            if stopped == 0 {
                let _ = emulate_default_handler(signal);
            }
            // A job cannot stop while it waits on a stalled input or a stderr that nobody reads.
            let _ = system::spawn(move || {
                std::thread::sleep(GRACE);
                if jobs.iter().any(|job| job.strong_count() > 0) {
                    let _ = emulate_default_handler(signal);
                }
            });
        }
    })?;
    Ok(())
}

/// Whether SIGHUP is not ignored. Catching it would undo `nohup`.
pub fn hangup_would_kill() -> bool {
    let ignored =
        process_status("self", "SigIgn:").and_then(|mask| u64::from_str_radix(&mask, 16).ok());
    ignored.map_or_else(hangup_kills_a_child, |mask| mask & 1 << (SIGHUP - 1) == 0)
}

/// For a system without `/proc`: a child ignores what its parent does.
fn hangup_kills_a_child() -> bool {
    let probe = std::process::Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).status();
    probe.is_ok_and(|status| !status.success())
}

/// The first word of a field of a process's status, where the system has `/proc`.
pub(super) fn process_status(process: impl std::fmt::Display, field: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once(field)?.1.split_whitespace().next()?.into())
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_tells_what_proc_does() {
    assert_eq!(hangup_kills_a_child(), hangup_would_kill());
}
