//! `mrp check`: whether a job's answer survives all that Hadoop may do.

use std::io::{self, Write};

use anyhow::Result;

use super::{MrpCommand, tools};
use crate::classroom::check::{self, CheckOptions};

pub(super) const ENTRY: MrpCommand =
    MrpCommand { name: "check", define: tools::define::<Check>, run: |_| tools::judge(run()) };

/// Run a Streaming job in every way that Hadoop may, and see whether its answer changes
#[derive(clap::Args)]
#[command(
    override_usage = "mrp check [OPTIONS] -input PATH -mapper COMMAND [-combiner COMMAND] \
        -reducer COMMAND [FLAGS]...",
    after_help = "The job's flags are those of `mrp stream`; nothing is written to -output.\n\
        This is not a sandbox: the job's programs run with all your rights.\n\
        Exit status: 0 if the job passes, 1 if it does not, 2 for trouble with the check itself.\n\n\
        Example:\n  mrp check -input in.txt -mapper 'python3 map.py' -reducer 'python3 reduce.py'"
)]
struct Check {
    #[command(flatten)]
    options: CheckOptions,

    /// Print the report as JSON, for an autograder
    #[arg(long)]
    json: bool,
}

fn run() -> Result<bool> {
    let (Check { options, json }, flags) = tools::parse(&ENTRY)?;
    let report = check::check(&flags, &options)?;
    let text =
        if json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    match io::stdout().write_all(text.as_bytes()).map_err(Into::into) {
        Err(error) if !tools::is_closed_pipe(&error) => Err(error),
        _ => Ok(report.passed),
    }
}
