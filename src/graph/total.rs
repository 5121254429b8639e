//! An exact decimal total in counters, which hold only whole numbers of 64 bits. Each counter takes
//! ten of its digits: `weight` those before the point, `weight e-10` those after it, and so on.

use anyhow::Result;

use crate::input::Decimal;
use crate::task::{Output, Text};

const DIGITS: usize = 10;

/// Adds to the total called `name`. Call it once, when the task closes.
pub fn count(name: &str, amount: &Decimal, out: &mut Output) {
    for (counter, piece) in pieces(name, amount) {
        out.count(counter.leak(), piece);
    }
}

fn pieces(name: &str, amount: &Decimal) -> Vec<(String, i64)> {
    let spelled = amount.to_string();
    let size = spelled.trim_start_matches('-');
    let (whole, decimals) = size.split_once('.').unwrap_or((size, ""));
    let [before, after] = [whole, decimals].map(|digits| digits.len().next_multiple_of(DIGITS));
    let digits = format!("{whole:0>before$}{decimals:0<after$}");
    let sign = if amount.is_negative() { -1 } else { 1 };
    let piece = |(digits, index): (&[u8], usize)| {
        let number = digits.iter().fold(0, |number, digit| 10 * number + i64::from(digit - b'0'));
        match before as isize - (index * DIGITS) as isize {
            0 => Some((name.to_owned(), sign * number)),
            exponent => (number != 0).then(|| (format!("{name} e{exponent}"), sign * number)),
        }
    };
    digits.as_bytes().chunks(DIGITS).zip(1..).filter_map(piece).collect()
}

/// The total called `name`, from the names and values of counters.
pub fn read<'a>(name: &str, counters: impl Iterator<Item = (&'a str, i64)>) -> Result<Decimal> {
    let mut total = Decimal::default();
    for (counter, piece) in counters {
        let suffix = counter.strip_prefix(name);
        let exponent =
            |it: &str| if it.is_empty() { Some(0) } else { it.strip_prefix(" e")?.parse().ok() };
        if let Some::<i32>(exponent) = suffix.and_then(exponent) {
            total += &Text::from(&format!("{piece}e{exponent}")).parse()?;
        }
    }
    Ok(total)
}

#[test]
fn the_pieces_of_several_tasks_add_up_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut number =
            |_| format!("{}e{}", random.i64(..) >> random.u32(..64), random.i32(-50..30));
        let amounts = [0, 1, 2].map(|task| Text::from(&number(task)).parse::<Decimal>().unwrap());
        let mut all: Vec<_> = amounts.iter().flat_map(|amount| pieces("a edge", amount)).collect();
        all.extend([("a".to_owned(), 1), ("a edge ends".to_owned(), 1)]);
        let found = read("a edge", all.iter().map(|(name, piece)| (name.as_str(), *piece)));
        assert_eq!(found.unwrap(), &(&amounts[0] + &amounts[1]) + &amounts[2]);
    }
}
