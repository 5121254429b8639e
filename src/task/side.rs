//! Side data: the output of an earlier step, which every task of a later one reads whole.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{Input, Text};

/// Hands `take` each line of the part files in `folder`.
pub(crate) fn side_lines(folder: &Path, mut take: impl FnMut(Text) -> Result<()>) -> Result<()> {
    let mut read = || {
        let names: Vec<_> = folder.read_dir()?.map_ok(|entry| entry.file_name()).try_collect()?;
        for name in
            names.iter().filter(|name| name.as_encoded_bytes().starts_with(b"part-")).sorted()
        {
            let mut lines = Input::verbatim(File::open(folder.join(name))?);
            while lines.next_block()? {
                lines.lines().try_for_each(&mut take)?;
            }
        }
        anyhow::Ok(())
    };
    read().with_context(|| folder.display().to_string())
}
