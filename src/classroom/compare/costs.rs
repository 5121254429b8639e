//! What the versions cost, as a table and as a chart.

use indicatif::{DecimalBytes, HumanCount};
use itertools::Itertools;

use super::Version;
use crate::classroom::call::{Finished, JobCall};
use crate::classroom::chart::{Axis, Chart, ChartSeries, Panel, Unit};
use crate::driver::StepReport;
use crate::local::counters::FRAMEWORK;

/// What one run cost, over all its steps. An engine may not tell a figure.
pub struct Cost {
    input_bytes: u64,
    mapped: Option<u64>,
    shuffled: Option<u64>,
    shuffled_bytes: Option<u64>,
    seconds: f64,
    /// Of the largest program in the map phase and in the reduce phase.
    memory: [Option<u64>; 2],
}

impl Cost {
    pub fn of(Finished { steps, seconds, .. }: &Finished, input_bytes: u64) -> Cost {
        let total = |figure: &dyn Fn(&StepReport) -> Option<u64>| {
            steps.iter().filter_map(figure).reduce(|sum, more| sum + more)
        };
        let counter = |step: &StepReport, name| Some(step.counters.get(FRAMEWORK, name)? as u64);
        // A sample of a very short task may come before its program is loaded.
        let is_running = |bytes: &u64| *bytes >= 1 << 20;
        Cost {
            input_bytes,
            mapped: total(&|step| counter(step, "Map output records")),
            shuffled: total(&|step| counter(step, "Reduce input records")),
            shuffled_bytes: total(&|step| {
                step.shuffled_bytes.or(counter(step, "Reduce shuffle bytes"))
            }),
            seconds: *seconds,
            memory: [0, 1].map(|phase| {
                steps.iter().filter_map(|step| step.peak_memory[phase]).max().filter(is_running)
            }),
        }
    }
}

pub fn table(versions: &[Version], costs: &[Vec<Cost>]) -> String {
    let records =
        |count: Option<u64>| count.map_or("-".into(), |count| HumanCount(count).to_string());
    let bytes =
        |bytes: Option<u64>| bytes.map_or("-".into(), |bytes| DecimalBytes(bytes).to_string());
    let headings = [
        ["", "records", "records", "bytes", "", "mapper", "reducer"],
        ["version", "mapped", "shuffled", "shuffled", "time", "memory", "memory"],
    ];
    let mut rows = Vec::from(headings.map(|row| row.map(String::from)));
    for (version, cost) in versions.iter().zip(costs.iter().filter_map(|costs| costs.last())) {
        rows.push([
            version.label(),
            records(cost.mapped),
            records(cost.shuffled),
            bytes(cost.shuffled_bytes),
            format!("{:.2} s", cost.seconds),
            bytes(cost.memory[0]),
            bytes(cost.memory[1]),
        ]);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let line = |row: &[String; 7]| {
        let figures = (1..7).map(|column| format!("  {:>1$}", row[column], width(column))).join("");
        format!("{:<1$}{figures}\n", row[0], width(0))
    };
    rows.iter().map(line).collect()
}

pub fn chart(call: &JobCall, versions: &[Version], costs: &[Vec<Cost>]) -> Chart {
    // A combiner behind in-mapper combining has little left to do, and its line would only crowd.
    let is_doubly_combined = |Version([_, scope, combiner]): &Version| {
        scope.last().is_some_and(|scope| scope != "none") && !combiner.is_empty()
    };
    let shown = versions.iter().zip(costs).filter(|(version, _)| !is_doubly_combined(version));
    let shown = shown.collect_vec();
    let methods = shown.iter().map(|(version, _)| &version.0[0]).unique().collect_vec();
    let variants = shown.iter().map(|(version, _)| &version.0[1..]).unique().collect_vec();
    let series = |version: &Version| {
        let method = methods.iter().position(|it| **it == version.0[0]).unwrap_or(0);
        let variant = variants.iter().position(|it| **it == version.0[1..]).unwrap_or(0);
        let (colour, shape) = match (methods.len(), variants.len()) {
            (1, _) => (variant, variant),
            (_, 1) => (method, 0),
            _ => (method, variant),
        };
        ChartSeries { name: version.label(), colour, shape, is_joined: true }
    };
    let panel = |title: &str, unit, figure: fn(&Cost) -> Option<f64>| Panel {
        x: Axis::linear("input size", Unit::Bytes),
        y: Axis::linear(title, unit),
        points: Vec::from_iter(shown.iter().map(|(_, costs)| {
            costs.iter().filter_map(|cost| Some((cost.input_bytes as f64, figure(cost)?))).collect()
        })),
    };
    let mut panels = vec![
        panel("Running time", Unit::Seconds, |cost| Some(cost.seconds)),
        panel("Records shuffled", Unit::Count, |cost| Some(cost.shuffled? as f64)),
        panel("Bytes shuffled", Unit::Bytes, |cost| Some(cost.shuffled_bytes? as f64)),
        panel("Peak memory of a task", Unit::Bytes, |cost| {
            Some(cost.memory[0].max(cost.memory[1])? as f64)
        }),
    ];
    panels.retain(|panel| panel.points.iter().any(|points| !points.is_empty()));
    let inputs = call.options.inputs.iter().map(|path| path.display()).join(", ");
    Chart {
        title: format!("mrp {}", call.title()),
        subtitle: format!("Each version on growing shares of {inputs}"),
        series: shown.iter().map(|(version, _)| series(version)).collect(),
        panels,
    }
}
