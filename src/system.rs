//! Three things of `std` that misbehave on a machine in an odd state, in forms that do not.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread::{Builder, Scope, ScopedJoinHandle};

/// `TMPDIR` as an absolute path. An empty one counts as unset.
pub fn temp_folder() -> PathBuf {
    #[expect(clippy::disallowed_methods, reason = "this is its replacement")]
    let named = std::env::temp_dir();
    std::path::absolute(named).unwrap_or_else(|_| "/tmp".into())
}

/// Shows a line on stderr, in one write, so that the lines of tasks do not mix. A job does not
/// fail because nobody can read its messages.
pub fn say(line: impl std::fmt::Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Starts a thread that nobody waits for.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Builder::new().spawn(work).map(drop).map_err(cannot_start)
}

/// Starts a thread within `scope`.
pub fn spawn_in<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    Builder::new().spawn_scoped(scope, work).map_err(cannot_start)
}

fn cannot_start(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot start a thread: {error}; see `ulimit -u` and `ulimit -v`"))
}
