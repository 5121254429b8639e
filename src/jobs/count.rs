//! `mrp count` and `mrp distinct`.

use anyhow::Result;

use super::CombinerOption;
use super::reading::{common_names, settle_together};
use crate::driver::{Job, Run, Variable};
use crate::input::{Column, RowOptions, Selection};
use crate::task::CombineOptions;

/// The options of `count_map`.
#[derive(clap::Args, Clone)]
pub struct MapOptions {
    /// The columns that make up the key [default: the whole row]
    #[arg(long, value_name = "COL,COL", value_delimiter = ',')]
    pub by: Vec<Column>,
    #[command(flatten)]
    pub rows: RowOptions,
    #[command(flatten)]
    pub combine: CombineOptions,
}

impl MapOptions {
    /// The result has the key's columns, and then `more`.
    fn prepare(&self, more: &'static [&str], run: &mut Run) -> Result<()> {
        let (Self { by, rows, .. }, least_fields) = (self.clone(), self.by.len().max(1));
        let propose = move |_: &_, source: crate::input::Source| {
            let table = Selection::of_keys(&by, &rows, source)?;
            Ok((table.proposal(), (!table.is_blank).then(|| table.names_of(table.key_cells()))))
        };
        let has_whole_rows = self.by.is_empty();
        settle_together(run, &self.rows.layout, propose, move |run, names| {
            let mut names = common_names(run.inputs.iter().zip(names), has_whole_rows)?;
            names.resize(names.len().max(least_fields), String::new());
            run.variables.set("KEY_FIELDS", names.len());
            run.variables.set("RANKED_FIELD", names.len() + 1);
            run.result.name_cells(names.into_iter().chain(more.iter().map(|&name| name.into())));
            Ok(())
        })
    }
}

/// Count the rows of a table by some of its columns: key→rows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp count orders.csv --by country,product --top 10")]
pub struct Count {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    combiner: CombinerOption,
}

impl Job for Count {
    const SCRIPT: &str = include_str!("../../scripts/count.sh");
    const VARIABLES: &[Variable] = &[Variable::of::<CombineOptions>("COMBINE_OPTIONS")];
    const RANKED_FIELD: Option<usize> = Some(2);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        self.map.prepare(&["rows"], run)
    }
}

/// List each different row of a table once
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mrp distinct orders.csv --by customer,product")]
pub struct Distinct {
    #[command(flatten)]
    map: MapOptions,
}

impl Job for Distinct {
    const SCRIPT: &str = include_str!("../../scripts/distinct.sh");
    const VARIABLES: &[Variable] = &[Variable::of::<CombineOptions>("COMBINE_OPTIONS")];

    fn prepare(&self, run: &mut Run) -> Result<()> {
        self.map.prepare(&[], run)
    }
}
