//! Times, spelled so that their byte order is their order in time.
//!
//! A number has its [sortable spelling](super::sortable). A date is a mark and its seconds since
//! 1970. Unless the time was written as just those digits, a space and the time as given follow.

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use jiff::civil::{self, Date};
use jiff::tz::TimeZone;

use super::date::{Clock, DateOrder, Day, MOST_DECIMALS, Moment, Zone};
use super::digits::is_plain_digits;
use super::{Decimal, NumberStyle, is_number, write_sortable};
use crate::task::{Field, Text};

const EPOCH: Date = civil::date(1970, 1, 1);

/// How dates are read where they do not say.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct TimeOptions {
    /// How to read a date such as 01/02/2024 [default: as the file's other dates show]
    #[arg(long, value_name = "ORDER")]
    pub date_order: Option<DateOrder>,

    /// The zone of dates that have no offset, such as UTC, +02:00 or Europe/Rome
    #[arg(long, value_name = "ZONE", value_parser = zone, allow_hyphen_values = true)]
    pub time_zone: Option<TimeZone>,

    /// The form of every time, as for strptime, such as %Y-%j or '%d%m%Y %H%M'
    #[arg(long, value_name = "FORMAT")]
    pub time_format: Option<String>,
}

impl TimeOptions {
    /// Whether `cell` has the form of a date or a time, even if its order or zone is in doubt.
    pub fn is_time(&self, cell: &[u8]) -> bool {
        match &self.time_format {
            Some(format) => Moment::with_format(cell, format).is_ok(),
            None => Moment::parse(cell).is_some(),
        }
    }

    /// The kind of time that `cell` is, or would be if its order, zone or decimal mark were known.
    pub(crate) fn kind_of(&self, cell: Text) -> Option<TimeKind> {
        match meaning(cell, NumberStyle::new(None, false), self) {
            Ok((kind, _)) => Some(kind),
            Err(_) if is_number(&cell) => Some(TimeKind::Number),
            Err(_) if !self.is_time(&cell) => None,
            Err(_) if self.time_zone.is_some() || Moment::parse(&cell)?.zone.is_some() => {
                Some(TimeKind::Instant)
            }
            Err(_) => Some(TimeKind::LocalDate),
        }
    }
}

impl DateOrder {
    pub(crate) fn as_option(self) -> String {
        format!("--date-order={self:?}").to_lowercase()
    }
}

fn zone(name: &str) -> Result<TimeZone> {
    Ok(jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(name)?)
}

/// What a time is. Times of different kinds have no order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum TimeKind {
    Number,
    TimeOfDay = b':',
    Instant = b'=',
    LocalDate = b'@',
}

impl TimeKind {
    #[inline]
    fn of(sortable: Text) -> Self {
        match sortable.first() {
            Some(b':') => Self::TimeOfDay,
            Some(b'=') => Self::Instant,
            Some(b'@') => Self::LocalDate,
            _ => Self::Number,
        }
    }
}

/// A time on its way into a record: writing it gives its sortable spelling.
pub struct Time<'a> {
    given: Text<'a>,
    /// `None` for plain digits, which need no more work.
    meaning: Option<(TimeKind, Decimal)>,
}

impl<'a> Time<'a> {
    /// A shortcut for the commonest times: a whole number, and `2024-01-05 10:30:00`.
    #[inline(always)]
    pub(crate) fn of_usual(given: Text<'a>, options: &TimeOptions) -> Option<Self> {
        if options.time_format.is_none() && is_plain_digits(given) {
            return Some(Self { given, meaning: None });
        }
        Some(Self { given, meaning: Some(meaning_in_iso(given, options)?) })
    }

    /// Reads a number, a date, a time of day, or a date and time.
    pub(crate) fn read(
        given: Text<'a>,
        numbers: NumberStyle,
        options: &TimeOptions,
    ) -> Result<Self> {
        match Self::of_usual(given, options) {
            Some(time) => Ok(time),
            None => Self::read_unusual(given, numbers, options),
        }
    }

    /// The same, for a time that [`of_usual`](Self::of_usual) has passed over.
    pub(crate) fn read_unusual(
        given: Text<'a>,
        numbers: NumberStyle,
        options: &TimeOptions,
    ) -> Result<Self> {
        Ok(Self { given, meaning: Some(meaning(given, numbers, options)?) })
    }
}

