//! Dates and times of day, as programs and spreadsheets print them.

use bstr::ByteSlice;
use jiff::civil;
use jiff::fmt::strtime::{self, BrokenDownTime};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Attoseconds, which leaves room for any date in 128 bits.
pub(crate) const MOST_DECIMALS: usize = 18;

/// How to read a date such as 01/02/03.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    /// Day, month, year
    Dmy,
    /// Month, day, year
    Mdy,
    /// Year, month, day
    Ymd,
}

impl DateOrder {
    pub(crate) const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];
}

/// A date, a time of day, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment<'a> {
    pub day: Option<Day>,
    pub clock: Clock,
    pub zone: Option<Zone<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Zone<'a> {
    /// Seconds east of UTC.
    Offset(i32),
    /// `Europe/Rome` or `PST`.
    Named(&'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Day {
    Known(civil::Date),
    /// What it is in each of [`DateOrder::ALL`].
    ByOrder([Option<civil::Date>; 3]),
    /// The same for a form in which the day comes first, unless another order is known.
    UsuallyDmy([Option<civil::Date>; 3]),
}

/// Seconds since midnight, and `fraction` × 10^-`decimals` more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    pub seconds: u32,
    pub fraction: u64,
    pub decimals: u32,
    /// It is second 60 of a minute, which `seconds` cannot tell from the next minute's first.
    pub is_leap: bool,
}

impl<'a> Moment<'a> {
    /// `None` unless all of `text` is a real date or time.
    #[inline]
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let text = text.trim_ascii();
        let whole = |form: fn(&mut Cursor<'a>) -> Option<Self>| {
            let mut cursor = Cursor(text);
            form(&mut cursor).filter(|_| cursor.0.is_empty())
        };
        Self::as_in_iso(text)
            .or_else(|| whole(Cursor::date_and_clock))
            .or_else(|| whole(Cursor::as_in_ctime))
            .or_else(|| whole(Cursor::clock_alone))
    }

    /// Reads `text` by a format of `strptime`.
    pub fn with_format(text: &'a [u8], format: &str) -> Result<Self, jiff::Error> {
        let text = text.trim_ascii();
        let mut parts = strtime::parse(format, text)?;
        if let Some(instant) = parts.timestamp() {
            parts = instant.into();
        }
        parts.set_hour(parts.hour().or(Some(0)))?;
        if parts.month().is_some() {
            // A leap year has every day that a date without a year can name.
            parts.set_year(parts.year().or(Some(2000)))?;
            parts.set_day(parts.day().or(Some(1)))?;
        }
        let time = parts.to_time()?;
        let day = match parts.to_date() {
            Err(_) if BrokenDownTime::from(time).to_string(format).is_ok() => None,
            date => Some(Day::Known(date?)),
        };
        // jiff reads second 60 as 59, so this asks whether some `60` stands where the seconds do.
        let is_leap = time.second() == 59
            && text.find_iter("60").any(|at| {
                let changed = [&text[..at], b"00", &text[at + 2..]].concat();
                strtime::parse(format, changed).is_ok_and(|parts| parts.second() == Some(0))
            });
        let seconds = time.duration_since(civil::Time::MIN).as_secs() as u32 + u32::from(is_leap);
        let clock =
            Clock { seconds, fraction: time.subsec_nanosecond() as u64, decimals: 9, is_leap };
        let name =
            parts.iana_time_zone().and_then(|name| text[text.find(name)?..].get(..name.len()));
        let offset = parts.offset().map(|offset| Zone::Offset(offset.seconds()));
        Ok(Self { day, clock, zone: offset.or(name.map(Zone::Named)) })
    }

    /// A shortcut for `2024-01-05 10:30:00`, perhaps with `T` and `Z`.
    #[inline(always)]
    pub fn as_in_iso(text: &[u8]) -> Option<Self> {
        let (start, end) = text.split_first_chunk::<19>()?;
        let pair = |at: usize| {
            let [tens, ones] =
                [start[at], start[at + 1]].map(|digit| u64::from(digit.wrapping_sub(b'0')));
            (tens < 10 && ones < 10).then_some(10 * tens + ones)
        };
        let [hour, minute, second] = [pair(11)?, pair(14)?, pair(17)?];
        let is_usual = [4, 7, 13, 16].map(|at| start[at]) == *b"--::"
            && matches!((start[10], end), (b' ' | b'T', [] | [b'Z']))
            && hour < 24
            && minute < 60
            && second < 60;
        let day = date((100 * pair(0)? + pair(2)?, 4), (pair(5)?, 2), (pair(8)?, 2))
            .filter(|_| is_usual)?;
        let clock =
            Clock { seconds: (3600 * hour + 60 * minute + second) as u32, ..Clock::default() };
        Some(Self { day: Some(Day::Known(day)), clock, zone: end.first().map(|_| Zone::Offset(0)) })
    }
}

