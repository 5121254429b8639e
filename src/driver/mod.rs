//! Runs a job's script, and each of its steps on an engine.
//!
//! [`run`] checks the options, settles the inputs and writes a [`Plan`] into a private work
//! folder. Then it starts the script, whose every `step` comes back as `mrp step`, reads the plan
//! and runs on the chosen engine. When the script ends, the driver delivers the result.

mod destination;
mod hadoop;
mod inputs;
pub(crate) mod interrupt;
mod job;
mod merge;
mod options;
mod pipe;
mod plan;
mod resume;
mod script;
mod step;
mod variables;

pub use hadoop::is_uri;
pub use inputs::{InputFile, list_inputs};
pub use job::{Job, Refusal, Run, run};
pub use options::{Engine, JobOptions};
pub use plan::{Plan, StepReport};
pub use resume::RoundOptions;
pub(crate) use script::own_executable;
pub use script::{Script, ScriptFailed};
pub use step::step;
pub use variables::Variable;
