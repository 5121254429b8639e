//! From a mapper's lines to keys with their numbers, or to readings.

use std::mem::ManuallyDrop;

use anyhow::{Result, anyhow};

use super::picker::Picker;
use super::{ColumnOptions, Keyed, ReadingOptions};
use crate::input::values::{Missing, NumberStyle, PlainNumbers, is_number};
use crate::input::{Decimal, LayoutOptions, Source, Time, TimeOptions};
use crate::task::{Input, Output, Split, Text};

/// Reads a key and an exact number from each row.
pub struct Numbers {
    picker: Picker<2>,
    missing: Missing,
    style: NumberStyle,
    /// For each line of the block, its value if that is a plain number.
    plain: PlainNumbers,
}

impl Numbers {
    /// For the split of a mapper.
    pub fn new(columns: &ColumnOptions, layout: &LayoutOptions, split: &Split) -> Result<Self> {
        let keyed = Keyed::of_numbers(columns, layout, Source::of_head(split.head()))?;
        let (missing, style) = (Missing::new(&columns.missing), keyed.layout.numbers());
        let picker = Picker::new(keyed, split.head().is_some());
        Ok(Self { picker, missing, style, plain: PlainNumbers::default() })
    }

    /// Does most of the work for a block at once, if each of its lines is then [read](Self::read).
    pub fn look_ahead(&mut self, block: &Input) {
        let Self { picker, missing, style, plain } = self;
        picker.look_ahead(block);
        plain.read(block.block(), || picker.last_fields(block), style.mark_byte());
        if style.doubtful_decimals().is_some() || missing.has_numbers() {
            plain.forget(|units, scale| {
                Some(scale) == style.doubtful_decimals()
                    || missing.has_number(&Decimal::new(units.into(), scale))
            });
        }
    }

    /// Hands the key and the number to `take`, unless the line is not data or the number is missing.
    #[inline(always)]
    pub fn read<'a>(
        &'a mut self,
        line: Text<'a>,
        mut take: impl FnMut(Text<'a>, &Decimal),
    ) -> Result<()> {
        // With a call of its own, each usual kind of row stays in the processor's registers.
        if let Some((index, [key, value])) = self.picker.next_usual(line) {
            if let Some((units, scale)) = self.plain.get(index) {
                take(key, &ManuallyDrop::new(Decimal::new(units.into(), scale)));
                return Ok(());
            }
            if self.missing.is_default()
                && let Ok(number) = self.style.read_rest(value.detached())
            {
                take(key, &number);
                return Ok(());
            }
        }
        if let Some((key, number)) = self.read_any(line.detached())? {
            take(key, &number);
        }
        Ok(())
    }

    #[inline(never)]
    fn read_any<'a>(&'a mut self, line: Text<'a>) -> Result<Option<(Text<'a>, Decimal)>> {
        let Some([key, value]) = self.picker.pick(line)? else {
            return Ok(None);
        };
        let number = match self.style.read_short(value) {
            Some(number) => Some(number),
            None if value.trim_ascii().is_empty() || self.missing.has_word(value) => None,
            None => Some(self.style.read(value).map_err(|error| with_hint(error, value))?),
        };
        let number = number.filter(|number| !self.missing.has_number(number));
        if number.is_none() {
            self.missing.rows += 1;
        }
        Ok(number.map(|number| (key, number)))
    }

    /// Call it after the last line.
    pub fn finish(&self, out: &mut Output) -> Result<()> {
        self.missing.report(out);
        self.picker.rows.finish()
    }
}

#[cold]
fn with_hint(error: anyhow::Error, cell: Text) -> anyhow::Error {
    if is_number(&cell) { error } else { anyhow!("{error} (--missing names what stands for none)") }
}

/// Reads a key, a time and a value from each row.
pub struct Readings {
    picker: Picker<3>,
    missing: Missing,
    style: NumberStyle,
    times: TimeOptions,
}

impl Readings {
    /// For the split of a mapper.
    pub fn new(options: ReadingOptions, split: &Split) -> Result<Self> {
        let keyed = Keyed::of_readings(&options, Source::of_head(split.head()))?;
        let (columns, times) =
            (options.columns, TimeOptions { date_order: keyed.date_order, ..options.dates });
        let (missing, style) = (Missing::new(&columns.missing), keyed.layout.numbers());
        Ok(Self { picker: Picker::new(keyed, split.head().is_some()), missing, style, times })
    }

    /// Does most of the work for a block at once, if each of its lines is then [read](Self::read).
    pub fn look_ahead(&mut self, block: &Input) {
        self.picker.look_ahead(block);
    }

    /// Hands the three to `take`, unless the line is not data or the time is missing.
    #[inline(always)]
    pub fn read<'a>(
        &'a mut self,
        line: Text<'a>,
        mut take: impl FnMut(Text<'a>, Time<'a>, Text<'a>),
    ) -> Result<()> {
        if let Some((_, [key, time, value])) = self.picker.next_usual(line)
            && self.missing.is_default()
            && line[0] != b'#'
        {
            match Time::of_usual(time, &self.times) {
                Some(time) => take(key, time, value),
                None => {
                    take(key, Time::read_unusual(time.detached(), self.style, &self.times)?, value)
                }
            }
        } else if let Some((key, time, value)) = self.read_any(line.detached())? {
            take(key, time, value);
        }
        Ok(())
    }

    #[inline(never)]
    fn read_any<'a>(
        &'a mut self,
        line: Text<'a>,
    ) -> Result<Option<(Text<'a>, Time<'a>, Text<'a>)>> {
        let Some([key, time, value]) = self.picker.pick(line)? else {
            return Ok(None);
        };
        let Self { missing, style, .. } = self;
        // A number that marks a missing value, such as 0, may well be a real time.
        let is_named =
            || missing.has_word(time) && !is_number(&time) || missing.holds(value, *style);
        if time.is_empty() || (!missing.is_default() && is_named()) {
            missing.rows += 1;
            return Ok(None);
        }
        Ok(Some((key, Time::read(time, *style, &self.times)?, value)))
    }

    /// Call it after the last line.
    pub fn finish(&self, out: &mut Output) -> Result<()> {
        self.missing.report(out);
        self.picker.rows.finish()
    }
}
