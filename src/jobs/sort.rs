//! `mrp sort`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::reading::{common_names, settle_together};
use crate::driver::{InputFile, Job, Run, Variable};
use crate::input::{Order, OrderOptions, Source, TimeOptions};
use crate::task::CombineOptions;

/// Enough for even ranges on some hundreds of reducers, and few enough for every mapper to sort.
const SAMPLED_ROWS: u64 = 10_000;

/// The options of `sample_map`.
#[derive(clap::Args)]
pub struct SampleOptions {
    /// Take one row in so many bytes
    #[arg(long, value_name = "BYTES", default_value = "1")]
    pub every: usize,
    #[command(flatten)]
    pub order: OrderOptions,
}

/// The options of `sort_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    /// The output folder of sample_map [default: all rows go to the first reducer]
    #[arg(long, value_name = "DIR")]
    pub sample: Option<PathBuf>,
    #[command(flatten)]
    pub order: OrderOptions,
}

/// The options of `firsts_map`.
#[derive(clap::Args)]
pub struct FirstsOptions {
    /// How many rows of each group to keep
    #[arg(long, value_name = "K")]
    pub top: usize,
    #[command(flatten)]
    pub combine: CombineOptions,
    #[command(flatten)]
    pub map: MapOptions,
}

/// The options of `sort_reduce`.
#[derive(clap::Args)]
pub struct ReduceOptions {
    /// How many rows of each group to keep [default: all]
    #[arg(long, value_name = "K")]
    pub top: Option<usize>,
}

/// Sort the rows of a table, or keep the first K of each group
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mrp sort orders.csv --by amount:desc,id\n  \
                        mrp sort orders.csv --by amount:desc --top 3 --per product")]
pub struct Sort {
    #[command(flatten)]
    order: OrderOptions,
    /// With --top: MiB that a mapper may use for the rows that it keeps
    #[arg(long, value_name = "MIB", default_value_t = CombineOptions::default().combine_memory)]
    combine_memory: u32,
}

/// The options that the job passes on as they were given.
#[derive(clap::Args)]
#[group(args = ["missing", "time_zone", "time_format"])]
struct PassedOn {
    #[arg(long)]
    missing: bool,
    #[command(flatten)]
    dates: TimeOptions,
}

impl Job for Sort {
    const SCRIPT: &str = include_str!("../../scripts/sort.sh");
    const VARIABLES: &[Variable] = &[Variable::of::<PassedOn>("ORDER_OPTIONS")];
    // The script applies --top itself.
    const RANKED_FIELD: Option<usize> = Some(1);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let has_top = run.options.top.is_some();
        ensure!(
            has_top || self.order.per.is_empty(),
            "--per needs --top K, the rows to keep of each group"
        );
        let bytes: u64 = run.inputs.iter().map(InputFile::bytes).sum::<Result<_>>()?;
        run.variables.set("SAMPLE_EVERY", bytes.div_ceil(SAMPLED_ROWS).max(1));
        run.result.is_concatenated = true;

        let options = self.order.clone();
        let propose = move |_: &InputFile, source: Source| {
            let order = Order::new(&options, source)?;
            let table = &order.selection;
            let names = (!table.is_blank).then(|| table.names_of(table.row_cells()));
            Ok((order.proposal(), (names, order.kinds())))
        };
        let by = self.order.by.clone();
        settle_together(run, &self.order.rows.layout, propose, move |run, found| {
            let (names, kinds): (Vec<_>, Vec<_>) = found.into_iter().unzip();
            let names = common_names(run.inputs.iter().zip(names), true)?;
            run.result.name_cells(names);
            for (index, by) in by.iter().enumerate() {
                let shown = run.inputs.iter().zip(&kinds);
                let shown = shown.filter_map(|(file, kinds)| Some((&file.name, kinds[index]?)));
                if let Some(((a, first), (b, second))) =
                    shown.tuple_windows().find(|(a, b)| a.1 != b.1)
                {
                    bail!(
                        "column {by} sorts as {first} in {a} and as {second} in {b}: give --by {by}:text"
                    );
                }
            }
            Ok(())
        })
    }
}
