//! The folder that tasks run in, the files shipped to it, and finding programs from it.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use tempfile::TempDir;

use super::arguments::Arguments;
use super::inputs::local_path;
use super::{Properties, Settings};

/// Larger shipped files are taken for data, and are not copied just to make them executable.
const LARGEST_COPY: u64 = 1 << 20;

/// A file, folder or archive that tasks find in their own folder.
#[derive(Clone, Debug)]
pub struct Shipment {
    /// Where it is.
    pub path: PathBuf,
    /// What tasks call it.
    pub name: String,
    /// Whether tasks get a folder of its contents.
    pub is_archive: bool,
}

impl Shipment {
    pub(super) fn all(arguments: &Arguments, properties: &Properties) -> Result<Vec<Shipment>> {
        let kinds = [
            (false, "files", &["file", "cacheFile"][..], "mapreduce.job.cache.files"),
            (true, "archives", &["cacheArchive"], "mapreduce.job.cache.archives"),
        ];
        let mut shipments = Vec::new();
        for (is_archive, option, older, property) in kinds {
            let older = older.iter().flat_map(|option| arguments.all(option));
            let lists =
                arguments.first(option).into_iter().chain(properties.get(property)).chain(older);
            for entry in lists.flat_map(|list| list.split(',')) {
                let entry = local_path(entry)?;
                let (pattern, name) =
                    entry.split_once('#').map_or((entry, None), |(path, name)| (path, Some(name)));
                let paths = match glob::glob(pattern) {
                    Ok(paths) if !Path::new(pattern).exists() => paths.flatten().collect(),
                    _ => vec![PathBuf::from(pattern)],
                };
                ensure!(
                    paths.first().is_some_and(|path| path.exists()),
                    "-{option} {pattern}: no such file"
                );
                for path in paths {
                    let path = std::path::absolute(path)?;
                    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
                    let name = name.map_or(own_name.into_owned(), String::from);
                    let is_plain = Path::new(&name).file_name() == Some(name.as_ref());
                    ensure!(is_plain, "-{option} {entry}: `{name}` is not a plain file name");
                    shipments.push(Shipment { path, name, is_archive });
                }
            }
        }
        Ok(shipments)
    }

    fn place_at(&self, target: &Path) -> Result<()> {
        let metadata = fs::metadata(&self.path)?;
        if self.is_archive {
            fs::create_dir(target)?;
            let is_zip = self.path.extension().is_some_and(|end| end == "zip" || end == "jar");
            let (tool, flags) = if is_zip { ("unzip", "-qq") } else { ("tar", "-xf") };
            let result = Command::new(tool).arg(flags).arg(&self.path).current_dir(target).output();
            let result = result.with_context(|| format!("cannot run {tool}"))?;
            ensure!(result.status.success(), "{}", result.stderr.trim().as_bstr());
        } else if metadata.is_file() && !is_executable(&self.path) && metadata.len() <= LARGEST_COPY
        {
            fs::copy(&self.path, target)?;
            fs::set_permissions(target, Permissions::from_mode(0o700))?;
        } else {
            symlink(&self.path, target)?;
        }
        Ok(())
    }
}

/// Where a job's tasks run. As in Hadoop's local mode, they see all that is in the user's folder.
/// If files are shipped, they run in a temporary folder of links, so the user's stays as it is.
pub struct Workspace {
    folder: PathBuf,
    /// Removed with the job, whatever tasks have left in it.
    temporary: TempDir,
    search_path: OsString,
}

/// A command that is ready to start.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its role and command, for messages.
    pub title: String,
    /// The file to execute, then its arguments.
    pub argv: Vec<OsString>,
    /// Why Hadoop would not start it.
    pub warning: Option<String>,
}

impl Workspace {
    /// Prepares the folder. `warn` hears of shipped files that tasks will not see.
    pub fn new(settings: &Settings, warn: impl Fn(&str)) -> Result<Workspace> {
        let parent = std::path::absolute(&settings.runner.spill_folder)?;
        let temporary = private_folder(&parent, "mrp-");
        let temporary = temporary.with_context(|| format!("cannot use {}", parent.display()))?;
        let home = std::env::current_dir()?;
        let links = temporary.path().join("work");
        fs::create_dir(temporary.path().join("tmp"))?;

        let mut folder = home.clone();
        for shipment in &settings.shipments {
            let Shipment { path, name, is_archive } = shipment;
            let (own, target) = (home.join(name), links.join(name));
            let is_own = own
                .canonicalize()
                .is_ok_and(|own| path.canonicalize().is_ok_and(|path| own == path));
            if is_own && !is_archive && (is_executable(&own) || !starts_with_shebang(&own)) {
                continue;
            }
            if target.exists() || (own.exists() && !is_own) {
                let first = if target.exists() {
                    "an earlier shipped file"
                } else {
                    "a file in the current folder"
                };
                warn(&format!(
                    "tasks do not see the shipped {}: {first} is also called {name}",
                    path.display()
                ));
                continue;
            }
            fs::create_dir_all(&links)?;
            folder.clone_from(&links);
            shipment
                .place_at(&target)
                .with_context(|| format!("cannot ship {}", path.display()))?;
        }
        if folder == links {
            for entry in fs::read_dir(&home)? {
                let entry = entry?;
                let link = links.join(entry.file_name());
                if !link.exists() {
                    symlink(entry.path(), link)?;
                }
            }
        }
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        Ok(Workspace { folder, temporary, search_path })
    }

