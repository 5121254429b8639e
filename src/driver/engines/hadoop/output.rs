//! A result folder on a file system of Hadoop's.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::fs::{FILES_PER_CALL, FileSystem, literal, remove};
use crate::driver::destination::{self, Destination, ResultShape};
use crate::driver::inputs::InputFile;
use crate::driver::interrupt;
use crate::driver::options::JobOptions;
use crate::driver::plan::{Plan, is_worth_keeping};
use crate::task::split::path_of;

/// The file systems that rename a folder in one step. An object store copies each file instead.
const RENAMING_SCHEMES: [&str; 4] = ["hdfs:", "webhdfs:", "swebhdfs:", "file:"];
const SUCCESS: &str = "_SUCCESS";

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

    fn can_rename(&self) -> bool {
        RENAMING_SCHEMES.iter().any(|scheme| self.parent.starts_with(scheme))
    }

    /// Makes `target` hold the result. If that cannot be renamed, it lacks `_SUCCESS` as yet.
    fn bring(&self, step: &str, plan: &Plan, target: &str) -> Result<()> {
        let result = plan.output_of(step);
        // What the driver added after the last step is only on this machine.
        let notes = plan.work.join(step).join("_mrp*");
        let notes: Vec<_> = glob::glob(&notes.to_string_lossy())?
            .map_ok(|note| note.display().to_string())
            .try_collect()?;
        if !self.can_rename() {
            let names = self.fs.run(&["-stat", "%n", &format!("{result}/*")])?;
            let names = names.lines().filter(|name| *name != SUCCESS);
            self.copy("-cp", names.map(|name| literal(&format!("{result}/{name}"))), target)?;
        // Only a move within one file system works, and saved rounds must outlast a failure here.
        } else if is_worth_keeping(&plan.work) || self.fs.run(&["-mv", &result, target]).is_err() {
            self.fs.run(&["-cp", &result, target])?;
        }
        self.copy("-put", notes.into_iter().filter(|_| plan.remote_folder.is_some()), target)
    }

    fn copy(&self, how: &str, files: impl Iterator<Item = String>, target: &str) -> Result<()> {
        for batch in files.collect_vec().chunks(FILES_PER_CALL) {
            // Without `-d` each file is written under another name first.
            let call = [how, "-d"].into_iter().chain(batch.iter().map(String::as_str));
            self.fs.run(&call.chain([target]).collect_vec())?;
        }
        Ok(())
    }

    /// Where a folder appears file by file, `_SUCCESS` comes last and goes first.
    fn mark(&self, call: &[&str]) -> Result<()> {
        if !self.can_rename() {
            self.fs.run_shielded(&[call, &[&format!("{}/{SUCCESS}", self.uri())]].concat())?;
        }
        Ok(())
    }

    /// Copies the result straight to its place, since a move from beside it would be a second copy.
    fn fill(&self, step: &str, plan: &Plan) -> Result<()> {
        let uri = self.uri();
        self.fs.run(&["-mkdir", "-p", &self.parent])?;
        // This fails if the name has been taken meanwhile.
        self.fs.run(&["-mkdir", &uri])?;
        let cleanup = self.fs.remove_later(&uri, None)?;
        self.bring(step, plan, &uri)?;
        self.mark(&["-touchz"])?;
        cleanup.cancel();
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
        let replaces = || Ok::<_, anyhow::Error>(self.overwrite && self.holds_earlier_result()?);
        if !self.can_rename() && !replaces()? {
            return self.fill(step, plan);
        }
        let unique = plan.work.file_name().unwrap_or_default().display();
        let beside = format!("{}.{unique}", self.parent);
        let (new, old) = (format!("{beside}/{}", self.name), format!("{beside}/{}.old", self.name));
        let cleanup = self.fs.remove_later(&beside, None)?;
        self.fs.run(&["-mkdir", "-p", if self.can_rename() { &beside } else { &new }])?;
        self.bring(step, plan, &new)?;

        let replaces = replaces()?;
        let mut is_stranded = false;
        let swapped = interrupt::uninterrupted(|| {
            if replaces {
                self.mark(&["-rm", "-f", "-skipTrash"])?;
                // A move that copies may fail half way, with some of the files in `old` alone.
                is_stranded = !self.can_rename();
                self.fs.run_shielded(&["-mv", &self.uri(), &old])?;
            }
            // Unlike a move to its full name, a move into the parent fails if that name is taken.
            self.fs.run_shielded(&["-mv", &new, &self.parent]).inspect_err(|_| {
                if replaces && self.can_rename() {
                    is_stranded = self.fs.run_shielded(&["-mv", &old, &self.uri()]).is_err();
                }
            })?;
            self.mark(&["-touchz"]).inspect(|_| is_stranded = false)
        });
        if is_stranded {
            cleanup.cancel();
            return swapped
                .with_context(|| format!("what is missing of the earlier result is in {old}"));
        }
        swapped
    }
}
