//! Cleaning up after a process that is killed outright.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use itertools::Itertools;
use rustix::process::Pid;

/// Its input ends when the process that it guards does. Each line replaces one of its two lists,
/// which must never come from the environment.
const SCRIPT: &str = r#"
groups= folders=
while read -r list words; do
  if [ "$list" = groups ]; then groups=$words; else folders=$words; fi
done
for group in $groups; do kill -s "$1" -- "-$group"; done
waits=0
for group in $groups; do
  while kill -s 0 -- "-$group" && [ $((waits += 1)) -le "$2" ]; do sleep 0.1; done
done
for folder in $folders; do
  folder=$(printf %b "$folder")
  [ -e "$folder/$3" ] && [ "$3" ] || rm -rf -- "$folder"
done"#;

/// A shell that outlives this process, to end its children and remove its folders. Dropping it
/// dismisses it.
pub struct Guardian(Child);

impl Guardian {
    /// One that kills at once.
    pub fn of_tasks() -> Result<Self> {
        Self::start(["KILL", "5", ""])
    }

    /// One that gives a script a minute to stop, and spares a folder that holds the file `mark`.
    pub fn of_script(mark: &str) -> Result<Self> {
        Self::start(["TERM", "600", mark])
    }

    fn start(arguments: [&str; 3]) -> Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "mrp-guardian"]).args(arguments).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self).context("cannot start sh")
    }

    /// Names all the process groups to end.
    pub fn set_groups(&self, groups: impl IntoIterator<Item = Pid>) {
        self.tell("groups", groups.into_iter().map(|group| group.as_raw_nonzero().to_string()));
    }

    /// Names all the folders to remove. They go in octal, so that any name stays one word.
    pub fn set_folders(&self, folders: impl IntoIterator<Item = impl AsRef<Path>>) {
        let in_octal = |folder: &Path| {
            let bytes = folder.as_os_str().as_encoded_bytes().iter();
            bytes.map(|byte| format!("\\0{byte:03o}")).collect()
        };
        self.tell("folders", folders.into_iter().map(|folder| in_octal(folder.as_ref())));
    }

    fn tell(&self, list: &str, mut words: impl Iterator<Item = String>) {
        let line = format!("{list} {}\n", words.join(" "));
        // If it has been killed itself, the job can go on without it.
        let _ = self.0.stdin.as_ref().map(|mut input| input.write_all(line.as_bytes()));
    }
}

impl Drop for Guardian {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
