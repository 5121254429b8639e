//! The settings that say how files become splits, and splits records.

use std::num::{NonZeroU64, NonZeroUsize};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;

use super::Properties;
use super::records::Marks;

pub(super) const CLASS: &str = "mapred.input.format.class";
pub(super) const READER: &str = "stream.recordreader.class";
pub(super) const DELIMITER: &str = "textinputformat.record.delimiter";
pub(super) const LINE_LIMIT: &str = "mapreduce.input.linerecordreader.line.maxlength";

/// `-inputformat` and `-inputreader`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFormat {
    /// How files are divided among tasks.
    pub splits: Splits,
    /// What marks a record, unless that is the end of a line.
    pub marks: Option<Marks>,
    /// A record of this many bytes, with its end, is left out.
    pub limit: Option<usize>,
    /// What a record's key is.
    pub key: InputKey,
}

/// How files are divided among tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splits {
    /// Each file by itself, by its size.
    BySize,
    /// This many lines for each.
    ByLines(u64),
    /// Several files for each.
    Combined,
}

/// What a record's key is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKey {
    /// Its offset in the file.
    Offset,
    /// What stands before this byte.
    Before(u8),
    /// All of it, so that its value is empty.
    Whole,
}

impl InputFormat {
    pub(super) fn new(properties: &Properties, warnings: &mut Vec<String>) -> Result<Self> {
        let class = properties.get(CLASS).unwrap_or_default();
        let limit = properties.number::<NonZeroUsize>(LINE_LIMIT)?.map(usize::from);
        let lines = Self { splits: Splits::BySize, marks: None, limit, key: InputKey::Offset };
        let delimiter = properties.get(DELIMITER).filter(|delimiter| !delimiter.is_empty());
        let marks = delimiter.map(|delimiter| Marks::Delimiter(delimiter.into()));
        let reader = properties.get(READER).filter(|reader| !reader.contains("LineRecordReader"));
        let name = class.trim_start_matches("org.apache.hadoop.");
        let name = name.trim_start_matches("mapred.").trim_start_matches("streaming.");
        let format = match (name, reader) {
            ("TextInputFormat", _) => Self { marks, ..lines },
            ("lib.CombineTextInputFormat", _) => Self { splits: Splits::Combined, marks, ..lines },
            ("lib.NLineInputFormat", _) => {
                let count = "mapreduce.input.lineinputformat.linespermap";
                let count = properties.number::<NonZeroU64>(count)?.map_or(1, u64::from);
                Self { splits: Splits::ByLines(count), ..lines }
            }
            ("StreamInputFormat", Some(reader)) => {
                let marks = Some(enclosing_marks(reader, properties)?);
                Self { marks, limit: None, key: InputKey::Whole, ..lines }
            }
            ("KeyValueTextInputFormat" | "StreamInputFormat", _) => {
                let separator = "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
                Self { key: InputKey::Before(properties.separator(separator)[0]), ..lines }
            }
            _ => {
                bail!("-inputformat {class} is not supported; `mrp stream -help` lists the formats")
            }
        };
        if reader.is_some() && format.key != InputKey::Whole {
            warnings.push(format!("-inputreader is ignored with -inputformat {class}"));
        }
        if delimiter.is_some() && !matches!(format.marks, Some(Marks::Delimiter(_))) {
            warnings.push(format!("{DELIMITER} is ignored by {class}"));
        } else if delimiter.is_some_and(|delimiter| delimiter.contains("\\n")) {
            warnings.push(format!(
                "{DELIMITER} holds a backslash and an `n`; in bash, $'\\n' is a line break"
            ));
        }
        Ok(format)
    }

    /// Whether a mapper gets keys unless it is told otherwise.
    pub(super) fn sends_keys(&self) -> bool {
        (self.splits, self.key) != (Splits::BySize, InputKey::Offset)
    }
}

fn enclosing_marks(reader: &str, properties: &Properties) -> Result<Marks> {
    ensure!(
        reader.trim_start_matches("org.apache.hadoop.streaming.") == "StreamXmlRecordReader",
        "-inputreader {reader} is not supported: only StreamXmlRecordReader is"
    );
    ensure!(
        !properties.flag("stream.recordreader.slowmatch", false),
        "slowmatch is not supported: the marks of StreamXmlRecordReader must be plain text"
    );
    let [begin, end] = ["begin", "end"].map(|name| {
        let mark = properties.get(&format!("stream.recordreader.{name}"));
        let mark = mark.filter(|mark| !mark.is_empty()).map(Vec::from);
        mark.with_context(|| format!("StreamXmlRecordReader needs {name}=MARK"))
    });
    let (begin, end) = (begin?, end?);
    ensure!(!begin.contains_str(&end), "the begin mark holds the end mark, so no record has text");
    Ok(Marks::Enclosing(begin, end))
}
