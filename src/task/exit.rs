//! The one exit for errors.

use std::io;
use std::path::Path;

use crate::system::say;

/// Ends the program with one message and status 1. A closed pipe, as under `| head`, ends it
/// silently with status 0.
#[cold]
pub fn fail(error: anyhow::Error) -> ! {
    if is_closed_pipe(&error) {
        std::process::exit(0);
    }
    warn(format_args!("{error:#}"));
    std::process::exit(1)
}

#[inline]
pub(super) fn or_fail<T>(result: anyhow::Result<T>) -> T {
    result.unwrap_or_else(|error| fail(error))
}

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a line to stderr under the program's name.
pub fn warn(message: impl std::fmt::Display) {
    say(format_args!("{}: {message}", program()));
}

pub(super) fn program() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}