#[inline(always)]
fn meaning_in_iso(given: Text, options: &TimeOptions) -> Option<(TimeKind, Decimal)> {
    let (None, None) = (&options.time_format, &options.time_zone) else { return None };
    let Moment { day: Some(Day::Known(date)), clock, zone } = Moment::as_in_iso(&given)? else {
        return None;
    };
    let kind = if zone.is_some() { TimeKind::Instant } else { TimeKind::LocalDate };
    Some((kind, (date.duration_since(EPOCH).as_secs() + i64::from(clock.seconds)).into()))
}

/// The kind of a time, and the number by which those of that kind are ordered.
#[inline]
pub fn meaning(
    given: Text,
    numbers: NumberStyle,
    options: &TimeOptions,
) -> Result<(TimeKind, Decimal)> {
    let moment = if let Some(format) = &options.time_format {
        let moment = Moment::with_format(&given, format);
        Some(
            moment
                .map_err(|why| anyhow!("{given:?} does not fit --time-format {format}: {why}"))?,
        )
    } else if let Some(number) = numbers.read_short(given) {
        return Ok((TimeKind::Number, number));
    } else {
        Moment::parse(&given)
    };
    let Some(Moment { day, clock, zone }) = moment else {
        return numbers.read(given).map(|number| (TimeKind::Number, number)).map_err(|error| {
            let unknown = "is not a number, a date or a time; --time-format reads other forms";
            if is_number(&given) { error } else { anyhow!("{given:?} {unknown}") }
        });
    };
    let date = day.map(|day| settled(day, options.date_order, given)).transpose()?;
    let (kind, offset) = match (date, zone, options.time_zone.as_ref()) {
        (None, ..) => (TimeKind::TimeOfDay, 0),
        (_, Some(Zone::Offset(offset)), _) => (TimeKind::Instant, offset),
        (Some(date), Some(Zone::Named(name)), zone) => (
            TimeKind::Instant,
            offset_by_name(str::from_utf8(name)?, zone, local(date, clock)?, given)?,
        ),
        (Some(date), None, Some(zone)) => {
            (TimeKind::Instant, offset_in(zone, local(date, clock)?, given)?)
        }
        (_, None, None) => (TimeKind::LocalDate, 0),
    };
    let midnight = date.map_or(0, |date| date.duration_since(EPOCH).as_secs());
    let seconds = i128::from(midnight + i64::from(clock.seconds) - i64::from(offset));
    if clock.is_leap {
        // It is pressed into a gap before the next minute, which is too narrow for other times.
        let before_end = i128::from(clock.fraction) - 10i128.pow(clock.decimals);
        let mut time = Decimal::new(before_end, clock.decimals + MOST_DECIMALS as u32 + 1);
        time += &Decimal::new(seconds, 0);
        return Ok((kind, time));
    }
    let units = seconds * i128::from(10u64.pow(clock.decimals)) + i128::from(clock.fraction);
    Ok((kind, Decimal::new(units, clock.decimals)))
}

fn settled(day: Day, order: Option<DateOrder>, given: Text) -> Result<Date> {
    match (day, order) {
        (Day::Known(date), _) | (Day::UsuallyDmy([Some(date), ..]), None) => Ok(date),
        (Day::ByOrder(readings) | Day::UsuallyDmy(readings), Some(order)) => {
            readings[order as usize].with_context(|| {
                format!("{given:?} is no date in the file's order, which --date-order sets")
            })
        }
        (Day::ByOrder(readings) | Day::UsuallyDmy(readings), None) => {
            match readings.iter().flatten().all_equal_value() {
                Ok(&date) => Ok(date),
                Err(_) => {
                    let choices =
                        DateOrder::ALL.iter().zip(readings).filter_map(|(order, date)| {
                            Some(format!("{} with --date-order {order:?}", date?).to_lowercase())
                        });
                    bail!("{given:?} is {}; give one of them", { choices }.join(" and "))
                }
            }
        }
    }
}

fn local(date: Date, clock: Clock) -> Result<civil::DateTime> {
    let since_midnight = jiff::SignedDuration::from_secs(clock.seconds.into());
    Ok(civil::DateTime::from(date).checked_add(since_midnight)?)
}

/// An abbreviation such as `IST` has several meanings, so it must be one that `zone` uses then.
fn offset_by_name(
    name: &str,
    zone: Option<&TimeZone>,
    local: civil::DateTime,
    given: Text,
) -> Result<i32> {
    if name.contains('/') {
        return offset_in(&TimeZone::get(name)?, local, given);
    }
    let found = zone.and_then(|zone| {
        let time = zone.to_ambiguous_timestamp(local);
        let instants = [time.earlier().ok()?, time.later().ok()?];
        let mut uses = instants.into_iter().map(|instant| zone.to_offset_info(instant));
        uses.find(|used| used.abbreviation() == name).map(|used| used.offset().seconds())
    });
    found.with_context(|| {
        format!("{name} in {given:?} can mean several zones; give a --time-zone that uses it on that day, in the form America/Los_Angeles")
    })
}

