//! Names spelled so that their byte order is the order in which `components` picks the smallest:
//! whole numbers by value, then all other names by their bytes.
//!
//! A number starts with a letter for its length, so `7` is `A7` and `10` is `B10`. Leading zeros
//! move to the end. A negative number counts its length down from `@`, and has each digit d as
//! 9 − d. Any other name follows a `~`.

use std::borrow::Cow;

use anyhow::{Result, bail};

use super::blocks::{Id, Nodes};

const MOST_DIGITS: usize = 30;
const NO_DIGITS: u8 = b'@';
const TEXT: u8 = b'~';

/// The label of a name as the user wrote it.
pub fn label(name: &[u8]) -> Cow<'_, [u8]> {
    let (is_negative, digits) = name.strip_prefix(b"-").map_or((false, name), |rest| (true, rest));
    if !(1..=MOST_DIGITS).contains(&digits.len()) || !digits.iter().all(u8::is_ascii_digit) {
        return [&[TEXT], name].concat().into();
    }
    let padding = digits[..digits.len() - 1].iter().take_while(|&&digit| digit == b'0').count();
    let (zeros, digits) = digits.split_at(padding);
    let len = digits.len() as u8;
    let mut label =
        [&[if is_negative { NO_DIGITS - len } else { NO_DIGITS + len }], digits, zeros].concat();
    if is_negative {
        mirror(&mut label[1..=digits.len()]);
    }
    label.into()
}

/// Whether the node `a` of a block has a smaller label than `b`.
#[inline]
pub fn is_smaller(nodes: &Nodes, a: Id, b: Id) -> bool {
    if nodes.are_small_numbers(a, b) {
        return a < b;
    }
    label(&nodes.name(a).bytes()) < label(&nodes.name(b).bytes())
}

/// The name that [`label`] was given.
pub fn name(label: &[u8]) -> Result<Cow<'_, [u8]>> {
    let (kind, rest) = label.split_first().map_or((NO_DIGITS, label), |(&kind, rest)| (kind, rest));
    if kind == TEXT {
        return Ok(rest.into());
    }
    let len = usize::from(kind.abs_diff(NO_DIGITS));
    if len == 0 || len > rest.len() || !rest.iter().all(u8::is_ascii_digit) {
        bail!("this is not a node as components_map spells it");
    }
    let (digits, zeros) = rest.split_at(len);
    if kind > NO_DIGITS {
        return Ok(if zeros.is_empty() { digits.into() } else { [zeros, digits].concat().into() });
    }
    let mut name = [b"-", zeros, digits].concat();
    mirror(&mut name[1 + zeros.len()..]);
    Ok(name.into())
}

fn mirror(digits: &mut [u8]) {
    digits.iter_mut().for_each(|digit| *digit = b'0' + (b'9' - *digit));
}

#[test]
fn labels_sort_numbers_by_value_before_other_names_and_come_back() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut word =
        || (0..random.usize(1..6)).map(|_| b"--00129a "[random.usize(..9)] as char).collect();
    for _ in 0..20_000 {
        let [a, b]: [String; 2] = [word(), word()];
        assert_eq!(name(&label(a.as_bytes())).unwrap(), a.as_bytes());
        let expected = match (a.parse::<i64>(), b.parse::<i64>()) {
            (Ok(a), Ok(b)) if a == b => continue,
            (Ok(a), Ok(b)) => a < b,
            (Err(_), Err(_)) => a < b,
            (a, _) => a.is_ok(),
        };
        assert_eq!(label(a.as_bytes()) < label(b.as_bytes()), expected, "{a:?} {b:?}");
    }
}
