//! `mrp compare`: runs every version of a job, and measures what each costs.

mod costs;
mod input;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{DecimalBytes, ProgressBar};
use itertools::Itertools;

use super::call::JobCall;
use super::{check_target, counted, diff, visible};
use costs::{Cost, chart, table};
use input::ComparedInput;

/// The options that choose a version and leave the result alone.
const VERSION_OPTIONS: [&str; 3] = ["method", "combine", "combiner"];
const MOST_DIFFERENCES_SHOWN: usize = 4;

/// The options of a comparison, besides the job's own.
#[derive(clap::Args, Debug)]
pub struct CompareOptions {
    /// Also run on growing shares of the input, and plot the costs against its size
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,

    /// How many sizes the chart has [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=50))]
    sizes: Option<u64>,
}

/// For each of [`VERSION_OPTIONS`], the words that choose a value; none if it is not varied.
struct Version([Vec<String>; 3]);

/// Prints the table, and tells whether all versions agree.
pub fn compare(call: &JobCall, options: &CompareOptions) -> Result<bool> {
    ensure!(options.sizes.is_none() || options.chart.is_some(), "--sizes needs --chart");
    options.chart.iter().try_for_each(|chart| check_target(chart, "svg"))?;
    let input = ComparedInput::of(call)?;
    let versions = versions(call, &input)?;
    let sizes = if options.chart.is_some() { options.sizes.unwrap_or(5) } else { 1 };
    let bar = ProgressBar::new(sizes * versions.len() as u64);
    let mut costs = versions.iter().map(|_| Vec::new()).collect_vec();
    let (mut verdict, mut all_agree) = (String::new(), true);
    for size in 1..=sizes {
        let folder = call.scratch.path().join(format!("size-{size}"));
        let (files, bytes) = input.share(call, size, sizes, &folder.join("input"))?;
        let mut first = None;
        for (index, version) in versions.iter().enumerate() {
            let place = folder.join(index.to_string());
            let run = call.run(files.as_deref(), &version.words(), &place).with_context(|| {
                format!("`{}` on {} of input", version.label(), DecimalBytes(bytes))
            })?;
            costs[index].push(Cost::of(&run, bytes));
            let first = first.get_or_insert_with(|| run.result.clone());
            let (tally, lines) = differences([first, &run.result])?;
            if !tally.is_same() && std::mem::take(&mut all_agree) {
                let [left, right] = [&versions[0], version].map(Version::label);
                verdict = format!("`{left}` (<) and `{right}` (>) DISAGREE:\n{lines}");
            } else if all_agree {
                let lines = counted(tally.lines[0], "line");
                verdict = match versions.len() {
                    1 => format!("The one version gives {lines}.\n"),
                    count => format!("All {count} versions give the same {lines}.\n"),
                };
            }
            if index > 0 {
                std::fs::remove_dir_all(place)?;
            }
            bar.inc(1);
        }
        std::fs::remove_dir_all(folder)?;
    }
    bar.finish_and_clear();
    if let Some(path) = &options.chart {
        chart(call, &versions, &costs).save(path)?;
    }
    write!(io::stdout(), "{}\n{verdict}", table(&versions, &costs))?;
    Ok(all_agree)
}

fn differences(results: [&Path; 2]) -> Result<(diff::DiffCount, String)> {
    let mut lines = Vec::new();
    let tally = diff::diff(results, super::Likeness::default(), |side, line| {
        if lines.len() < MOST_DIFFERENCES_SHOWN {
            lines.push(format!("{} {}\n", ["<", ">"][side], visible(line)));
        }
        Ok(())
    })?;
    Ok((tally, lines.concat()))
}

/// Every combination of the options that the user has left open, unless the job refuses it.
fn versions(call: &JobCall, input: &ComparedInput) -> Result<Vec<Version>> {
    let [methods, scopes, combiners] = VERSION_OPTIONS.map(|id| match call.open_option(id) {
        None => vec![vec![]],
        Some(flag) if !flag.get_action().takes_values() => vec![vec![], vec![format!("--{id}")]],
        Some(option) => {
            let values = option.get_possible_values().into_iter();
            values.map(|value| vec![format!("--{id}"), value.get_name().into()]).collect()
        }
    });
    let folder = call.scratch.path().join("dry-run");
    let (versions, refusals): (Vec<_>, Vec<_>) = itertools::iproduct!(methods, scopes, combiners)
        .map(|(method, scope, combiner)| {
            let version = Version([method, scope, combiner]);
            let words = [version.words(), vec!["--dry-run".into()]].concat();
            let tried = call.run(input.copies.as_deref(), &words, &folder);
            std::fs::remove_dir_all(&folder)?;
            match tried {
                Ok(_) => Ok(version),
                Err(refusal) => Err(refusal.context(format!("`{}`", version.label()))),
            }
        })
        .partition_result();
    if versions.is_empty() {
        anyhow::bail!("{}", refusals[0].root_cause());
    }
    refusals.iter().for_each(|refusal| crate::system::say(format_args!("left out {refusal:#}")));
    Ok(versions)
}

impl Version {
    fn words(&self) -> Vec<String> {
        self.0.concat()
    }

    fn label(&self) -> String {
        Some(self.words().join(" ")).filter(|label| !label.is_empty()).unwrap_or("as given".into())
    }
}
