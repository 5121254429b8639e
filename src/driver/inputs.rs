//! From what the user names as input to files that every engine reads alike.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use crate::local::inputs::STANDARD_INPUT;
use crate::local::{self, Stamp, is_hidden};
use crate::task::Input;
use crate::task::encoding::{self, Encoding};
use crate::task::split::path_of;

/// More files than this are passed as one folder of links, to keep command lines short.
const MOST_LISTED_FILES: usize = 16;

/// A file on another file system than this machine's.
pub trait RemoteFile: std::fmt::Debug + Send + Sync {
    fn bytes(&self) -> u64;
    fn modified(&self) -> &str;
    /// Its contents, unpacked.
    fn open(&self) -> Result<Box<dyn Read + Send>>;
}

/// One input file of a job.
#[derive(Clone, Debug)]
pub struct InputFile {
    /// As the user knows it.
    pub name: String,
    /// Where it is read from, which may be on a cluster; its suffix tells its compression.
    pub path: PathBuf,
    /// Which of the job's inputs named it, from 0.
    pub argument: usize,
    pub(super) remote: Option<Arc<dyn RemoteFile>>,
    pub(super) mapper_options: String,
    pub(super) may_be_joined: bool,
    /// Its contents, if it is one of many small files, each of which would be opened several times.
    pub(super) held: Option<Arc<[u8]>>,
}

impl InputFile {
    /// The file at `path`, called `name` in messages.
    pub fn new(name: impl Into<String>, path: PathBuf) -> Self {
        let (argument, remote, mapper_options, may_be_joined, held) = Default::default();
        Self { name: name.into(), path, argument, remote, mapper_options, may_be_joined, held }
    }

    /// Whether it lies on a cluster, where each reading of it starts a JVM.
    pub fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// Its size as stored.
    pub fn bytes(&self) -> Result<u64> {
        match (&self.held, &self.remote) {
            (Some(held), _) => Ok(held.len() as u64),
            (_, Some(remote)) => Ok(remote.bytes()),
            _ => Ok(self.path.metadata().with_context(|| self.name.clone())?.len()),
        }
    }

    /// Its contents, unpacked.
    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match (&self.held, &self.remote) {
            (Some(held), _) => Box::new(io::Cursor::new(held.clone())),
            (_, Some(remote)) => remote.open()?,
            _ => local::open(&self.path)?,
        })
    }

    /// Its lines, as a mapper gets them.
    pub fn lines(&self) -> Result<Input> {
        Ok(Input::new(self.open()?))
    }

    /// Its first lines, as `Split::head` gives them to a mapper in a bare pipe, and enough more
    /// to show what follows the `skipped` ones.
    pub fn head(&self, skipped: usize) -> Result<Vec<u8>> {
        let (mut lines, mut head) = (self.lines()?, Vec::new());
        while lines.next_block()? {
            head.extend_from_slice(lines.block());
            if lines.line_number(0) > skipped as u64 {
                break;
            }
        }
        Ok(head)
    }

    pub(super) fn is_plain_text(&self) -> bool {
        ["", "--separator=none"].contains(&self.mapper_options.as_str())
    }

    /// Its present state, if it is a file on this machine that could change.
    pub(super) fn stamp(&self) -> Option<Stamp> {
        Stamp::of(&self.name, &self.path).filter(|_| !self.is_remote() && !self.is_standard_input())
    }

    pub(super) fn is_standard_input(&self) -> bool {
        [STANDARD_INPUT, "/dev/stdin", "/dev/fd/0"].iter().any(|name| self.path == Path::new(name))
    }
}

/// The files on this machine that the arguments name, by the rules for a job's inputs.
pub fn list_inputs(arguments: &[PathBuf]) -> Result<Vec<InputFile>> {
    list(arguments, |argument| bail!("{}: no such file or folder", argument.display()))
}

