//! A trace as HTML. The page is complete without its script, which only follows a chosen key.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::record::{Flow, TracedMap, TracedRecord, TracedReduce};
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
    /// Empty for a job of one step.
    pub name: String,
    /// Mapper, combiner and reducer.
    pub commands: [Option<String>; 3],
    pub flow: Flow,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let scratch = regex::escape(&self.scratch.to_string_lossy());
        let scratch =
            Regex::new(&format!("(file:)?{scratch}/(copy-[0-9]+/|run/mrp-\\w+/(_prepared/)?)"));
        let mut page = Writer { out, scratch: scratch.expect("the path is escaped") };
        let title = page.text(self.title.as_bytes());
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
<header>
<h1>{title}</h1>
<label>Click a record, or follow the key <select id="key"><option value="">(none)</option></select></label>
</header>
"#,
            style = include_str!("page.css")
        )?;
        for note in &self.notes {
            writeln!(page.out, r#"<p class="note">{}</p>"#, escaped(note))?;
        }
        self.sections
            .iter()
            .try_for_each(|section| page.section(section, self.sections.len() > 1))?;
        writeln!(page.out, "<script>\n{}</script>\n</html>", include_str!("page.js"))
    }
}

struct Writer<'a, 'b> {
    out: &'a mut Formatter<'b>,
    scratch: Regex,
}

impl Writer<'_, '_> {
    fn whole_text(&self, bytes: &[u8]) -> String {
        visible(&self.scratch.replace_all(bytes, b""))
    }

    fn text(&self, bytes: &[u8]) -> String {
        escaped(&clipped(&self.whole_text(bytes), LONGEST_TEXT))
    }

    fn section(
        &mut self,
        Section { name, commands, flow }: &Section,
        is_named: bool,
    ) -> fmt::Result {
        let Flow { maps, reducers } = flow;
        let [mapper, combiner, reducer] = commands.each_ref().map(|command| {
            command
                .as_ref()
                .map(|command| format!("<code>{}</code>", self.text(command.as_bytes())))
        });
        let over_maps = |count: fn(&TracedMap) -> usize| maps.iter().map(count).sum::<usize>();
        let over_reducers =
            |count: fn(&TracedReduce) -> usize| reducers.iter().map(count).sum::<usize>();
        let sent = counted(over_maps(|map| map.sent.len()), "record");
        let unchanged = || "no program".to_owned();

        let mut stages = vec![
            (
                "Splits",
                counted(over_maps(|map| map.lines.len()), "line"),
                counted(maps.len(), "map task"),
            ),
            (
                "Map output",
                counted(over_maps(|map| map.output.len()), "record"),
                mapper.unwrap_or_else(unchanged),
            ),
        ];
        stages.extend(combiner.clone().map(|combiner| ("Combiner output", sent.clone(), combiner)));
        let map_stages = stages.len();
        if !reducers.is_empty() {
            let group_count = over_reducers(|reducer| groups(&reducer.input).count());
            let results = counted(over_reducers(|reducer| reducer.output.len()), "record");
            stages.push((
                "Partitions",
                sent,
                format!("shuffled to {}", counted(reducers.len(), "reducer")),
            ));
            stages.push((
                "Sorted groups",
                counted(group_count, "key"),
                "values in no promised order".into(),
            ));
            stages.push(("Results", results, reducer.unwrap_or_else(unchanged)));
        }

        writeln!(self.out, "<section>")?;
        if is_named {
            writeln!(self.out, "<h2>Step <code>{}</code></h2>", self.text(name.as_bytes()))?;
        }
        writeln!(
            self.out,
            r#"<div class="flow" style="--stages: {}; --map-stages: {map_stages}">"#,
            stages.len()
        )?;
        for (index, (title, count, detail)) in stages.into_iter().enumerate() {
            let class = if index == map_stages { "stage shuffle" } else { "stage" };
            writeln!(
                self.out,
                r#"<div class="{class}"><h3>{title}</h3><b>{count}</b><p>{detail}</p></div>"#
            )?;
        }
        writeln!(self.out, r#"<div class="side maps">"#)?;
        for (number, map) in maps.iter().enumerate() {
            self.map_task(number, map, combiner.is_some(), !reducers.is_empty())?;
        }
        writeln!(self.out, "</div>")?;
        if !reducers.is_empty() {
            writeln!(self.out, r#"<div class="side reducers">"#)?;
            for (number, reducer) in reducers.iter().enumerate() {
                self.reduce_task(number, reducer, maps)?;
            }
            writeln!(self.out, "</div>")?;
        }
        writeln!(self.out, r#"<svg class="wires" aria-hidden="true"></svg></div></section>"#)
    }

    fn map_task(
        &mut self,
        number: usize,
        map: &TracedMap,
        has_combiner: bool,
        sorts: bool,
    ) -> fmt::Result {
        let path = self.whole_text(map.split.path.as_os_str().as_encoded_bytes());
        // A job names its input by the full path; a step's input is a folder and a part.
        let name =
            if path.starts_with('/') { path.rsplit('/').next().unwrap_or(&path) } else { &path };
        let (name, start, end) = (escaped(name), map.split.start, map.split.start + map.split.len);
        writeln!(
            self.out,
            r#"<div class="task" data-map="{number}"><h4>Map {number} <small>{name}, bytes {start}–{end}</small></h4><div class="cell input">"#
        )?;
        for line in &map.lines {
            writeln!(self.out, r#"<div class="line">{}</div>"#, self.text(line))?;
        }
        write!(self.out, "</div>")?;
        self.cell(if sorts { "mapped" } else { "mapped unsent" }, &map.output)?;
        if has_combiner {
            self.cell("combined", &map.sent)?;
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
            let mut records =
                map.sent.iter().filter(|record| record.partition == number).peekable();
            if records.peek().is_some() {
                writeln!(self.out, r#"<div data-from="{source}"><h5>from map {source}</h5>"#)?;
                records.try_for_each(|record| self.record(std::slice::from_ref(record), false))?;
                write!(self.out, "</div>")?;
            }
        }
        write!(self.out, r#"</div><div class="cell groups">"#)?;
        groups(&reducer.input).try_for_each(|group| self.record(group, true))?;
        write!(self.out, "</div>")?;
        self.cell("results", &reducer.output)?;
        writeln!(self.out, "</div>")
    }

    fn cell(&mut self, class: &str, records: &[TracedRecord]) -> fmt::Result {
        write!(self.out, r#"<div class="cell {class}">"#)?;
        records.chunks(1).try_for_each(|record| self.record(record, false))?;
        write!(self.out, "</div>")
    }

    /// A key with the values of `records`.
    fn record(&mut self, records: &[TracedRecord], is_group: bool) -> fmt::Result {
        let TracedRecord { key, partition, .. } = &records[0];
        let (whole_key, colour) = (escaped(&self.whole_text(key)), partition % COLOURS);
        write!(
            self.out,
            r#"<div class="record p{colour}" data-key="{whole_key}"><b>{}</b>"#,
            self.text(key)
        )?;
        for TracedRecord { value, .. } in records {
            let tag = if is_group { "i" } else { "span" };
            write!(
                self.out,
                " <{tag}>{}</{tag}>",
                self.text(value.trim_end_with(|it| it == '\t'))
            )?;
        }
        writeln!(self.out, "</div>")
    }
}

fn groups(records: &[TracedRecord]) -> impl Iterator<Item = &[TracedRecord]> {
    records.chunk_by(|left, right| left.key == right.key)
}
