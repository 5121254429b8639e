//! Finding the user's Hadoop.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};

use crate::driver::shell::on_path;

/// Where the jar is under a Hadoop folder: Apache's layout, then Bigtop's (EMR, Dataproc) and
/// Cloudera's, then Homebrew's.
const JAR_FOLDERS: [&str; 4] =
    ["share/hadoop/tools/lib", ".", "../hadoop-mapreduce", "libexec/share/hadoop/tools/lib"];

/// The `hadoop` command.
pub fn program() -> Result<PathBuf> {
    let at_home = || Some(home()?.join("bin/hadoop")).filter(|program| program.is_file());
    let found = on_path("hadoop").or_else(at_home);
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

/// The option under which a JVM logs nothing. A site's log may go to stdout, among the data.
pub const NO_LOG: &str = "-Dlog4j.defaultInitOverride=true";
/// The JVM itself reads this, and last, so no launcher or `hadoop-env.sh` can undo it.
const JVM_OPTIONS: &str = "_JAVA_OPTIONS";

/// `hadoop` with `arguments`, whose JVM speaks UTF-8 and logs as the option `logging` says.
pub fn command(logging: &str, arguments: &[impl AsRef<str>]) -> Result<Command> {
    let mut command = Command::new(program()?);
    command.args(arguments.iter().map(AsRef::as_ref)).stdin(Stdio::null());
    let mut options = env::var_os(JVM_OPTIONS).unwrap_or_default();
    options.push(format!(" {logging} -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8"));
    command.env(JVM_OPTIONS, options);
    if let Some(locale) = utf8_locale() {
        command.env("LC_ALL", locale);
    } else if let Some(word) = arguments.iter().map(AsRef::as_ref).find(|word| !word.is_ascii()) {
        bail!("Java cannot read {word:?} without a UTF-8 locale, and `locale -a` lists none");
    }
    Ok(command)
}

/// A UTF-8 locale that this machine has, and that the nodes are likeliest to have. Under any other
/// locale, or a missing one, Java turns non-ASCII arguments and file names into `?`.
pub fn utf8_locale() -> Option<&'static str> {
    static CHOSEN: LazyLock<Option<String>> = LazyLock::new(|| {
        // A system without the command has musl, where every name works.
        let Ok(listed) = Command::new("locale").arg("-a").output() else {
            return Some("C.UTF-8".to_owned());
        };
        let listed = String::from_utf8_lossy(&listed.stdout);
        let utf8 =
            listed.lines().filter(|name| name.to_lowercase().replace('-', "").ends_with(".utf8"));
        utf8.min_by_key(|name| (!name.starts_with("C."), !name.starts_with("en_US.")))
            .map(Into::into)
    });
    CHOSEN.as_deref()
}
