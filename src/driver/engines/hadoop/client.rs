//! Watching one `hadoop jar` to its end.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use rustix::process::{Pid, Signal, kill_process};

use super::installation;
use super::log::{self, Log};
use crate::driver::interrupt;
use crate::driver::plan::Plan;
use crate::task::warn;

/// The client tells a job's id, end and counters only in its log, so we choose where that goes.
const LOG_SETTINGS: &str = "log4j.rootLogger=INFO,mrp
log4j.appender.mrp=org.apache.log4j.ConsoleAppender
log4j.appender.mrp.target=System.err
log4j.appender.mrp.layout=org.apache.log4j.PatternLayout
log4j.appender.mrp.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
";
const LOG_SETTINGS_FILE: &str = "mrp-log4j.properties";

/// Returns the client's log once the job is over, however it ended.
pub fn run(name: &str, arguments: &[String], plan: &Plan) -> Result<Log> {
    // Local mode links the shipped files into the client's own folder.
    let folder = tempfile::tempdir_in(&plan.work)?;
    std::fs::write(folder.path().join(LOG_SETTINGS_FILE), LOG_SETTINGS)?;
    let logging = format!("-Dlog4j.configuration=file:{LOG_SETTINGS_FILE}");
    let mut command = installation::command(&logging, arguments)?;
    command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::piped());
    let was_signalled = interrupt::outlast_signals()?;
    let mut client = command.spawn().context("starting hadoop")?;

    let progress = if plan.quiet { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
    let mut log = Log::default();
    for line in BufReader::new(client.stderr.take().expect("piped")).split(b'\n') {
        let line = String::from_utf8_lossy_owned(line?);
        log.add(&line);
        if let Some((job, state)) = log.job.as_ref().zip(log::progress(&line)) {
            progress.set_message(format!("{name}: {job}, {state}"));
        }
        if log.lacks_history_server {
            // It would go on trying for a minute. It may have ended just now.
            let _ = kill_process(Pid::from_child(&client), Signal::TERM);
            break;
        }
    }
    progress.finish_and_clear();
    client.wait()?;

    // A job on a cluster outlives a client that was stopped, or that lost its connection.
    let was_stopped = was_signalled.load(Ordering::Relaxed);
    if let Some(job) = log.job_on_yarn().filter(|_| log.may_be_running(was_stopped)) {
        let killed = kill(job, plan);
        killed.with_context(|| format!("the step {name} did not finish:\n{}", log.complaints()))?;
    }
    if was_stopped {
        bail!("the step {name} was stopped");
    }
    Ok(log)
}

fn kill(job: &str, plan: &Plan) -> Result<()> {
    warn(format_args!("killing {job}"));
    // Of a job that has ended meanwhile, only the ResourceManager need be asked.
    let settings =
        plan.properties.iter().map(String::as_str).chain(["mapreduce.jobhistory.address="]);
    let mut words = vec!["org.apache.hadoop.mapred.JobClient"];
    words.extend(settings.flat_map(|setting| ["-D", setting]).chain(["-kill", job]));
    // In a group of its own, a second Ctrl-C does not stop it.
    let killed = installation::command(installation::NO_LOG, &words)?.process_group(0).output()?;
    if !killed.status.success() && !String::from_utf8_lossy(&killed.stdout).contains(" already ") {
        bail!("{job} may still be running; check with `mapred job -status {job}`");
    }
    Ok(())
}
