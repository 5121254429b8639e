//! Any columns of a table, and the whole rows around them: what counting, joining and sorting read.

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::input::cut::field_names;
use crate::input::layout::{Kind, Layout, Want, has_fixed_width};
use crate::input::propose::{Sample, check_first_line, head_lines};
use crate::input::values::is_number;
use crate::input::{Column, LayoutOptions, Proposal, Rows, Separator, Source, Width};
use crate::task::Text;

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

    /// One of the fields that make up a row of JSON Lines; any other field stops the task. May be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "columns", allow_hyphen_values = true)]
    pub field: Vec<String>,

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
        ensure!(
            by.is_empty() || options.columns.is_empty(),
            "give --by or --columns, and not both"
        );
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
        RowOptions { columns, field: fields, layout: options }: &RowOptions,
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
            let mut sample = sample_of(&lines, options, &wants)?;
            sample.find_line_breaks(source, options.skip_lines.unwrap_or(0), false)?;
            // The rule for the first row asks whether its key comes again, and looks at all its cells.
            if !has_fixed_width(&wants) && sample.separator() != Separator::Log {
                wants.extend(wants.is_empty().then(|| Want::new(ROW, None, 1, Kind::Key)));
                wants.push(Want::new(ROW, None, 1, Kind::Any));
            }
            let first = sample.rows.first().map(|row| row.cells.clone());
            let is_header =
                |names: &[String]| first.as_deref() == Some(names) && are_standard(names);
            let mut layout = sample.layout(options, wants, &is_header)?;
            layout.wants.retain(|want| want.is_given);
            (layout, Some(sample))
        };

        let takes_all_fields = keeps_all && layout.dialect.separator == Separator::Json;
        if takes_all_fields {
            let fields = if fields.is_empty() { all_fields(source)? } else { fields.clone() };
            layout.wants.extend(wants_of(ROW, &fields.into_iter().map(Column::Name).collect_vec()));
        } else if keeps_all && layout.width.most == usize::MAX && !layout.picks_cells() {
            layout.width = Width { least: 1, most: most_cells(&layout, source)? };
        }
        find_kinds(&mut layout)?;
        sample.iter().try_for_each(|sample| sample.find_decimal_mark(&mut layout, source))?;
        Ok(Self {
            layout,
            key_option,
            keeps_rows,
            refuses_other_fields: takes_all_fields,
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
        if self.refuses_other_fields {
            // A field's name may hold a comma, or look like a number.
            proposal.options.retain(|option| !option.starts_with("--columns="));
            let fields = self.names_of(self.row_cells()).into_iter();
            proposal.options.extend(fields.map(|field| format!("--field={field}")));
        }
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

/// A job that needs no second column does not show that there is one, so the rows must.
fn sample_of<'a>(
    lines: &'a [Text<'a>],
    options: &LayoutOptions,
    wants: &[Want],
) -> Result<Sample<'a>> {
    let sample = Sample::new(lines, options, wants, Separator::None)?;
    let needs_cells = wants.iter().any(|want| want.column != Column::Number(1));
    let (Some(first), None, false) = (sample.rows.first(), options.separator, needs_cells) else {
        return Ok(sample);
    };
    let has_values = |column| {
        sample
            .rows
            .iter()
            .skip(1)
            .chain(sample.rows.last())
            .all(|row| is_number(row.cell(column).as_bytes()))
    };
    let is_table = sample.rows.iter().all(|row| row.cells.len() == sample.width);
    if sample.separator() == Separator::Spaces && !(is_table && (0..sample.width).any(has_values)) {
        let whole = LayoutOptions { separator: Some(Separator::None), ..options.clone() };
        return Sample::new(lines, &whole, wants, Separator::None);
    }
    let is_lone =
        first.cells.len() == 1 && !first.text.starts_with("sep=") && !first.text.starts_with('#');
    ensure!(
        !(is_lone
            && sample.separator().is_csv()
            && sample.rows.get(1).is_some_and(|next| next.number == first.number + 1)),
        "{} may be a title, or a row of a table with one column: give --skip-lines {}, or --separator none",
        first.shown(),
        first.number
    );
    Ok(sample)
}

/// Whether a first row is a header such as `id,name`, or one that a result file gets.
fn are_standard(names: &[String]) -> bool {
    let is_one_of =
        |name: &String, words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(name));
    names.iter().any(|name| name.starts_with("column_") || is_one_of(name, &["id"]))
        || names.len() > 1
            && names.iter().all(|name| {
                is_one_of(
                    name,
                    &["source", "target", "node", "left", "right", "name", "key", "value"],
                )
            })
}

/// The fields of all the objects that can be seen, in the order in which they first come.
fn all_fields(source: Source) -> Result<Vec<String>> {
    let mut names = Vec::new();
    source.scan(|line| {
        let found = field_names(&line).unwrap_or_default();
        if !names.starts_with(&found) {
            names = names.drain(..).chain(found).unique().collect();
        }
        true
    })?;
    Ok(names)
}

/// The cells in the widest row that can be seen, which are at least those that a job names.
fn most_cells(layout: &Layout, source: Source) -> Result<usize> {
    let mut rows = Rows::new(layout.clone(), true);
    let named = (0..layout.wants.len()).map(|want| layout.cell_of(want) + 1);
    let mut most = named.max().unwrap_or(1);
    source.scan(|line| {
        // A bad row is the mapper's to report.
        if let Ok(Some(row)) = rows.cut(line) {
            // Hadoop ends a line of one cell with a TAB.
            most = most.max(if row.len() > 2 { row.len() } else { row.reach() });
        }
        true
    })?;
    Ok(most)
}
