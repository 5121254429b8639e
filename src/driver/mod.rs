//! Runs a job's script, and each of its steps on an engine.
//!
//! [`run`] checks the options, prepares the inputs and writes a [`Plan`] into a private work
//! folder. Then it starts the script, whose every `step` comes back as `mrp step`, reads the plan
//! and runs on the chosen engine. When the script ends, the driver delivers the result.

pub mod calls;
mod counters;
mod destination;
mod engine;
mod engines;
mod inputs;
pub mod interrupt;
mod job;
mod makers;
mod merge;
mod options;
mod plan;
mod progress;
mod result_file;
mod resume;
mod run;
mod script;
mod shell;
mod small_files;
mod step;
mod variables;

pub use inputs::{InputFile, is_uri, list_inputs};
pub use interrupt::dismiss_guardian;
pub use job::{Job, Refusal, run};
pub use options::{EngineName, JobOptions};
pub use plan::{Plan, StepReport};
pub use resume::RoundOptions;
pub use run::Run;
pub use script::{SCRIPT_VARIABLE, Script, ScriptFailed};
pub use shell::{on_path, own_executable};
pub use small_files::{MANY_FILES, SMALL_FILE_BYTES};
pub use variables::{Variable, given_words, lecture_method, options_of};
