//! A result folder on a file system of Hadoop's.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::fs::{FileSystem, literal, remove};
use crate::driver::destination::{self, Destination, ResultShape};
use crate::driver::inputs::InputFile;
use crate::driver::interrupt;
use crate::driver::options::JobOptions;
use crate::driver::plan::{Plan, is_worth_keeping};
use crate::task::split::path_of;

pub struct RemoteFolder {
    fs: FileSystem,
    parent: String,
    name: String,
    overwrite: bool,
}

impl RemoteFolder {
    /// Refuses, before any work is done, a folder that the result may not replace.
    pub fn check(uri: &str, options: &JobOptions, inputs: &[InputFile]) -> Result<Self> {
        let uri = uri.trim_end_matches('/');
        let (parent, name) = uri
            .rsplit_once('/')
            .filter(|(parent, _)| !parent.ends_with(":/"))
            .with_context(|| format!("{uri} names no folder"))?;
        ensure!(
            literal(uri) == uri
                && !path_of(uri).contains([':', '%'])
                && ![".", ".."].contains(&name),
            "Hadoop would misread the folder name {uri}; choose a plainer one"
        );
        let fs = FileSystem::new(&options.properties);
        let folder = Self {
            fs,
            parent: format!("{parent}/"),
            name: name.into(),
            overwrite: options.overwrite,
        };
        if folder.holds_earlier_result()? {
            // An input's name may be relative to the user's home folder.
            let is_inside = |file: &&InputFile| {
                let holder = Path::new(path_of(&file.name))
                    .parent()
                    .filter(|holder| !holder.as_os_str().is_empty());
                file.remote.is_some()
                    && holder.is_some_and(|holder| Path::new(path_of(uri)).ends_with(holder))
            };
            if let Some(input) = inputs.iter().find(is_inside) {
                bail!("--overwrite would replace the input {}; name another folder", input.name);
            }
        }
        Ok(folder)
    }

    fn uri(&self) -> String {
        format!("{}{}", self.parent, self.name)
    }

    /// Fails if something is there that may not be replaced.
    fn holds_earlier_result(&self) -> Result<bool> {
        let uri = self.uri();
        let Some(entries) = self.fs.list(&uri)? else { return Ok(false) };
        ensure!(self.overwrite, "{uri} already exists; name another folder, or add --overwrite");
        let files = entries.iter().map(|entry| (Path::new(&entry.path), !entry.is_folder));
        destination::check_holds_result(&uri, &files.collect_vec())?;
        Ok(true)
    }

    fn bring(&self, step: &str, plan: &Plan, target: &str) -> Result<()> {
        let result = plan.output_of(step);
        // Only a move within one file system works, and saved rounds must outlast a failure here.
        if is_worth_keeping(&plan.work) || self.fs.run(&["-mv", &result, target]).is_err() {
            self.fs.run(&["-cp", &result, target])?;
        }
        // What the driver added after the last step is only on this machine.
        let notes = plan.work.join(step).join("_mrp*");
        let notes: Vec<_> = glob::glob(&notes.to_string_lossy())?
            .map_ok(|note| note.display().to_string())
            .try_collect()?;
        if plan.remote_folder.is_some() && !notes.is_empty() {
            let notes = notes.iter().map(String::as_str);
            self.fs.run(&["-put"].into_iter().chain(notes).chain([target]).collect_vec())?;
        }
        Ok(())
    }
}

impl Destination for RemoteFolder {
    fn is_remote(&self) -> bool {
        true
    }

    fn command(&self, step: &str, plan: &Plan) -> Result<String> {
        let (uri, result) = (self.uri(), plan.output_of(step));
        let copy = ["-cp", &result, &uri];
        let (clear, parent) = (remove(&uri), ["-mkdir", "-p", &self.parent]);
        let calls = [if self.overwrite { &clear[..] } else { &parent[..] }, &copy];
        calls.iter().map(|call| self.fs.line(call)).process_results(|mut lines| lines.join(" && "))
    }

    /// Brings the result beside its place, then renames it there.
    fn deliver(&self, step: &str, plan: &Plan, _: &ResultShape) -> Result<()> {
        let unique = plan.work.file_name().unwrap_or_default().display();
        let beside = format!("{}.{unique}", self.parent);
        let (new, old) = (format!("{beside}/{}", self.name), format!("{beside}/{}.old", self.name));
        let cleanup = self.fs.remove_later(&beside, None)?;
        self.fs.run(&["-mkdir", "-p", &beside])?;
        self.bring(step, plan, &new)?;

        // Unlike a move to its full name, a move into the parent fails if that name is taken.
        let install = ["-mv", &new, &self.parent];
        if !(self.overwrite && self.holds_earlier_result()?) {
            return self.fs.run(&install).map(drop);
        }
        let mut is_stranded = false;
        let swapped = interrupt::uninterrupted(|| {
            self.fs.run_shielded(&["-mv", &self.uri(), &old])?;
            self.fs.run_shielded(&install).map(drop).inspect_err(|_| {
                is_stranded = self.fs.run_shielded(&["-mv", &old, &self.uri()]).is_err();
            })
        });
        if is_stranded {
            cleanup.cancel();
            return swapped.with_context(|| format!("the earlier result is now {old}"));
        }
        swapped
    }
}
