//! A command line of one of `mrp`'s jobs, which a tool runs with other inputs and options.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, Command, FromArgMatches};

use crate::driver::interrupt::{self, TempFolder};
use crate::driver::{JobOptions, StepReport, given_words};

/// A job, and the options that the user gave it.
pub struct JobCall {
    command: Command,
    /// Each as its id and one word.
    given: Vec<(String, OsString)>,
    /// What stands before the inputs, such as the script of `mrp run`.
    leading: Vec<OsString>,
    pub(super) options: JobOptions,
    /// Holds samples, results and the job's own temporary files.
    pub(super) scratch: TempFolder,
}

/// What a run of the job left.
pub(super) struct Finished {
    pub result: PathBuf,
    pub steps: Vec<StepReport>,
    pub seconds: f64,
}

impl JobCall {
    /// Reads `words`, which start with the name of the job that `command` describes.
    pub fn parse(command: Command, words: &[String]) -> Result<JobCall> {
        let matches = command.clone().get_matches_from(words);
        let mut given = Vec::new();
        for option in command.get_arguments() {
            let (id, words) = (option.get_id().as_str(), given_words(option, &matches));
            ensure!(
                words.is_empty()
                    || ![
                        "output",
                        "output_format",
                        "dry_run",
                        "resume",
                        "report",
                        "keep_work",
                        "chart"
                    ]
                    .contains(&id),
                "--{} has no use here; give it to `mrp {}`",
                id.replace('_', "-"),
                command.get_name()
            );
            let words = words.into_iter().filter(|_| !["quiet", "verbose"].contains(&id));
            given.extend(words.map(|word| (id.to_owned(), word)));
        }
        let leading = command.get_positionals().filter(|word| word.get_id() != "inputs");
        let leading = leading.filter_map(|word| matches.get_raw(word.get_id().as_str())).flatten();
        let leading = leading.map(OsString::from).collect();
        interrupt::watch()?;
        let scratch = TempFolder::create(&crate::system::temp_folder(), "mrp-")?;
        Ok(JobCall {
            command,
            given,
            leading,
            options: JobOptions::from_arg_matches(&matches)?,
            scratch,
        })
    }

    /// The job's name and the given options.
    pub(super) fn title(&self) -> String {
        let options = self.given.iter().map(|(_, word)| format!(" {}", word.display()));
        self.command.get_name().to_owned() + &options.collect::<String>()
    }

    pub(super) fn is_given(&self, id: &str) -> bool {
        self.given.iter().any(|(given, _)| given == id)
    }

    /// The job's option `id`, if it has one and the user has left it open.
    pub(super) fn open_option(&self, id: &str) -> Option<&Arg> {
        self.command.get_arguments().find(|option| option.get_id() == id && !self.is_given(id))
    }

    /// Runs the job on `samples`, or else on its own inputs, with `more` options. All that it
    /// writes goes into the new `folder`.
    pub(super) fn run(
        &self,
        samples: Option<&[PathBuf]>,
        more: &[String],
        folder: &Path,
    ) -> Result<Finished> {
        let [result, report, log] = ["result", "report", "log"].map(|name| folder.join(name));
        fs::create_dir_all(folder)?;
        // Samples are UTF-8 already.
        let given = self.given.iter().filter(|(id, _)| samples.is_none() || id != "encoding");
        let mut job = process::Command::new(std::env::current_exe()?);
        job.arg(self.command.get_name())
            .args(given.map(|(_, word)| word))
            .args(more)
            .args([
                Path::new("--quiet"),
                "--output".as_ref(),
                &result,
                "--report".as_ref(),
                &report,
            ])
            .arg("--")
            .args(&self.leading)
            .args(samples.unwrap_or(&self.options.inputs))
            .env("TMPDIR", folder)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log)?);
        let started = Instant::now();
        let status = interrupt::run_in_own_group(&mut job)?;
        let seconds = started.elapsed().as_secs_f64();
        let log = String::from_utf8_lossy_owned(fs::read(log)?);
        if !status.success() {
            // Saved rounds go with the scratch folder.
            let lines = log.lines().filter(|line| !line.contains("--resume"));
            let log = Vec::from_iter(lines).join("\n");
            bail!("{}", log.trim_start_matches("mrp: ").trim_start_matches("error: "));
        }
        let steps = fs::read(report).map_or(Ok(Vec::new()), |text| serde_json::from_slice(&text));
        Ok(Finished { result, steps: steps.context("the job's report")?, seconds })
    }
}