/// The files that the arguments name. Folders are read to any depth, without the names that
/// Hadoop hides. A path that exists is never taken as a glob.
pub fn list(
    arguments: &[PathBuf],
    not_here: impl Fn(&Path) -> Result<Vec<InputFile>>,
) -> Result<Vec<InputFile>> {
    let mut files = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        let (argument, earlier) = (&without_file_scheme(argument), files.len());
        if argument == Path::new(STANDARD_INPUT) {
            files.push(InputFile::new("standard input", argument.clone()));
        } else if argument.symlink_metadata().is_ok() {
            add(argument, &mut Vec::new(), &mut files)?;
        } else {
            let matches = argument.to_str().and_then(|pattern| glob::glob(pattern).ok());
            let mut matches: Vec<_> = matches.into_iter().flatten().try_collect()?;
            let pattern = argument.to_string_lossy();
            matches.retain(|path| !is_hidden_match(&path.to_string_lossy(), &pattern));
            if matches.is_empty() {
                files.extend(not_here(argument)?);
            }
            for path in &matches {
                add(path, &mut Vec::new(), &mut files)?;
            }
        }
        files[earlier..].iter_mut().for_each(|file| file.argument = index);
    }
    Ok(files)
}

fn add(path: &Path, ancestors: &mut Vec<PathBuf>, files: &mut Vec<InputFile>) -> Result<()> {
    let name = || path.display().to_string();
    if !path.metadata().with_context(name)?.is_dir() {
        files.push(InputFile::new(name(), std::path::absolute(path)?));
        return Ok(());
    }
    let real = path.canonicalize().with_context(name)?;
    if ancestors.contains(&real) {
        bail!("{}: this link leads back to a folder that holds it", name());
    }
    ancestors.push(real);
    for entry in parts(path)? {
        add(&entry, ancestors, files)?;
    }
    ancestors.pop();
    Ok(())
}

/// The files and folders in `folder` that Hadoop does not hide.
pub fn parts(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = entries(folder)?.into_iter();
    let files = files.filter(|path| !is_hidden(path));
    Ok(files.sorted_by(|a, b| a.as_os_str().cmp(b.as_os_str())).collect())
}

pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || folder.read_dir()?.map_ok(|entry| entry.path()).try_collect();
    list().with_context(|| folder.display().to_string())
}

/// Whether a name that the user did not spell out starts with `_` or `.`.
pub fn is_hidden_match(path: &str, pattern: &str) -> bool {
    let spelled =
        names(pattern).into_iter().take_while(|name| !name.contains(['*', '?', '[', '{'])).count();
    names(path).iter().skip(spelled).any(|name| is_hidden(Path::new(name)))
}

fn names(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for name in path.split('/').filter(|name| !["", "."].contains(name)) {
        if name == ".." { names.truncate(names.len().saturating_sub(1)) } else { names.push(name) }
    }
    names
}

