//! Stopping a runaway job. This is no sandbox: a program can still do all that its user can.

mod family;

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use family::{Family, Usage};
use serde::{Deserialize, Serialize};

use crate::local::Settings;
use crate::local::child::Launcher;
use crate::local::console::Console;
use crate::local::supervisor::Supervisor;

const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// However busy the machine is, a run ends after this many times its limit.
const MOST_PATIENCE: u32 = 20;
const MOST_PROCESSES: usize = 256;

/// What one run of the job may use.
#[derive(clap::Args, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Stop if one run of the job takes more seconds than this, not counting waits for a free core
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = at_least_one())]
    pub time_limit: u32,

    /// Stop if a program and its child processes use more memory than this (Linux only)
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = at_least_one())]
    pub memory_limit: u32,

    /// Stop if a program writes this much to its standard output
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = at_least_one())]
    pub output_limit: u32,

    /// Whether this process has a sandbox to itself, so that all others belong to its one run.
    #[arg(skip)]
    pub is_alone: bool,
}

fn at_least_one() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..)
}

/// Ends a whole check.
#[derive(Debug)]
pub struct OverLimit(pub String);

impl fmt::Display for OverLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for OverLimit {}

impl Limits {
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.time_limit.into())
    }

    fn excess(&self, spent: Duration, usage: &Usage) -> Option<String> {
        let Limits { time_limit, memory_limit, .. } = *self;
        if spent > self.time() {
            return Some(format!("a run of the job took over {time_limit} s (--time-limit)"));
        }
        if usage.processes > MOST_PROCESSES {
            return Some(format!("the job had over {MOST_PROCESSES} processes at once"));
        }
        (usage.memory > u64::from(memory_limit) << 20)
            .then(|| format!("a program held over {memory_limit} MiB of memory (--memory-limit)"))
    }
}

/// Holds one run to its limits, and leaves none of its processes behind.
pub struct Watch {
    limits: Option<Limits>,
    family: Family,
}

impl Watch {
    pub fn new(limits: Option<Limits>) -> Watch {
        Watch { limits, family: Family::new() }
    }

    /// A variable for the run's programs, by which their descendants are known.
    pub fn mark(&self) -> (String, String) {
        (self.family.mark.clone(), "1".into())
    }

    /// Does `work`, and has `supervisor` stop its programs if they use too much.
    pub fn over<T>(self, supervisor: &Supervisor, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let Watch { limits, mut family } = self;
        if limits.is_some_and(|limits| limits.is_alone) {
            family.claim_all();
        }
        // Without limits, it only has to know whom to end.
        let interval = if limits.is_some() { WATCH_INTERVAL } else { 20 * WATCH_INTERVAL };
        let (working, done) = mpsc::channel::<()>();
        let (started, mut last, mut spent) = (Instant::now(), Instant::now(), Duration::ZERO);
        std::thread::scope(|scope| {
            crate::system::spawn_in(scope, move || {
                while done.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                    let usage = family.measure(&supervisor.groups());
                    let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
                    // Time in which the programs wanted a core and had none is not theirs.
                    spent += if usage.is_idle { passed } else { usage.computed.min(passed) };
                    let spent = spent.max(started.elapsed() / MOST_PATIENCE);
                    if let Some(excess) = limits.and_then(|limits| limits.excess(spent, &usage)) {
                        supervisor.stop(OverLimit(excess).into());
                        family.end();
                        break;
                    }
                }
                _ = done.recv();
                family.end();
                family.bury_orphans();
            })?;
            let _working = working;
            work()
        })
    }
}

/// Shows nothing of its programs' stderr, unless they fail.
pub fn silent_launcher(settings: &Settings) -> Result<Launcher> {
    let mut launcher = Launcher::new(settings, 1)?;
    launcher.console = Console::silent();
    Ok(launcher)
}

/// The same for a program that is no task. It fails if it says nothing for `patience`, unless that is 0.
pub fn plain_launcher(patience: Duration) -> Result<Launcher> {
    let timeout = format!("-Dmapreduce.task.timeout={}", patience.as_millis());
    silent_launcher(&super::settings_without_output(&[timeout, "-input".into(), "none".into()])?)
}
