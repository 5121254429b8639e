//! Where a job's result goes. Nothing there changes until the job has succeeded.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::inputs::{InputFile, entries, parts};
use super::interrupt::{self, TempFolder};
use super::merge;
use super::plan::{Plan, is_worth_keeping};
use super::shell::quoted;

/// What the lines of a result are.
#[derive(Default)]
pub struct ResultShape {
    /// The names of its columns. One that is empty or absent is made from its number.
    pub columns: Vec<String>,
    /// Whether its parts follow each other, and are not merged by their first field.
    pub is_concatenated: bool,
    /// Whether they were sorted by a key that goes on after the first field.
    pub(super) has_wide_keys: bool,
    /// Whether `␉` and `␊` in it stand for a TAB and a line break.
    pub(super) has_symbols: bool,
}

impl ResultShape {
    /// Names the columns of a result that holds the cells of a table.
    pub fn name_cells(&mut self, names: impl IntoIterator<Item = String>) {
        (self.columns, self.has_symbols) = (names.into_iter().collect(), true);
    }
}

/// Takes the output of a job's last `step`.
pub trait Destination {
    /// Whether it takes the part files from the engine, and not from the work folder.
    fn is_remote(&self) -> bool {
        false
    }

    fn deliver(&self, step: &str, plan: &Plan, shape: &ResultShape) -> Result<()>;

    /// What a dry run prints in place of [`deliver`](Self::deliver).
    fn command(&self, step: &str, plan: &Plan) -> Result<String>;
}

pub struct StandardOutput;

impl Destination for StandardOutput {
    fn deliver(&self, step: &str, plan: &Plan, shape: &ResultShape) -> Result<()> {
        merge::to_stdout(&parts(&plan.work.join(step))?, shape)
    }

    fn command(&self, step: &str, plan: &Plan) -> Result<String> {
        Ok(format!("cat {}/part-*", quoted(&[plan.work.join(step).to_string_lossy()])?))
    }
}

/// An output folder on this machine.
pub struct Folder {
    path: PathBuf,
    overwrite: bool,
}

impl Folder {
    /// Refuses, before any work is done, a folder that the result may not replace.
    pub fn check(path: &Path, overwrite: bool, inputs: &[InputFile]) -> Result<Self> {
        let name = path.display();
        match path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let path = std::path::absolute(path)?;
                check_can_make(&path)?;
                return Ok(Self { path, overwrite });
            }
            found => found.with_context(|| name.to_string())?,
        };
        ensure!(overwrite, "{name} already exists; name another folder, or add --overwrite");
        let path = path.canonicalize().with_context(|| name.to_string())?;
        let is_inside =
            |file: &&InputFile| file.path.canonicalize().is_ok_and(|real| real.starts_with(&path));
        if let Some(input) = inputs.iter().find(is_inside) {
            bail!("--overwrite would replace the input {}; name another folder", input.name);
        }
        check_is_result(&path)?;
        check_can_make(&path)?;
        Ok(Self { path, overwrite })
    }
}

impl Destination for Folder {
    fn deliver(&self, step: &str, plan: &Plan, _: &ResultShape) -> Result<()> {
        // Saved rounds must still hold the result if it never reaches its place.
        let bring = if is_worth_keeping(&plan.work) { duplicate_folder } else { move_folder };
        install(|new| bring(&plan.work.join(step), new), &self.path, self.overwrite)
            .with_context(|| self.path.display().to_string())
    }

    fn command(&self, step: &str, plan: &Plan) -> Result<String> {
        let result = quoted(&[plan.work.join(step).to_string_lossy()])?;
        let target = quoted(&[self.path.to_string_lossy()])?;
        let clear = if self.path.exists() { format!("rm -r {target} && ") } else { String::new() };
        Ok(format!("{clear}mv {result} {target}"))
    }
}

/// Finding out at the end would waste the whole job.
pub fn check_can_make(folder: &Path) -> Result<()> {
    let parent = folder.ancestors().skip(1).find(|parent| parent.exists()).unwrap_or(folder);
    rustix::fs::access(parent, rustix::fs::Access::WRITE_OK)
        .with_context(|| format!("cannot make the output in {}", parent.display()))
}

fn check_is_result(folder: &Path) -> Result<()> {
    let entries = if folder.is_dir() { entries(folder)? } else { vec![folder.to_owned()] };
    let entries = entries.iter().map(|path| (path.as_path(), path.is_file() && path != folder));
    check_holds_result(&folder.to_string_lossy(), &entries.collect_vec())
}

/// An earlier result is empty, or is `_SUCCESS` with part files, their checksums and our notes.
/// Each of the folder's `entries` comes with whether it is a file.
pub fn check_holds_result(folder: &str, entries: &[(&Path, bool)]) -> Result<()> {
    let is_ours = |&(path, is_file): &(&Path, bool)| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.strip_circumfix('.', ".crc").unwrap_or(&name);
        let is_part = name
            .strip_prefix("part-")
            .is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
        is_file
            && (is_part || name.starts_with("_mrp") || ["_SUCCESS", ".DS_Store"].contains(&name))
    };
    let is_finished =
        entries.is_empty() || entries.iter().any(|(path, _)| path.ends_with("_SUCCESS"));
    ensure!(
        is_finished && entries.iter().all(is_ours),
        "--overwrite only replaces an earlier result, and {folder} holds something else"
    );
    Ok(())
}

/// Brings the result beside its place, then renames it there: of two racing jobs one wins whole.
fn install(bring: impl FnOnce(&Path) -> Result<()>, target: &Path, overwrite: bool) -> Result<()> {
    let parent = target.parent().context("not a folder's name")?;
    fs::create_dir_all(parent)?;
    let beside = TempFolder::create(parent, ".mrp-")?;
    let (new, old) = (beside.path().join("new"), beside.path().join("old"));
    bring(&new)?;
    interrupt::uninterrupted(|| {
        let replaces = overwrite && target.exists();
        if replaces {
            check_is_result(target)?;
            fs::rename(target, &old)?;
        }
        let Err(error) = fs::rename(&new, target) else { return Ok(()) };
        ensure!(!target.exists(), "another job has made this folder meanwhile");
        if replaces {
            fs::rename(&old, target)?;
        }
        Err(error.into())
    })
}

fn move_folder(from: &Path, to: &Path) -> Result<()> {
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => duplicate_folder(from, to),
        renamed => Ok(renamed?),
    }
}

/// Within one file system, links spare the copying.
fn duplicate_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for file in entries(from)? {
        let twin = to.join(file.file_name().unwrap_or_default());
        fs::hard_link(&file, &twin).or_else(|_| fs::copy(&file, &twin).map(drop))?;
    }
    Ok(())
}
