use num_bigint::BigInt;

use super::random_text;
use crate::input::DecimalMark::{Comma, Point};
use crate::input::values::{Decimal, NumberStyle};
use crate::task::Text;

fn decimal(text: &str) -> Decimal {
    Text::from(text).parse().unwrap()
}

#[test]
fn a_decimal_reads_and_rounds_as_the_standard_library_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = [
        "0",
        "1",
        "5",
        "9",
        "73",
        "00",
        "4503599627370497",
        ".",
        ".",
        "-",
        "+",
        "e",
        ":",
        "/",
        "é",
    ];
    let mut numbers = 0;
    for _ in 0..60_000 {
        let text = random_text(&mut random, &pieces, 7);
        match (Text::from(&text).parse::<Decimal>(), text.parse::<f64>()) {
            (Ok(ours), theirs) => {
                assert_eq!(Ok(ours.to_f64()), theirs, "{text}");
                assert_eq!(decimal(&ours.to_string()), ours, "{text}");
                numbers += 1;
            }
            // Only an exponent can pass the limits.
            (Err(_), Ok(theirs)) => assert!(text.contains('e') && !theirs.is_normal(), "{text}"),
            (Err(_), Err(_)) => {}
        }
    }
    assert!(numbers > 10_000);
}

#[test]
fn every_kind_of_float_comes_back_from_its_spelling() {
    let mut random = fastrand::Rng::with_seed(2);
    let random_floats = (0..2000).map(|round| f64::from_bits(random.u64(..) >> (round % 2 * 12)));
    for float in random_floats.chain([5e-324, f64::MAX, f64::MIN]).filter(|x| x.is_finite()) {
        let style = NumberStyle::new(None, false);
        for spelling in [format!("{float:e}"), format!("{float:.1074}")] {
            assert_eq!(style.read(Text::from(&spelling)).unwrap().to_f64(), float);
        }
    }
}

#[test]
fn sums_and_order_are_those_of_big_integers() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let (mut sum, mut plain) = (Decimal::default(), BigInt::ZERO);
        let widest = random.u32(1..60);
        for _ in 0..20 {
            let (units, scale) = (random.i128(..) >> random.u32(..128), random.u32(..widest));
            let term = BigInt::from(units) * BigInt::from(10).pow(60 - scale);
            assert_eq!(sum.cmp(&Decimal::new(units, scale)), plain.cmp(&term));
            sum += &Decimal::new(units, scale);
            plain += term;
        }
        assert_eq!(sum.to_string(), decimal(&format!("{plain}e-60")).to_string());
        // A division by 8 ends, so the standard library can round it.
        assert_eq!(Ok(sum.divided_by(8)), format!("{}e-63", plain * 125).parse());
    }
}

#[test]
fn equal_numbers_are_written_alike() {
    let cases =
        [("-0.00", "0"), ("1.50", "1.5"), ("100", "100"), ("1e3", "1000"), ("-.05", "-0.05")];
    for (text, written) in cases {
        assert_eq!(decimal(text).to_string(), written);
    }
}

#[test]
fn numbers_past_the_limits_are_refused() {
    for text in ["1e401", "1e-1101", "1e999999999", &"9".repeat(1 << 20)] {
        let error = Text::from(text).parse::<Decimal>().unwrap_err().to_string();
        assert!(error.contains("may have 400 digits"), "{error}");
    }
    assert!(NumberStyle::new(None, false).read("2e308".into()).is_err());
}

#[test]
fn spreadsheet_spellings_have_their_value() {
    let cases = [
        (Some(Point), "1,234.50", "1234.5"),
        (Some(Point), "1,234", "1234"),
        (Some(Comma), "1,234", "1.234"),
        (Some(Comma), "1.234", "1234"),
        (Some(Comma), "-1.234,5 €", "-1234.5"),
        (Some(Comma), "1,5E+03", "1500"),
        (Some(Comma), "1\u{202f}234,5", "1234.5"),
        (None, "1.234", "1.234"),
        (Some(Comma), "0,125", "0.125"),
        (None, "12,34,567", "1234567"),
        (None, "($1,200.00)", "-1200"),
        (None, "-$3", "-3"),
        (None, "$-3", "-3"),
        (None, "−3", "-3"),
        (None, "12.5 %", "0.125"),
        (None, " +7 ", "7"),
    ];
    for (mark, cell, value) in cases {
        let read = NumberStyle::new(mark, false).read(cell.into());
        assert_eq!(read.unwrap().to_string(), value, "{cell}");
    }
}

#[test]
fn doubtful_numbers_are_refused() {
    let cases = [
        (None, false, "1,234", "--decimal"),
        (None, false, "0,125", "--decimal comma"),
        (None, true, "1.234", "--decimal"),
        (Some(Point), false, "1,5", "--decimal"),
        (Some(Comma), true, "1.5", "--decimal"),
        (None, false, "1,2,3", "not a number"),
        (None, false, "12 3", "not a number"),
        (None, false, "--3", "not a number"),
        (None, false, "nan", "not a number"),
        (None, false, "inf", "not a number"),
        (None, false, "-", "not a number"),
    ];
    for (mark, has_semicolons, cell, message) in cases {
        let error = NumberStyle::new(mark, has_semicolons).read(cell.into()).unwrap_err();
        assert!(error.to_string().contains(message), "{cell}: {error}");
    }
}
