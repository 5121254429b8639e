//! A trace as HTML. The page's script only draws the wires, follows a key and lays out the print.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{self, Display, Formatter};
use std::path::Path;

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::Regex;

use super::notation::{Kind, Notation, Shown};
use super::record::{Flow, TracedMap, TracedRecord, TracedReduce};
use super::rules::Rule;
use super::wires::{Place, Stage, Wire};
use crate::classroom::{clipped, counted, escaped, visible};

const LONGEST_TEXT: usize = 400;
/// As many as page.css has.
const COLOURS: usize = 6;

pub struct Page<'a> {
    pub title: String,
    pub notes: Vec<String>,
    pub sections: Vec<Section>,
    /// Left out of the paths that the page shows.
    pub scratch: &'a Path,
}

/// One step.
pub struct Section {
    pub name: String,
    pub rules: Vec<Rule>,
    /// The earlier steps that it reads.
    pub inputs: Vec<StepOutput>,
    pub flow: Flow,
}

/// How to read the lines that a step wrote.
pub struct StepOutput {
    pub name: String,
    pub key_fields: usize,
    pub notation: Notation,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let scratch = regex::escape(&self.scratch.to_string_lossy());
        let scratch =
            Regex::new(&format!("(file:)?{scratch}/(copy-[0-9]+/|run/mrp-\\w+/(_prepared/)?)"));
        let scratch = scratch.expect("the path is escaped");
        let mut page = Writer { out, scratch, step: 0, wired: HashSet::new() };
        let title = page.whole_text(self.title.as_bytes());
        write!(
            page.out,
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<main>
<h1>{title}</h1>
<nav>
<label>Click a record, or follow the key <select id="key"><option>(all)</option></select></label>
<label><input type="checkbox" id="raw"> Raw lines</label>
<output></output>
</nav>
"#,
            style = include_str!("page.css")
        )?;
        page.legend(&self.sections)?;
        for note in &self.notes {
            writeln!(page.out, r#"<p class="note">{}</p>"#, escaped(note))?;
        }
        for (step, section) in self.sections.iter().enumerate() {
            let wires = section.flow.wires.iter();
            let runs = wires.clone().map(|wire| wire.from).filter(|from| from.0 == Stage::Run);
            (page.step, page.wired) = (step, wires.map(|wire| wire.to).chain(runs).collect());
            page.section(section, self.sections.len() > 1)?;
        }
        writeln!(page.out, "</main>\n<script>\n{}</script>\n</html>", include_str!("page.js"))
    }
}

struct Writer<'a, 'b> {
    out: &'a mut Formatter<'b>,
    scratch: Regex,
    step: usize,
    /// The places of this step to which a wire leads, and the runs from which one starts.
    wired: HashSet<Place>,
}

impl Writer<'_, '_> {
    fn shown(&self, bytes: &[u8]) -> String {
        visible(&self.scratch.replace_all(bytes, b""))
    }

    fn whole_text(&self, bytes: &[u8]) -> String {
        escaped(&self.shown(bytes))
    }

    fn text(&self, bytes: &[u8]) -> String {
        escaped(&clipped(&self.shown(bytes), LONGEST_TEXT))
    }

    fn id(&self, Place(stage, task, index): Place) -> String {
        format!("s{}-{stage:?}-{task}-{index}", self.step)
    }

