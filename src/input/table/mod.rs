//! A row as a key and a number, as a key, a time and a value, or as a key and its other cells.

mod cells;
mod each_row;
mod order;
mod picker;
mod records;
mod selection;
mod totals;

use anyhow::{Result, ensure};

use super::layout::{Kind, Layout, Want};
use super::propose::{Sample, check_first_line, head_lines};
use super::values::{PossibleOrders, Spellings};
use super::{Column, DateOrder, LayoutOptions, Proposal, Rows, Separator, Source, TimeOptions};
pub(crate) use cells::TableRows;
pub use cells::{Cells, TableRow};
pub use order::{Order, OrderOptions, SortableRow};
pub use selection::{RowOptions, Selection};

/// The key and the value of each row.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct ColumnOptions {
    /// The column to group by: a number from 1, a name, or characters such as c16-19; the mean takes several [default: 1]
    #[arg(long, value_name = "COL", value_parser = column_list)]
    pub key: Option<::std::vec::Vec<Column>>,

    /// Take all rows as one group, called `all`
    #[arg(long, conflicts_with = "key")]
    pub no_key: bool,

    /// The column of values [default: 2, or 3 after a column of times]
    #[arg(long, value_name = "COL")]
    pub value: Option<Column>,

    /// What stands for a missing value besides an empty cell, as in NA,-999
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    missing: Vec<Spellings>,

    /// Under --no-key, take a row that is called Total or Sum as data
    #[arg(long)]
    pub keep_totals: bool,
}

/// The key, the time and the value of each row.
#[derive(clap::Args, Clone, Debug, Default)]
#[expect(missing_docs, reason = "clap would show it as help")]
pub struct ReadingOptions {
    #[command(flatten)]
    pub columns: ColumnOptions,

    /// The column of times, or those of its parts, as in 2,3 [default: 2]
    #[arg(long, value_name = "COL", value_parser = column_list)]
    pub time: Option<::std::vec::Vec<Column>>,

    #[command(flatten)]
    pub dates: TimeOptions,

    #[command(flatten)]
    pub layout: LayoutOptions,
}

fn column_list(list: &str) -> Result<Vec<Column>> {
    list.split(',').map(str::parse).collect()
}

/// A layout whose columns are the key, if there is one, then any times, then the value.
#[derive(Clone)]
pub struct Keyed {
    layout: Layout,
    /// Whether a row that is called Total must stop the task.
    doubts_totals: bool,
    date_order: Option<DateOrder>,
    is_empty: bool,
}

impl Keyed {
    /// For a key and a number. A table of one column, or one whose first column is the value, has
    /// no key.
    pub fn of_numbers(
        columns: &ColumnOptions,
        options: &LayoutOptions,
        source: Source,
    ) -> Result<Self> {
        let value = Want::new("value", columns.value.as_ref(), 2, Kind::Number);
        let mut keyed = Self::new(columns, options, source, vec![value])?;
        if !keyed.has_key() && !columns.keep_totals {
            let is_open = source.head.is_some() && !options.are_complete();
            keyed.doubts_totals = !(is_open && totals::find(&mut keyed.layout, source)?);
        }
        Ok(keyed)
    }

    /// For a key, a time in one column or more, and a value of any kind.
    pub fn of_readings(readings: &ReadingOptions, source: Source) -> Result<Self> {
        let ReadingOptions { columns, time: times, dates, layout: options } = readings;
        ensure!(columns.key.iter().flatten().count() < 2, "the key of readings is one column");
        let first = 2 - usize::from(columns.no_key);
        let time = |given| Want::new("time", given, first, Kind::Time(dates.clone()));
        let mut wants: Vec<_> = times.iter().flatten().map(Some).map(time).collect();
        wants.extend(wants.is_empty().then(|| time(None)));
        // A later part, such as the month in `2024,May,3`, may be a word.
        wants[1..].iter_mut().for_each(|part| part.kind = Kind::Text);
        wants.push(Want::new("value", columns.value.as_ref(), first + wants.len(), Kind::Text));

        let mut keyed = Self::new(columns, options, source, wants)?;
        ensure!(
            keyed.has_key() || columns.no_key,
            "name the key's column with --key, or give --no-key: column 1 holds the time"
        );
        keyed.date_order = dates.date_order;
        if dates.date_order.is_none() && !options.are_complete() {
            keyed.date_order =
                find_date_order(&keyed.layout, &keyed.layout.cells_of("time"), source)?;
        }
        Ok(keyed)
    }

