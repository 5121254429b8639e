//! Finding out which input gave which output. Only the program knows, so it is run again on each
//! piece of its input alone. If the pieces together give the very same lines, each piece is the
//! origin of its own lines. If they do not, the origin stays unknown.

use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use bstr::ByteSlice;
use itertools::Itertools;

use super::record::{MOST_OUTPUT, TracedRecord};
use crate::local::child::{Launch, Launcher};
use crate::local::console::Console;
use crate::local::cut::{Joiner, KeyCutter};
use crate::local::feed::Sink;
use crate::local::job::StreamJob;
use crate::local::workspace::Program;
use crate::system::spawn_in;

/// For all the runs of one step.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// A piece of a program's input.
pub struct Piece {
    pub lines: Vec<u8>,
    pub variables: Vec<(String, String)>,
}

/// One of the job's programs, and how the engine rewrites its lines.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub rewriting: Option<(&'a KeyCutter, &'a Joiner)>,
}

pub struct Replayer<'a> {
    job: &'a StreamJob<'a>,
    /// It is silent, since a program may well fail on a piece.
    launcher: Launcher,
}

impl Replayer<'_> {
    /// Runs `work`, and tells whether the replays ran out of time.
    pub fn during(job: &StreamJob, work: impl FnOnce(&Replayer)) -> Result<bool> {
        let mut launcher = Launcher::new(job.settings, job.settings.runner.tasks)?;
        (launcher.console, launcher.output_limit) = (Console::silent(), MOST_OUTPUT);
        let replayer = Replayer { job, launcher };
        let supervisor = &replayer.launcher.supervisor;
        thread::scope(|scope| {
            let (working, done) = mpsc::channel::<()>();
            spawn_in(scope, move || {
                if done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    supervisor.stop(anyhow!("out of time"));
                }
            })?;
            work(&replayer);
            drop(working);
            anyhow::Ok(())
        })?;
        Ok(supervisor.check().is_err())
    }

    /// The part of `output` that each of the `pieces` gave, if that can be shown.
    pub fn shares(
        &self,
        subject: Subject,
        pieces: impl ExactSizeIterator<Item = Piece>,
        output: &[TracedRecord],
    ) -> Option<Vec<Range<usize>>> {
        if pieces.len() == 1 {
            return Some(std::iter::once(0..output.len()).collect());
        }
        let (mut shares, mut start) = (Vec::new(), 0);
        for batch in &pieces.chunks(self.job.settings.runner.tasks.max(1)) {
            let written = thread::scope(|scope| {
                let runs = batch.map(|piece| spawn_in(scope, move || self.run(subject, &piece)));
                runs.collect_vec().into_iter().map(|run| run.ok()?.join().ok()?.ok()).collect_vec()
            });
            for lines in written {
                let lines = lines?;
                let share = start..start + lines.lines().count();
                let recorded = output.get(share.clone())?.iter().map(|record| &record.line[..]);
                lines.lines().eq(recorded).then_some(())?;
                start = share.end;
                shares.push(share);
            }
        }
        (start == output.len()).then_some(shares)
    }

    fn run(&self, Subject { program, rewriting }: Subject, piece: &Piece) -> Result<Vec<u8>> {
        self.launcher.supervisor.check()?;
        let folder = self.job.workspace.folder();
        let launch =
            Launch { program, task: "", folder, variables: &piece.variables, may_exit_early: true };
        let mut written = Vec::new();
        let mut keep = |lines: &[u8]| match rewriting {
            None => {
                written.extend(lines);
                Ok(())
            }
            Some((cutter, joiner)) => cutter.cut(lines, |cut| {
                written.extend(joiner.join(cut.key().bytes(), cutter.value(cut)).concat());
                Ok(())
            }),
        };
        self.launcher.run(launch, |sink: &mut dyn Sink| sink.send(&piece.lines), &mut keep)?;
        Ok(written)
    }
}
