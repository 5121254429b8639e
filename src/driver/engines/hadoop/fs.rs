//! Any file system that Hadoop knows, through `hadoop fs`. Each call starts a JVM.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use regex::Regex;

use super::{installation, log};
use crate::driver::interrupt::{self, Cleanup};
use crate::driver::shell::quoted;

/// A command line has a limit.
pub const FILES_PER_CALL: usize = 1000;

/// `hadoop fs` with the job's `-D` settings, which may hold a file system's credentials.
#[derive(Clone, Debug)]
pub struct FileSystem {
    properties: Vec<String>,
}

/// A line of `hadoop fs -ls`.
#[derive(Debug, PartialEq)]
pub struct Listed {
    pub path: String,
    pub bytes: u64,
    /// To the minute.
    pub modified: String,
    pub is_folder: bool,
}

impl FileSystem {
    pub fn new(properties: &[String]) -> Self {
        Self { properties: properties.to_vec() }
    }

    fn words(&self, arguments: &[&str]) -> Vec<String> {
        let settings = self.properties.iter().flat_map(|property| ["-D", property]);
        ["fs"].into_iter().chain(settings).chain(arguments.to_vec()).map_into().collect()
    }

    fn command(&self, arguments: &[&str]) -> Result<Command> {
        installation::command(installation::NO_LOG, &self.words(arguments))
    }

    /// The call as a dry run prints it.
    pub fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(format!("hadoop {}", quoted(&self.words(arguments))?))
    }

    /// Makes the call, and returns what it printed.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        self.run_by(interrupt::run_to_end, arguments)
    }

    /// Makes a call that no Ctrl-C reaches.
    pub fn run_shielded(&self, arguments: &[&str]) -> Result<String> {
        self.run_by(|command| command.process_group(0).status(), arguments)
    }

    /// Removes `folder` when the job ends, unless that leaves saved rounds in `work`.
    pub fn remove_later(&self, folder: &str, work: Option<&Path>) -> Result<Cleanup> {
        Ok(Cleanup::new(folder, self.command(&remove(folder))?, work))
    }

    fn run_by(
        &self,
        start: fn(&mut Command) -> io::Result<ExitStatus>,
        arguments: &[&str],
    ) -> Result<String> {
        let (mut printed, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = self.command(arguments)?;
        command.stdout(printed.try_clone()?).stderr(errors.try_clone()?);
        let status = start(&mut command).context("starting hadoop")?;
        check(status, &mut errors)?;
        Ok(text_of(&mut printed)?)
    }

    /// What `pattern` matches, and all that is in the folders among it. `None` if nothing matches.
    pub fn list(&self, pattern: &str) -> Result<Option<Vec<Listed>>> {
        match self.run(&["-ls", "-R", pattern]) {
            Ok(listing) => listing.lines().map(Listed::parse).try_collect().map(Some),
            Err(error) if error.to_string().ends_with("No such file or directory") => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// What the call prints, as it comes. A failure, or another length than `bytes`, is an error
    /// at the end.
    pub fn read(&self, arguments: &[&str], bytes: Option<u64>) -> Result<impl Read + Send + use<>> {
        let errors = tempfile::tempfile()?;
        let mut command = self.command(arguments)?;
        let child = command.stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn();
        Ok(Printed { child: child.context("starting hadoop")?, errors, expected: bytes, so_far: 0 })
    }
}

impl Listed {
    fn parse(line: &str) -> Result<Self> {
        // Object stores leave out the owner and the group, and either may hold spaces.
        static LINE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^([-d]).*? ([0-9]+) ([0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}) (.+)$")
                .expect("a valid pattern")
        });
        let found =
            LINE.captures(line).with_context(|| format!("hadoop fs -ls printed {line:?}"))?;
        let (_, [kind, bytes, modified, path]) = found.extract();
        Ok(Self {
            path: path.to_owned(),
            bytes: bytes.parse()?,
            modified: modified.to_owned(),
            is_folder: kind == "d",
        })
    }
}

struct Printed {
    child: Child,
    errors: File,
    expected: Option<u64>,
    so_far: u64,
}

impl Read for Printed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.child.stdout.as_mut().expect("piped").read(buffer)?;
        self.so_far += count as u64;
        if count == 0 && !buffer.is_empty() {
            check(self.child.wait()?, &mut self.errors).map_err(io::Error::other)?;
            if self.expected.is_some_and(|expected| expected != self.so_far) {
                return Err(io::Error::other(
                    "an input changed while it was being read, or `hadoop fs -cat` prints more \
                     than the file",
                ));
            }
        }
        Ok(count)
    }
}

impl Drop for Printed {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn check(status: ExitStatus, errors: &mut File) -> Result<()> {
    if !status.success() {
        bail!("hadoop fs: {}", log::complaints(&text_of(errors)?));
    }
    Ok(())
}

fn text_of(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy_owned(bytes))
}

/// The call that removes `path`, if it is there.
pub fn remove(path: &str) -> [&str; 5] {
    ["-rm", "-r", "-f", "-skipTrash", path]
}

/// The glob that matches just `path`. Only in braces does a comma not end a `-input`.
pub fn literal(path: &str) -> String {
    let escape = |character| match character {
        ',' => r"{\,}".to_owned(),
        '\\' | '*' | '?' | '[' | ']' | '{' | '}' => format!(r"\{character}"),
        _ => character.to_string(),
    };
    path.chars().map(escape).collect()
}

#[test]
fn a_listing_is_read_with_or_without_owners() {
    let entry = |path: &str, bytes, is_folder| Listed {
        path: path.into(),
        bytes,
        modified: "2024-05-06 07:08".into(),
        is_folder,
    };
    let parse = |line| Listed::parse(line).unwrap();
    assert_eq!(
        parse("-rw-r--r--+  3 ann domain users   1200 2024-05-06 07:08 /a 9 2020-01-01 00:00 b"),
        entry("/a 9 2020-01-01 00:00 b", 1200, false)
    );
    assert_eq!(
        parse("drwxrwxrwx   -          0 2024-05-06 07:08 s3a://b/c"),
        entry("s3a://b/c", 0, true)
    );
    assert!(Listed::parse("the rest of a name with a line break").is_err());
}
