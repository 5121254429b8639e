//! The hidden commands behind a script's `step`, `counter`, `counter_options` and `discard`.

use anyhow::{Context, Result, bail};
use clap::{ArgMatches, Command};

use super::{MrpCommand, take_words, words};
use crate::classroom::check;
use crate::driver::{Plan, calls};
use crate::local::Counters;
use crate::task::COUNTER_GROUP;

pub(super) const CALLS: &[MrpCommand] = &[
    MrpCommand {
        name: "step",
        define,
        run: |matches| calls::step(&Plan::of_this_script()?, &words(matches), check::stand_in()),
    },
    MrpCommand { name: "counter", define, run: counter },
    MrpCommand { name: "counter-options", define, run: counter_options },
    MrpCommand { name: "discard", define, run: discard },
];

fn define(command: Command) -> Command {
    take_words(command).hide(true)
}

fn counter(matches: &ArgMatches) -> Result<()> {
    let total = match &words(matches)[..] {
        // The commands of a dry run have only a step's log.
        [flag, log, name] if flag == "--log" => {
            let log = std::fs::read(log).with_context(|| log.clone())?;
            Counters::of_log(&String::from_utf8_lossy(&log)).get(COUNTER_GROUP, name).unwrap_or(0)
        }
        [step, name] => calls::counter(&Plan::of_this_script()?, step, COUNTER_GROUP, name)?,
        [step, group, name] => calls::counter(&Plan::of_this_script()?, step, group, name)?,
        _ => bail!("usage: counter STEP [GROUP] NAME"),
    };
    println!("{total}");
    Ok(())
}

fn counter_options(matches: &ArgMatches) -> Result<()> {
    let words = words(matches);
    let (step, names) = words.split_first().context("usage: counter_options STEP NAME...")?;
    println!("{}", calls::counter_options(&Plan::of_this_script()?, step, names)?);
    Ok(())
}

fn discard(matches: &ArgMatches) -> Result<()> {
    let plan = Plan::of_this_script()?;
    words(matches).iter().try_for_each(|step| calls::discard(&plan, step))
}
