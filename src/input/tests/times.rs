use anyhow::Result;
use itertools::Itertools;
use jiff::tz::{Offset, TimeZone};

use super::random_text;
use crate::input::values::{DateOrder, Decimal, NumberStyle, Time, TimeOptions, Timeline};
use crate::task::{Field, Text};

fn sortable(given: &str, options: &TimeOptions) -> Result<String> {
    let mut field = Vec::new();
    Time::read(given.into(), NumberStyle::new(None, false), options)?.write(&mut field);
    assert_eq!(Timeline::default().as_given(Text::from(&field))?.to_string(), given);
    Ok(String::from_utf8(field)?)
}

/// The part of the spelling that stands for the time itself.
fn meaning(given: &str, options: &TimeOptions) -> String {
    let field = sortable(given, options).unwrap_or_else(|error| panic!("{error}"));
    field.split(' ').next().unwrap().to_owned()
}

fn in_order(order: DateOrder) -> TimeOptions {
    TimeOptions { date_order: Some(order), ..Default::default() }
}

fn in_format(format: &str) -> TimeOptions {
    TimeOptions { time_format: Some(format.into()), ..Default::default() }
}

#[test]
fn byte_order_is_the_order_of_numbers() {
    let mut random = fastrand::Rng::with_seed(9);
    let pieces = ["0", "0", "1", "5", "9", "99", "1234567890123", ".", "-", "e1", "e-2"];
    let texts = (0..20_000).map(|_| random_text(&mut random, &pieces, 6));
    let numbers = texts.filter_map(|text| {
        let number: Decimal =
            Text::from(&text).parse().ok().filter(|n: &Decimal| n.to_f64().is_finite())?;
        Some((sortable(&text, &TimeOptions::default()).unwrap() + "\tvalue", number))
    });
    let numbers = numbers.sorted_by(|a, b| a.0.cmp(&b.0)).collect_vec();
    assert!(numbers.len() > 5000);
    for (earlier, later) in numbers.iter().tuple_windows() {
        assert!(earlier.1 <= later.1, "{earlier:?} {later:?}");
    }
}

#[test]
fn dates_mean_what_jiff_printed() {
    let mut random = fastrand::Rng::with_seed(10);
    let formats = [
        "%Y-%m-%dT%H:%M:%S%:z",
        "%Y%m%dT%H%M%S%z",
        "%Y/%m/%d %H:%M:%S %z",
        "%a, %d %b %Y %H:%M:%S %z",
        "%d/%b/%Y:%H:%M:%S %z",
        "%B %-d, %Y %-I:%M:%S %p %:z",
        "%a %b %e %H:%M:%S %Y %z",
        "%a %b %d %Y %H:%M:%S GMT%z (Local Time)",
        "%m.%d.%Y %H.%M.%S %:z",
        "%Y %-m %-d %-H %-M %-S %z",
        "%Y %-m %-d %H:%M:%S %z CET",
        "%-m/%-d/%Y %H:%M:%S%:z",
    ];
    let options = in_order(DateOrder::Mdy);
    for round in 0..5000 {
        let seconds = random.i64(-5_000_000_000..5_000_000_000);
        let zone = TimeZone::fixed(Offset::from_seconds(900 * random.i32(-48..56)).unwrap());
        let time = jiff::Timestamp::from_second(seconds).unwrap().to_zoned_datetime(zone);
        let given = time.strftime(formats[round % formats.len()]).to_string();
        let expected = format!("={}", meaning(&seconds.to_string(), &options));
        assert_eq!(meaning(&given, &options), expected, "{given}");
    }
}

#[test]
fn other_spellings_mean_the_same() {
    let same = [
        (
            "2024-01-05T00:00:00",
            &[
                "2024-1-5",
                "2024 1 5",
                "5 1 2024 0",
                "2024 1 5 0 0 0.0",
                "2024-01-05T00.00.00",
                "5 January 2024",
                "05-Jan-24",
                "Jan. 5th, 2024",
                "2024-Jan-05",
                "5/1/24",
                "5.1.2024",
                "2024-01-04 24:00",
                "5/1/2024 12:00 AM",
            ][..],
        ),
        ("2024-01-01", &["2024-01", "Jan 2024", "01/2024", "2024 1"]),
        (
            "1969-12-31 23:59:59.25Z",
            &[
                "1970-01-01t00:59:59,250+01[Europe/Rome]",
                "31/12/69 23:59:59.25 UTC",
                "1969-12-31 18:59:59.25 America/New_York",
                "1969-12-31 6:59:59.25 PM America/New_York",
                "1970-01-01T00:59:59.25[Europe/Rome]",
            ],
        ),
        ("13:05", &["13:05:00.0", "1:05 pm", "1:05\u{202f}PM"]),
    ];
    let options = in_order(DateOrder::Dmy);
    for (plain, others) in same {
        for other in others {
            assert_eq!(meaning(other, &options), meaning(plain, &options), "{other}");
        }
    }
    assert_eq!(
        meaning("1969-12-31 23:59:59.25Z", &options),
        format!("={}", meaning("-0.75", &options))
    );
}

