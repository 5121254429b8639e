//! Making sure that an input is one state of its file.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// A file's identity, length and times at one moment.
#[derive(Serialize, Deserialize)]
pub struct Stamp {
    name: String,
    /// Unlike a `PathBuf`, this can be saved whatever its bytes are.
    path: OsString,
    state: ([u64; 2], [i64; 4]),
}

impl Stamp {
    /// The present state of the file at `path`, unless that is a stream. Messages call it `name`.
    pub fn of(name: &str, path: &Path) -> Option<Stamp> {
        let state = state_of(path).filter(|_| !is_stream(path))?;
        Some(Stamp { name: name.into(), path: path.into(), state })
    }

    pub fn path(&self) -> PathBuf {
        self.path.clone().into()
    }

    /// Fails if the file has been written to, replaced or removed since.
    pub fn check(&self) -> Result<()> {
        ensure!(
            state_of(self.path.as_ref()) == Some(self.state),
            "{} changed during the job, so there is no result; run the job on a copy, or when \
             nothing writes to the file",
            self.name
        );
        Ok(())
    }
}

/// The time of the last change of status shows even a rewrite that puts the other time back.
fn state_of(path: &Path) -> Option<([u64; 2], [i64; 4])> {
    let file = path.metadata().ok()?;
    Some((
        [file.ino(), file.len()],
        [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()],
    ))
}

/// Whether `path` can only be read in one pass by this process: a pipe, a device, a file that the
/// system makes up as it is read, or a name such as `/dev/fd/3`, which differs between processes.
pub fn is_stream(path: &Path) -> bool {
    // This settles nearly every file with one look.
    let is_on_disk = path.symlink_metadata().is_ok_and(|file| file.is_file() && file.blocks() > 0);
    if is_on_disk && !path.starts_with("/dev") {
        return false;
    }
    let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let links = std::iter::successors(std::path::absolute(path).ok(), follow);
    let mut folders = links.filter_map(|link| link.parent()?.canonicalize().ok());
    !path.is_file()
        || folders
            .any(|folder| ["/dev/fd", "/proc", "/sys"].iter().any(|it| folder.starts_with(it)))
}
