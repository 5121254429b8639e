//! `mrp secondary-sort`.

use anyhow::Result;

use super::reading::settle;
use crate::driver::{Job, Run, Variable};
use crate::input::{ColumnOptions, Keyed, TimeOptions};
use crate::table::SecondarySortOptions;

/// Put each key's readings in order of time: key→time→value
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mrp secondary-sort log.csv --key sensor --time date,hour --value celsius"
)]
pub struct SecondarySort {
    #[command(flatten)]
    options: SecondarySortOptions,
}

impl Job for SecondarySort {
    const SCRIPT: &str = include_str!("../../scripts/secondary-sort.sh");
    const VARIABLES: &[Variable] = &[
        Variable::of::<ColumnOptions>("COLUMN_OPTIONS"),
        Variable::of::<TimeOptions>("TIME_OPTIONS"),
    ];

    fn prepare(&self, run: &mut Run) -> Result<()> {
        run.result.name_cells(["key", "time", "value"].map(String::from));
        let readings = self.options.readings.clone();
        settle(run, &self.options.readings.layout, move |_, source| {
            Ok(Keyed::of_readings(&readings, source)?.proposal())
        })
    }
}
