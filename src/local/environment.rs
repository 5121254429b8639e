//! What a task is called, and what it is told in its environment.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::Context;

use super::inputs::uri;
use super::splits::FileSplit;
use super::{Properties, Settings};

/// A task, written as the end of Hadoop's name for it: `m_000003` or `r_000000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TaskId {
    /// Whether it is a map task.
    pub is_map: bool,
    /// The number of its split or partition.
    pub number: usize,
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{:06}", if self.is_map { 'm' } else { 'r' }, self.number)
    }
}

impl FromStr for TaskId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<TaskId> {
        let number =
            text.strip_prefix("m_").or(text.strip_prefix("r_")).and_then(|n| n.parse().ok());
        let number = number
            .with_context(|| format!("`{text}` is not a task such as m_000003 or r_000000"))?;
        Ok(TaskId { is_map: text.starts_with('m'), number })
    }
}

/// The variables that all of a job's tasks share.
pub struct Environment {
    job: String,
    shared: Vec<(String, String)>,
    overrides: Vec<(String, String)>,
}

impl Environment {
    /// For a job of `maps` map tasks, which write side files to `output` and others to `scratch`.
    pub fn new(settings: &Settings, maps: usize, output: &Path, scratch: &Path) -> Environment {
        let job = format!("local{}_0001", std::process::id());
        let mut properties = settings.properties.clone();
        properties.set("mapreduce.framework.name", "local");
        properties.set("mapreduce.job.id", format!("job_{job}"));
        properties.set("mapreduce.job.maps", maps);
        properties.set("mapreduce.job.working.dir", uri(".".as_ref()));
        properties.set("mapreduce.output.fileoutputformat.outputdir", uri(&settings.output));
        properties.set("mapreduce.task.output.dir", uri(output));
        // A longer variable would keep every program from starting.
        let inputs =
            Vec::from_iter(settings.inputs.iter().map(|input| uri(input.as_ref()))).join(",");
        if inputs.len() <= 20_000 {
            properties.set("mapreduce.input.fileinputformat.inputdir", inputs);
        }
        let defaults = [
            ("mapreduce.job.name", "streamjob"),
            ("mapreduce.task.timeout", "600000"),
            ("mapreduce.task.io.sort.mb", "100"),
        ];
        for (name, value) in defaults {
            if properties.get(name).is_none() {
                properties.set(name, value);
            }
        }
        let mut overrides = vec![("TMPDIR".into(), scratch.display().to_string())];
        overrides.extend(settings.cmdenv.iter().cloned());
        Environment { job, shared: properties.variables(), overrides }
    }

    /// The variables to add to the runner's own for task `id`. Of two with one name, the later wins.
    pub fn of_task(&self, id: TaskId, split: Option<&FileSplit>) -> Vec<(String, String)> {
        let mut own = Properties::default();
        own.set("mapreduce.task.id", format!("task_{}_{id}", self.job));
        own.set("mapreduce.task.attempt.id", format!("attempt_{}_{id}_0", self.job));
        own.set("mapreduce.task.partition", id.number);
        own.set("mapreduce.task.ismap", id.is_map);
        if let Some(split) = split {
            own.set("mapreduce.map.input.file", uri(&split.path));
            own.set("mapreduce.map.input.start", split.start);
            own.set("mapreduce.map.input.length", split.len);
        }
        [&self.shared[..], &own.variables(), &self.overrides].concat()
    }
}
