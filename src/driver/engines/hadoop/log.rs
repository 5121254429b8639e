//! Reading the log of Hadoop's client.

use itertools::Itertools;

use crate::local::counters::{Counters, FRAMEWORK};

const MOST_LINES: usize = 15;
/// The client says this if the job's master has gone before it could be asked how the job went.
const MASTER_GONE: &str = "Application state is completed. FinalApplicationStatus=";

/// What the client has said so far.
#[derive(Default)]
pub struct Log {
    pub text: String,
    /// The job's id, which is known just before the job is submitted.
    pub job: Option<String>,
    is_master_gone: bool,
    /// Whether the client needs a history server, and none answers.
    pub lacks_history_server: bool,
}

impl Log {
    pub fn add(&mut self, line: &str) {
        if let Some((_, job)) = line.split_once("Submitting tokens for job: ") {
            self.job = Some(job.trim().to_owned());
        }
        self.is_master_gone |= line.contains(MASTER_GONE);
        self.lacks_history_server |=
            self.is_master_gone && line.contains("Retrying connect to server");
        self.text.extend([line, "\n"]);
    }

    pub fn job_on_yarn(&self) -> Option<&str> {
        self.job.as_deref().filter(|job| !job.starts_with("job_local"))
    }

    fn says(&self, words: &str) -> bool {
        self.text.contains(words)
    }

    fn was_accepted(&self) -> bool {
        self.says("Submitted application ")
    }

    /// Whether the job may have outlived its client. One that `was_stopped` may have been
    /// submitting it.
    pub fn may_be_running(&self, was_stopped: bool) -> bool {
        let is_over = self.is_master_gone
            || self.says(" completed successfully")
            || self.says(" failed with state ");
        !is_over && (was_stopped || self.was_accepted())
    }

    /// The counters of a job that succeeded. Scripts decide by them, so without them it did not.
    pub fn totals(&self) -> Option<Counters> {
        // Local mode logs a block for each task too; the job's totals come last.
        let counters = Counters::of_log(self.text.rsplit_once(" completed successfully")?.1);
        let had_no_task = self.says("number of splits:0") && self.says("Output directory: ");
        (had_no_task || counters.get(FRAMEWORK, "Map input records").is_some()).then_some(counters)
    }

    /// Whether a job that gave no totals might give them in containers. Inside the master a task
    /// has one attempt, and the job can be over before the client has found the master.
    pub fn is_worth_another_run(&self) -> bool {
        // A client that never found the master says "false" in any case.
        let used_containers = self.says("uber mode : false") && !self.is_master_gone;
        let tasks_had_attempts = used_containers && self.says("Job failed as tasks failed");
        let was_killed = self.says("state KILLED") || self.says(&format!("{MASTER_GONE}KILLED"));
        self.was_accepted() && !tasks_had_attempts && !was_killed
    }

    /// The last things that went wrong.
    pub fn complaints(&self) -> String {
        let mut lines = complaints(&self.text);
        if self.is_master_gone && !self.says(" failed with state ") {
            let (_, rest) = self.text.split_once(MASTER_GONE).unwrap_or_default();
            let state = rest.split('.').next().unwrap_or_default();
            lines += &format!(
                "\nThe job ended as {state}. Only a job history server has its counters and its \
                 errors now, and none gave them: `mapred --daemon start historyserver` starts one."
            );
        }
        lines.trim_start().to_owned()
    }
}

/// What a line says of the job's progress, if anything.
pub fn progress(line: &str) -> Option<&str> {
    if line.contains("Submitted application ") {
        return Some("waiting to start");
    }
    Some(line.split_once("mapreduce.Job:  ")?.1.trim()).filter(|rest| rest.starts_with("map "))
}

/// The end of a JVM's stderr, without its routine lines, stack traces and counters.
pub fn complaints(log: &str) -> String {
    let is_routine = |line: &str| {
        [" INFO ", " WARN ", "log4j:WARN ", "SLF4J: ", "Picked up "]
            .iter()
            .any(|sign| line.contains(sign))
    };
    let lines = log.lines().filter(|line| !line.starts_with('\t'));
    let lines = lines.filter(|line| !is_routine(line) || line.contains(" failed with state "));
    digest(lines)
}

/// The last few distinct lines: each attempt of a task tends to say the same.
pub fn digest<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.filter(|line| !line.trim().is_empty()).unique().tail(MOST_LINES).join("\n")
}

#[cfg(test)]
fn log_of(parts: &[&str]) -> Log {
    let mut log = Log::default();
    parts.iter().flat_map(|part| part.lines()).for_each(|line| log.add(line));
    log
}

#[test]
fn only_the_totals_of_the_job_are_counters() {
    let task = "INFO mapred.Task: Final Counters for attempt_1: Counters: 1\n\tmrp\n\t\tlost=1\n";
    let done = "INFO mapreduce.Job: Job job_1 completed successfully\n";
    let job = "INFO mapreduce.Job: Counters: 3\n\tMap-Reduce Framework\n\t\tMap input records=1\n\
         \tmrp\n\t\tlost=-7\n\t\tCounters: a=b=2\nINFO end\n";
    let counters = log_of(&[task, done, job]).totals().unwrap();
    assert_eq!(counters.get("mrp", "lost"), Some(-7));
    assert_eq!(counters.get("mrp", "Counters: a=b"), Some(2));
    assert_eq!(log_of(&[task, done]).totals(), None);
    let none = "INFO mapreduce.Job: Counters: 0\nINFO streaming.StreamJob: Output directory: out";
    assert_eq!(log_of(&[task, done, none]).totals(), None);
    assert!(log_of(&["INFO JobSubmitter: number of splits:0", done, none]).totals().is_some());
}

#[test]
fn a_job_runs_again_unless_its_failure_is_final() {
    let accepted = "INFO impl.YarnClientImpl: Submitted application application_1";
    let again = |end: &[&str]| {
        let log = log_of(&[&[accepted], end].concat());
        assert!(!log.may_be_running(false));
        log.is_worth_another_run()
    };
    let (uber, containers) = ("running in uber mode : true", "running in uber mode : false");
    let failed = "Job job_1 failed with state FAILED due to: Task failed task_1\n\
                  Job failed as tasks failed. failedMaps:1";
    let gone = |state| format!("{MASTER_GONE}{state}. Redirecting to job history server");
    let unknown = "ERROR streaming.StreamJob: Error Launching job : Unknown Job job_1";
    assert!(again(&[uber, failed]));
    assert!(again(&[uber, &gone("FAILED"), unknown]));
    assert!(again(&[&gone("SUCCEEDED"), unknown]));
    assert!(!again(&[containers, failed]));
    assert!(!again(&[uber, &gone("KILLED"), unknown]));
    assert!(!again(&[uber, "Job job_1 failed with state KILLED due to: Kill job received"]));
    assert!(log_of(&[accepted, uber]).may_be_running(false));
    assert!(!log_of(&["Failed to submit application_1 to YARN"]).is_worth_another_run());
}
