//! Finding the user's Hadoop.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

/// Where the jar is under a Hadoop folder: Apache's layout, then Bigtop's (EMR, Dataproc) and
/// Cloudera's, then Homebrew's.
const JAR_FOLDERS: [&str; 4] =
    ["share/hadoop/tools/lib", ".", "../hadoop-mapreduce", "libexec/share/hadoop/tools/lib"];

/// The `hadoop` command.
pub fn program() -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(home().map(|home| home.join("bin")));
    let found = folders.map(|folder| folder.join("hadoop")).find(|program| program.is_file());
    let found = found.context(
        "no `hadoop` on PATH or in HADOOP_HOME; hadoop/with-hadoop.sh runs a command with one",
    )?;
    Ok(std::path::absolute(found)?)
}

pub fn streaming_jar() -> Result<PathBuf> {
    if let Some(jar) = env::var_os("HADOOP_STREAMING_JAR") {
        return Ok(std::path::absolute(jar)?);
    }
    let real = program()?.canonicalize()?;
    let prefix = real.ancestors().nth(2).unwrap_or(Path::new("/"));
    let homes = home().into_iter().chain([prefix.to_owned(), prefix.join("lib/hadoop")]);
    let mut folders = homes.flat_map(|home| JAR_FOLDERS.map(|folder| home.join(folder)));
    let jar = folders.find_map(|folder| jar_in(&folder));
    jar.context("cannot find hadoop-streaming.jar; set HADOOP_STREAMING_JAR")
}

fn home() -> Option<PathBuf> {
    std::path::absolute(env::var_os("HADOOP_HOME")?).ok()
}

fn jar_in(folder: &Path) -> Option<PathBuf> {
    let folder = glob::Pattern::escape(folder.to_str()?);
    glob::glob(&format!("{folder}/hadoop-streaming*.jar")).ok()?.flatten().next()
}

/// `hadoop`, set up so that its log has the job's id and counters whatever the user's log level.
pub fn command() -> Result<Command> {
    let mut command = Command::new(program()?);
    command
        .env("HADOOP_ROOT_LOGGER", "INFO,console")
        .env("LC_ALL", UTF8_LOCALE)
        .stdin(Stdio::null());
    Ok(command)
}

/// Under any other locale Java turns non-ASCII arguments and file names into `?`.
pub const UTF8_LOCALE: &str = "C.UTF-8";
