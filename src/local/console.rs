//! What a running job shows: warnings, its programs' stderr, and a progress bar on a terminal.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::failure::ProgramFailure;
use super::pipes::Pulse;
use super::supervisor::Supervisor;
use super::{Counters, lines};

/// Beyond this much stderr, a program's lines are no longer shown, nor taken as progress.
const MOST_SHOWN: u64 = 1 << 20;
/// Beyond this much, the program fails.
const MOST_WRITTEN: u64 = 1 << 30;
const LONGEST_LINE: usize = 64 << 10;
const TAIL_BYTES: usize = 2000;
const TAIL_LINES: usize = 20;

/// The runner's stderr.
pub struct Console {
    bar: ProgressBar,
    warned: Mutex<HashSet<String>>,
    /// The task whose stderr was shown last.
    speaker: Mutex<String>,
    lines_shown: AtomicU64,
    is_silent: bool,
}

impl Default for Console {
    fn default() -> Console {
        let style = ProgressStyle::with_template(
            "{prefix:6} [{bar:30}] {percent:>3}% {elapsed} {wide_msg}",
        );
        let style = style.expect("the template is well formed").progress_chars("=> ");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let (warned, speaker, lines_shown) = Default::default();
        Console { bar, warned, speaker, lines_shown, is_silent: false }
    }
}

impl Console {
    /// One that shows nothing. A program's stderr then appears only in its failure.
    pub fn silent() -> Console {
        Console { bar: ProgressBar::hidden(), is_silent: true, ..Console::default() }
    }

    /// The warnings so far, in no order.
    pub fn warnings(&self) -> Vec<String> {
        self.warned.lock().unwrap().iter().cloned().collect()
    }

    /// Shows `warning`, unless it has been shown before.
    pub fn warn(&self, warning: &str) {
        if self.warned.lock().unwrap().insert(warning.into()) && !self.is_silent {
            self.show("", format!("mrp: warning: {warning}\n").as_bytes());
        }
    }

    /// Starts the bar again, for a phase with `total` work to do.
    pub fn begin(&self, phase: &'static str, total: u64) {
        self.bar.update(|state| {
            state.set_len(total);
            state.set_pos(0);
        });
        self.bar.set_prefix(phase);
    }

    /// Moves the bar.
    pub fn advance(&self, work: u64) {
        self.bar.inc(work);
    }

    /// Shows `text` under the name of its `task`. Returns how many lines have been shown so far.
    fn show(&self, task: &str, text: &[u8]) -> u64 {
        let mut speaker = self.speaker.lock().unwrap();
        let is_named = std::mem::replace(&mut *speaker, task.to_owned()) == task || task.is_empty();
        let heading = if is_named { String::new() } else { format!("From {task}:\n") };
        // A job does not fail because nobody reads its messages.
        let _ = self.bar.suspend(|| io::stderr().write_all(&[heading.as_bytes(), text].concat()));
        let count = lines::count(text);
        self.lines_shown.fetch_add(count, Relaxed) + count
    }
}

/// What one program has written to stderr.
pub(super) struct Log<'a> {
    console: &'a Console,
    supervisor: &'a Supervisor,
    /// What starts a counter or status line.
    prefix: &'a str,
    task: &'a str,
    pub counters: Counters,
    pub status: Option<String>,
    tail: Vec<u8>,
    written: u64,
    /// The console's count of lines just after the tail was shown.
    shown_at: Option<u64>,
}

impl<'a> Log<'a> {
    pub fn new(
        console: &'a Console,
        supervisor: &'a Supervisor,
        prefix: &'a str,
        task: &'a str,
    ) -> Self {
        let (counters, tail) = Default::default();
        Log {
            console,
            supervisor,
            prefix,
            task,
            counters,
            status: None,
            tail,
            written: 0,
            shown_at: None,
        }
    }

    /// Reads `stderr` to its end.
    pub fn follow(&mut self, mut stderr: impl Read, pulse: &Pulse) -> Result<()> {
        let (mut pending, mut buffer) = (Vec::new(), [0; 16 << 10]);
        loop {
            let len = stderr.read(&mut buffer)?;
            pending.extend_from_slice(&buffer[..len]);
            if (len == 0 || pending.len() > LONGEST_LINE)
                && pending.last().is_some_and(|end| *end != b'\n')
            {
                pending.push(b'\n');
            }
            let whole = pending.rfind_byte(b'\n').map_or(0, |at| at + 1);
            if self.take_lines(&pending[..whole])? || self.written <= MOST_SHOWN {
                pulse.beat();
            }
            pending.drain(..whole);
            if len == 0 {
                return Ok(());
            }
        }
    }

    /// Tells whether any of the lines was a report.
    fn take_lines(&mut self, text: &[u8]) -> Result<bool> {
        if !text.contains_str(self.prefix) {
            return self.take_messages(text).map(|()| false);
        }
        let mut messages = Vec::new();
        let mut reported = false;
        for (line, _) in lines::split(text) {
            match line.strip_prefix(self.prefix.as_bytes()) {
                Some(report) if self.take_report(&report.to_str_lossy()) => reported = true,
                _ => messages.extend(line.iter().chain(b"\n")),
            }
        }
        self.counters
            .check_limits()
            .map_err(|error| ProgramFailure(format!("reported {error}")))?;
        self.take_messages(&messages).map(|()| reported)
    }

    fn take_report(&mut self, report: &str) -> bool {
        if let Some(status) = report.strip_prefix("status:") {
            let status: String = status.trim().chars().take(512).collect();
            self.console.bar.set_message(status.replace(char::is_control, " "));
            self.status = Some(status);
            return true;
        }
        let counted = report
            .strip_prefix("counter:")
            .is_some_and(|counter| self.counters.add_report(counter));
        if !counted {
            self.console.warn(&format!(
                "Hadoop drops a `{0}` line that is neither {0}counter:GROUP,NAME,INTEGER nor {0}status:TEXT",
                self.prefix
            ));
        }
        counted
    }

    fn take_messages(&mut self, text: &[u8]) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let is_shown = self.written <= MOST_SHOWN && self.supervisor.check().is_ok();
        self.shown_at =
            (is_shown && !self.console.is_silent).then(|| self.console.show(self.task, text));
        self.written += text.len() as u64;
        if is_shown && self.written > MOST_SHOWN {
            self.console.warn("a task has written over 1 MiB to stderr; the rest is not shown");
        }
        self.tail.extend_from_slice(&text[text.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        ensure!(
            self.written <= MOST_WRITTEN,
            ProgramFailure("flooded stderr with over 1 GiB".into())
        );
        Ok(())
    }

    /// The last lines, to go in a failure's message, unless they are still on the screen.
    pub fn unseen_tail(&self) -> Option<String> {
        let now = self.console.lines_shown.load(Relaxed);
        if self.tail.is_empty() || self.shown_at.is_some_and(|then| now - then <= TAIL_LINES as u64)
        {
            return None;
        }
        let lines: Vec<_> = self.tail.lines().collect();
        let last = &lines[lines.len().saturating_sub(TAIL_LINES)..];
        Some(last.iter().map(|line| format!("\n  {}", line.as_bstr())).collect())
    }
}