    /// `wants` are the columns that follow the key.
    fn new(
        columns: &ColumnOptions,
        options: &LayoutOptions,
        source: Source,
        mut wants: Vec<Want>,
    ) -> Result<Self> {
        let keyed =
            |layout, is_empty| Self { layout, doubts_totals: false, date_order: None, is_empty };
        let has_no_first_column =
            matches!(wants[0].column, Column::Number(1) | Column::Characters(..));
        if !columns.no_key && (columns.key.is_some() || !has_no_first_column) {
            let key = |given| Want::new("key", given, 1, Kind::Key);
            wants.splice(..0, columns.key.iter().flatten().map(Some).map(key));
            wants.splice(..0, columns.key.is_none().then(|| key(None)));
        }
        if source.head.is_none() || options.are_complete() {
            return Ok(keyed(Layout::stated(options, wants)?, false));
        }

        let lines = head_lines(options, source);
        check_first_line(&lines)?;
        let is_one_number =
            columns.key.is_none() && matches!(wants[..], [.., Want { kind: Kind::Number, .. }]);
        let uncut = if is_one_number { Separator::None } else { Separator::TAB };
        let mut sample = Sample::new(&lines, options, &wants, uncut)?;
        sample.find_line_breaks(source, options.skip_lines.unwrap_or(0), false)?;
        let is_empty = lines.iter().all(|line| line.trim_ascii().is_empty());
        if is_one_number && sample.width == 1 && !sample.rows.is_empty() {
            wants.retain(|want| want.option != "key");
            wants[0].column = columns.value.clone().unwrap_or(Column::Number(1));
        }
        let mut layout = sample.layout(options, wants, &|_| false)?;
        if let [Want { option: "key", is_given: false, column, .. }, next, ..] = &layout.wants[..]
            && *column == next.column
            && !is_empty
        {
            layout.wants.remove(0);
        }
        if let Some(Want { kind: Kind::Text, is_given: false, column: Column::Number(at), .. }) =
            layout.wants.last()
            && let Some(row) =
                sample.rows.first().filter(|_| sample.separator() == Separator::Spaces)
        {
            ensure!(
                sample.width <= *at,
                "{} has more words than a key, a time and a value: give --time and --value",
                row.shown()
            );
        }
        sample.find_decimal_mark(&mut layout, source)?;
        Ok(keyed(layout, is_empty))
    }

    fn has_key(&self) -> bool {
        self.layout.wants[0].option == "key"
    }

    /// What the file calls the columns of the key; empty for those that it does not name.
    pub fn key_names(&self) -> Vec<String> {
        let keys = self.layout.wants.iter().filter(|want| want.option == "key");
        keys.map(|want| self.layout.name_of(&want.column).unwrap_or_default()).collect()
    }

    pub fn proposal(&self) -> Proposal {
        let mut proposal = self.layout.proposal();
        let options = &mut proposal.options;
        options.extend((!self.has_key()).then(|| "--no-key".to_owned()));
        let has_number = self.layout.wants.len() == 1;
        options.extend((has_number && !self.doubts_totals).then(|| "--keep-totals".to_owned()));
        options.extend(self.date_order.map(DateOrder::as_option));
        if self.is_empty {
            proposal.description.clear();
        }
        proposal
    }
}

/// Looks for a date, such as 13/01/2024, that shows how the others in these `cells` are meant.
fn find_date_order(layout: &Layout, cells: &[usize], source: Source) -> Result<Option<DateOrder>> {
    let (mut rows, mut orders) = (Rows::new(layout.clone(), true), PossibleOrders::new());
    let (mut times, mut matters) = (0, false);
    source.scan(|line| {
        // A bad row is the mapper's to report.
        if let Ok(Some(row)) = rows.cut(line) {
            let time =
                bstr::join(" ", cells.iter().map(|&at| row.get(at).unwrap_or_default().bytes()));
            matters |= orders.narrow(&time);
            times += usize::from(!time.trim_ascii().is_empty());
        }
        orders.only().is_none() && (matters || times < 1000)
    })?;
    Ok(orders.only())
}
