//! Inputs on a file system of Hadoop's: those that are there already, and uploaded ones.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cluster::INPUT_FOLDER;
use super::fs::{FILES_PER_CALL, FileSystem, Listed, literal};
use crate::driver::inputs::{self, InputFile, RemoteFile};
use crate::driver::plan::Plan;
use crate::local::compression::{Codec, has_suffix_in_capitals};
use crate::task::split::path_of;

const STAGED_FILE: &str = "_hadoop-inputs.json";
/// A smaller file is copied here and treated as a local one: a JVM to look at each would cost more.
const SMALLEST_IN_PLACE: u64 = 1 << 20;

#[derive(Debug)]
struct HadoopFile(FileSystem, Listed);

impl RemoteFile for HadoopFile {
    fn bytes(&self) -> u64 {
        self.1.bytes
    }

    fn modified(&self) -> &str {
        &self.1.modified
    }

    fn open(&self) -> Result<Box<dyn Read + Send>> {
        let (path, glob) = (Path::new(&self.1.path), literal(&self.1.path));
        if needs_hadoops_codec(path) {
            return Ok(Box::new(self.0.read(&["-text", &glob], None)?));
        }
        // `-text` takes `SEQ` and `Obj` for binary formats, and Hadoop 2's fails on some bzip2.
        let stored = self.0.read(&["-cat", &glob], Some(self.1.bytes))?;
        Ok(match Codec::of(path) {
            Some(codec) => codec.decoder(stored),
            None => Box::new(stored),
        })
    }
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
    let file = |entry: Listed| {
        let file = InputFile::new(&entry.path, entry.path.as_str().into());
        InputFile { remote: Some(Arc::new(HadoopFile(fs.clone(), entry))), ..file }
    };
    let visible = entries
        .into_iter()
        .filter(|entry| !entry.is_folder && !inputs::is_hidden_match(&entry.path, pattern));
    Ok(visible.map(file).collect())
}

/// Copies into `folder`, many to a call, the remote files that tasks should not read in place.
pub fn fetch_small(files: &mut [InputFile], folder: &Path, properties: &[String]) -> Result<()> {
    let is_wanted = |file: &InputFile| {
        let is_small = |remote: &Arc<dyn RemoteFile>| remote.bytes() < SMALLEST_IN_PLACE;
        file.remote.as_ref().is_some_and(|it| is_small(it) || has_suffix_in_capitals(&file.path))
            && !needs_hadoops_codec(&file.path)
    };
    let mut wanted = files.iter_mut().enumerate().filter(|(_, file)| is_wanted(file)).collect_vec();
    for batch in wanted.chunks_mut(FILES_PER_CALL) {
        let paths = batch.iter().map(|(_, file)| literal(&file.name)).collect_vec();
        let call = ["-cat"].into_iter().chain(paths.iter().map(String::as_str)).collect_vec();
        let total = batch.iter().map(|(_, file)| file.bytes()).sum::<Result<_>>()?;
        let mut joined = FileSystem::new(properties).read(&call, Some(total))?;
        std::fs::create_dir_all(folder)?;
        for (index, file) in batch {
            let bytes = file.bytes()?;
            file.path = folder.join(format!("copy-{}", inputs::plain_name(*index, &file.path)));
            file.remote = None;
            io::copy(&mut joined.by_ref().take(bytes), &mut File::create(&file.path)?)?;
        }
        io::copy(&mut joined, &mut io::sink())?;
    }
    Ok(())
}

/// What the steps know of the job's inputs.
#[derive(Default, Serialize, Deserialize)]
pub struct Staged {
    pub bytes: u64,
    /// Each uploaded file's path, and its name as the user knows it.
    pub uploaded_names: Vec<(String, String)>,
    /// The files that tasks read in place, and the length and time of each at the start.
    in_place: Vec<String>,
    stamps: String,
}

impl Staged {
    pub fn of(plan: &Plan) -> Result<Self> {
        plan.read(STAGED_FILE)
    }

    pub fn check_unchanged(&self, plan: &Plan) -> Result<()> {
        let now = self.stamps_now(plan).context("an input changed during the job")?;
        for (name, then, now) in itertools::izip!(&self.in_place, self.stamps.lines(), now.lines())
        {
            ensure!(then == now, "{name} changed during the job, so there is no result");
        }
        Ok(())
    }

    /// Unlike a listing, this has the time to the millisecond.
    fn stamps_now(&self, plan: &Plan) -> Result<String> {
        if self.in_place.is_empty() || plan.dry_run {
            return Ok(String::new());
        }
        let call = ["-stat", "%b %Y"].into_iter().chain(self.in_place.iter().map(String::as_str));
        FileSystem::new(&plan.properties).run(&call.collect_vec())
    }
}

/// Uploads the files of this machine, if tasks cannot read them here, by way of the folder `links`.
pub fn stage(files: &mut [InputFile], links: &Path, plan: &Plan) -> Result<Vec<String>> {
    let mut staged = Staged {
        bytes: files.iter().map(InputFile::bytes).sum::<Result<_>>()?,
        ..Staged::default()
    };
    files.sort_by_key(InputFile::is_remote);
    let (here, remote) = files.split_at_mut(files.partition_point(|file| !file.is_remote()));
    let mut paths = match &plan.remote_folder {
        _ if here.is_empty() && !remote.is_empty() => Vec::new(),
        None => inputs::stage(here, links)?,
        Some(_) => {
            let target = plan.output_of(INPUT_FOLDER);
            inputs::link(here, links)?;
            for file in here {
                file.path = Path::new(&target).join(file.path.file_name().unwrap_or_default());
                let uploaded = path_of(&file.path.to_string_lossy()).to_owned();
                staged.uploaded_names.push((uploaded, file.name.clone()));
            }
            let (fs, put) =
                (FileSystem::new(&plan.properties), ["-put", &links.to_string_lossy(), &target]);
            if plan.dry_run {
                println!("{}", fs.line(&put)?);
            } else {
                fs.run(&put).context("uploading the input")?;
            }
            vec![target]
        }
    };
    staged.in_place = remote.iter().map(|file| literal(&file.name)).collect();
    staged.stamps = staged.stamps_now(plan)?;
    plan.write(STAGED_FILE, &staged)?;
    paths.extend(staged.in_place);
    Ok(paths)
}
