//! Running one mapper, combiner or reducer process.
//!
//! The calling thread reads the program's stdout. Three more feed its stdin, read its stderr and
//! wait for its exit. Whichever meets a failure kills the program's process group and opens its
//! latch, which frees the others.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::io::{ioctl_fionbio, ioctl_fionread, retry_on_intr};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::console::{Console, Log};
use super::failure::{ProgramFailure, TaskFailure, signal_name};
use super::feed::Sink;
use super::lines::{self, Blocks};
use super::pipes::{self, Inlet, Latch, Outlet, Pulse};
use super::supervisor::{self, Supervisor};
use super::workspace::Program;
use super::{Counters, Settings};
use crate::system::spawn_in;

/// Starts a job's programs.
pub struct Launcher {
    /// Stops them.
    pub supervisor: Arc<Supervisor>,
    /// Shows their stderr.
    pub console: Console,
    /// A program fails once it has written this many bytes to stdout.
    pub output_limit: u64,
    timeout: Option<Duration>,
    pipe_len: usize,
    reporter_prefix: String,
    exit_status_counts: bool,
}

/// One run of a program.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    /// What to run.
    pub program: &'a Program,
    /// Shown above what it writes to stderr.
    pub task: &'a str,
    /// Where to run it.
    pub folder: &'a Path,
    /// Added to the runner's environment.
    pub variables: &'a [(String, String)],
    /// Whether it may leave any amount of its input unread.
    pub may_exit_early: bool,
}

/// What a program that succeeded leaves behind.
#[derive(Debug, Default)]
pub struct ProgramReport {
    /// The counters that it reported.
    pub counters: Counters,
    /// The most memory it was seen to have used, in bytes; 0 where the system does not tell.
    pub peak_memory: u64,
}

struct Process {
    child: Child,
    latch: Arc<Latch>,
    stdin: PipeWriter,
    /// The program's end of its stdin, kept to see how much it left unread.
    unread: PipeReader,
    stdout: PipeReader,
    stderr: PipeReader,
}

impl Launcher {
    /// For the job of `settings`, of which `tasks` tasks run at once.
    pub fn new(settings: &Settings, tasks: usize) -> Result<Launcher> {
        let properties = &settings.properties;
        Ok(Launcher {
            supervisor: Supervisor::new()?,
            console: Console::default(),
            output_limit: u64::MAX,
            timeout: settings.timeout()?,
            // Linux shrinks a user's new pipes once the old ones hold 64 MiB.
            pipe_len: ((8 << 20) / tasks.next_power_of_two()).clamp(64 << 10, 1 << 20),
            reporter_prefix: properties
                .get("stream.stderr.reporter.prefix")
                .unwrap_or("reporter:")
                .into(),
            exit_status_counts: properties.flag("stream.non.zero.exit.is.failure", true),
        })
    }

    /// Runs a program to its end. `feed` writes its stdin, on another thread. `consume` gets its
    /// stdout in blocks of LF-ended lines.
    pub fn run(
        &self,
        launch: Launch,
        feed: impl FnOnce(&mut dyn Sink) -> Result<()> + Send,
        consume: &mut dyn Sink,
    ) -> Result<ProgramReport> {
        let title = &launch.program.title;
        let Process { mut child, latch, stdin, unread, stdout, stderr } =
            self.spawn(launch).with_context(|| format!("{title} cannot start"))?;
        let pid = Pid::from_child(&child);
        self.supervisor.adopt(pid, &latch);
        let (pulse, peak_memory) = (Pulse::new(self.timeout, &unread), AtomicU64::new(0));
        let mut log = Log::new(&self.console, &self.supervisor, &self.reporter_prefix, launch.task);
        let first_error = Mutex::new(None);
        let end = || {
            supervisor::kill(pid);
            latch.open();
        };
        let end_on_error = |result: Result<()>| {
            if let Err(error) = result {
                first_error.lock().unwrap().get_or_insert(error);
                end();
            }
        };
        let measure = || _ = peak_memory.fetch_max(peak_memory_of(pid), Relaxed);
        let may_go_on = |offered, written: u64| {
            self.supervisor.check()?;
            ensure!(first_error.lock().unwrap().is_none(), "the program was stopped");
            let read = written - ioctl_fionread(&unread)?;
            ensure!(launch.may_exit_early || !hadoop_notices(offered, read), exited_early(read));
            Ok(())
        };

        let (mut offered, mut written) = (0, 0);
        thread::scope(|scope| {
            let (running, exited) = mpsc::channel::<()>();
            let start_threads = || {
                spawn_in(scope, || {
                    end_on_error(self.await_exit(pid));
                    drop(running);
                })?;
                spawn_in(scope, || {
                    end_on_error(log.follow(Outlet::new(&stderr, &latch, None), &pulse));
                })?;
                spawn_in(scope, || {
                    let mut inlet = Inlet::new(stdin, &latch, &pulse, &may_go_on);
                    end_on_error(feed(&mut inlet));
                    measure();
                    (offered, written) = (inlet.offered, inlet.written);
                })?;
                Ok(())
            };
            end_on_error(start_threads());
            end_on_error(self.read_output(
                Outlet::new(&stdout, &latch, Some(&pulse)),
                consume,
                measure,
            ));
            end_on_error(self.await_in_time(&exited, &pulse));
            end();
        });
        self.supervisor.release(pid);
        child.wait()?;
        self.supervisor.check()?;

        let result = first_error.lock().unwrap().take().map_or(Ok(()), Err);
        let result = result.and_then(|()| may_go_on(offered, written));
        result.map_err(|error| explain(error, title, &log))?;
        if !launch.may_exit_early && offered > written - ioctl_fionread(&unread)? {
            self.console.warn(&format!(
                "{title} exited without reading all its input; Hadoop fails a task that leaves over about 128 KiB"
            ));
        }
        Ok(ProgramReport { counters: log.counters, peak_memory: peak_memory.into_inner() })
    }

