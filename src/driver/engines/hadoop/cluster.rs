//! A job's private folder on the cluster, which holds uploaded inputs and every step's output.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::fs::{FileSystem, remove};
use crate::driver::inputs;
use crate::driver::interrupt::Cleanup;
use crate::driver::options::JobOptions;
use crate::driver::plan::{self, Plan, is_worth_keeping};
use crate::task::split::path_of;

/// No step can have this name.
pub const INPUT_FOLDER: &str = "input";

/// Where the folder is made unless the user names a place. A fresh HDFS lacks it.
const USUAL_PARENT: &str = "/tmp";
/// In the work folder: the home folder that served instead, where saved rounds must be sought.
const HOME_FILE: &str = "_hadoop-home";

/// Makes the folder, which lasts as long as the [`Cleanup`]. `None` if Hadoop's file system is
/// this machine's own, where the `work` folder serves.
pub fn make_folder(work: &Path, options: &JobOptions) -> Result<Option<(String, Cleanup)>> {
    let parent = options.cluster_tmp.trim_end_matches('/');
    anyhow::ensure!(
        path_of(&format!("{parent}/")).starts_with('/')
            && inputs::is_plain_path(Path::new(&parent.replace(':', ""))),
        "--cluster-tmp takes an absolute path or a URI, without spaces or punctuation"
    );
    let fs = FileSystem::new(&options.properties);
    let made = match fs::read_to_string(work.join(HOME_FILE)) {
        Ok(home) => make_in(&home, work, &fs),
        Err(_) => make_in(parent, work, &fs).or_else(|error| match parent {
            USUAL_PARENT => make_at_home(work, &fs).map_err(|_| error),
            _ => Err(error),
        }),
    };
    let (folder, cleanup) =
        made.context("making a work folder (--cluster-tmp names another place)")?;
    if fs::remove_dir(path_of(&folder)).is_ok() {
        cleanup.cancel();
        return Ok(None);
    }
    if options.dry_run {
        println!("{}", fs.line(&private(&["-mkdir", &folder]))?);
    }
    Ok(Some((folder, cleanup)))
}

fn make_in(parent: &str, work: &Path, fs: &FileSystem) -> Result<(String, Cleanup)> {
    let folder = format!("{parent}/{}-steps", work.file_name().unwrap_or_default().display());
    let cleanup = fs.remove_later(&folder, Some(work))?;
    // Saved rounds have their folder already.
    let made = if is_worth_keeping(work) {
        fs.run(&remove(&format!("{folder}/{INPUT_FOLDER}")))
            .and_then(|_| fs.run(&private(&["-mkdir", "-p", &folder])))
    } else {
        fs.run(&private(&["-mkdir", &folder]))
    };
    if let Err(error) = made {
        cleanup.cancel();
        return Err(error);
    }
    Ok((folder, cleanup))
}

/// We make no `/tmp`: it would be this user's alone, and every user needs it.
fn make_at_home(work: &Path, fs: &FileSystem) -> Result<(String, Cleanup)> {
    fs.run(&["-mkdir", "-p", "."])?;
    let home = format!("/user/{}", fs.run(&["-stat", "%n", "."])?.trim());
    let made = make_in(&home, work, fs)?;
    fs::write(work.join(HOME_FILE), home)?;
    Ok(made)
}

fn private<'a>(call: &[&'a str]) -> Vec<&'a str> {
    [&["-D", "fs.permissions.umask-mode=077"], call].concat()
}

/// Downloads the output of `step`, anew each time: a download that was cut short looks whole.
pub fn fetch(step: &str, plan: &Plan) -> Result<PathBuf> {
    let folder = plan.work.join(step);
    if plan.remote_folder.is_some() {
        let (from, to) = (format!("{}/*", plan.output_of(step)), folder.to_string_lossy());
        let (fs, get) = (FileSystem::new(&plan.properties), ["-get", &from, &to]);
        if plan.dry_run {
            plan.print(step, &format!("mkdir -p {to} && {}", fs.line(&get)?))?;
        } else {
            plan::remove(&folder)?;
            fs::create_dir_all(&folder)?;
            fs.run(&get).with_context(|| format!("downloading {step}"))?;
        }
    }
    Ok(folder)
}

pub fn remove_matches(pattern: &str, plan: &Plan) -> Result<()> {
    match plan.remote_folder {
        Some(_) => {
            FileSystem::new(&plan.properties).run(&remove(&plan.output_of(pattern))).map(drop)
        }
        None => Ok(()),
    }
}
