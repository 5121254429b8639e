//! Watching one `hadoop jar` to its end.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;

use super::{installation, log};
use crate::driver::interrupt;
use crate::driver::plan::Plan;

/// A job that has run.
pub struct Ended {
    pub succeeded: bool,
    /// `None` if it was never submitted.
    pub id: Option<String>,
    pub log: String,
}

pub fn run(name: &str, arguments: &[String], plan: &Plan) -> Result<Ended> {
    // Local mode links the shipped files into the client's own folder.
    let folder = tempfile::tempdir_in(&plan.work)?;
    let mut command = installation::command()?;
    command.args(arguments).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::piped());
    let was_signalled = interrupt::outlast_signals()?;
    let mut client = command.spawn().context("starting hadoop")?;

    let progress = if plan.quiet { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
    let (mut log, mut id) = (String::new(), None);
    for line in BufReader::new(client.stderr.take().expect("piped")).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if let Some(job) = log::job_id(&line) {
            id = Some(job.to_owned());
            progress.set_message(format!("{name}: {job} is waiting to start"));
        } else if let Some((job, state)) = id.as_ref().zip(log::progress(&line)) {
            progress.set_message(format!("{name}: {job}, {state}"));
        }
        log.extend([&line, "\n"]);
    }
    progress.finish_and_clear();

    let succeeded = client.wait()?.success();
    // A job on a cluster outlives a client that was stopped, or that lost its connection.
    let is_over = succeeded || log.contains(" failed with state ");
    if let Some(id) = id.as_ref().filter(|id| !is_over && !id.starts_with("job_local")) {
        kill(id, plan)?;
    }
    if was_signalled.load(Ordering::Relaxed) {
        bail!("the step {name} was stopped");
    }
    Ok(Ended { succeeded, id, log })
}

fn kill(id: &str, plan: &Plan) -> Result<()> {
    eprintln!("killing {id}");
    let mut command = installation::command()?;
    command.arg("org.apache.hadoop.mapred.JobClient");
    command.args(plan.properties.iter().flat_map(|property| ["-D", property]));
    // In a group of its own, a second Ctrl-C does not stop it.
    let killed = command.args(["-kill", id]).process_group(0).output()?;
    if !killed.status.success() {
        eprintln!("{id} may still be running; check with `mapred job -status {id}`");
    }
    Ok(())
}
