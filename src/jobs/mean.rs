//! `mrp mean`.

use anyhow::{Result, ensure};

use super::CombinerOption;
use super::reading::{common_names, settle_together};
use crate::driver::{InputFile, Job, Run, Variable};
use crate::input::{ColumnOptions, Keyed, LayoutOptions, Source, typed};
use crate::table::{MeanOptions, Stat};
use crate::task::CombineOptions;

/// The options of `mean_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub columns: ColumnOptions,
    #[command(flatten)]
    pub mean: MeanOptions,
    #[command(flatten)]
    pub combine: CombineOptions,
    #[command(flatten)]
    pub layout: LayoutOptions,
}

/// Average one column of a table by another: key→mean
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mrp mean sales.csv --key store --value cost --stat count,sum,max"
)]
pub struct Mean {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    combiner: CombinerOption,
}

impl Job for Mean {
    const SCRIPT: &str = include_str!("../../scripts/mean.sh");
    const VARIABLES: &[Variable] = &[
        Variable::of::<ColumnOptions>("COLUMN_OPTIONS"),
        Variable::of::<MeanOptions>("MEAN_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(2);

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let MapOptions { columns, mean, layout, .. } = &self.map;
        ensure!(
            !(mean.needs_all_values() && self.combiner.combiner),
            "median, stddev and distinct are computed from all the values, so they have no combiner"
        );
        let key_fields = columns.key.as_ref().map_or(1, Vec::len);
        run.variables.set("KEY_FIELDS", key_fields);
        run.variables.set("NEEDS_ALL_VALUES", if mean.needs_all_values() { "true" } else { "" });
        if mean.stat.contains(&Stat::Stddev) {
            run.variables.set("MRP_TOP_OPTIONS", "--empty-last");
        }
        // --top ranks by the mean or, if that is not asked for, by the first figure.
        let ranked = mean.stat.iter().position(|&stat| stat == Stat::Mean).unwrap_or(0);
        run.variables.set("RANKED_FIELD", key_fields + 1 + ranked);

        let (columns, options, stats) = (columns.clone(), layout.clone(), mean.stat.clone());
        let propose = move |_: &InputFile, source: Source| {
            let table = Keyed::of_numbers(&columns, &options, source)?;
            Ok((table.proposal(), Some(table.key_names())))
        };
        settle_together(run, layout, propose, move |run, names| {
            let mut names = common_names(run.inputs.iter().zip(names), false)?;
            names.resize(key_fields, String::new());
            if let [only] = &mut names[..]
                && only.is_empty()
            {
                *only = "key".into();
            }
            run.result.name_cells(names.into_iter().chain(stats.iter().map(|&stat| typed(stat))));
            Ok(())
        })
    }
}
