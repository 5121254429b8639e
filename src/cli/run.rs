//! `mrp run`: a user's own script as a job.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{MrpCommand, jobs};
use crate::driver::{Job, RoundOptions, Run, Script};

pub(super) const ENTRY: MrpCommand = jobs::entry::<OwnScript>("run");

/// Run a script of your own, which wires any programs with `step`, `counter` and `result`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp run my-job.sh logs/ -o out --engine hadoop --arg 42")]
struct OwnScript {
    /// A bash script
    script: PathBuf,

    /// The field of a result line, from 1, that --top ranks by
    #[arg(long, value_name = "FIELD", default_value = "2")]
    top_by: NonZeroUsize,

    /// An argument for the script: the first is $1, and so on
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    arguments: Vec<OsString>,

    #[command(flatten)]
    rounds: RoundOptions,
}

impl Job for OwnScript {
    // The user names a file in its place.
    const SCRIPT: &str = "";
    const RANKED_FIELD: Option<usize> = Some(2);

    fn script(&self) -> Script {
        Script::File(self.script.clone(), self.arguments.clone())
    }

    /// An edited script is another job.
    fn rounds(&self) -> Option<(String, RoundOptions)> {
        let text = std::fs::read(&self.script).unwrap_or_default();
        Some((String::from_utf8_lossy_owned(text), self.rounds))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        run.variables.set("RANKED_FIELD", self.top_by);
        ensure!(self.script.is_file(), "{}: no such script", self.script.display());
        Ok(())
    }
}
