//! The rows of one key that a reducer must hold.

use std::fs::File;
use std::io::{Seek, Write};

use anyhow::{Context, Result};

use crate::task::{Field, Input, Text, fail};

/// Few keys have more, and reading them again costs no more than writing their pairs.
const MOST_BYTES_IN_MEMORY: usize = if cfg!(test) { 100 } else { 8 << 20 };

const FILE: &str = "the temporary file for the rows of a frequent key";

/// A list of rows that moves to a nameless file as it grows, so that any key fits.
#[derive(Default)]
pub struct HeldRows {
    /// The latest rows, each with a line feed.
    latest: Vec<u8>,
    earlier: Option<File>,
}

impl HeldRows {
    /// Drops the rows.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.latest.clear();
        self.earlier = None;
    }

    /// Whether it holds no row.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.latest.is_empty()
    }

    /// Adds a copy of `row`. All are added before any is read.
    #[inline(always)]
    pub fn push(&mut self, row: Text) {
        if self.latest.len() > MOST_BYTES_IN_MEMORY {
            self.spill().context(FILE).unwrap_or_else(|error| fail(error));
        }
        row.write(&mut self.latest);
        self.latest.push(b'\n');
    }

    #[cold]
    fn spill(&mut self) -> Result<()> {
        let file = match &mut self.earlier {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(crate::system::temp_folder())?),
        };
        file.write_all(&self.latest)?;
        self.latest.clear();
        Ok(())
    }

    /// Hands each row to `take`.
    #[inline(always)]
    pub fn each(&self, mut take: impl FnMut(Text)) {
        if let Some(file) = &self.earlier {
            each_in_file(file, &mut take).context(FILE).unwrap_or_else(|error| fail(error));
        }
        if let Some(rows) = self.latest.len().checked_sub(1) {
            Text::within(&self.latest, 0..rows).split(b'\n').for_each(take);
        }
    }
}

#[cold]
fn each_in_file(mut file: &File, take: &mut dyn FnMut(Text)) -> Result<()> {
    file.rewind()?;
    let mut rows = Input::verbatim(file.try_clone()?);
    while rows.next_block()? {
        rows.lines().for_each(&mut *take);
    }
    Ok(())
}

#[test]
fn rows_that_outgrow_the_memory_come_back_as_often_as_they_are_asked_for() {
    let mut held = HeldRows::default();
    for count in [500, 0, 3] {
        let rows = Vec::from_iter((0..count).map(|row| "ab\t".repeat(row % 4)));
        held.clear();
        rows.iter().for_each(|row| held.push(row.into()));
        assert!(held.latest.len() < 2 * MOST_BYTES_IN_MEMORY && held.is_empty() == (count == 0));
        for _ in 0..2 {
            let mut found = Vec::new();
            held.each(|row| found.push(row.to_string()));
            assert_eq!(found, rows);
        }
    }
}