/// Whether `path` starts with a scheme, as `hdfs:///data` and `s3a://bucket/data` do.
pub fn is_uri(path: &Path) -> bool {
    let scheme = path.to_str().and_then(|path| path.split_once(":/")).map(|(scheme, _)| scheme);
    scheme.is_some_and(|scheme| {
        !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// `file:///data` as `/data`, since the nodes of a cluster could not read it by either name.
pub fn without_file_scheme(path: &Path) -> PathBuf {
    let uri = path.to_str().filter(|uri| uri.starts_with("file:/"));
    uri.map_or(path.to_owned(), |uri| path_of(uri).into())
}

/// Copies into `folder`, as UTF-8, what tasks could not read in place: streams, text in
/// another encoding, and compression that some engine lacks.
pub fn to_utf8_files(
    mut files: Vec<InputFile>,
    folder: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<InputFile>> {
    for (index, file) in files.iter_mut().enumerate() {
        make_utf8_file(file, index, folder, encoding).with_context(|| file.name.clone())?;
    }
    Ok(files)
}

fn make_utf8_file(
    file: &mut InputFile,
    index: usize,
    folder: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<()> {
    let is_named = encoding.is_some_and(|named| named != encoding_rs::UTF_8);
    if file.remote.is_some() && !is_named {
        // A look at it would cost a JVM, and a mapper refuses UTF-16.
        return Ok(());
    }
    let reader = if file.is_standard_input() { Box::new(io::stdin()) } else { file.open()? };
    let mut reader = local::refuse_packed(reader)?;
    let mut start = Vec::new();
    reader.by_ref().take(2).read_to_end(&mut start)?;
    let is_utf8 = Encoding::for_bom(&start).is_none() && !is_named;
    let is_stream = || file.is_standard_input() || local::is_stream(&file.path);
    if is_utf8 && (file.held.is_some() || !(is_stream() || local::needs_unpacking(&file.path))) {
        return Ok(());
    }
    let name = Path::new(&file.name);
    let unpacked =
        if local::is_compressed(name) { name.with_extension("") } else { name.to_owned() };
    fs::create_dir_all(folder)?;
    file.path = folder.join(plain_name(index, &unpacked));
    (file.remote, file.held) = (None, None);
    let mut utf8 = encoding::decode(start.as_slice().chain(reader), encoding);
    let mut copy = io::BufWriter::with_capacity(1 << 20, File::create(&file.path)?);
    io::copy(&mut utf8, &mut copy)?;
    Ok(copy.flush()?)
}

/// The paths to give an engine. If Hadoop would misread one, all become links in `links`.
pub fn stage(files: &mut [InputFile], links: &Path) -> Result<Vec<String>> {
    let is_plain = |file: &InputFile| {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        // Hadoop checks a file against a `.crc` beside it, even after the file was edited.
        let has_checksum = file.path.with_file_name(format!(".{name}.crc")).exists();
        is_plain_path(&file.path) && !is_hidden(&file.path) && !has_checksum
    };
    // A mapper knows its file by its path, so a file that is given twice needs two.
    let are_distinct = files.iter().map(|file| &file.path).all_unique();
    if (1..=MOST_LISTED_FILES).contains(&files.len()) && files.iter().all(is_plain) && are_distinct
    {
        return Ok(files.iter().map(|file| file.path.display().to_string()).collect());
    }
    link(files, links)?;
    Ok(vec![links.display().to_string()])
}

/// Makes each file a link with a plain name in the folder `links`.
pub fn link(files: &mut [InputFile], links: &Path) -> Result<()> {
    fs::create_dir_all(links)?;
    for (index, file) in files.iter_mut().enumerate() {
        let link = links.join(plain_name(index, &file.path));
        std::os::unix::fs::symlink(&file.path, &link)?;
        file.path = link;
    }
    Ok(())
}

/// Whether no part of Hadoop takes a character of `path` as a list, a glob, a URI or a variable.
pub fn is_plain_path(path: &Path) -> bool {
    let is_plain = |text: &str| {
        text.chars().all(|character| character == '/' || is_plain_character(character))
    };
    path.to_str().is_some_and(is_plain)
        && !path.components().contains(&std::path::Component::ParentDir)
}

fn is_plain_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-+@=".contains(character)
}

/// A unique, plain name that keeps the end of the file's own, and so its suffix.
pub fn plain_name(index: usize, path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let plain =
        name.chars().map(|character| if is_plain_character(character) { character } else { '_' });
    format!("{}-{}", index + 1, plain.tail(100).join(""))
}

#[test]
fn only_names_that_were_not_spelled_out_can_be_hidden() {
    assert!(!is_hidden_match("hdfs:///_in/a", "hdfs:///_in"));
    assert!(!is_hidden_match("in/_a", "./x/../in/_a"));
    assert!(is_hidden_match("in/_SUCCESS", "./x/../in/"));
    assert!(is_hidden_match("/in/_temporary/0/part-00000", "/in"));
    assert!(is_hidden_match("/in/_temporary/0/part-00000", "/in/*"));
    assert!(is_hidden_match("/in/a/.b", "/{in,out}/a"));
}
