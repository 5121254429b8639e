//! What the tasks said, brought back to the user.

use itertools::Itertools;

use super::fs::FileSystem;
use super::input::Staged;
use super::log::{self, Log};
use crate::driver::plan::Plan;
use crate::driver::shell::own_executable;
use crate::driver::step::Step;

/// The start of the names under which tasks leave their messages in the remote folder.
pub const SAVED_AS: &str = "_message";
/// How a shell or a loader says that a file is not for this machine.
const CANNOT_LOAD: [&str; 5] =
    ["status 126 on", "status 127 on", "GLIBC_", "Syntax error", "kernel too old"];

/// The lines that tasks wrote under their program's name or, on a cluster, left in its work folder.
pub fn of_tasks(log: &Log, step: &Step, plan: &Plan) -> String {
    let is_from_task =
        |line: &&str| line.split_once(": ").is_some_and(|(name, _)| step.programs().contains(name));
    let saved = plan.remote_folder.as_ref().zip(log.job_on_yarn()).and_then(|(folder, id)| {
        let attempts = format!("{folder}/{SAVED_AS}-{}_*", id.replace("job_", "attempt_"));
        // There is no such file if Hadoop itself failed.
        FileSystem::new(&plan.properties).run(&["-cat", &attempts]).ok()
    });
    let said = log::digest(
        log.text.lines().filter(is_from_task).chain(saved.iter().flat_map(|text| text.lines())),
    );
    let uploads = Staged::of(plan).into_iter().flat_map(|staged| staged.uploaded_names);
    uploads.fold(said, |said, (uploaded, name)| said.replace(&uploaded, &name))
}

/// Whether a program gave up by itself, so that another attempt would end the same way.
pub fn show_a_refusal(said: &str) -> bool {
    said.contains(" ended with status 1 on ")
}

/// Why the job failed, and what to do about it.
pub fn explain_failure(said: &str, log: &Log, step: &Step, plan: &Plan) -> String {
    let mut lines = vec![said.to_owned()];
    // A task that was killed, as for its memory, knows less than Hadoop does.
    if !show_a_refusal(said) && (said.is_empty() || plan.remote_folder.is_some()) {
        lines.push(log.complaints());
    }
    let is_ours = |program: &str| own_executable(program).is_some();
    let is_unloadable = |line: &str| {
        CANNOT_LOAD.iter().any(|sign| line.contains(sign))
            && step.programs().any(|program| is_ours(program) && line.contains(program))
    };
    if said.lines().any(is_unloadable) {
        lines.push(
            "The nodes cannot run this build. Make a static one for their system and processor \
             with hadoop/bundle.sh, and use its mrp, or name its bin folder with --node-bin."
                .to_owned(),
        );
    }
    if let Some(id) = log.job_on_yarn() {
        let application = id.replace("job_", "application_");
        lines.push(format!("All logs: yarn logs -applicationId {application}"));
    }
    lines.iter().filter(|line| !line.is_empty()).join("\n")
}
