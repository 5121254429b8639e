//! What the driver asks of an engine. The provided methods suit one that works on this machine.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::destination::Destination;
use super::inputs::{self, InputFile};
use super::interrupt::Cleanup;
use super::options::JobOptions;
use super::plan::{self, Plan, StepReport};
use super::step::Step;

/// Less than this is not worth another task.
const SMALLEST_SHARE: u64 = 1 << 20;
/// A bound on what one failed or slow task can cost.
const LARGEST_SPLIT: u64 = 1 << 30;

/// Runs steps, and keeps their input and output.
pub trait Engine {
    /// Runs the step, and reports its counters and whatever else the engine measures.
    fn run(&self, step: &Step, plan: &Plan) -> Result<StepReport>;

    /// The step as shell, for a dry run.
    fn command(&self, step: &Step, plan: &Plan) -> Result<String>;

    /// The `-D` settings for the sizes of the step's tasks.
    fn sizing(&self, step: &Step, plan: &Plan) -> Result<Vec<String>> {
        share_among_cores(step, plan)
    }

    /// The files of an input that is not on this machine.
    fn find(&self, name: &Path, _options: &JobOptions) -> Result<Vec<InputFile>> {
        ensure!(!inputs::is_uri(name), "{}: a URI needs --engine hadoop", name.display());
        bail!("{}: no such file or folder", name.display())
    }

    /// The output folder at `uri`, unless the result may not replace what is there.
    fn destination(
        &self,
        uri: &str,
        _: &JobOptions,
        _: &[InputFile],
    ) -> Result<Box<dyn Destination>> {
        bail!("{uri}: a URI needs --engine hadoop")
    }

    /// Copies into `folder` those of the files that it found which are better read from here.
    fn copy_here(&self, _files: &mut [InputFile], _folder: &Path, _: &JobOptions) -> Result<()> {
        Ok(())
    }

    /// If its tasks cannot use the `work` folder, makes another, which lasts as long as the [`Cleanup`].
    fn make_remote_folder(
        &self,
        _work: &Path,
        _: &JobOptions,
    ) -> Result<Option<(String, Cleanup)>> {
        Ok(None)
    }

    /// Puts the files where tasks can read them, and returns the paths for `-input`.
    fn stage(&self, files: &mut [InputFile], links: &Path, _plan: &Plan) -> Result<Vec<String>> {
        inputs::stage(files, links)
    }

    /// The output of `step` as a folder on this machine.
    fn fetch(&self, step: &str, plan: &Plan) -> Result<PathBuf> {
        Ok(plan.work.join(step))
    }

    /// Removes what the glob `pattern` matches in the remote folder.
    fn remove_remote(&self, _pattern: &str, _plan: &Plan) -> Result<()> {
        Ok(())
    }

    /// Removes whatever a step has written, which may be nothing.
    fn remove(&self, step: &str, plan: &Plan) -> Result<()> {
        self.remove_remote(step, plan)?;
        let names = [step, &format!("{step}.files")].map(|name| plan.work.join(name));
        names.iter().try_for_each(|path| plan::remove(path))
    }
}

/// One mapper and one reducer for each core: fewer, larger splits combine more.
pub fn share_among_cores(step: &Step, plan: &Plan) -> Result<Vec<String>> {
    let files = step.input_files()?;
    let bytes: u64 = files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    let cores = std::thread::available_parallelism()?.get() as u64;
    let waves = bytes.div_ceil(cores * LARGEST_SPLIT).max(1);
    let split = plan.split_size.unwrap_or(bytes.div_ceil(cores * waves).max(SMALLEST_SHARE));
    let reducers = plan.reducers.unwrap_or(bytes.div_ceil(SMALLEST_SHARE).clamp(1, cores) as usize);

    let mut properties = Vec::new();
    if reducers != 1 {
        properties.push(format!("mapreduce.job.reduces={reducers}"));
    }
    if bytes > split {
        properties.push(format!("mapreduce.input.fileinputformat.split.minsize={split}"));
        properties.push(format!("fs.local.block.size={split}"));
    }
    Ok(properties)
}
