//! What made a step's output, so that `--resume` never mixes the rounds of two programs.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::plan::{MANIFEST_FILE, Plan, STAMPS_FILE, StepReport};
use super::shell::{on_path, own_executable};
use super::step::Step;
use crate::local::arguments::split_command;

/// Options that change no round's meaning, and so may differ on resuming.
pub const FREE_OPTIONS: [&str; 5] =
    ["resume", "max_rounds", "combine_memory", "task_memory", "chart"];

/// For [`StepReport::made_by`]: checksums of the user's script, of the commands that it gives
/// to `step`, and of the files that the step ships or names.
pub fn checksums(step: &Step, plan: &Plan) -> Result<BTreeMap<String, u32>> {
    let mut sums = BTreeMap::new();
    if plan.users_script.is_some() && plan.work.join(MANIFEST_FILE).exists() {
        let is_free = |word: &str| {
            FREE_OPTIONS.iter().any(|id| word.starts_with(&format!("--{}", id.replace('_', "-"))))
        };
        let settings = step
            .commands()
            .chain(["D", "cmdenv"].into_iter().flat_map(|flag| step.flags.all(flag)));
        let mut command = flate2::Crc::new();
        command.update(
            settings
                .flat_map(str::split_whitespace)
                .filter(|word| !is_free(word))
                .join(" ")
                .as_bytes(),
        );
        sums.insert(format!("the command of {}", step.name), command.sum());
        for (name, files) in users_files(step, plan) {
            sums.insert(name, checksum(files)?);
        }
    }
    Ok(sums)
}

/// What a step has from the user, by name, each with the files that it consists of.
fn users_files(step: &Step, plan: &Plan) -> BTreeMap<String, Vec<PathBuf>> {
    let Some(script) = &plan.users_script else { return BTreeMap::new() };
    let lists = ["files", "file", "archives"].into_iter().flat_map(|flag| step.flags.all(flag));
    let shipped = lists.flat_map(|list| list.split(',')).filter_map(|file| file.split('#').next());
    let words = step.commands().flat_map(split_command).map(PathBuf::from);
    let installed = step.programs().filter(|name| own_executable(name).is_none());
    let named = words.filter(|word| word.is_file());
    let mut found = BTreeMap::from([("the script".to_owned(), vec![script.clone()])]);
    for path in installed.filter_map(on_path).chain(named).chain(shipped.map(PathBuf::from)) {
        let inside =
            glob::glob(&format!("{}/**/*", glob::Pattern::escape(&path.to_string_lossy())));
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        found.entry(name).or_default().extend(inside.into_iter().flatten().flatten().chain([path]));
    }
    found
}

/// Says what has changed since `saved` was run, if `step` would now give another output.
pub fn change_since(
    saved: &StepReport,
    step: &Step,
    now: &BTreeMap<String, u32>,
    plan: &Plan,
) -> Result<Option<String>> {
    let changed = match &saved.made_by {
        _ if saved.name != step.name => Some("the order of the steps".to_owned()),
        Some(then) => {
            then.keys().chain(now.keys()).find(|name| then.get(*name) != now.get(*name)).cloned()
        }
        // Release 0.1.0 kept no checksums. A file that this run's script has written is no edit.
        None => {
            let time = |path: &Path| path.metadata().and_then(|found| found.modified());
            let between =
                time(&plan.work.join(MANIFEST_FILE))?..time(&plan.work.join(STAMPS_FILE))?;
            let is_edited = |file: &PathBuf| {
                file.is_file()
                    && time(file).is_ok_and(|time| time > between.start && time < between.end)
            };
            let edited =
                users_files(step, plan).into_iter().find(|(_, files)| files.iter().any(is_edited));
            edited.map(|(name, _)| name)
        }
    };
    Ok(changed.map(|name| format!("{name} has changed since the rounds were saved")))
}

/// Of the contents of those paths that are files.
pub fn checksum(files: Vec<PathBuf>) -> Result<u32> {
    let mut all = flate2::CrcWriter::new(io::sink());
    for file in files.iter().filter(|path| path.is_file()).sorted() {
        io::copy(&mut File::open(file)?, &mut all)?;
        all.write_all(b"\0")?;
    }
    Ok(all.crc().sum())
}
