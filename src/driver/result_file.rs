//! A result as one file with named columns: TSV, CSV or JSON Lines.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use regex::bytes::Regex;

use super::destination::{Destination, ResultShape, StandardOutput, check_can_make};
use super::inputs::{InputFile, parts};
use super::interrupt::{self, TempFolder};
use super::merge;
use super::options::OutputFormat;
use super::plan::Plan;
use crate::bytes::BYTE_ORDER_MARK;
use crate::input::without_symbols;

/// One file on this machine, or standard output.
pub struct ResultFile {
    path: Option<PathBuf>,
    format: OutputFormat,
    overwrite: bool,
}

impl ResultFile {
    /// The format that the suffix of `path` names, unless it is a folder or ends like one.
    pub fn format_of(path: &Path) -> Option<OutputFormat> {
        let suffix = path.to_str()?.rsplit_once('.')?.1;
        OutputFormat::from_str(suffix, true).ok().filter(|_| !path.is_dir())
    }

    /// Refuses, before any work is done, a file that the result may not replace.
    pub fn check(
        path: Option<&Path>,
        format: OutputFormat,
        overwrite: bool,
        inputs: &[InputFile],
    ) -> Result<Self> {
        let Some(given) = path else { return Ok(Self { path: None, format, overwrite }) };
        let (name, mut path) = (given.display(), std::path::absolute(given)?);
        if path.symlink_metadata().is_ok() {
            ensure!(overwrite, "{name} already exists; name another file, or add --overwrite");
            ensure!(path.is_file(), "--overwrite would replace {name}, which is no file");
            path = path.canonicalize()?;
            let is_target = |file: &&InputFile| file.path.canonicalize().is_ok_and(|it| it == path);
            if let Some(input) = inputs.iter().find(is_target) {
                bail!("--overwrite would replace the input {}; name another file", input.name);
            }
        }
        check_can_make(&path)?;
        Ok(Self { path: Some(path), format, overwrite })
    }

    /// Writes the file beside its place, then gives it its name: of two racing jobs one wins whole.
    fn install(&self, target: &Path, write: impl FnOnce(File) -> Result<()>) -> Result<()> {
        let parent = target.parent().context("not a file's name")?;
        fs::create_dir_all(parent)?;
        let beside = TempFolder::create(parent, ".mrp-")?;
        let new = beside.path().join("new");
        write(File::create(&new)?)?;
        if let Ok(old) = target.metadata() {
            fs::set_permissions(&new, old.permissions())?;
        }
        let new = tempfile::TempPath::try_from_path(new)?;
        interrupt::uninterrupted(|| {
            Ok(if self.overwrite { new.persist(target) } else { new.persist_noclobber(target) }?)
        })
    }

    fn write(&self, parts: &[PathBuf], shape: &ResultShape, mut out: impl Write) -> Result<()> {
        let survey = Survey::of(parts, self.format)?;
        let mut names = Vec::new();
        for index in 0..shape.columns.len().max(survey.has_text.len()).max(1) {
            let given = shape.columns.get(index).filter(|name| !name.is_empty());
            let stem = given.cloned().unwrap_or_else(|| format!("column_{}", index + 1));
            let spellings =
                (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}_{n}") });
            let is_free =
                |name: &String| !names.iter().any(|it: &String| it.eq_ignore_ascii_case(name));
            names.extend({ spellings }.find(is_free));
        }
        let table = Table { format: self.format, names, survey };
        let mut text = table.header();
        merge::each_block(parts, shape, |block| {
            for line in lines(block) {
                let cells = line.split(|&byte| byte == b'\t');
                match shape.has_symbols {
                    true => table.write_row(cells.map(without_symbols), &mut text),
                    false => table.write_row(cells, &mut text),
                }
            }
            out.write_all(&text).map(|()| text.clear())
        })?;
        Ok(out.write_all(&text)?)
    }
}

impl Destination for ResultFile {
    fn deliver(&self, step: &str, plan: &Plan, shape: &ResultShape) -> Result<()> {
        let parts = parts(&plan.work.join(step))?;
        match &self.path {
            None => self.write(&parts, shape, io::stdout().lock()).context("writing the result"),
            Some(path) => self
                .install(path, |file| self.write(&parts, shape, file))
                .with_context(|| path.display().to_string()),
        }
    }

    fn command(&self, step: &str, plan: &Plan) -> Result<String> {
        let lines = StandardOutput.command(step, plan)?;
        Ok(format!("# mrp itself writes these lines as a file with named columns.\n{lines}"))
    }
}

fn lines(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    block.split_inclusive(|&byte| byte == b'\n').map(|line| line.trim_suffix(b"\n"))
}

