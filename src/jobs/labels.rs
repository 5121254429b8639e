//! `--labels`, the last step of any job whose result names nodes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::driver::{InputFile, Run};
use crate::input::LabelOptions;

const SHIPPED_LABELS: &str = "mrp-labels";

/// The options of `relabel_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    /// A file of id→name lines
    #[arg(long, value_name = "FILE")]
    pub names: PathBuf,
    /// The fields, from 1, that are not nodes
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub keep: Vec<usize>,
}

/// Checks the table, and has the script's `result` apply it to all but the `numbers` fields.
pub(super) fn prepare(options: &LabelOptions, numbers: &[usize], run: &mut Run) -> Result<()> {
    let Some(path) = &options.labels else { return Ok(()) };
    let name = path.display().to_string();
    // Read once, since it may be a pipe.
    let copy =
        run.scratch(&format!("labels-{}", path.file_name().unwrap_or_default().display()))?;
    let read = || {
        std::io::copy(&mut std::fs::File::open(path)?, &mut std::fs::File::create(&copy)?)?;
        let file = InputFile::new(&name, copy.clone());
        options.read(&file.head(0)?, file.lines()?)
    };
    let (lines, description) = read().with_context(|| format!("--labels {name}"))?;
    std::fs::remove_file(copy)?;
    run.note(format_args!("{name}: {description}"));
    run.ship(SHIPPED_LABELS, &lines)?;
    let kept = numbers.iter().map(|field| format!(" --keep={field}")).join("");
    run.variables.set("MRP_LABEL_OPTIONS", format!("--names={SHIPPED_LABELS}{kept}"));
    Ok(())
}
