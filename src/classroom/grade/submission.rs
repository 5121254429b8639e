//! From what a student has handed in to a folder that holds only plain files.

use std::collections::VecDeque;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::Rubric;
use crate::bytes::BYTE_ORDER_MARK;
use crate::classroom::counted;

const LARGEST: u64 = 64 << 20;
const MOST_FILES: usize = 2000;
/// What archivers and tools add. Hidden folders are left out too.
const LITTER: [&str; 2] = ["__MACOSX", "__pycache__"];

/// Copies the student's files from `source` into `target`, and returns notes on what was unusual.
pub fn copy(source: &Path, rubric: &Rubric, target: &Path) -> Result<Vec<String>> {
    ensure!(source.is_dir(), "it is not a folder; if it is an archive, unpack it first");
    let (source, mut notes) = (source.canonicalize()?, Vec::new());
    let files = list(&source, &mut notes)?;
    let home = home(&files, rubric)?;
    if home != Path::new("") {
        notes.push(format!("the files are in the folder {}", home.display()));
    }
    let mut files = files.iter().filter_map(|file| file.strip_prefix(&home).ok()).collect_vec();
    files.retain(|file| !rubric.given.iter().any(|given| file.starts_with(given)));
    let mut copies = Vec::new();
    for name in rubric.files() {
        let alike = files.iter().filter(|file| file.as_os_str().eq_ignore_ascii_case(name));
        if let Some(&file) = alike.max_by_key(|file| **file == Path::new(name)) {
            notes.extend((file != name).then(|| format!("{} is taken for {name}", file.display())));
            copies.push((file, Path::new(name), true));
        }
    }
    let others = files.iter().filter(|file| !copies.iter().any(|(copied, ..)| copied == *file));
    copies.extend(others.map(|&file| (file, file, false)).collect_vec());

    let (mut room, mut left_out) = (LARGEST, 0);
    for (file, name, is_program) in copies {
        let mut bytes = Vec::new();
        let opened = File::open(source.join(&home).join(file))
            .with_context(|| file.display().to_string())?;
        if opened.metadata()?.len() > room {
            left_out += 1;
            continue;
        }
        room -= opened.take(room).read_to_end(&mut bytes)? as u64;
        if is_program && let Some(mended) = without_windows_marks(&bytes) {
            notes.push(format!(
                "{} was saved as on Windows, and is run with LF line ends",
                name.display()
            ));
            bytes = mended;
        }
        write(target, name, &bytes)?;
    }
    if left_out > 0 {
        notes.push(format!("{} did not fit into {} MiB", counted(left_out, "file"), LARGEST >> 20));
    }
    Ok(notes)
}

/// The plain files below `root`, the shallowest first.
fn list(root: &Path, notes: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders, mut room) =
        (Vec::new(), VecDeque::from([root.to_owned()]), MOST_FILES);
    while let Some(folder) = folders.pop_front() {
        let entries: Vec<_> =
            fs::read_dir(&folder).with_context(|| folder.display().to_string())?.try_collect()?;
        if entries.len() > room {
            ensure!(folder != root, "it holds over {MOST_FILES} files");
            notes.push(format!("files beyond the first {MOST_FILES} are left out"));
            continue;
        }
        room -= entries.len();
        for entry in entries.iter().sorted_by_key(|entry| entry.file_name()) {
            let (path, name) = (entry.path(), entry.file_name());
            let relative = path.strip_prefix(root)?.to_owned();
            if entry.file_type()?.is_dir() {
                let is_litter = LITTER.iter().any(|it| name == *it)
                    || name.as_encoded_bytes().starts_with(b".");
                folders.extend((!is_litter).then_some(path));
            } else if path.canonicalize().is_ok_and(|real| real.starts_with(root) && real.is_file())
            {
                files.push(relative);
            } else {
                notes.push(format!(
                    "{} is left out: it is not a file of the submission's own",
                    relative.display()
                ));
            }
        }
    }
    notes.dedup();
    Ok(files)
}

/// The shallowest folder that has the most of the rubric's files.
fn home(files: &[PathBuf], rubric: &Rubric) -> Result<PathBuf> {
    let homes =
        files.iter().cartesian_product(rubric.files().collect_vec()).filter_map(|(file, name)| {
            let home = file.ancestors().nth(Path::new(name).components().count())?;
            file.strip_prefix(home)
                .ok()?
                .as_os_str()
                .eq_ignore_ascii_case(name)
                .then_some((home, name))
        });
    let counts = homes.unique().map(|(home, _)| home).counts();
    let best =
        counts.into_iter().max_set_by_key(|(home, count)| (*count, -(home.iter().count() as i64)));
    match &best.iter().map(|(home, _)| *home).sorted().collect_vec()[..] {
        [] => Ok(PathBuf::new()),
        [home] => Ok(home.into()),
        [one, other, ..] => bail!(
            "both {} and {} hold the programs; grade the folder that is meant",
            one.display(),
            other.display()
        ),
    }
}

/// A `#!` line or a shell cannot bear CRLF or a byte order mark.
fn without_windows_marks(bytes: &[u8]) -> Option<Vec<u8>> {
    let mended = bytes.trim_prefix(BYTE_ORDER_MARK).replace("\r\n", "\n");
    (!bytes.contains(&0) && mended != bytes).then_some(mended)
}

/// Copies a file or a folder that can be trusted, as `name` within `target`.
pub fn copy_whole(source: &Path, target: &Path, name: &Path) -> Result<()> {
    if !source.is_dir() {
        return write(
            target,
            name,
            &fs::read(source).with_context(|| source.display().to_string())?,
        );
    }
    source.read_dir()?.try_for_each(|entry| {
        let entry = entry?;
        copy_whole(&entry.path(), target, &name.join(entry.file_name()))
    })
}

/// Archives lose the execute bit, and another user may run the file, so all may read and run it.
pub fn write(folder: &Path, name: &Path, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, bytes)?;
    let open = |part| fs::set_permissions(folder.join(part), Permissions::from_mode(0o755));
    Ok(name.ancestors().try_for_each(open)?)
}
