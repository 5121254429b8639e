//! Inputs that are already on a file system of Hadoop's.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::fs::{Entry, FileSystem, literal};
use crate::driver::{InputFile, Run, inputs};
use crate::local;

/// A smaller file is copied here and treated as a local one: a JVM to look at each would cost more.
const SMALLEST_IN_PLACE: u64 = 1 << 20;
const FILES_PER_CALL: usize = 1000;

/// The part of an [`InputFile`] that is not on this machine.
#[derive(Clone, Debug)]
pub struct Remote {
    fs: FileSystem,
    pub bytes: u64,
    pub modified: String,
}

impl Remote {
    /// The file's bytes, unpacked.
    pub fn open(&self, path: &Path) -> Result<impl Read + Send + use<>> {
        // `-text` would take any file that starts with `Obj` or `SEQ` for a binary format.
        let call = if is_packed(path) { "-text" } else { "-cat" };
        self.fs.read(&[call, &literal(&path.to_string_lossy())])
    }
}

fn is_packed(path: &Path) -> bool {
    local::is_compressed(path) || needs_hadoops_codec(path)
}

fn needs_hadoops_codec(path: &Path) -> bool {
    path.extension()
        .is_some_and(|suffix| ["snappy", "lz4", "lzo"].iter().any(|codec| suffix == *codec))
}

/// The files that a path or glob of Hadoop's names, to any depth and without the hidden ones.
pub fn list(pattern: &str, properties: &[String]) -> Result<Vec<InputFile>> {
    let fs = FileSystem::new(properties);
    let entries = fs.list(pattern).with_context(|| pattern.to_owned())?;
    let entries = entries.with_context(|| format!("{pattern}: no such file or folder"))?;
    let file = |Entry { path, bytes, modified, .. }| {
        let mut file = InputFile::new(&path, path.as_str().into());
        file.remote = Some(Remote { fs: fs.clone(), bytes, modified });
        file
    };
    let visible =
        entries.into_iter().filter(|entry| !entry.is_folder && !is_hidden(&entry.path, pattern));
    Ok(visible.map(file).collect())
}

/// Whether a name that the user did not spell out starts with `_` or `.`.
pub fn is_hidden(path: &str, pattern: &str) -> bool {
    let spelled =
        names(pattern).into_iter().take_while(|name| !name.contains(['*', '?', '[', '{'])).count();
    names(path).iter().skip(spelled).any(|name| crate::local::is_hidden(Path::new(name)))
}

fn names(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for name in path.split('/').filter(|name| !["", "."].contains(name)) {
        if name == ".." { names.truncate(names.len().saturating_sub(1)) } else { names.push(name) }
    }
    names
}

/// Copies the small remote files into the work folder, many to a call.
pub fn fetch_small(files: &mut [InputFile], run: &Run) -> Result<()> {
    let is_small = |file: &InputFile| {
        file.remote.as_ref().is_some_and(|remote| remote.bytes < SMALLEST_IN_PLACE)
            && !needs_hadoops_codec(&file.path)
    };
    let mut small = files.iter_mut().enumerate().filter(|(_, file)| is_small(file)).collect_vec();
    for batch in small.chunks_mut(FILES_PER_CALL) {
        let paths = batch.iter().map(|(_, file)| literal(&file.name)).collect_vec();
        let call = ["-cat"].into_iter().chain(paths.iter().map(String::as_str)).collect_vec();
        let mut joined = FileSystem::new(&run.options.properties).read(&call)?;
        let mut is_as_listed = true;
        for (index, file) in batch {
            let bytes = file.bytes()?;
            file.path = run.scratch(&format!("copy-{}", inputs::plain_name(*index, &file.path)))?;
            file.remote = None;
            let copied =
                io::copy(&mut joined.by_ref().take(bytes), &mut File::create(&file.path)?)?;
            is_as_listed &= copied == bytes;
        }
        ensure!(
            is_as_listed && joined.read(&mut [0])? == 0,
            "an input changed while it was being read"
        );
    }
    Ok(())
}

#[test]
fn only_names_that_were_not_spelled_out_can_be_hidden() {
    assert!(!is_hidden("hdfs:///_in/a", "hdfs:///_in"));
    assert!(!is_hidden("in/_a", "./x/../in/_a"));
    assert!(is_hidden("in/_SUCCESS", "./x/../in/"));
    assert!(is_hidden("/in/_temporary/0/part-00000", "/in"));
    assert!(is_hidden("/in/_temporary/0/part-00000", "/in/*"));
    assert!(is_hidden("/in/a/.b", "/{in,out}/a"));
}
