//! What runs in the sandbox, and how its findings get out.
//!
//! Nothing inside can write to the machine's disks, so all goes through standard output: the
//! report as a line of JSON, and then the lines of the answer, each behind a mark.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Resource, Rlimit, Signal, getpid, getrlimit, kill_process, setrlimit};

use super::submission;
use crate::classroom::check::{self, CheckOptions, CheckReport, Target};
use crate::classroom::diff::for_each_line;

/// The hidden command of `mrp`.
pub const COMMAND: &str = "grade-inside";
const NEW_PART: &[u8] = b"=";
const LINE: &[u8] = b">";
/// Threads count too. It holds back a fork bomb until the check's own limit sees it.
const MOST_THREADS: u64 = 1024;

/// The arguments of the hidden command.
#[derive(clap::Args)]
pub struct Inside {
    /// The submission and the given files.
    files: PathBuf,
    /// Where it may write.
    scratch: PathBuf,
    #[arg(long)]
    user: Option<u32>,
    /// Whether this is the first process of a sandbox.
    #[arg(long)]
    is_alone: bool,
    #[arg(long)]
    is_settled: bool,
    /// The arguments of `mrp check`.
    #[arg(last = true)]
    words: Vec<String>,
}

impl Inside {
    /// Checks the submission. `parse` reads the arguments of `mrp check`.
    pub fn run(
        &self,
        parse: impl FnOnce(&[String]) -> Result<(Target, CheckOptions)>,
    ) -> Result<()> {
        if !self.is_settled {
            return self.settle();
        }
        if self.is_alone || self.user.is_some() {
            let most = getrlimit(Resource::Nproc).maximum.unwrap_or(u64::MAX).min(MOST_THREADS);
            setrlimit(Resource::Nproc, Rlimit { current: Some(most), maximum: Some(most) })?;
        }
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        // The submission runs as the same user, and must not write a report of its own.
        #[cfg(target_os = "linux")]
        rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
        crate::system::spawn(end_with_the_grader)?;
        let work = self.scratch.join("work");
        fs::create_dir(&work)?;
        submission::copy_whole(&self.files, &work, "".as_ref())?;
        std::env::set_current_dir(work)?;

        let (target, mut options) = parse(&self.words)?;
        options.limits.is_alone = self.is_alone && std::process::id() == 1;
        let (report, answer) = check::check_alone(&target, &options)?;
        let mut out = BufWriter::new(io::stdout().lock());
        writeln!(out, "{}", serde_json::to_string(&report)?)?;
        for part in
            crate::driver::list_inputs(answer.as_ref().map(|it| it.path.clone()).as_slice())?
        {
            out.write_all(&[NEW_PART, b"\n"].concat())?;
            for_each_line(&part.path, |line| Ok(out.write_all(&[LINE, line, b"\n"].concat())?))?;
        }
        Ok(out.flush()?)
    }

    /// Starts again as the submission's user, and with its folders.
    fn settle(&self) -> Result<()> {
        let mut again = Command::new(std::env::current_exe()?);
        again.args([COMMAND, "--is-settled"]).args(std::env::args_os().skip(2));
        again.env("HOME", &self.scratch).env("TMPDIR", &self.scratch);
        if let Some(user) = self.user {
            again.uid(user).gid(user);
        }
        Err(again.exec())
            .context("cannot start mrp as the submission's user; is TMPDIR open to all users?")
    }
}

/// Once this is another user's process, bubblewrap cannot end it when `mrp grade` is killed.
fn end_with_the_grader() {
    let stdout = io::stdout();
    // With no event asked for, this waits until the pipe has no reader.
    if retry_on_intr(|| poll(&mut [PollFd::new(&stdout, PollFlags::empty())], None)).is_ok() {
        _ = kill_process(getpid(), Signal::TERM);
    }
}

/// Reads what [`Inside::run`] writes.
pub struct Receiver<'a> {
    answer: &'a Path,
    report: Option<CheckReport>,
    parts: usize,
    part: Option<BufWriter<File>>,
}

impl<'a> Receiver<'a> {
    /// The answer's parts will go into the new folder `answer`.
    pub fn new(answer: &'a Path) -> Result<Receiver<'a>> {
        fs::create_dir(answer)?;
        Ok(Receiver { answer, report: None, parts: 0, part: None })
    }

    pub fn take(&mut self, lines: &[u8]) -> Result<()> {
        for line in lines.lines_with_terminator() {
            if let Some((line, part)) = line.strip_prefix(LINE).zip(self.part.as_mut()) {
                part.write_all(line)?;
            } else if line.starts_with(NEW_PART) {
                let part = File::create(self.answer.join(format!("part-{:05}", self.parts)))?;
                self.part.replace(BufWriter::new(part)).map(|mut full| full.flush()).transpose()?;
                self.parts += 1;
            } else {
                self.report = Some(serde_json::from_slice(line)?);
            }
        }
        Ok(())
    }

    pub fn report(self) -> Result<CheckReport> {
        self.part.map(|mut last| last.flush()).transpose()?;
        self.report.context("the check ended without a report")
    }
}
