//! Running one step: what it ships, and what becomes of a failure.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::fs::{FileSystem, literal, remove};
use super::{client, installation, messages, tuning};
use crate::driver::inputs;
use crate::driver::plan::{PREPARED_FOLDER, Plan};
use crate::driver::shell::{own_executable, quoted};
use crate::driver::step::{ROLES, Step};
use crate::local::Counters;
use crate::system::say;
use crate::task::{COUNTER_GROUP, SKIPPED_COUNTER, warn};

const WRAPPER: &str = include_str!("../../../../hadoop/task.sh");
const WRAPPER_NAME: &str = "mrp-task.sh";
/// Streaming puts the list of inputs into each task's environment, which has a limit.
const LONGEST_VARIABLE: usize = 20_000;

/// The plain command, for a dry run. That needs no Hadoop.
pub fn command(step: &Step, plan: &Plan) -> Result<String> {
    let jar = installation::streaming_jar().unwrap_or_else(|_| "hadoop-streaming.jar".into());
    let program = installation::program().unwrap_or_else(|_| "hadoop".into());
    let start = [program.display().to_string(), "jar".into(), jar.display().to_string()];
    quoted(&start.into_iter().chain(for_nodes(step, plan)?.flags.words()).collect_vec())
}

pub fn run(step: &Step, plan: &Plan) -> Result<Counters> {
    let mut submitted = for_nodes(step, plan)?;
    if let Some(folder) = &plan.remote_folder {
        wrap(&mut submitted, folder, plan)?;
    }
    let start = ["jar".to_owned(), installation::streaming_jar()?.display().to_string()];
    let mut is_second_run = false;
    loop {
        let arguments = start.iter().cloned().chain(submitted.flags.words()).collect_vec();
        let log = client::run(&step.name, &arguments, plan)?;
        if let Some(counters) = log.totals() {
            if log.job_on_yarn().is_none() || counters.get(COUNTER_GROUP, SKIPPED_COUNTER).is_some()
            {
                messages::of_tasks(&log, step, plan).lines().for_each(say);
            }
            return Ok(counters);
        }
        let said = messages::of_tasks(&log, step, plan);
        if is_second_run || !log.is_worth_another_run() || messages::show_a_refusal(&said) {
            let cause = messages::explain_failure(&said, &log, step, plan);
            bail!("the step {} failed on Hadoop:\n{cause}", step.name);
        }
        if !plan.quiet {
            warn(format_args!("the step {} gave no result; running it again", step.name));
        }
        is_second_run = true;
        submitted.flags.add("D", [format!("{}=false", tuning::UBER)]);
        FileSystem::new(&plan.properties).run(&remove(&literal(&plan.output_of(&step.name))))?;
    }
}

/// The step with all that a machine without our files, or our locale, needs to run it.
fn for_nodes(step: &Step, plan: &Plan) -> Result<Step> {
    let mut step = step.clone();
    let ours = step.programs().filter_map(own_executable).unique().collect_vec();
    for mut path in ours {
        if let Some(folder) = &plan.node_bin {
            path = folder.join(path.file_name().unwrap_or_default());
            ensure!(path.is_file(), "--node-bin: there is no {}", path.display());
        }
        step.flags.add("files", [path.display()]);
    }
    for file in step.flags.all_mut("files") {
        let named = step.named_in_folders.iter().filter(|(folder, _)| *folder == **file);
        let named = named.map(|(_, inner)| inner.components().as_path()).sorted().collect_vec();
        if named.first().is_some_and(|inner| !inner.is_empty()) {
            *file = with_only(Path::new(file), &named, plan)?.display().to_string();
        }
        *file = shippable(file, plan)?;
    }
    let mut needed = vec![tuning::BUFFERS.to_owned()];
    if plan.remote_folder.is_some() {
        needed.extend(tuning::node_environment(step.flags.words().concat().is_ascii()));
    }
    if step.flags.all("input").map(str::len).sum::<usize>() > LONGEST_VARIABLE {
        needed.push(format!("stream.jobconf.truncate.limit={LONGEST_VARIABLE}"));
    }
    step.flags.add_defaults(needed);
    Ok(step)
}

/// `-files` takes URIs, so a file in a folder such as `My Documents` goes by way of a link.
fn shippable(file: &str, plan: &Plan) -> Result<String> {
    let (folder, name) = file.rsplit_once('/').unwrap_or_default();
    if inputs::is_plain_path(Path::new(folder)) {
        return Ok(file.to_owned());
    }
    let link = new_folder(plan)?.join("folder");
    std::os::unix::fs::symlink(folder, &link)?;
    Ok(format!("{}/{name}", link.display()))
}

/// A stand-in for `folder` with links to the `sorted` paths in it. The rest of the folder may be
/// large, or not meant for the cluster.
fn with_only(folder: &Path, sorted: &[&Path], plan: &Plan) -> Result<PathBuf> {
    let stand_in = new_folder(plan)?.join(folder.file_name().unwrap_or_default());
    for path in sorted {
        ensure!(
            !path.components().contains(&Component::ParentDir),
            "name {} without `..`, or ship its whole folder with -files",
            folder.join(path).display()
        );
        // It exists if it was named before, or lies in a folder that was.
        let link = stand_in.join(path);
        if !link.exists() {
            std::fs::create_dir_all(link.parent().unwrap_or(&stand_in))?;
            std::os::unix::fs::symlink(folder.join(path), link)?;
        }
    }
    Ok(stand_in)
}

fn new_folder(plan: &Plan) -> Result<PathBuf> {
    let parent = plan.work.join(PREPARED_FOLDER).join("shipped");
    std::fs::create_dir_all(&parent)?;
    Ok(tempfile::tempdir_in(parent)?.keep())
}

/// Has each program started by `hadoop/task.sh`, which saves its last words.
fn wrap(step: &mut Step, folder: &str, plan: &Plan) -> Result<()> {
    let wrapper = plan.work.join("_scripts").join(WRAPPER_NAME);
    std::fs::write(&wrapper, WRAPPER)?;
    let shipped = step.flags.all("files").filter_map(|file| file.rsplit(['/', '#']).next());
    let shipped = shipped.map(String::from).collect_vec();
    for role in ROLES {
        for command in step.flags.all_mut(role) {
            // Any other single word may be a Java class, `aggregate` or `NONE`.
            let is_shipped = shipped.iter().any(|name| name == command.trim_start_matches("./"));
            if is_shipped || (command.contains(' ') && !command.starts_with('"')) {
                *command = format!("sh {WRAPPER_NAME} {command}");
            }
        }
    }
    step.flags.add("files", [wrapper.display()]);
    step.flags.add("cmdenv", [format!("MRP_MESSAGES={folder}/{}", messages::SAVED_AS)]);
    if !step.flags.words().concat().is_ascii() {
        step.flags.add("cmdenv", ["MRP_ACCENT=é"]);
    }
    Ok(())
}
