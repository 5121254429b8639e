//! The part of a file that a mapper is given.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Input;

/// Ends the name of a file in which the driver has joined many small ones.
pub(crate) const JOINED_SUFFIX: &str = ".mrp-joined";
/// On a line of its own in such a file, it shows where a small one ended.
pub(crate) const FILE_SEPARATOR: u8 = 0x1c;
/// Names a file of [`Origins`].
pub(crate) const ORIGINS_VARIABLE: &str = "MRP_ORIGINS";
/// The name of each joined file, with the first line and the name of each small one in it.
pub(crate) type Origins = Vec<(String, Vec<(u64, String)>)>;

/// What a mapper can know of its input while it sets up.
pub struct Split<'a> {
    pub(crate) input: &'a Input,
}

impl<'a> Split<'a> {
    /// The first lines of the file (about 256 KiB of them), from which a header or a separator
    /// can be told. `None` in a later split, which must be told by an option instead.
    pub fn head(&self) -> Option<&'a [u8]> {
        (start() == 0).then(|| self.input.block())
    }

    /// The file's path, without Hadoop's `file:` or `hdfs://host`. `None` in a bare pipe.
    pub fn file(&self) -> Option<String> {
        file()
    }

    pub(crate) fn is_joined(&self) -> bool {
        file().is_some_and(|file| file.ends_with(JOINED_SUFFIX))
    }
}

pub(super) fn file() -> Option<String> {
    Some(path_of(&uri()?).to_owned())
}

pub(super) fn uri() -> Option<String> {
    env::var("mapreduce_map_input_file").ok()
}

/// A URI without its scheme and host.
pub(crate) fn path_of(uri: &str) -> &str {
    match uri.split_once(":/") {
        Some((scheme, rest)) if !scheme.contains('/') => match rest.strip_prefix('/') {
            Some(host_and_path) => &host_and_path[host_and_path.find('/').unwrap_or(0)..],
            None => &uri[scheme.len() + 1..],
        },
        _ => uri,
    }
}

fn start() -> u64 {
    env::var("mapreduce_map_input_start").ok().and_then(|start| start.parse().ok()).unwrap_or(0)
}

/// Names a line of this split, counted from 1, as its author would look for it.
pub(super) fn locate(line: u64) -> String {
    let Some(file) = file() else {
        return format!("standard input, line {line}");
    };
    // The driver gives awkward names to tasks as links.
    let real = Path::new(&file).read_link().unwrap_or_else(|_| file.clone().into());
    let name = real.display();
    match lines_before(&file, start()) {
        Some(before) => origin(&file, before + line)
            .unwrap_or_else(|| format!("{name}, line {}", before + line)),
        None => format!("{name}, line {line} of the split that starts at byte {}", start()),
    }
}

/// Where a line of a joined file came from.
fn origin(file: &str, line: u64) -> Option<String> {
    let origins = std::fs::read(env::var_os(ORIGINS_VARIABLE)?).ok()?;
    let origins: Origins = serde_json::from_slice(&origins).ok()?;
    let (_, starts) = origins.iter().find(|(joined, _)| file.ends_with(joined))?;
    let (first, name) = starts.iter().rfind(|(first, _)| *first <= line)?;
    Some(format!("{name}, line {}", line - first + 1))
}

/// The lines that earlier splits own: those that start at or before `start`. `None` where the
/// task cannot read the file itself, as on HDFS.
fn lines_before(file: &str, start: u64) -> Option<u64> {
    if start == 0 {
        return Some(0);
    }
    let is_local = uri()?.starts_with("file:");
    if !is_local || file.to_lowercase().ends_with(".bz2") {
        return None;
    }
    let mut earlier = Input::new(File::open(file).ok()?.take(start + 1));
    while earlier.next_block().ok()? {}
    Some(earlier.line_number(0) - 1)
}

#[test]
fn a_uri_loses_its_scheme_and_host() {
    for uri in ["file:/a b/c:/d", "file:///a b/c:/d", "hdfs://host:8020/a b/c:/d", "/a b/c:/d"] {
        assert_eq!(path_of(uri), "/a b/c:/d");
    }
}
