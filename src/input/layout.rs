//! How one file is to be read: a claim that every row is checked against.

use std::fmt;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::cut::{Dialect, LOG_COLUMNS};
use super::options::typed;
use super::values::{NumberStyle, TimeOptions, is_number};
use super::{Column, DecimalMark, LayoutOptions, Proposal, Separator, Width};

/// What the cells of a column hold.
#[derive(Clone, Debug)]
pub(super) enum Kind {
    Text,
    /// Anything, to be passed on as it is.
    Any,
    /// Names that may come again in other rows: keys, ids and nodes.
    Key,
    Number,
    /// Nodes that are numbers.
    NodeNumber,
    /// Numbers, dates or times of day.
    Time(TimeOptions),
}

impl Kind {
    /// Whether a cell's spelling tells data from a header.
    pub fn is_typed(&self) -> bool {
        !matches!(self, Self::Text | Self::Any | Self::Key)
    }

    pub fn fits(&self, cell: &[u8]) -> bool {
        match self {
            Self::Text | Self::Any | Self::Key => true,
            Self::Number | Self::NodeNumber => is_number(cell),
            Self::Time(options) => is_number(cell) || options.is_time(cell),
        }
    }
}

/// A column that a job reads.
#[derive(Clone, Debug)]
pub(super) struct Want {
    /// The option that names it. Columns that share an option are a list with commas.
    pub option: &'static str,
    pub column: Column,
    pub is_given: bool,
    pub kind: Kind,
}

impl Want {
    /// The column that is `given` or else, for now, the one with the number `default`.
    pub fn new(option: &'static str, given: Option<&Column>, default: usize, kind: Kind) -> Self {
        let column = given.cloned().unwrap_or(Column::Number(default));
        Self { option, column, is_given: given.is_some(), kind }
    }

    pub fn given(option: &'static str, column: &Column, kind: Kind) -> Self {
        Self::new(option, Some(column), 0, kind)
    }
}

/// How one file is to be read.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub dialect: Dialect,
    pub width: Width,
    /// For the first lines that cannot be told from data by their text.
    pub skip_lines: usize,
    /// Titles and the header. They are known by their text, so that it does not matter which
    /// split they fall in, or how often `cat` repeats them.
    pub ignored: Vec<String>,
    pub decimal: Option<DecimalMark>,
    /// Only in JSON do these still have names.
    pub wants: Vec<Want>,
    /// The names of all the columns, if the head was seen and has them.
    pub names: Option<Vec<String>>,
}

impl Layout {
    /// The layout that the options state, with TABs unless they say otherwise.
    pub fn stated(options: &LayoutOptions, mut wants: Vec<Want>) -> Result<Self> {
        let dialect = Dialect::new(options.separator.unwrap_or(Separator::TAB), options, &wants)?;
        for want in &mut wants {
            let Column::Name(name) = &want.column else { continue };
            let in_log = LOG_COLUMNS.iter().position(|known| known.eq_ignore_ascii_case(name));
            match (dialect.separator, in_log) {
                (Separator::Json, _) => {}
                (Separator::Log, Some(at)) => want.column = Column::Number(at + 1),
                _ => bail!(
                    "this split does not hold the header that names the column {name:?}: give \
                     --{} as a number, or run the job with mrp",
                    want.option
                ),
            }
        }
        Ok(Self::new(dialect, options, wants))
    }

    /// A layout that claims no more than the options do.
    pub fn new(dialect: Dialect, options: &LayoutOptions, wants: Vec<Want>) -> Self {
        let is_json = dialect.separator == Separator::Json;
        Self {
            dialect,
            width: options.width.unwrap_or(Width::ANY),
            skip_lines: options.skip_lines.unwrap_or(0),
            ignored: options.ignore_row.clone(),
            decimal: options.decimal.or(is_json.then_some(DecimalMark::Point)),
            wants,
            names: None,
        }
    }

    /// Whether a row holds just the wanted cells, in their order, rather than all of the line's.
    pub fn picks_cells(&self) -> bool {
        self.dialect.separator == Separator::Json || has_fixed_width(&self.wants)
    }

    /// Where a row has the cells of an option, from 0.
    pub fn cells_of(&self, option: &str) -> Vec<usize> {
        let named = self.wants.iter().positions(|want| want.option == option);
        named.map(|want| self.cell_of(want)).collect()
    }

