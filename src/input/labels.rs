//! A row as a node's id and the name to show for it.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::layout::{Kind, Want};
use super::propose::{Sample, check_first_line, head_lines, position};
use super::{Column, LayoutOptions, Rows, Separator, Source, Width};
use crate::task::{Field, Input, Text};

/// The table that gives nodes their names.
#[derive(clap::Args, Clone, Debug)]
pub struct LabelOptions {
    /// Show each node by its name in this table of ids and names
    #[arg(long, value_name = "FILE")]
    pub labels: Option<std::path::PathBuf>,

    /// The column of ids in that table: a number from 1, or a name [default: id, or 1]
    #[arg(long, value_name = "COL", requires = "labels")]
    label_id: Option<Column>,

    /// The column of names in that table [default: label, name, or 2]
    #[arg(long, value_name = "COL", requires = "labels")]
    label_name: Option<Column>,
}

impl LabelOptions {
    /// Returns an `id→name` line for each id that has a name, and says how the table was read.
    pub(crate) fn read(&self, head: &[u8], mut table: Input) -> Result<(Vec<u8>, String)> {
        let wants = vec![
            Want::new("label-id", self.label_id.as_ref(), 1, Kind::Key),
            Want::new("label-name", self.label_name.as_ref(), 2, Kind::Text),
        ];
        let (options, source) = (LayoutOptions::default(), Source::of_head(Some(head)));
        let lines = head_lines(&options, source);
        check_first_line(&lines)?;
        let mut sample = Sample::new(&lines, &options, &wants, Separator::TAB)?;
        let mut layout =
            sample.layout(&options, wants, &|names| position(names, "id").is_some())?;
        let header = layout.names.clone().unwrap_or_default();
        for (want, usual) in layout.wants.iter_mut().zip([&["id"][..], &["label", "name"]]) {
            let named = usual.iter().find_map(|name| position(&header, name));
            if let Some(at) = named.filter(|_| !want.is_given) {
                want.column = sample.column(at);
            }
        }
        // In `1 New York`, the name is all that follows the id.
        let takes_rest = sample.separator() == Separator::Spaces
            && header.len() <= 2
            && self.label_name.is_none();
        if takes_rest {
            layout.width = Width::ANY;
        }
        let (columns, description) = ([0, 1].map(|want| layout.cell_of(want)), layout.to_string());
        ensure!(columns[0] != columns[1], "give --label-id and --label-name different columns");

        let (mut rows, mut names, mut lines) =
            (Rows::new(layout, true), HashMap::new(), Vec::new());
        let mut add = |line: Text| {
            let Some(row) = rows.cut(line)? else { return Ok(()) };
            let [id, name] = columns.map(|column| row.get(column).unwrap_or_default());
            let words = row.cells().skip(columns[1]).map(Text::bytes);
            let name = if takes_rest && columns == [0, 1] {
                bstr::join(" ", words)
            } else {
                name.to_vec()
            };
            let (id, name) = (id.trim_ascii(), name.trim_ascii());
            let has_break = id.iter().chain(name).any(|byte| b"\t\r\n".contains(byte));
            ensure!(!has_break, "a cell holds a TAB or a line break");
            if !name.is_empty() {
                let earlier = names.entry(id.to_vec()).or_insert_with(|| {
                    (id, name).write(&mut lines);
                    lines.push(b'\n');
                    lines.len() - 1 - name.len()..lines.len() - 1
                });
                ensure!(lines[earlier.clone()] == *name, "this id already has another name");
            }
            Ok(())
        };
        while table.next_block()? {
            for (index, line) in table.lines().enumerate() {
                add(line)
                    .with_context(|| format!("line {}, {line:?}", table.line_number(index)))?;
            }
        }
        rows.finish()?;
        ensure!(!lines.is_empty(), "the table names no node");
        Ok((lines, description))
    }
}
