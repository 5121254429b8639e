//! `mrp trace`: a page that shows a small input on its way through a job.

use anyhow::Result;

use super::{MrpCommand, tools};
use crate::classroom::trace::{TraceOptions, trace_job, trace_stream};

pub(super) const ENTRY: MrpCommand =
    MrpCommand { name: "trace", define: tools::define::<Trace>, run: |_| run() };

/// Write a page that shows a small input at each stage of a job
#[derive(clap::Args)]
#[command(
    override_usage = "mrp trace JOB INPUT... -o FILE.html [OPTIONS] [JOB OPTIONS]\n       \
        mrp trace -input PATH -mapper COMMAND [FLAGS]... -o FILE.html [OPTIONS]",
    after_help = "The flags are those of `mrp stream`; nothing is written to -output.\n\n\
        Example:\n  mrp trace wordcount poem.txt --combine none --combiner -o poem.html"
)]
struct Trace {
    #[command(flatten)]
    options: TraceOptions,
}

fn run() -> Result<()> {
    let (Trace { options }, words) = tools::parse(&ENTRY)?;
    match words.first() {
        Some(flag) if flag.starts_with('-') => trace_stream(&words, &options),
        _ => trace_job(&tools::job_call(&words)?, &options),
    }
}