    pub fn cell_of(&self, want: usize) -> usize {
        match self.wants[want].column {
            Column::Number(number) if !self.picks_cells() => number - 1,
            _ => want,
        }
    }

    /// The column that a row has at `cell`, from 0.
    pub fn column_at(&self, cell: usize) -> Column {
        if self.picks_cells() { self.wants[cell].column.clone() } else { Column::Number(cell + 1) }
    }

    /// What the file calls a column.
    pub fn name_of(&self, column: &Column) -> Option<String> {
        match column {
            Column::Number(number) => self.names.as_ref()?.get(number - 1).cloned(),
            Column::Name(name) => Some(name.clone()),
            Column::Characters(..) => None,
        }
    }

    pub fn numbers(&self) -> NumberStyle {
        NumberStyle::new(self.decimal, self.dialect.separator == Separator::SEMICOLON)
    }

    /// The layout as the options that a user could have typed.
    pub fn proposal(&self) -> Proposal {
        let Dialect { separator, has_quotes, multiline } = self.dialect;
        let mut options = vec![
            format!("--separator={separator}"),
            "--header=no".to_owned(),
            format!("--width={}", self.width),
        ];
        options.extend((self.skip_lines > 0).then(|| format!("--skip-lines={}", self.skip_lines)));
        options.extend(self.ignored.iter().map(|row| format!("--ignore-row={row}")));
        options.extend(self.decimal.map(|mark| format!("--decimal={}", typed(mark))));
        let is_whole = has_quotes && multiline == Some(true);
        options.extend((!has_quotes).then(|| "--no-quotes".to_owned()));
        options.extend(is_whole.then(|| "--multiline".to_owned()));
        for (option, wants) in &self.wants.iter().chunk_by(|want| want.option) {
            options.push(format!("--{option}={}", wants.map(|want| &want.column).join(",")));
        }
        let unsplit_lines = if is_whole { Proposal::WHOLE_FILE } else { self.skip_lines };
        Proposal { options, description: self.to_string(), unsplit_lines }
    }
}

pub(super) fn has_fixed_width(wants: &[Want]) -> bool {
    wants.iter().any(|want| matches!(want.column, Column::Characters(..)))
}

impl Dialect {
    /// Columns of a fixed width have no separator.
    pub fn new(separator: Separator, options: &LayoutOptions, wants: &[Want]) -> Result<Self> {
        let is_fixed = has_fixed_width(wants);
        ensure!(
            !is_fixed || wants.iter().all(|want| matches!(want.column, Column::Characters(..))),
            "if one column is a range of characters, such as c16-19, all must be: give {}",
            wants.iter().map(|want| format!("--{}", want.option)).unique().join(" and ")
        );
        let separator = if is_fixed { Separator::None } else { separator };
        Ok(Self {
            separator,
            has_quotes: !options.no_quotes,
            multiline: options.multiline.then_some(true),
        })
    }
}

/// For the summary.
impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let separator = self.dialect.separator;
        let mut facts = vec![match separator {
            Separator::Json => "JSON Lines".to_owned(),
            Separator::Log => "an access log".to_owned(),
            Separator::None if self.picks_cells() => "fixed width".to_owned(),
            Separator::None => "one column".to_owned(),
            _ => format!("separator {separator}"),
        }];
        facts.extend((self.decimal == Some(DecimalMark::Comma)).then(|| "decimal comma".into()));
        facts.extend((self.dialect.multiline == Some(true)).then(|| "line breaks in cells".into()));
        if ![Separator::Json, Separator::Log].contains(&separator) {
            if let others @ 1.. = self.ignored.len().saturating_sub(self.names.iter().len()) {
                facts.push(format!("ignored rows {others}"));
            }
            facts.push(if self.names.is_some() { "a header" } else { "no header" }.to_owned());
        }
        facts.extend((self.skip_lines > 0).then(|| format!("from line {}", self.skip_lines + 1)));
        for (option, wants) in &self.wants.iter().chunk_by(|want| want.option) {
            let mut shown = wants.map(|Want { column, .. }| match self.name_of(column) {
                Some(name) => format!("{name:?}"),
                None => format!("in column {column}"),
            });
            facts.push(format!("{option} {}", shown.join(" and ")));
        }
        facts.join(", ").fmt(formatter)
    }
}
