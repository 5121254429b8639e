//! The `hadoop` engine: a step as `hadoop jar hadoop-streaming.jar`, on the user's own Hadoop.

mod client;
mod cluster;
mod fs;
mod input;
mod installation;
mod log;
mod messages;
mod output;
mod submit;
mod tuning;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::driver::destination::Destination;
use crate::driver::engine::{Engine, share_among_cores};
use crate::driver::inputs::InputFile;
use crate::driver::interrupt::Cleanup;
use crate::driver::options::JobOptions;
use crate::driver::plan::{Plan, StepReport};
use crate::driver::step::Step;
use crate::local::counters::FILE_OUTPUT;

pub struct Hadoop;

impl Engine for Hadoop {
    fn run(&self, step: &Step, plan: &Plan) -> Result<StepReport> {
        let counters = submit::run(step, plan);
        if step.reads_job_input {
            input::Staged::of(plan)?.check_unchanged(plan)?;
        }
        Ok(StepReport { counters: counters?, ..StepReport::default() })
    }

    fn command(&self, step: &Step, plan: &Plan) -> Result<String> {
        submit::command(step, plan)
    }

    fn sizing(&self, step: &Step, plan: &Plan) -> Result<Vec<String>> {
        if plan.remote_folder.is_none() {
            return share_among_cores(step, plan);
        }
        let mut bytes = if step.reads_job_input { input::Staged::of(plan)?.bytes } else { 0 };
        for input in step.flags.all("input") {
            let report =
                input.strip_prefix(&plan.output_of("")).and_then(|it| plan.report(it).ok());
            let written = report.and_then(|it| it.counters.get(FILE_OUTPUT, "Bytes Written"));
            bytes += written.unwrap_or(0) as u64;
        }
        Ok(tuning::settings(bytes, step, plan))
    }

    fn find(&self, name: &Path, options: &JobOptions) -> Result<Vec<InputFile>> {
        input::list(&name.to_string_lossy(), &options.properties)
    }

    fn destination(
        &self,
        uri: &str,
        options: &JobOptions,
        inputs: &[InputFile],
    ) -> Result<Box<dyn Destination>> {
        Ok(Box::new(output::RemoteFolder::check(uri, options, inputs)?))
    }

    fn copy_here(
        &self,
        files: &mut [InputFile],
        folder: &Path,
        options: &JobOptions,
    ) -> Result<()> {
        input::fetch_small(files, folder, &options.properties)
    }

    fn make_remote_folder(
        &self,
        work: &Path,
        options: &JobOptions,
    ) -> Result<Option<(String, Cleanup)>> {
        match installation::streaming_jar().and(installation::program()) {
            Err(_) if options.dry_run => Ok(None),
            found => found.and_then(|_| cluster::make_folder(work, options)),
        }
    }

    fn stage(&self, files: &mut [InputFile], links: &Path, plan: &Plan) -> Result<Vec<String>> {
        input::stage(files, links, plan)
    }

    fn fetch(&self, step: &str, plan: &Plan) -> Result<PathBuf> {
        cluster::fetch(step, plan)
    }

    fn remove_remote(&self, pattern: &str, plan: &Plan) -> Result<()> {
        cluster::remove_matches(pattern, plan)
    }
}
