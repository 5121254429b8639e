//! `mrp diff`: whether two results hold the same lines.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, FromArgMatches};

use super::{MrpCommand, tools};
use crate::classroom::diff::diff;
use crate::classroom::{LikenessOptions, counted};

pub(super) const ENTRY: MrpCommand = MrpCommand {
    name: "diff",
    define: Diff::augment_args,
    run: |matches| tools::judge(Diff::from_arg_matches(matches)?.run()),
};

/// Compare two results, whatever their order, partitioning or trailing tabs
#[derive(Args)]
#[command(
    after_help = "Lines that only A has start with `<`, and those that only B has with `>`.\n\
    Exit status: 0 if the results are the same, 1 if they differ, 2 for trouble.\n\n\
    Example:\n  mrp diff out/ expected.txt --tolerance 1e-6"
)]
struct Diff {
    /// A file, an output folder, or - for standard input
    a: PathBuf,

    /// The same
    b: PathBuf,

    #[command(flatten)]
    likeness: LikenessOptions,

    /// Print nothing; only set the exit status
    #[arg(short, long)]
    quiet: bool,
}

impl Diff {
    fn run(&self) -> Result<bool> {
        let results = [self.a.as_path(), &self.b];
        ensure!(results != [Path::new("-"); 2], "only one side can be standard input");
        let mut out = BufWriter::new(io::stdout().lock());
        let tally = diff(results, self.likeness.given(), |side, line| {
            let pieces = [[b"< ", b"> "][side], line, b"\n"];
            Ok(pieces.iter().filter(|_| !self.quiet).try_for_each(|piece| out.write_all(piece))?)
        });
        let tally = match tally.and_then(|tally| Ok(out.flush().map(|()| tally)?)) {
            // Only a difference is ever written.
            Err(error) if tools::is_closed_pipe(&error) => return Ok(false),
            tally => tally?,
        };
        if !tally.is_same() && !self.quiet {
            let [left, right] = [0, 1].map(|side| {
                let (only, all) = (tally.unmatched[side], counted(tally.lines[side], "line"));
                format!("{only} of {all} only in {}", results[side].display())
            });
            crate::system::say(format_args!("{left}; {right}"));
        }
        Ok(tally.is_same())
    }
}