#[test]
fn doubtful_times_are_refused() {
    let new_york = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").ok();
    let zoned = TimeOptions { time_zone: new_york, ..Default::default() };
    assert_eq!(meaning("2024-07-01 08:00", &zoned), meaning("2024-07-01T12:00Z", &zoned));
    let cases = [
        ("01/02/2024", "2024-02-01 with --date-order dmy and 2024-01-02 with --date-order mdy"),
        ("2024-11-03 01:30", "skip or repeat"),
        ("1,234", "--decimal"),
        ("2023-02-29", "not a number, a date or a time"),
        ("2024-01-05 25:00", "not a number, a date or a time"),
        ("2024-01-05 10:00 IST", "IST in"),
        ("2024-07-05 10:00 EST", "EST in"),
        ("2024-01-05 10:00 Europe/Atlantis", "Europe/Atlantis"),
        ("13:00 PM", "not a number, a date or a time"),
        ("soon", "not a number, a date or a time"),
    ];
    for (given, message) in cases {
        let error = sortable(given, &zoned).unwrap_err().to_string();
        assert!(error.contains(message), "{given}: {error}");
    }
    assert!(sortable("13/01/2024", &in_order(DateOrder::Mdy)).is_err());
}

#[test]
fn forms_that_look_like_others_are_refused() {
    let forms = [
        "2024-005",
        "005/2024",
        "2024-001-05",
        "2024 005",
        "2024-W01-5",
        "2024-01-05T10:30.50",
        "2024-01-05 10:30.50",
        "2024-01-05T10.50",
        "2024-01-05T10.50Z",
        "2024-01-05T1030.5",
        "2024-01-05 10.30:50",
        "2024-01-05 24:00:00.5",
        "2024-01-05_10-15",
        "10:30.50",
        "Jan 5 10:15:00",
        "5 Jan 10:15",
        "2024 1 5 930",
        "2024  5",
        "0:30 PM",
    ];
    for given in forms {
        let error = sortable(given, &TimeOptions::default()).expect_err(given).to_string();
        assert!(error.contains("--time-format"), "{given}: {error}");
        assert!(!TimeOptions::default().is_time(given.as_bytes()), "{given}");
    }
}

#[test]
fn a_leap_second_ends_its_minute() {
    let times = [
        "2016-12-31T23:59:59.999999999+0000",
        "2016-12-31T23:59:60+0000",
        "2017-01-01T05:59:60.25+0600",
        "2016-12-31T23:59:60.5+0000",
        "2017-01-01T00:00:00+0000",
        "2017-01-01T00:00:00.2+0000",
    ];
    for options in [TimeOptions::default(), in_format("%FT%T%.f%z")] {
        let meanings = times.map(|time| meaning(time, &options));
        assert!(meanings.is_sorted_by(|a, b| a < b), "{meanings:?}");
    }
}

#[test]
fn an_abbreviation_is_one_of_the_given_zone() {
    let zoned =
        TimeOptions { time_zone: TimeZone::get("America/Los_Angeles").ok(), ..Default::default() };
    let same = [
        ("2024-11-03 01:30 PDT", "2024-11-03T08:30Z"),
        ("2024-11-03 01:30 PST", "2024-11-03T09:30Z"),
        ("Fri Jan  5 10:00:00 PST 2024", "2024-01-05T18:00Z"),
    ];
    for (given, plain) in same {
        assert_eq!(meaning(given, &zoned), meaning(plain, &zoned), "{given}");
        let error = sortable(given, &TimeOptions::default()).unwrap_err().to_string();
        assert!(error.starts_with('P') && error.contains("--time-zone"), "{error}");
    }
}

#[test]
fn a_given_order_overrules_the_usual_one() {
    let usual = TimeOptions::default();
    assert_eq!(meaning("1.2.2024", &usual), meaning("2024-02-01", &usual));
    assert_eq!(meaning("1.2.2024", &in_order(DateOrder::Mdy)), meaning("2024-01-02", &usual));
    assert_eq!(meaning("24-Jan-05", &usual), meaning("2005-01-24", &usual));
    assert_eq!(meaning("24-Jan-05", &in_order(DateOrder::Ymd)), meaning("2024-01-05", &usual));
}

#[test]
fn a_format_reads_the_other_forms() {
    let cases = [
        ("%Y-%j", "2024-005", "2024-01-05"),
        ("%G-W%V-%u", "2025-W01-1", "2024-12-30"),
        ("%d%m%Y", "13012024", "2024-01-13"),
        ("%m%Y", "022024", "2024-02-01"),
        ("%b %e %T", "Feb 29 10:15:00", "2000-02-29 10:15"),
        ("%M:%S%.f", "10:30.50", "0:10:30.5"),
        ("%s", "86460", "1970-01-02T00:01Z"),
        ("%Q %F %Hh", "Asia/Tokyo 1960-01-05 09h", "1960-01-05T00:00Z"),
    ];
    for (format, given, plain) in cases {
        let options = in_format(format);
        assert_eq!(meaning(given, &options), meaning(plain, &TimeOptions::default()), "{given}");
        assert!(options.is_time(given.as_bytes()) && !options.is_time(b"when"));
    }
    for (format, given) in [("%Y-%j", "17"), ("%Y-%U", "2024-05"), ("%a %R", "Mon 10:00")] {
        let error = sortable(given, &in_format(format)).unwrap_err().to_string();
        assert!(error.contains("does not fit --time-format"), "{error}");
    }
}

#[test]
fn no_jumble_makes_the_reader_panic() {
    let mut random = fastrand::Rng::with_seed(11);
    let pieces = [
        "2024-01-05",
        "1",
        "05",
        "99",
        "9999",
        "999999999999999999",
        "Jan",
        "Fri",
        "-",
        "/",
        ".",
        ":",
        " ",
        "T",
        "Z",
        "+",
        "PM",
        "PST",
        "[",
        "]",
        "60",
        "é",
    ];
    let zoned = TimeOptions { time_zone: Some(TimeZone::UTC), ..in_order(DateOrder::Ymd) };
    let read =
        (0..50_000).filter(|_| sortable(&random_text(&mut random, &pieces, 8), &zoned).is_ok());
    assert!(read.count() > 1000);
}
