//! The options that describe a file's layout, and the values that they take.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use clap::builder::BoolishValueParser;

use super::DecimalMark;

/// The layout of a table. Each option that is left out is detected from the file's first lines.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
pub struct LayoutOptions {
    /// What stands between cells: tab, comma, semicolon, pipe, spaces or any text; or json, log or none
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub separator: Option<Separator>,

    /// Whether the table starts with a row of column names
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub header: Option<bool>,

    /// The number of cells in a row: 4, a range such as 3-4, or any
    #[arg(long, value_name = "CELLS")]
    pub width: Option<Width>,

    /// Skip the first N lines of each file
    #[arg(long, value_name = "N")]
    pub skip_lines: Option<usize>,

    /// A row that is not data, such as a header or a footer, wherever it stands; may be repeated
    #[arg(long, value_name = "ROW", allow_hyphen_values = true)]
    pub ignore_row: Vec<String>,

    /// The decimal mark of the numbers
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,

    /// Read " as plain text
    #[arg(long)]
    pub no_quotes: bool,

    /// Quoted cells hold line breaks, so each file stays in one split
    #[arg(long, conflicts_with = "no_quotes")]
    pub multiline: bool,
}

impl LayoutOptions {
    /// Whether they leave nothing to detect. The driver gives a task such options.
    pub(super) fn are_complete(&self) -> bool {
        self.separator.is_some() && self.header == Some(false) && self.width.is_some()
    }
}

/// How a line is cut into cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    /// One ASCII character.
    Byte(u8),
    /// Any other text, such as `::`.
    Text(&'static str),
    /// Any run of spaces and TABs.
    Spaces,
    /// The line is a JSON object.
    Json,
    /// The line is from a web server's access log.
    Log,
    /// The line is one cell, or has columns of a fixed width.
    None,
}

impl Separator {
    /// Streaming's own.
    pub const TAB: Self = Self::Byte(b'\t');
    /// As in CSV.
    pub const COMMA: Self = Self::Byte(b',');
    /// As in CSV where numbers have a decimal comma.
    pub const SEMICOLON: Self = Self::Byte(b';');
    /// As in database dumps.
    pub const PIPE: Self = Self::Byte(b'|');

    const NAMED: [(&str, Self); 8] = [
        ("tab", Self::TAB),
        ("semicolon", Self::SEMICOLON),
        ("pipe", Self::PIPE),
        ("comma", Self::COMMA),
        ("spaces", Self::Spaces),
        ("json", Self::Json),
        ("log", Self::Log),
        ("none", Self::None),
    ];

    /// Whether it makes a CSV file, in which a quote that is open at a line's end always goes on.
    pub(super) fn is_csv(self) -> bool {
        matches!(self, Self::Byte(byte) if byte != b'\t')
    }
}

impl FromStr for Separator {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        Ok(match (named, text.as_bytes()) {
            (Some(&(_, separator)), _) => separator,
            (_, b" " | b"space") => Self::Spaces,
            (_, br"\t") => Self::TAB,
            _ if text.is_empty() || text.contains(['"', '\r', '\n']) => {
                bail!("a separator is some text without quotes and line breaks")
            }
            (_, &[byte]) => Self::Byte(byte),
            _ => Self::Text(text.to_owned().leak()),
        })
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (Self::NAMED.iter().find(|(_, named)| named == self), self) {
            (None, &Self::Byte(byte)) => char::from(byte).fmt(formatter),
            (None, Self::Text(text)) => text.fmt(formatter),
            (named, _) => named.map_or("", |(name, _)| name).fmt(formatter),
        }
    }
}

/// How many cells a row may have. Empty cells at its end may go beyond `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Width {
    pub(super) least: usize,
    pub(super) most: usize,
}

impl Width {
    pub(super) const ANY: Self = Self { least: 0, most: usize::MAX };
}

impl FromStr for Width {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (least, most) = text.split_once('-').unwrap_or((text, text));
        match (least.parse(), most.parse()) {
            (Ok(least), Ok(most @ 1..)) if least <= most => Ok(Self { least, most }),
            _ if text.eq_ignore_ascii_case("any") => Ok(Self::ANY),
            _ => bail!("a width is a number, a range such as 3-4, or any"),
        }
    }
}

impl fmt::Display for Width {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::ANY => "any".fmt(formatter),
            Self { least, most } if least == most => most.fmt(formatter),
            Self { least, most } => write!(formatter, "{least}-{most}"),
        }
    }
}

/// A column as the user names it.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// Counted from 1.
    Number(usize),
    /// Its cell in the header, in any letter case, or its path in a JSON object.
    Name(String),
    /// The first and the last of its characters in the line, counted from 1: `c16-19`.
    Characters(usize, usize),
}

impl FromStr for Column {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = || {
            let (first, last) = text.strip_prefix('c')?.split_once('-')?;
            Some(Self::Characters(first.parse().ok()?, last.parse().ok()?))
        };
        let column = text.parse().ok().map(Self::Number).or_else(range);
        match column {
            Some(Self::Number(0) | Self::Characters(0, _)) => bail!("columns are counted from 1"),
            Some(Self::Characters(first, last)) => ensure!(first <= last, "the range is empty"),
            _ => ensure!(!text.trim().is_empty(), "a column is a number from 1, or a name"),
        }
        Ok(column.unwrap_or_else(|| Self::Name(text.trim().into())))
    }
}

impl fmt::Display for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
            Self::Characters(first, last) => write!(formatter, "c{first}-{last}"),
        }
    }
}

/// One value of an option, as the user would type it.
pub(crate) fn typed(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