    /// The tasks' current folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn temporary_folder(&self) -> &Path {
        self.temporary.path()
    }

    /// The tasks' `TMPDIR`.
    pub fn scratch(&self) -> PathBuf {
        self.temporary.path().join("tmp")
    }

    /// Finds the program of `argv`, and checks that it can start. `task_path` is the PATH on
    /// which `#!/usr/bin/env` will search, if that is not the runner's.
    pub fn program(&self, role: &str, argv: &[String], task_path: Option<&str>) -> Result<Program> {
        let title = format!("the {role} `{}`", argv.join(" "));
        let launcher = self.launcher(&argv[0], task_path);
        let mut launch = launcher.with_context(|| format!("{title} cannot start"))?;
        launch.extend(argv[1..].iter().map(|word| self.reachable(word).into()));
        let path = Path::new(&argv[0]);
        let warning = (path.is_absolute() && !is_executable(path)).then(|| {
            format!("Hadoop would refuse {title}: a program with an absolute path needs `chmod +x`")
        });
        Ok(Program { title, argv: launch, warning })
    }

    /// A path that leaves the user's folder has to be made absolute in the folder of links.
    fn reachable(&self, word: &str) -> PathBuf {
        let moved = self.folder.starts_with(self.temporary.path());
        let leaves = moved && word.starts_with("../") && Path::new(word).exists();
        std::path::absolute(word).ok().filter(|_| leaves).unwrap_or(word.into())
    }

    fn find(&self, name: &str, search_path: &std::ffi::OsStr) -> Option<PathBuf> {
        let folders = std::env::split_paths(search_path).filter(|_| !name.contains('/'));
        folders.map(|folder| self.folder.join(folder).join(name)).find(|path| is_executable(path))
    }

    /// The words that start the program `name`. Hadoop would make a file executable; we leave the
    /// user's file alone and start its interpreter, or a copy of it.
    fn launcher(&self, name: &str, task_path: Option<&str>) -> Result<Vec<OsString>> {
        let local = Some(self.folder.join(self.reachable(name))).filter(|path| path.is_file());
        let Some(path) = local.or_else(|| self.find(name, &self.search_path)) else {
            bail!("there is no {name} in the current folder, among the shipped files or on PATH");
        };
        let head = head(&path);
        let mut words: Vec<OsString> = match head.strip_prefix(b"#!") {
            Some(rest) => self.interpreter(name, rest, task_path)?,
            None if head.starts_with(b"\xEF\xBB\xBF#!") => {
                bail!("{name} has a byte order mark before its #! line: save it as plain UTF-8")
            }
            None if !head.is_empty() && !head.contains(&0) => {
                return Ok(vec!["/bin/sh".into(), path.into()]);
            }
            None => Vec::new(),
        };
        if is_executable(&path) {
            return Ok(vec![path.into()]);
        }
        if words.is_empty() {
            let copy = self.temporary.path().join(format!("{}.copy", name.replace('/', "_")));
            fs::copy(&path, &copy)?;
            fs::set_permissions(&copy, Permissions::from_mode(0o700))?;
            return Ok(vec![copy.into()]);
        }
        words.push(path.into());
        Ok(words)
    }

    /// The checked words of a `#!` line.
    fn interpreter(
        &self,
        name: &str,
        script: &[u8],
        task_path: Option<&str>,
    ) -> Result<Vec<OsString>> {
        let line = script.split_str("\n").next().unwrap_or_default().to_str_lossy();
        ensure!(
            !line.contains('\r'),
            "the #! line of {name} ends in CRLF, as on Windows: save the file with LF line ends"
        );
        let line = line.trim();
        let (interpreter, argument) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let argument = argument.trim();
        let missing = |what| {
            format!("the #! line of {name} names the interpreter `{what}`, which is not installed")
        };
        ensure!(is_executable(&self.folder.join(interpreter)), missing(interpreter));
        if interpreter.ends_with("/env")
            && !argument.is_empty()
            && !argument.starts_with('-')
            && !argument.contains(['=', '/', ' '])
        {
            let search_path = task_path.map_or(self.search_path.as_os_str(), |path| path.as_ref());
            ensure!(self.find(argument, search_path).is_some(), missing(argument));
        }
        Ok([interpreter, argument]
            .iter()
            .filter(|word| !word.is_empty())
            .map(OsString::from)
            .collect())
    }
}

/// The file's first bytes, or none if it cannot be read.
fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut head));
    head
}

fn starts_with_shebang(path: &Path) -> bool {
    head(path).starts_with(b"#!")
}

fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// A new temporary folder that only its owner can enter, since it will hold users' data.
pub fn private_folder(parent: &Path, prefix: &str) -> std::io::Result<tempfile::TempDir> {
    let owner_only = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    tempfile::Builder::new().prefix(prefix).permissions(owner_only).tempdir_in(parent)
}
