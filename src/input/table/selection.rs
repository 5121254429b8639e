//! Any columns of a table, and the whole rows around them: what counting, joining and sorting read.

use anyhow::Result;
use itertools::Itertools;

use crate::input::cut::field_names;
use crate::input::layout::{Kind, Layout, Want, has_fixed_width};
use crate::input::propose::{Sample, check_first_line, head_lines};
use crate::input::{Column, LayoutOptions, Proposal, Rows, Separator, Source, Width};

/// The option of the columns that make up a row.
const ROW: &str = "columns";
/// A line of fixed-width columns is one cell, unless `--columns` cuts it.
const WHOLE_LINE: Column = Column::Characters(1, 1 << 30);

/// What a row of the table consists of.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct RowOptions {
    /// Keep only these columns of each row, in this order [default: all]
    #[arg(long, value_name = "COL,COL", value_delimiter = ',')]
    pub columns: Vec<Column>,

    /// Fail on a JSON field that --columns does not name
    #[arg(long, requires = "columns")]
    pub no_other_fields: bool,

    #[command(flatten)]
    pub layout: LayoutOptions,
}

/// A layout that gives each row a key, and the same number of cells.
#[derive(Clone)]
pub struct Selection {
    pub(super) layout: Layout,
    /// The option that names the key's columns. Without any, the whole row is the key.
    key_option: &'static str,
    keeps_rows: bool,
    pub(super) refuses_other_fields: bool,
    /// Whether the file shows neither a header nor a row, and so says nothing of its columns.
    pub(crate) is_blank: bool,
}

impl Selection {
    /// For a job that reads only its key: the columns `by`, or else the whole row.
    pub fn of_keys(by: &[Column], options: &RowOptions, source: Source) -> Result<Self> {
        Self::new("by", wants_of("by", by), by.is_empty(), options, source, |_| Ok(()))
    }

    /// For a job that reads whole rows, and joins them `on` some columns.
    pub fn of_rows(on: &[Column], options: &RowOptions, source: Source) -> Result<Self> {
        Self::new("on", wants_of("on", on), true, options, source, |_| Ok(()))
    }

    /// `find_kinds` may say which of the `wants` hold numbers, once the rows can be cut.
    pub(super) fn new(
        key_option: &'static str,
        mut wants: Vec<Want>,
        keeps_rows: bool,
        RowOptions { columns, no_other_fields, layout: options }: &RowOptions,
        source: Source,
        find_kinds: impl FnOnce(&mut Layout) -> Result<()>,
    ) -> Result<Self> {
        wants.extend(wants_of(ROW, if keeps_rows { columns } else { &[] }));
        let keeps_all = keeps_rows && columns.is_empty();
        if keeps_all && has_fixed_width(&wants) {
            wants.push(Want::given(ROW, &WHOLE_LINE, Kind::Text));
        }
        let lines = head_lines(options, source);
        let (mut layout, sample) = if source.head.is_none() || options.are_complete() {
            (Layout::stated(options, wants)?, None)
        } else {
            check_first_line(&lines)?;
            let mut sample = Sample::new(&lines, options, &wants, Separator::None)?;
            sample.find_line_breaks(source, options.skip_lines.unwrap_or(0), false)?;
            // The rule for the first row asks whether its key comes again.
            let lacks_key = wants.is_empty() && sample.separator() != Separator::Log;
            wants.extend(lacks_key.then(|| Want::new(ROW, None, 1, Kind::Key)));
            let mut layout = sample.layout(options, wants, &|_| false)?;
            layout.wants.retain(|want| want.is_given);
            (layout, Some(sample))
        };

        let takes_all_fields = keeps_all && layout.dialect.separator == Separator::Json;
        if takes_all_fields {
            layout.wants.extend(wants_of(ROW, &all_fields(source)?));
        } else if keeps_all && layout.width.most == usize::MAX && !layout.picks_cells() {
            layout.width = Width { least: 1, most: most_cells(&layout, source)? };
        }
        find_kinds(&mut layout)?;
        sample.iter().try_for_each(|sample| sample.find_decimal_mark(&mut layout, source))?;
        Ok(Self {
            layout,
            key_option,
            keeps_rows,
            refuses_other_fields: *no_other_fields || takes_all_fields,
            is_blank: lines.iter().all(|line| line.trim_ascii().is_empty()),
        })
    }

    /// Where a row has the cells of its key, from 0.
    pub(crate) fn key_cells(&self) -> Vec<usize> {
        let named = self.layout.cells_of(self.key_option);
        if named.is_empty() { self.row_cells() } else { named }
    }

    /// The same for the cells that make up the row.
    pub(crate) fn row_cells(&self) -> Vec<usize> {
        match (self.layout.cells_of(ROW), self.layout.width.most) {
            (named, most) if named.is_empty() && self.keeps_rows && most < usize::MAX => {
                (0..most).collect()
            }
            (named, _) => named,
        }
    }

    /// Those of the row's cells that are no part of its key.
    pub(crate) fn other_cells(&self) -> Vec<usize> {
        let column = |cell: usize| self.layout.column_at(cell);
        let key = self.key_cells().into_iter().map(column).collect_vec();
        self.row_cells().into_iter().filter(|&cell| !key.contains(&column(cell))).collect()
    }

    /// What the file calls some cells; empty for those that it does not name.
    pub(crate) fn names_of(&self, cells: Vec<usize>) -> Vec<String> {
        let name = |cell| self.layout.name_of(&self.layout.column_at(cell)).unwrap_or_default();
        cells.into_iter().map(name).collect()
    }

    pub(crate) fn proposal(&self) -> Proposal {
        let mut proposal = self.layout.proposal();
        let has_fields = self.refuses_other_fields && !self.row_cells().is_empty();
        proposal.options.extend(has_fields.then(|| "--no-other-fields".to_owned()));
        if self.is_blank {
            proposal.description.clear();
        }
        proposal
    }
}

pub(super) fn wants_of(option: &'static str, columns: &[Column]) -> Vec<Want> {
    let kind = if option == ROW { Kind::Any } else { Kind::Key };
    columns.iter().map(|column| Want::given(option, column, kind.clone())).collect()
}

/// The fields of all the objects that can be seen, in the order in which they first come.
fn all_fields(source: Source) -> Result<Vec<Column>> {
    let mut names = Vec::new();
    source.scan(|line| {
        let found = field_names(&line).unwrap_or_default();
        if !names.starts_with(&found) {
            names = names.drain(..).chain(found).unique().collect();
        }
        true
    })?;
    Ok(names.into_iter().map(Column::Name).collect())
}

/// The cells in the widest row that can be seen, which are at least those that a job names.
fn most_cells(layout: &Layout, source: Source) -> Result<usize> {
    let mut rows = Rows::new(layout.clone(), true);
    let named = (0..layout.wants.len()).map(|want| layout.cell_of(want) + 1);
    let mut most = named.max().unwrap_or(1);
    source.scan(|line| {
        // A bad row is the mapper's to report.
        if let Ok(Some(row)) = rows.cut(line) {
            most = most.max(row.reach());
        }
        true
    })?;
    Ok(most)
}
