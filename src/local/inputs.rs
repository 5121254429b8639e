//! From `-input` to a list of files.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};

use super::Properties;
use super::compression::refuse_unsupported;
use super::failure::BadPath;
use super::stamp::is_stream;

/// As the name of an input.
pub const STANDARD_INPUT: &str = "-";
const RECURSIVE: &str = "mapreduce.input.fileinputformat.input.dir.recursive";
const IGNORE_FOLDERS: &str =
    "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs";

/// A file to read.
#[derive(Clone, Debug)]
pub struct ListedFile {
    /// The path as the user would write it.
    pub path: PathBuf,
    /// Its length in bytes; `None` for a pipe or device.
    pub len: Option<u64>,
}

/// The files that `inputs` name. A file that is named twice is listed twice.
pub fn list(inputs: &[String], properties: &Properties) -> Result<Vec<ListedFile>> {
    let mut files = Vec::new();
    for input in inputs {
        if input == STANDARD_INPUT && !fs::exists(input)? {
            if files.iter().any(|file: &ListedFile| file.path == Path::new(input)) {
                return Err(bad_path(input, "standard input can be read only once"));
            }
            files.push(ListedFile { path: input.into(), len: None });
            continue;
        }
        let mut matches = Vec::new();
        for pattern in expand_braces(local_path(input)?) {
            matches.extend(matching_paths(&pattern).map_err(|why| bad_path(input, why))?);
        }
        if matches.is_empty() {
            return Err(bad_path(input, "no such file or folder"));
        }
        matches.retain(|path| !is_hidden(path));
        if matches.is_empty() {
            return Err(bad_path(input, "Hadoop does not see names that start with `_` or `.`"));
        }
        matches.sort();
        for path in matches {
            add(path, true, properties, &mut files)?;
        }
    }
    Ok(files)
}

fn add(
    path: PathBuf,
    is_named: bool,
    properties: &Properties,
    files: &mut Vec<ListedFile>,
) -> Result<()> {
    let unusable = |error| bad_path(path.display(), error);
    let metadata = fs::metadata(&path).map_err(unusable)?;
    if !metadata.is_dir() {
        refuse_unsupported(&path).map_err(unusable)?;
        files.push(ListedFile { len: (!is_stream(&path)).then_some(metadata.len()), path });
    } else if is_named || properties.flag(RECURSIVE, false) {
        let entries = fs::read_dir(&path).map_err(unusable)?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<Result<Vec<_>, _>>().map_err(unusable)?;
        entries.sort();
        for entry in entries.into_iter().filter(|entry| !is_hidden(entry)) {
            add(entry, false, properties, files)?;
        }
    } else if !properties.flag(IGNORE_FOLDERS, false) {
        let why = format!("a folder inside an input folder needs -D {RECURSIVE}=true");
        return Err(bad_path(path.display(), why));
    }
    Ok(())
}

fn bad_path(path: impl std::fmt::Display, why: impl std::fmt::Display) -> anyhow::Error {
    BadPath(format!("input {path}: {why}")).into()
}

/// Whether Hadoop passes over a file of this name.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| matches!(name.as_encoded_bytes(), [b'_' | b'.', ..]))
}

/// The path in a `file:` URI or plain path.
pub fn local_path(uri: &str) -> Result<&str> {
    if let Some(path) = uri.strip_prefix("file://").or(uri.strip_prefix("file:")) {
        return Ok(path);
    }
    match uri.split_once("://") {
        Some((scheme, _)) if !scheme.contains('/') => {
            bail!(BadPath(format!("{uri}: {scheme} is not supported; paths must be local")))
        }
        _ => Ok(uri),
    }
}

/// `path` as tasks see it: `file:` and an absolute path, with nothing escaped.
pub fn uri(path: &Path) -> String {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    format!("file:{}", plain.display())
}

/// Splits at the commas that are outside braces.
pub fn split_list(list: &str) -> Vec<String> {
    let mut depth = 0;
    let separates = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    list.split(separates).map(String::from).collect()
}

/// The patterns that `{a,b}` alternatives stand for.
fn expand_braces(pattern: &str) -> Vec<String> {
    let (mut open, mut depth, mut escaped) = (0, 0, false);
    for (at, c) in pattern.char_indices() {
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '{' if depth == 0 => (open, depth) = (at, 1),
            '{' => depth += 1,
            '}' if depth == 1 => {
                let (before, after) = (&pattern[..open], &pattern[at + 1..]);
                let choices = split_list(&pattern[open + 1..at]).into_iter();
                return choices
                    .flat_map(|choice| expand_braces(&format!("{before}{choice}{after}")))
                    .collect();
            }
            '}' if depth > 1 => depth -= 1,
            _ => {}
        }
    }
    vec![pattern.into()]
}

fn matching_paths(pattern: &str) -> Result<Vec<PathBuf>> {
    if !pattern.contains(['*', '?', '[', '\\']) {
        return Ok(Vec::from_iter(fs::exists(pattern)?.then(|| pattern.into())));
    }
    // Hadoop's dialect has backslash escapes and `[^a]`, and its `**` is just `*`.
    let mut translated = String::new();
    let mut chars = pattern.trim_end_matches('/').chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => translated += &glob::Pattern::escape(&String::from_iter(chars.next())),
            '[' if chars.next_if_eq(&'^').is_some() => translated += "[!",
            '*' if chars.peek() == Some(&'*') => {}
            _ => translated.push(c),
        }
    }
    let mut paths = glob::glob(&translated)?.collect::<Result<Vec<_>, _>>()?;
    // The glob crate lets `.*` match `.` and `..`.
    paths.retain(|path| {
        !path.as_os_str().as_encoded_bytes().ends_with(b"/.") && !path.ends_with("..")
    });
    Ok(paths)
}