fn offset_in(zone: &TimeZone, local: civil::DateTime, given: Text) -> Result<i32> {
    let instant = zone.to_ambiguous_timestamp(local).unambiguous().ok().with_context(|| {
        format!("the clocks of its time zone skip or repeat {given:?}, so it needs its offset")
    })?;
    Ok(zone.to_offset(instant).seconds())
}

impl Field for Time<'_> {
    #[inline(always)]
    fn write(&self, line: &mut Vec<u8>) {
        match &self.meaning {
            Some((kind, number)) => write_respelled(*kind, number, self.given.detached(), line),
            None => {
                line.push(b'a' - 1 + self.given.len() as u8);
                self.given.write(line);
            }
        }
    }
}

fn write_respelled(kind: TimeKind, number: &Decimal, given: Text, line: &mut Vec<u8>) {
    if kind != TimeKind::Number {
        line.push(kind as u8);
    }
    let start = line.len();
    write_sortable(number, false, line);
    if !(kind == TimeKind::Number
        && matches!(line[start], b'a'..=b'y')
        && line[start + 1..] == *given)
    {
        line.push(b' ');
        given.write(line);
    }
}

/// Turns one key's readings, in their order, back into what the user gave.
#[derive(Default)]
pub struct Timeline {
    first: Option<(TimeKind, String)>,
}

impl Timeline {
    /// `sortable time→value` as `time→value`. Fails if the time cannot be compared with those
    /// before it.
    #[inline(always)]
    pub fn as_given<'a>(&mut self, reading: Text<'a>) -> Result<Text<'a>> {
        let start = match reading.first() {
            Some(letter @ b'a'..=b'y')
                if reading.get(usize::from(letter - b'a') + 2) == Some(&b'\t') =>
            {
                1
            }
            _ => start_of_given(reading.detached())?,
        };
        // Hadoop adds a TAB to a line that is all key. A lone TAB ends the time of an empty value.
        let is_padded =
            reading.ends_with(b"\t") && reading.position(b'\t') != Some(reading.len() - 1);
        let given = reading.slice(start..reading.len() - usize::from(is_padded));
        let kind = TimeKind::of(reading);
        if self.first.as_ref().is_none_or(|(first, _)| *first != kind) {
            self.start(kind, given.detached().first_fields(1))?;
        }
        Ok(given)
    }

    #[inline(never)]
    fn start(&mut self, kind: TimeKind, given: Text) -> Result<()> {
        let Some((earlier_kind, earlier)) = self.first.replace((kind, given.to_string())) else {
            return Ok(());
        };
        ensure!(
            (earlier_kind, kind) != (TimeKind::Instant, TimeKind::LocalDate),
            "{earlier:?} has an offset and {given:?} has none; give --time-zone for those without"
        );
        bail!("{earlier:?} and {given:?} have no order: numbers, dates and times of day do not mix")
    }
}

pub(super) fn start_of_given(reading: Text) -> Result<usize> {
    let [time, _] = reading.fields();
    Ok(match (time.position(b' '), time.first()) {
        (Some(space), Some(b':' | b'=' | b'@' | b'A'..=b'Z' | b'a'..=b'z')) => space + 1,
        (None, Some(b'a'..=b'y')) => 1,
        _ => bail!("{time:?} is not a time as secsort_map writes it"),
    })
}

/// The orders that a file's dates leave possible.
pub(crate) struct PossibleOrders([bool; 3]);

impl PossibleOrders {
    pub fn new() -> Self {
        Self([true; 3])
    }

    /// Takes a time into account, and tells whether it is a date whose order could matter.
    pub fn narrow(&mut self, time: &[u8]) -> bool {
        let readings = match Moment::parse(time).and_then(|moment| moment.day) {
            Some(Day::ByOrder(readings)) => readings,
            Some(Day::UsuallyDmy(readings)) if readings[0] != readings[1] => readings,
            _ => return false,
        };
        self.0 = std::array::from_fn(|order| self.0[order] && readings[order].is_some());
        true
    }

    /// The order, once only one is left.
    pub fn only(&self) -> Option<DateOrder> {
        DateOrder::ALL.into_iter().filter(|&order| self.0[order as usize]).exactly_one().ok()
    }
}
