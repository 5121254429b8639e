//! Reading the counters of finished steps, so that a wrong name cannot pass for a total of 0.

use anyhow::{Result, bail, ensure};

use super::plan::Plan;
use super::shell::own_executable;
use super::step::Step;
use crate::local::counters::{Counters, is_hadoops};
use crate::task::COUNTER_GROUP;

/// A counter's total over `step`. It is 0 if no task reported the counter, or one much like it.
pub fn total(plan: &Plan, step: &str, group: &str, name: &str) -> Result<i64> {
    let counters = plan.report(step)?.counters;
    if let Some(total) = counters.get(group, name).or(plan.dry_run.then_some(0)) {
        return Ok(total);
    }
    ensure!(
        !is_hadoops(group) || counters.iter().any(|(other, ..)| other.trim() == group.trim()),
        "counter: this engine keeps no counters of the group {group:?}"
    );
    // Hadoop's own names differ little from each other, and it leaves out those that are 0.
    let is_meant = |other_group: &str, other: &str| {
        if is_hadoops(other_group) { other == name } else { is_near(other, name) }
    };
    if let Some((other_group, other, _)) =
        counters.iter().find(|(group, name, _)| is_meant(group, name))
        && plan.latest(|earlier| earlier.counters.get(group, name).is_some())?.is_none()
    {
        bail!(
            "counter: no task of {step} reported {name:?} in the group {group:?}, but there is \
             {other:?} in the group {other_group:?}. Write `counter STEP {other_group:?} {other:?}`, \
             or, if these are two counters, let a task add 0 to the first."
        );
    }
    Ok(0)
}

/// Whether two names differ only in case and punctuation, and by at most one typing mistake.
/// Names that differ in a number or in a one-letter word, as `class a` and `class b` do, are two.
fn is_near(reported: &str, asked: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let labels = |name: &str| {
        let words =
            name.split(|it: char| !it.is_alphanumeric()).filter(|word| word.chars().count() == 1);
        words.chain(name.matches(char::is_numeric)).collect::<String>().to_lowercase()
    };
    let (left, right) = (letters(reported), letters(asked));
    let is_mistyped = left.len().max(right.len()) > 3 && strsim::osa_distance(&left, &right) == 1;
    // Hadoop cuts a long name to 63 characters.
    let is_cut = reported.chars().count() == 63 && asked.starts_with(reported);
    left == right || is_cut || is_mistyped && labels(reported) == labels(asked)
}

/// Fails if one of the step's counters lacks the total that the job requires.
pub fn check_requirements(step: &Step, counters: &Counters, plan: &Plan) -> Result<()> {
    // An edited script may have put another mapper in place of the one that counts.
    let counts = step.flags.first("mapper").and_then(own_executable).is_some();
    for required in plan.requirements.iter().filter(|_| counts) {
        let total = counters.get(COUNTER_GROUP, &required.counter).unwrap_or(0);
        let applies =
            required.step.as_ref().map_or(step.reads_job_input, |name| *name == step.name);
        if applies && total != required.total {
            bail!("{}", required.complaint.replace("{total}", &total.to_string()));
        }
    }
    Ok(())
}

#[test]
fn a_typing_mistake_is_near_and_another_counter_is_not() {
    for asked in ["Nodes_Changed", "nodeschanged", "nodes chnaged", "node changed", "nodes changes"]
    {
        assert!(is_near("nodes changed", asked), "{asked}");
    }
    let others =
        [("reached", "unreached"), ("level1", "level2"), ("class a", "class b"), ("min", "mix")];
    assert!(others.iter().all(|(reported, asked)| !is_near(reported, asked)));
    assert!(is_near(&"n".repeat(63), &"n".repeat(70)));
}