    /// Explains the signs that this page has.
    fn legend(&mut self, sections: &[Section]) -> fmt::Result {
        let flows = || sections.iter().map(|section| &section.flow);
        let has_wire = |test: fn(&Wire) -> bool| flows().flat_map(|flow| &flow.wires).any(test);
        let wire = |class| format!(r#"<svg class="p0"><path class="{class}" d="M0 8H32"/></svg>"#);
        let sample = |class, text| format!(r#"<span class="sample {class}">{text}</span>"#);
        let entries = [
            (true, sample("p0", "<b>key</b> value"), "A record, in the colour of its reducer"),
            (true, sample("p0", "<b>key</b> <i>1</i> <i>2</i>"), "A key with all its values"),
            (
                flows().flat_map(records).any(|record| record.shown.kind == Kind::Node),
                sample("p0 node", "<b>node</b> links"),
                "A node's own record; the others are messages for it",
            ),
            (true, wire(""), "A record moves, or a program makes one record from another"),
            (
                has_wire(|wire| wire.is_remembered),
                wire("remembered"),
                "The reducer remembers a marginal, and uses it",
            ),
            (
                has_wire(|wire| wire.from.0 == Stage::Run),
                r#"<span class="bracket p0"></span>"#.into(),
                "The reducer makes results from these keys together",
            ),
            (true, "<code>→</code>".into(), "A TAB"),
            (true, "<code>∅</code>".into(), "An empty field"),
        ];
        writeln!(self.out, r#"<ul class="legend">"#)?;
        for (_, sign, meaning) in entries.into_iter().filter(|entry| entry.0) {
            writeln!(self.out, "<li>{sign} {meaning}</li>")?;
        }
        writeln!(self.out, "</ul>")
    }

    fn section(&mut self, section: &Section, is_named: bool) -> fmt::Result {
        let Section { name, rules, inputs, flow } = section;
        let name = if is_named { self.text(name.as_bytes()) } else { String::new() };
        writeln!(self.out, "<section>")?;
        if is_named {
            writeln!(self.out, "<h2>Step <code>{name}</code></h2>")?;
        }
        writeln!(self.out, "<dl>")?;
        for Rule { title, words, code } in rules {
            let code = self.whole_text(code.as_bytes());
            writeln!(self.out, "<dt>{title}</dt><dd>{words} <code>{code}</code></dd>")?;
        }
        let notes: BTreeSet<_> = records(flow).flat_map(|record| &record.shown.notes).collect();
        if !notes.is_empty() {
            writeln!(self.out, "<dt>Notes</dt><dd>{}</dd>", notes.iter().join(" "))?;
        }
        writeln!(self.out, "</dl>")?;

        let (stages, map_stages) = (stages(flow), 2 + usize::from(flow.combines));
        let count = stages.len();
        writeln!(
            self.out,
            r#"<div class="flow" style="--stages: {count}; --map-stages: {map_stages}"><div class="stages">"#
        )?;
        for (index, (title, count)) in stages.into_iter().enumerate() {
            let step = if index == 0 { format!(" <small>{name}</small>") } else { String::new() };
            writeln!(self.out, "<div><h3>{title}{step}</h3>{count}</div>")?;
        }
        writeln!(self.out, r#"</div><div class="side maps">"#)?;
        for (number, map) in flow.maps.iter().enumerate() {
            self.map_task(number, map, flow, inputs)?;
        }
        writeln!(self.out, "</div>")?;
        if !flow.reducers.is_empty() {
            writeln!(self.out, r#"<div class="side reducers">"#)?;
            for (number, reducer) in flow.reducers.iter().enumerate() {
                self.reduce_task(number, reducer, &flow.maps)?;
            }
            writeln!(self.out, "</div>")?;
        }
        writeln!(self.out, r#"<svg class="wires" aria-hidden="true">"#)?;
        for wire in &flow.wires {
            let (from, to) = (self.id(wire.from), self.id(wire.to));
            let colour = if flow.reducers.is_empty() { 0 } else { wire.partition % COLOURS };
            let dashes = if wire.is_remembered { " remembered" } else { "" };
            writeln!(
                self.out,
                r#"<path class="p{colour}{dashes}" data-from="{from}" data-to="{to}"/>"#
            )?;
        }
        writeln!(self.out, "</svg></div></section>")
    }

    fn map_task(
        &mut self,
        number: usize,
        map: &TracedMap,
        flow: &Flow,
        inputs: &[StepOutput],
    ) -> fmt::Result {
        let path = self.shown(map.split.path.as_os_str().as_encoded_bytes());
        // A job names its input by the full path; a step's input is a folder and a part.
        let name =
            if path.starts_with('/') { path.rsplit('/').next().unwrap_or(&path) } else { &path };
        let (name, start, end) = (escaped(name), map.split.start, map.split.start + map.split.len);
        writeln!(
            self.out,
            r#"<div class="task"><h4>Map {number} <small>{name}, bytes {start}–{end}</small></h4><div class="cell input">"#
        )?;
        let folder = map.split.path.parent();
        let source = inputs.iter().find(|step| folder.is_some_and(|it| it.ends_with(&step.name)));
        for (index, line) in map.lines.iter().enumerate() {
            let place = Place(Stage::Input, number, index);
            if let Some(StepOutput { key_fields, notation, .. }) = source {
                let end = line.find_iter("\t").nth(key_fields - 1).unwrap_or(line.len());
                let shown = Shown::new(&line[..end], line.get(end + 1..).unwrap_or(&[]), *notation);
                self.entry(place, None, &[(&shown, line)])?;
            } else {
                let (id, text) = (self.id(place), self.text(line));
                writeln!(self.out, r#"<div class="line" id="{id}">{text}</div>"#)?;
            }
        }
        write!(self.out, "</div>")?;
        let is_sent = !flow.reducers.is_empty();
        self.cell("mapped", Place(Stage::Mapped, number, 0), &map.output, is_sent)?;
        if flow.combines {
            self.cell("combined", Place(Stage::Combined, number, 0), &map.sent, true)?;
        }
        writeln!(self.out, "</div>")
    }

    fn reduce_task(
        &mut self,
        number: usize,
        reducer: &TracedReduce,
        maps: &[TracedMap],
    ) -> fmt::Result {
        let colour = number % COLOURS;
        write!(
            self.out,
            r#"<div class="task p{colour}"><h4>Reducer {number}</h4><div class="cell arrived">"#
        )?;
        for (source, map) in maps.iter().enumerate() {
            let arrivals = map.sent.iter().enumerate().filter(|(_, it)| it.partition == number);
            for (position, (index, record)) in arrivals.enumerate() {
                if position == 0 {
                    writeln!(self.out, "<h5>from map {source}</h5>")?;
                }
                let place = Place(Stage::Arrived, source, index);
                self.entry(place, Some(number), &[(&record.shown, &record.line)])?;
            }
        }
        write!(self.out, r#"</div><div class="cell groups">"#)?;
        for (index, run) in reducer.runs.iter().enumerate() {
            let place = Place(Stage::Run, number, index);
            if run.len() > 1 {
                let bracket = if self.wired.contains(&place) { " wired" } else { "" };
                write!(self.out, r#"<div class="run{bracket}" id="{}">"#, self.id(place))?;
            }
            for group in run.clone() {
                let records = reducer.input[reducer.groups[group].clone()].iter();
                let records = records.map(|record| (&record.shown, &record.line)).collect_vec();
                self.entry(Place(Stage::Group, number, group), Some(number), &records)?;
            }
            if run.len() > 1 {
                write!(self.out, "</div>")?;
            }
        }
        write!(self.out, "</div>")?;
        self.cell("results", Place(Stage::Result, number, 0), &reducer.output, true)?;
        writeln!(self.out, "</div>")
    }

    /// What a program wrote, from the place `first` on.
    fn cell(
        &mut self,
        class: &str,
        first: Place,
        records: &[TracedRecord],
        is_coloured: bool,
    ) -> fmt::Result {
        let place = |index| Place(first.0, first.1, index);
        write!(self.out, r#"<div class="cell {class}">"#)?;
        for (index, record) in records.iter().enumerate() {
            let colour = is_coloured.then_some(record.partition);
            self.entry(place(index), colour, &[(&record.shown, &record.line)])?;
        }
        if (0..records.len()).any(|index| !self.wired.contains(&place(index))) {
            let remark = match first.0 {
                Stage::Mapped => {
                    "No wires lead here: it is not known which line gave which record."
                }
                _ => "No wire leads to a record whose origin is not known.",
            };
            writeln!(self.out, "<h5>{remark}</h5>")?;
        }
        write!(self.out, "</div>")
    }

    /// One record, or a key with the values of all its `records`, and the raw lines.
    fn entry(
        &mut self,
        place: Place,
        partition: Option<usize>,
        records: &[(&Shown, &Vec<u8>)],
    ) -> fmt::Result {
        let (first, is_group) = (records[0].0, place.0 == Stage::Group);
        let node = |shown: &Shown| if shown.kind == Kind::Node { " node" } else { "" };
        let colour = partition.map_or(String::new(), |number| format!(" p{}", number % COLOURS));
        let (id, kind) = (self.id(place), if is_group { "" } else { node(first) });
        let (whole_key, key) =
            (self.whole_text(&first.key().join(&b'\t')), self.tuple(first.key()));
        write!(
            self.out,
            r#"<div class="record{colour}{kind}" id="{id}" data-key="{whole_key}"><span><b>{key}</b>"#
        )?;
        let has_values = records.len() > 1 || !first.value().is_empty();
        for (shown, _) in records.iter().filter(|_| has_values) {
            let value = self.tuple(shown.value());
            match is_group {
                true => write!(self.out, r#" <i class="{}">{value}</i>"#, node(shown).trim())?,
                false => write!(self.out, " {value}")?,
            }
        }
        if let Some(total) = marginal_total(records).filter(|_| is_group) {
            write!(self.out, " <em>total {total}</em>")?;
        }
        let lines = records.iter().map(|(_, line)| self.text(line)).join("&#10;");
        writeln!(self.out, "</span><code>{lines}</code></div>")
    }

    /// `a`, or `(a, b)`.
    fn tuple(&self, fields: &[Vec<u8>]) -> String {
        let mut texts = fields.iter().map(|field| format!("<bdi>{}</bdi>", self.text(field)));
        match fields.len() {
            0 => "<bdi></bdi>".into(),
            1 => texts.join(""),
            _ => format!("({})", texts.join(", ")),
        }
    }
}

fn marginal_total(records: &[(&Shown, &Vec<u8>)]) -> Option<u64> {
    records.iter().try_fold(0_u64, |total, (shown, _)| match (shown.kind, shown.value()) {
        (Kind::Marginal, [count]) => total.checked_add(count.to_str().ok()?.parse().ok()?),
        _ => None,
    })
}

/// All that the programs of a step wrote.
fn records(flow: &Flow) -> impl Iterator<Item = &TracedRecord> {
    let results = flow.reducers.iter().flat_map(|reducer| &reducer.output);
    flow.maps.iter().flat_map(|map| &map.output).chain(results)
}

/// The heading and the count of each column.
fn stages(flow: &Flow) -> Vec<(&'static str, String)> {
    let over_maps = |count: fn(&TracedMap) -> usize| flow.maps.iter().map(count).sum::<usize>();
    let over_reducers =
        |count: fn(&TracedReduce) -> usize| flow.reducers.iter().map(count).sum::<usize>();
    let sent = counted(over_maps(|map| map.sent.len()), "record");
    let mut stages = vec![
        ("Splits", counted(over_maps(|map| map.lines.len()), "line")),
        ("Map output", counted(over_maps(|map| map.output.len()), "record")),
    ];
    stages.extend(flow.combines.then(|| ("Combiner output", sent.clone())));
    if !flow.reducers.is_empty() {
        stages.extend([
            ("Partitions", format!("{sent} shuffled")),
            ("Sorted groups", counted(over_reducers(|reducer| reducer.groups.len()), "key")),
            ("Results", counted(over_reducers(|reducer| reducer.output.len()), "record")),
        ]);
    }
    stages
}