    fn spawn(&self, launch: Launch) -> io::Result<Process> {
        // Elsewhere a new pipe is inheritable for a moment, and must not leak into another child.
        static SPAWNING: Mutex<()> = Mutex::new(());
        let _alone = (!cfg!(target_os = "linux")).then(|| SPAWNING.lock());
        let (unread, stdin) = pipes::pipe(self.pipe_len)?;
        let (stdout, child_stdout) = pipes::pipe(self.pipe_len)?;
        let (stderr, child_stderr) = io::pipe()?;
        ioctl_fionbio(&stdin, true)?;
        ioctl_fionbio(&stdout, true)?;
        ioctl_fionbio(&stderr, true)?;
        let latch = Arc::new(Latch::new()?);
        let child = Command::new(&launch.program.argv[0])
            .args(&launch.program.argv[1..])
            .current_dir(launch.folder)
            .envs(launch.variables.iter().map(|(name, value)| (name, value)))
            .process_group(0)
            .stdin(unread.try_clone()?)
            .stdout(child_stdout)
            .stderr(child_stderr)
            .spawn()?;
        Ok(Process { child, latch, stdin, unread, stdout, stderr })
    }

    fn read_output(
        &self,
        stdout: Outlet,
        consume: &mut dyn Sink,
        measure: impl Fn(),
    ) -> Result<()> {
        let mut stdout = stdout.take(self.output_limit);
        let (mut blocks, mut scratch) = (Blocks::new(&mut stdout), Vec::new());
        let mut next_measure = Instant::now();
        while let Some(block) = blocks.next_block().map_err(|error| self.name_timeout(error))? {
            if Instant::now() >= next_measure {
                measure();
                next_measure = Instant::now() + Duration::from_millis(20);
            }
            consume.send(lines::cleaned(block, &mut scratch))?;
        }
        ensure!(
            stdout.limit() > 0,
            ProgramFailure(format!("reached the output limit of {} MiB", self.output_limit >> 20))
        );
        Ok(())
    }

    /// Leaves the process unreaped, so that its number goes on naming its group.
    fn await_exit(&self, pid: Pid) -> Result<()> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let status = loop {
            match retry_on_intr(|| waitid(WaitId::Pid(pid), options))? {
                Some(status) if status.exited() || status.killed() || status.dumped() => {
                    break status;
                }
                // macOS also reports a process that is only stopped, for as long as it is.
                _ => thread::sleep(Duration::from_millis(50)),
            }
        };
        let cause = match (status.terminating_signal(), status.exit_status()) {
            (Some(signal), _) => format!("was killed by {}", signal_name(signal)),
            (None, Some(code @ 1..)) => format!("exited with status {code}"),
            _ => return Ok(()),
        };
        ensure!(!self.exit_status_counts, ProgramFailure(cause));
        Ok(())
    }

    /// A program can close its stdout and then hang.
    fn await_in_time(&self, exited: &mpsc::Receiver<()>, pulse: &Pulse) -> Result<()> {
        loop {
            let patience = pulse.patience().map_err(|error| self.name_timeout(error))?;
            if exited.recv_timeout(patience.unwrap_or(Duration::MAX))
                != Err(RecvTimeoutError::Timeout)
            {
                return Ok(());
            }
        }
    }

    fn name_timeout(&self, error: io::Error) -> anyhow::Error {
        match self.timeout.filter(|_| error.kind() == ErrorKind::TimedOut) {
            Some(timeout) => ProgramFailure(format!(
                "timed out: it read, wrote and reported nothing for {timeout:?} (mapreduce.task.timeout)"
            ))
            .into(),
            None => error.into(),
        }
    }
}

/// Hadoop writes in blocks of 128 KiB to a pipe of 64 KiB, and forgives only the last, partial one.
fn hadoop_notices(offered: u64, read: u64) -> bool {
    read + (64 << 10) < offered - offered % (128 << 10)
}

fn exited_early(read: u64) -> ProgramFailure {
    ProgramFailure(format!(
        "exited early, after reading only {read} bytes of its input (a broken pipe)"
    ))
}

/// Adds the program's name and last words to a failure that is its own.
fn explain(error: anyhow::Error, title: &str, log: &Log) -> anyhow::Error {
    let Some(ProgramFailure(cause)) = error.downcast_ref() else {
        return error;
    };
    let status = log.status.as_ref().map(|status| format!("\nIts last status: {status}"));
    let tail = log.unseen_tail().map(|tail| format!("\nThe end of its stderr:{tail}"));
    let cause =
        format!("{title} {cause}{}{}", status.unwrap_or_default(), tail.unwrap_or_default());
    TaskFailure { cause, ..TaskFailure::default() }.into()
}

/// The system's own figure for a finished child would include the runner's memory.
fn peak_memory_of(pid: Pid) -> u64 {
    let kib = supervisor::process_status(pid.as_raw_nonzero(), "VmHWM:");
    kib.and_then(|kib| kib.parse::<u64>().ok()).map_or(0, |kib| kib << 10)
}
