//! Times, spelled so that their byte order is their order in time.
//!
//! A number becomes a letter that counts its whole digits, then those digits: 9 is `a9` and 10.5 is
//! `b10.5`. A negative one counts down from `Z` and has its digits taken from nine: -10.5 is
//! `Y89.4~`. A date is a mark and its seconds since 1970. Unless the time was written as just those
//! digits, a space and the time as given follow.

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use jiff::civil::{self, Date};
use jiff::tz::TimeZone;

use super::date::{Clock, DateOrder, Day, MOST_DECIMALS, Moment, Zone};
use super::digits::is_plain_digits;
use super::{Decimal, NumberStyle};
use crate::task::{Field, Text};

/// Longer numbers have the last letter, and their length in three digits.
const LETTERS: usize = 26;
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
}

fn zone(name: &str) -> Result<TimeZone> {
    Ok(jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(name)?)
}

/// What a time is. Times of different kinds have no order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
enum Kind {
    Number,
    TimeOfDay = b':',
    Instant = b'=',
    LocalDate = b'@',
}

impl Kind {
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
    meaning: Option<(Kind, Decimal)>,
}

impl<'a> Time<'a> {
    /// A shortcut for the commonest time, a whole number. It does not hold under `--time-format`.
    #[inline(always)]
    pub(crate) fn of_digits(given: Text<'a>) -> Option<Self> {
        is_plain_digits(given).then_some(Self { given, meaning: None })
    }

    /// Reads a number, a date, a time of day, or a date and time.
    pub(crate) fn read(
        given: Text<'a>,
        numbers: NumberStyle,
        options: &TimeOptions,
    ) -> Result<Self> {
        match Self::of_digits(given).filter(|_| options.time_format.is_none()) {
            Some(time) => Ok(time),
            None => Ok(Self { given, meaning: Some(meaning(given, numbers, options)?) }),
        }
    }
}

#[inline]
fn meaning(given: Text, numbers: NumberStyle, options: &TimeOptions) -> Result<(Kind, Decimal)> {
    let moment = if let Some(format) = &options.time_format {
        let moment = Moment::with_format(&given, format);
        Some(
            moment
                .map_err(|why| anyhow!("{given:?} does not fit --time-format {format}: {why}"))?,
        )
    } else if let Some(number) = numbers.read_short(given) {
        return Ok((Kind::Number, number));
    } else {
        Moment::parse(&given)
    };
    let Some(Moment { day, clock, zone }) = moment else {
        return numbers.read(given).map(|number| (Kind::Number, number)).map_err(|error| {
            let unknown = "is not a number, a date or a time; --time-format reads other forms";
            if super::number::is_number(&given) { error } else { anyhow!("{given:?} {unknown}") }
        });
    };
    let date = day.map(|day| settled(day, options.date_order, given)).transpose()?;
    let (kind, offset) = match (date, zone, options.time_zone.as_ref()) {
        (None, ..) => (Kind::TimeOfDay, 0),
        (_, Some(Zone::Offset(offset)), _) => (Kind::Instant, offset),
        (Some(date), Some(Zone::Named(name)), zone) => (
            Kind::Instant,
            offset_by_name(str::from_utf8(name)?, zone, local(date, clock)?, given)?,
        ),
        (Some(date), None, Some(zone)) => {
            (Kind::Instant, offset_in(zone, local(date, clock)?, given)?)
        }
        (_, None, None) => (Kind::LocalDate, 0),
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

fn write_respelled(kind: Kind, number: &Decimal, given: Text, line: &mut Vec<u8>) {
    if kind != Kind::Number {
        line.push(kind as u8);
    }
    let start = line.len();
    write_sortable(number, line);
    if !(kind == Kind::Number && matches!(line[start], b'a'..=b'y') && line[start + 1..] == *given)
    {
        line.push(b' ');
        given.write(line);
    }
}

/// Writes a number so that byte order is the order of numbers.
pub fn write_sortable(number: &Decimal, line: &mut Vec<u8>) {
    let start = line.len();
    line.push(0);
    number.write_size(line);
    let whole_digits = line[start + 1..].iter().take_while(|&&byte| byte != b'.').count();
    let letter = whole_digits.min(LETTERS) as u8 - 1;
    if whole_digits >= LETTERS {
        line.splice(start + 1..start + 1, format!("{whole_digits:03}").into_bytes());
    }
    if !number.is_negative() {
        line[start] = b'a' + letter;
        return;
    }
    line[start] = b'Z' - letter;
    for digit in line[start + 1..].iter_mut().filter(|byte| **byte != b'.') {
        *digit = b'9' - (*digit - b'0');
    }
    // It sorts after every digit, so that -1 follows -1.5.
    line.push(b'~');
}

/// Turns one key's readings, in their order, back into what the user gave.
#[derive(Default)]
pub struct Timeline {
    first: Option<(Kind, String)>,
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
        let kind = Kind::of(reading);
        if self.first.as_ref().is_none_or(|(first, _)| *first != kind) {
            self.start(kind, given.detached().first_fields(1))?;
        }
        Ok(given)
    }

    #[inline(never)]
    fn start(&mut self, kind: Kind, given: Text) -> Result<()> {
        let Some((earlier_kind, earlier)) = self.first.replace((kind, given.to_string())) else {
            return Ok(());
        };
        ensure!(
            (earlier_kind, kind) != (Kind::Instant, Kind::LocalDate),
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
