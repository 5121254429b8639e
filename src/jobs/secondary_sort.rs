//! `mrp secondary-sort`.

use anyhow::Result;

use super::reading::{date_order, settle_tables};
use crate::driver::{Job, Run, Script, Variable};
use crate::table::{ColumnOptions, KeyedLayout, SecondarySortOptions, TimeOptions};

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
    const VARIABLES: &[Variable] = &[
        Variable::of::<ColumnOptions>("COLUMN_OPTIONS"),
        Variable::of::<TimeOptions>("TIME_OPTIONS"),
    ];

    fn script(&self) -> Script {
        Script::BuiltIn(include_str!("../../scripts/secondary-sort.sh"))
    }

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let SecondarySortOptions { columns, time, dates, layout, .. } = &self.options;
        settle_tables(run, |file, head| {
            let keyed = KeyedLayout::of_readings(columns, time.given(), layout, Some(head))?;
            let mut options = keyed.options();
            if dates.date_order.is_none() {
                let order = date_order(file, keyed.clone())?;
                options.extend(order.map(|order| format!("--date-order={order:?}").to_lowercase()));
            }
            Ok((options, keyed.layout))
        })
    }
}
