//! The loops over the rows of a table.
//!
//! A reader hands its row over from several places. Each loop takes it out of there and then calls
//! the executable's closure from one place, which is what gets that closure inlined.

use anyhow::Result;

use super::records::{Numbers, Readings};
use super::{ColumnOptions, ReadingOptions};
use crate::input::{Decimal, LayoutOptions, Time};
use crate::task::{MapTask, Output, Text};

impl MapTask {
    /// Runs `map` for each row of a table, with its key and its number.
    #[inline]
    pub fn each_row(
        &mut self,
        columns: &ColumnOptions,
        layout: &LayoutOptions,
        mut map: impl FnMut(Text, &Decimal, &mut Output),
    ) -> Result<()> {
        let mut numbers = Numbers::new(columns, layout, &self.split()?)?;
        self.read_with(&mut numbers, Numbers::look_ahead, |numbers, line, out| {
            let mut row = None;
            numbers.read(
                line,
                #[inline(always)]
                |key, number| row = Some((key, number.clone())),
            )?;
            if let Some((key, number)) = row {
                map(key, &number, out);
            }
            Ok(())
        })?;
        numbers.finish(self.out())
    }

    /// Runs `map` for each row of a table, with its key, its time and its value.
    #[doc(hidden)]
    #[inline]
    pub fn each_reading(
        &mut self,
        options: ReadingOptions,
        mut map: impl FnMut(Text, &Time, Text, &mut Output),
    ) -> Result<()> {
        let mut readings = Readings::new(options, &self.split()?)?;
        self.read_with(&mut readings, Readings::look_ahead, |readings, line, out| {
            let mut row = None;
            readings.read(
                line,
                #[inline(always)]
                |key, time, value| row = Some((key, time, value)),
            )?;
            if let Some((key, time, value)) = row {
                // Lent, so that the key and the value need not lie in memory beside it.
                map(key, &time, value, out);
            }
            Ok(())
        })?;
        readings.finish(self.out())
    }
}
