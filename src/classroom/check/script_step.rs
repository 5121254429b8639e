//! The inside of `mrp check run`: what a script's `step` does while the script is being checked.
//!
//! The check leaves a [`Variation`] in a folder, and each step leaves a [`StepRecord`] there.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, FromArgMatches};
use serde::{Deserialize, Serialize};

use super::CheckOptions;
use super::input::CheckedInput;
use super::one_step::freedoms;
use super::report::{Finding, Status};
use super::scenario::{Combining, Freedom, Scenario};
use super::trial::{Failure, Subject};
use crate::classroom::watch::{Limits, OverLimit};
use crate::driver::Plan;
use crate::driver::calls::StandIn;
use crate::local::{Counters, Settings};

/// Names the folder.
pub const FOLDER_VARIABLE: &str = "MRP_CHECK";
const VARIATION_FILE: &str = "variation.json";
const RECORDS_FOLDER: &str = "steps";
/// A loop would take too long with the finest splits in more rounds than these.
const FINEST_ROUNDS: usize = 3;

/// How one run of a script is to go.
#[derive(Serialize, Deserialize)]
pub struct Variation {
    /// The first `varied_steps` steps follow the second of these, and the rest the first.
    pub pair: [Scenario; 2],
    pub varied_steps: usize,
    /// After this many steps, a loop is taken to be endless.
    pub most_steps: usize,
    pub seed: u64,
    pub finest: u32,
    pub limits: Limits,
}

/// A step that has started.
#[derive(Default, Serialize, Deserialize)]
pub struct StepRecord {
    pub name: String,
    pub flags: Vec<String>,
    pub output: PathBuf,
    pub input_lines: usize,
    pub freedoms: Vec<Finding>,
    pub counters: Counters,
    pub warnings: Vec<String>,
    pub hints: Vec<String>,
    pub failure: Option<Failure>,
    pub is_over_limit: bool,
}

impl Variation {
    pub fn save_in(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(folder.join(VARIATION_FILE), serde_json::to_vec(self)?)?)
    }
}

impl StepRecord {
    /// In the order in which they ran.
    pub fn all_in(folder: &Path) -> Vec<StepRecord> {
        let read = |index| serde_json::from_slice(&fs::read(path(folder, index)).ok()?).ok();
        (0..).map_while(read).collect()
    }

    /// The script's `scenario`, as far as this step leaves Hadoop the choice.
    pub fn fit(&self, mut scenario: Scenario, settings: &Settings, finest: u32) -> Scenario {
        for Finding { freedom, .. } in
            self.freedoms.iter().filter(|it| it.status != Status::Untried)
        {
            match freedom {
                Freedom::CombinerPasses => scenario.combining = Combining::Passes(0),
                Freedom::Reducers => scenario.reducers = settings.reducers,
                Freedom::EmptyPartitions => scenario.has_empty_partition = false,
                _ => {}
            }
        }
        if scenario.pieces == Scenario::FINEST && self.input_lines > finest as usize {
            scenario.pieces = finest as usize;
        }
        scenario
    }

    fn run(&mut self, variation: &Variation, earlier: &[String]) -> Result<()> {
        ensure!(
            earlier.len() < variation.most_steps,
            "the loop does not end: it has taken {} steps, far more than in the usual run",
            earlier.len()
        );
        let mut settings = Settings::parse(&self.flags)?;
        // A task may itself run `mrp`.
        settings.cmdenv.push((FOLDER_VARIABLE.into(), String::new()));
        let input = CheckedInput::read(&settings)?;
        (self.input_lines, self.freedoms) = (input.line_count(), freedoms(&settings, &input)?);
        self.warnings.clone_from(&settings.warnings);
        self.output.clone_from(&settings.output);
        ensure!(!self.output.exists(), "an earlier step has the same -output");

        let mut scenario = variation.pair[usize::from(earlier.len() < variation.varied_steps)];
        let kind = |name: &str| name.replace(|it: char| it.is_ascii_digit(), "");
        let rounds = earlier.iter().filter(|name| kind(name) == kind(&self.name)).count();
        if scenario.pieces == Scenario::FINEST && rounds >= FINEST_ROUNDS {
            scenario.pieces = 1;
        }
        let scenario = self.fit(scenario, &settings, variation.finest);
        let defaults = CheckOptions::augment_args(clap::Command::new("")).get_matches_from([""]);
        let Variation { seed, limits, .. } = *variation;
        let options = CheckOptions { seed, limits, ..CheckOptions::from_arg_matches(&defaults)? };
        match Subject::new(settings, options)?.run_under(None, &input, &scenario)? {
            Err(failure) => self.failure = Some(failure),
            Ok(answer) => {
                self.output.parent().map(fs::create_dir_all).transpose()?;
                fs::write(answer.path.join("_SUCCESS"), "")?;
                fs::rename(&answer.path, &self.output)?;
                self.warnings.extend(answer.warnings);
                (self.counters, self.hints) = (answer.counters, answer.hints);
            }
        }
        Ok(())
    }
}

fn path(folder: &Path, index: usize) -> PathBuf {
    folder.join(RECORDS_FOLDER).join(index.to_string())
}

/// What runs a step, if its script is being checked.
pub fn stand_in() -> Option<StandIn> {
    env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()).map(|_| run_step as StandIn)
}

fn run_step(plan: &Plan, name: &str, flags: &[String]) -> Result<Counters> {
    let folder = PathBuf::from(env::var_os(FOLDER_VARIABLE).context("no check is running")?);
    let variation = serde_json::from_slice(&fs::read(folder.join(VARIATION_FILE))?)?;
    let earlier = Vec::from_iter(plan.reports()?.into_iter().map(|report| report.name));
    // The driver may start a script again from its top.
    for stale in (earlier.len()..).map(|index| path(&folder, index)).take_while(|it| it.exists()) {
        fs::remove_file(stale)?;
    }
    fs::create_dir_all(folder.join(RECORDS_FOLDER))?;
    let save = |record: &StepRecord| {
        fs::write(path(&folder, earlier.len()), serde_json::to_vec(record)?)
            .map_err(|it| anyhow!(it))
    };
    let mut record = StepRecord { name: name.into(), flags: flags.into(), ..StepRecord::default() };
    save(&record)?;
    if let Err(error) = record.run(&variation, &earlier) {
        record.is_over_limit = error.is::<OverLimit>();
        record.failure = Some(Failure::of(error));
    }
    save(&record)?;
    match record.failure {
        Some(failure) => bail!(failure.message),
        None => Ok(record.counters),
    }
}
