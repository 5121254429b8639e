//! `mrp mean`.

use anyhow::Result;

use super::CombinerOption;
use super::reading::settle;
use crate::driver::{Job, Run, Script, Variable};
use crate::input::{ColumnOptions, Keyed, LayoutOptions};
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
    const VARIABLES: &[Variable] = &[
        Variable::of::<ColumnOptions>("COLUMN_OPTIONS"),
        Variable::of::<MeanOptions>("MEAN_OPTIONS"),
        Variable::of::<CombineOptions>("COMBINE_OPTIONS"),
    ];
    const RANKED_FIELD: Option<usize> = Some(2);

    fn script(&self) -> Script {
        Script::BuiltIn(include_str!("../../scripts/mean.sh"))
    }

    /// The mean or, if that is not asked for, the first figure.
    fn ranked_field(&self) -> Option<usize> {
        Some(2 + self.map.mean.stat.iter().position(|&stat| stat == Stat::Mean).unwrap_or(0))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let (columns, layout) = (self.map.columns.clone(), self.map.layout.clone());
        settle(run, &self.map.layout, move |_, source| {
            Ok(Keyed::of_numbers(&columns, &layout, source)?.proposal())
        })
    }
}