/// As JSON spells one. A longer whole number is an id, which many readers would round.
fn is_number(cell: &[u8]) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"^-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE](-[0-9]{1,3}|\+?[0-2]?[0-9]{1,2}))?$";
        Regex::new(pattern).expect("the pattern is sound")
    });
    NUMBER.is_match(cell)
}

/// What must be known of all the lines before the first is written.
struct Survey {
    /// For each column, whether any of its cells is not a number. Only JSON Lines asks.
    has_text: Vec<bool>,
    is_ascii: bool,
}

impl Survey {
    fn of(parts: &[PathBuf], format: OutputFormat) -> Result<Self> {
        let mut survey = Self { has_text: Vec::new(), is_ascii: true };
        let in_turn = ResultShape { is_concatenated: true, ..ResultShape::default() };
        merge::each_block(parts, &in_turn, |block| {
            survey.is_ascii &= block.is_ascii();
            for (column, cell) in
                lines(block).flat_map(|line| line.split(|&byte| byte == b'\t').enumerate())
            {
                if column == survey.has_text.len() {
                    survey.has_text.push(format != OutputFormat::Jsonl);
                }
                let has_text = &mut survey.has_text[column];
                *has_text = *has_text || !(matches!(cell, b"" | b"inf") || is_number(cell));
            }
            Ok(())
        })?;
        Ok(survey)
    }
}

/// Spells the rows of one result.
struct Table {
    format: OutputFormat,
    names: Vec<String>,
    survey: Survey,
}

impl Table {
    fn header(&self) -> Vec<u8> {
        let mut text = Vec::new();
        let is_ascii = self.survey.is_ascii && self.names.iter().all(|name| name.is_ascii());
        // Without the mark, Excel does not read a CSV file as UTF-8.
        if self.format == OutputFormat::Csv && !is_ascii {
            text.extend(BYTE_ORDER_MARK);
        }
        if self.format != OutputFormat::Jsonl {
            self.write_row(self.names.iter(), &mut text);
        }
        text
    }

    fn write_row(&self, cells: impl Iterator<Item: AsRef<[u8]>>, text: &mut Vec<u8>) {
        for (column, cell) in cells.map(Some).pad_using(self.names.len(), |_| None).enumerate() {
            let cell = cell.as_ref().map_or(&[][..], AsRef::as_ref);
            match self.format {
                OutputFormat::Tsv => self.write_separated(cell, b'\t', text),
                OutputFormat::Csv if is_formula(cell) => {
                    self.write_separated(&[b"'", cell].concat(), b',', text)
                }
                OutputFormat::Csv => self.write_separated(cell, b',', text),
                OutputFormat::Jsonl => self.write_member(column, cell, text),
            }
        }
        text.pop();
        text.extend(if self.format == OutputFormat::Jsonl { &b"}\n"[..] } else { b"\n" });
    }

    /// Quotes also keep the blanks around a cell, and a row that looks empty or like a comment.
    fn write_separated(&self, cell: &[u8], separator: u8, text: &mut Vec<u8>) {
        // With no separator in the file, a reader would seek one inside the cells.
        let is_alone = self.names.len() == 1
            && (cell.is_empty() || cell.iter().any(|byte| b" ,|:".contains(byte)));
        // A spreadsheet may cut a CSV file at these too, and a formula could start after one.
        let is_special = |byte: &u8| *byte == separator || b"\"\n\r\t;".contains(byte);
        let needs_quotes = cell.iter().any(is_special)
            || matches!(cell, [b' ' | b'#', ..] | [.., b' '])
            || is_alone;
        if needs_quotes {
            text.push(b'"');
            text.extend(bstr::ByteSlice::replace(cell, "\"", "\"\""));
            text.push(b'"');
        } else {
            text.extend_from_slice(cell);
        }
        text.push(separator);
    }

    fn write_member(&self, column: usize, cell: &[u8], text: &mut Vec<u8>) {
        let write_string = |string: &str, text: &mut Vec<u8>| {
            serde_json::to_writer(text, string).expect("a vector takes any string")
        };
        text.extend((column == 0).then_some(b'{'));
        write_string(&self.names[column], text);
        text.push(b':');
        match cell {
            b"" => text.extend(b"null"),
            _ if !self.survey.has_text[column] && cell != b"inf" => text.extend(cell),
            _ => write_string(&String::from_utf8_lossy(cell), text),
        }
        text.push(b',');
    }
}

/// Whether a spreadsheet would compute the cell. An apostrophe before it keeps it text.
fn is_formula(cell: &[u8]) -> bool {
    let is_plain_number =
        || cell[0] == b'-' && fast_float2::parse::<f64, _>(cell).is_ok_and(f64::is_finite);
    matches!(cell.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..]) && !is_plain_number()
}
