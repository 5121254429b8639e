//! Stopping a runaway job. This is no sandbox: a program can still do all that its user can.

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::local::supervisor::Supervisor;

const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// What one run of the job may use.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Limits {
    /// Stop if one run of the job takes more seconds than this
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = at_least_one())]
    pub time_limit: u32,

    /// Stop if a program and its child processes use more memory than this (Linux only)
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = at_least_one())]
    pub memory_limit: u32,

    /// Stop if a program writes this much to its standard output
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = at_least_one())]
    pub output_limit: u32,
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
    pub(super) fn time(&self) -> Duration {
        Duration::from_secs(self.time_limit.into())
    }

    /// Does `work`, and has `supervisor` stop its programs if they take too much time or memory.
    pub(super) fn enforce<T>(&self, supervisor: &Supervisor, work: impl FnOnce() -> T) -> T {
        let (working, done) = mpsc::channel::<()>();
        let started = Instant::now();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while done.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if let Some(excess) = self.excess(started, &supervisor.groups()) {
                        return supervisor.stop(OverLimit(excess).into());
                    }
                }
            });
            let _working = working;
            work()
        })
    }

    fn excess(&self, started: Instant, groups: &[Pid]) -> Option<String> {
        let Limits { time_limit, memory_limit, .. } = *self;
        if started.elapsed() > self.time() {
            return Some(format!("a run of the job took over {time_limit} s (--time-limit)"));
        }
        (resident_bytes(groups) > u64::from(memory_limit) << 20)
            .then(|| format!("a program held over {memory_limit} MiB of memory (--memory-limit)"))
    }
}

/// The memory of all processes in `groups`; 0 on a system without `/proc`.
fn resident_bytes(groups: &[Pid]) -> u64 {
    // Positions in /proc/PID/stat, counted from the end of the program's name.
    const GROUP: usize = 2;
    const RESIDENT_PAGES: usize = 21;
    let pages = std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let group = Pid::from_raw(fields.get(GROUP)?.parse().ok().filter(|group| *group > 0)?)?;
        fields.get(RESIDENT_PAGES).filter(|_| groups.contains(&group))?.parse::<u64>().ok()
    });
    pages.sum::<u64>() * rustix::param::page_size() as u64
}