/// A number, and how many digits it was written with.
type Digits = (u64, usize);

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn date_and_clock(&mut self) -> Option<Moment<'a>> {
        let text = self.0;
        let day = self.attempt(Self::numeric_date).or_else(|| self.date_with_month_name())?;
        if self.0.is_empty() {
            return Some(Moment { day: Some(day), clock: Clock::default(), zone: None });
        }
        let separators: &[u8] = match self.one_of(b"Tt ,:_")? {
            // In `Jan 5 10:15:00`, 10 is not the year.
            b':' if text[..text.len() - self.0.len()].contains(&b' ') => return None,
            // In ISO 8601, `T10.50` is half past ten.
            b'T' | b't' if self.0.get(5) != Some(&b'.') => b":",
            _ => b":. ",
        };
        self.skip(b"Tt ,_");
        Some(Moment { day: Some(day), clock: self.clock(separators)?, zone: self.zone() })
    }

    /// `Fri Jan  5 10:00:00 2024`, perhaps with a zone before or after the year.
    fn as_in_ctime(&mut self) -> Option<Moment<'a>> {
        self.attempt(|rest| rest.name(&WEEKDAYS));
        let (month, day) = (self.name(&MONTHS)?, self.digits()?);
        self.skip(b" ");
        let (clock, zone) = (self.clock(b":")?, self.zone());
        self.skip(b" ");
        let day = Day::Known(date(self.digits()?, month, day)?);
        Some(Moment { day: Some(day), clock, zone: zone.or_else(|| self.zone()) })
    }

    fn clock_alone(&mut self) -> Option<Moment<'a>> {
        self.0
            .first_chunk::<3>()
            .filter(|start| start.contains(&b':') || self.0.ends_with(b"M"))?;
        Some(Moment { day: None, clock: self.clock(b":")?, zone: None })
    }

    #[inline]
    fn numeric_date(&mut self) -> Option<Day> {
        let first = self.digits()?;
        // Eight digits alone are a number, although before a `T` they are a date.
        if let ((number, 8), [_, ..]) = (first, self.0) {
            let (month, day) = ((number / 100 % 100, 2), (number % 100, 2));
            return date((number / 10_000, 4), month, day).map(Day::Known);
        }
        let separator = self.one_of(b"-/. ")?;
        let second = self.digits()?;
        if self.0.is_empty() && separator != b'.' {
            let (year, month) = if first.1 == 4 { (first, second) } else { (second, first) };
            return date(year, month, (1, 1)).filter(|_| year.1 == 4).map(Day::Known);
        }
        self.one_of(&[separator])?;
        let third = self.digits()?;
        let year_first = date(first, second, third);
        if first.1 == 4 {
            return year_first.map(Day::Known);
        }
        let readings = [date(third, second, first), date(third, first, second), year_first];
        readings.iter().any(Option::is_some).then_some(match readings {
            [Some(_), ..] if separator == b'.' && third.1 == 4 => Day::UsuallyDmy(readings),
            _ => Day::ByOrder(readings),
        })
    }

    /// `Fri, 5 Jan 2024`, `05-Jan-24`, `2024-Jan-05`, `January 5th, 2024` or `Jan 2024`.
    fn date_with_month_name(&mut self) -> Option<Day> {
        self.attempt(|rest| rest.name(&WEEKDAYS));
        let number = |cursor: &mut Self| {
            let digits = cursor.digits()?;
            ["st", "nd", "rd", "th"].iter().any(|ending| cursor.word(ending));
            cursor.skip(b" -/.,");
            Some(digits)
        };
        let before = number(self);
        let month = self.name(&MONTHS)?;
        let found = match before {
            Some(year @ (_, 4)) => date(year, month, self.digits()?),
            Some(first) => {
                let last = self.digits()?;
                let usual = Some(date(last, month, first)?);
                return Some(Day::UsuallyDmy([usual, usual, date(first, month, last).or(usual)]));
            }
            None => match number(self)? {
                year @ (_, 4) => date(year, month, (1, 1)),
                day => date(self.digits()?, month, day),
            },
        };
        found.map(Day::Known)
    }

    #[inline]
    fn clock(&mut self, separators: &[u8]) -> Option<Clock> {
        let first = self.digits()?;
        // One separator serves both parts, since `10:30.50` has a fraction of a minute.
        let separator = self.0.first().copied().filter(|byte| separators.contains(byte));
        let part = |cursor: &mut Self| {
            let is_column = cursor.one_of(separator.as_slice())? == b' ';
            let (number, count) = cursor.digits()?;
            (count == 2 || (count == 1 && is_column)).then_some(number)
        };
        let (mut hour, minute, second) = match first {
            // In `10-15`, 15 is more likely the minute than an offset.
            (_, 1 | 2) if self.0.starts_with(b"-") => return None,
            (hour, 1 | 2) => (hour, self.attempt(part).unwrap_or(0), self.attempt(part)),
            (packed, 4) => (packed / 100, packed % 100, None),
            (packed, 6) => (packed / 10_000, packed / 100 % 100, Some(packed % 100)),
            _ => return None,
        };
        let has_decimals = second.is_some() && self.one_of(b".,").is_some();
        let (fraction, decimals) = if has_decimals { self.digits()? } else { (0, 0) };
        if let Some(hours_past) = self.attempt(Self::half_of_day) {
            hour = (1..=12).contains(&hour).then_some(hour % 12 + hours_past)?;
        }
        // 60 is a leap second, and 24:00 the end of a day.
        let second = second.unwrap_or(0);
        let is_real = (hour < 24 && minute < 60 && second <= 60)
            || (hour, minute, second, fraction) == (24, 0, 0, 0);
        let seconds = (3600 * hour + 60 * minute + second) as u32;
        is_real.then_some(Clock {
            seconds,
            fraction,
            decimals: decimals as u32,
            is_leap: second == 60,
        })
    }

    fn half_of_day(&mut self) -> Option<u64> {
        self.0.first()?;
        let _ = self.skip(b" ") || self.word("\u{202f}") || self.word("\u{a0}");
        let halves = [("am", 0), ("pm", 12), ("a.m.", 0), ("p.m.", 12)];
        let (_, hours) = halves.iter().find(|(name, _)| self.word(name))?;
        (!self.0.first().is_some_and(u8::is_ascii_alphabetic)).then_some(*hours)
    }

    /// An offset, a zone's name, or both, and then the name adds nothing.
    fn zone(&mut self) -> Option<Zone<'a>> {
        self.0.first()?;
        let (offset, name) = (self.attempt(Self::offset), self.attempt(Self::zone_name));
        offset.map(Zone::Offset).or(name.map(Zone::Named))
    }

    fn zone_name(&mut self) -> Option<&'a [u8]> {
        let name = match self.0 {
            [b'[', name @ .., b']'] | [b' ', b'(', name @ .., b')'] => {
                self.0 = &[];
                return Some(name);
            }
            text => text.strip_prefix(b" ")?.split_str(" ").next()?,
        };
        self.0 = &self.0[1 + name.len()..];
        let is_abbreviation = name.len() >= 3 && name.iter().all(u8::is_ascii_uppercase);
        (name.first()?.is_ascii_uppercase() && (is_abbreviation || name.contains(&b'/')))
            .then_some(name)
    }

    /// `Z`, `UTC`, `+02:00` or `GMT-0500`.
    fn offset(&mut self) -> Option<i32> {
        self.skip(b" ");
        let is_utc = ["z", "utc", "gmt"].iter().any(|name| self.word(name));
        let Some(sign) = self.one_of(b"+-") else { return is_utc.then_some(0) };
        let Clock { seconds, .. } = self.clock(b":").filter(|clock| clock.decimals == 0)?;
        Some(if sign == b'-' { -(seconds as i32) } else { seconds as i32 })
    }

    /// The place from 1 of a name that is written with three letters or more.
    fn name(&mut self, names: &[&str]) -> Option<Digits> {
        let len = self.0.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (word, rest) = self.0.split_at(len);
        let is_it = |name: &&str| {
            name.get(..len).is_some_and(|start| start.as_bytes().eq_ignore_ascii_case(word))
        };
        let index = names.iter().position(is_it).filter(|_| len >= 3)?;
        self.0 = rest;
        self.skip(b" -/.,");
        Some((index as u64 + 1, 2))
    }

    #[inline(always)]
    fn digits(&mut self) -> Option<Digits> {
        let (mut number, mut count) = (0, 0);
        while count < MOST_DECIMALS
            && let [digit @ b'0'..=b'9', rest @ ..] = self.0
        {
            (number, count, self.0) = (10 * number + u64::from(digit - b'0'), count + 1, rest);
        }
        (count > 0).then_some((number, count))
    }

    #[inline]
    fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (first, rest) = self.0.split_first()?;
        bytes.iter().find(|&byte| byte == first)?;
        self.0 = rest;
        Some(*first)
    }

    /// Passes over a run of these bytes, and tells whether there was one.
    #[inline]
    fn skip(&mut self, bytes: &[u8]) -> bool {
        std::iter::from_fn(|| self.one_of(bytes)).count() > 0
    }

    #[inline]
    fn word(&mut self, word: &str) -> bool {
        let halves = self.0.split_at_checked(word.len());
        let found = halves.filter(|(start, _)| start.eq_ignore_ascii_case(word.as_bytes()));
        found.inspect(|(_, rest)| self.0 = rest).is_some()
    }

    /// Reads nothing unless `read` succeeds.
    #[inline(always)]
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }
}

/// A year of two digits is one of 1969 to 2068, as in POSIX.
#[inline]
fn date(year: Digits, month: Digits, day: Digits) -> Option<civil::Date> {
    let year = match year {
        (year, 4) => year,
        (year @ 69.., 2) => 1900 + year,
        (year, 2) => 2000 + year,
        _ => return None,
    };
    // Three digits, as in `2024-005`, count the days of the year.
    (month.1 <= 2 && day.1 <= 2).then_some(())?;
    civil::Date::new(year as i16, month.0 as i8, day.0 as i8).ok()
}
