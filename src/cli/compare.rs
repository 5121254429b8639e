//! `mrp compare`: every version of a job, side by side.

use anyhow::Result;

use super::{MrpCommand, tools};
use crate::classroom::compare::{CompareOptions, compare};

pub(super) const ENTRY: MrpCommand =
    MrpCommand { name: "compare", define: tools::define::<Compare>, run: |_| tools::judge(run()) };

/// Run every version of a job, check that they agree, and show what each costs
#[derive(clap::Args)]
#[command(
    override_usage = "mrp compare JOB INPUT... [OPTIONS] [JOB OPTIONS]",
    after_help = "The versions are the job's choices of --method, --combine and --combiner; \
        giving one fixes it.\n\
        Exit status: 0 if the versions agree, 1 if they do not, 2 for trouble.\n\n\
        Example:\n  mrp compare cooccur books/ --combine none --chart pairs-and-stripes.svg"
)]
struct Compare {
    #[command(flatten)]
    options: CompareOptions,
}

fn run() -> Result<bool> {
    let (Compare { options }, words) = tools::parse(&ENTRY)?;
    compare(&tools::job_call(&words)?, &options)
}
