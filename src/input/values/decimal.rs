//! Exact decimal numbers, whose sum is the same in any order.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Mul, SubAssign};

use anyhow::{Context, Result, ensure};
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use super::digits::take_digits;
use super::plain;
use crate::task::{Field, Parse, Text};

/// Digits before the point: room for any sum of floating-point numbers.
const MOST_WHOLE_DIGITS: i64 = 400;
/// Digits after it: the smallest floating-point number has 1,074.
const MOST_DECIMALS: i64 = 1100;
/// Any number of this many digits fits an `i128`.
const SMALL_DIGITS: usize = 38;

const POWERS_OF_TEN: [i128; SMALL_DIGITS + 1] = {
    let mut powers = [1; SMALL_DIGITS + 1];
    let mut exponent = 1;
    while exponent <= SMALL_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// A whole number of units of 10^-scale, which grows into a big integer instead of overflowing.
///
/// It reads `-12.50` or `1e-7`, and is written in full with no needless zeros, so that equal
/// numbers are equal bytes.
#[derive(Clone)]
pub struct Decimal(Repr);

#[derive(Clone)]
enum Repr {
    Small { units: Units, scale: u32 },
    Big { units: Box<BigInt>, scale: u32 },
}

/// Aligned to 8 bytes rather than 16, which makes a table of sums a quarter smaller.
#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
struct Units(i128);

impl Decimal {
    /// `units` × 10^-`scale`.
    #[inline]
    pub const fn new(units: i128, scale: u32) -> Self {
        Self(Repr::Small { units: Units(units), scale })
    }

    /// Whether it is below zero.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small { units, .. } => { units.0 }.is_negative(),
            Repr::Big { units, .. } => units.sign() == Sign::Minus,
        }
    }

    /// The nearest floating-point number.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        self.divided_by(1)
    }

    /// The floating-point number nearest to the exact quotient. `divisor` is not zero.
    pub fn divided_by(&self, divisor: u64) -> f64 {
        const EXACT: u128 = 1 << f64::MANTISSA_DIGITS;
        if let Some((units, scale @ ..16)) = self.small() {
            let denominator = u128::from(divisor) * POWERS_OF_TEN[scale as usize] as u128;
            if units.unsigned_abs() <= EXACT && denominator <= EXACT {
                return units as i64 as f64 / denominator as u64 as f64;
            }
        }
        let denominator = BigUint::from(10u8).pow(self.scale()) * divisor;
        let size = nearest_f64(self.big_units(self.scale()).magnitude(), &denominator);
        if self.is_negative() { -size } else { size }
    }

    /// The floating-point number nearest to the square root of its size over both `divisors`.
    pub fn root_of_quotient(&self, divisors: [u64; 2]) -> f64 {
        let denominator = BigUint::from(10u8).pow(self.scale()) * divisors[0] * divisors[1];
        // The root gets more bits than a float has, and a last one that tells if any were lost.
        let bits = denominator.bits() + 64;
        let numerator = self.big_units(self.scale()).magnitude() << (2 * bits);
        let root = (&numerator / &denominator).sqrt();
        let is_inexact = &root * &root * denominator != numerator;
        nearest_f64(&(root * 2u8 + u8::from(is_inexact)), &(BigUint::from(2u8) << bits))
    }

    /// Writes it without its sign.
    #[inline]
    pub(crate) fn write_size(&self, line: &mut Vec<u8>) {
        let mut buffer = itoa::Buffer::new();
        let digits = match self.small().map(|(units, _)| units.unsigned_abs()) {
            Some(0) => return line.push(b'0'),
            Some(units) if units <= u64::MAX.into() => buffer.format(units as u64),
            Some(units) => buffer.format(units),
            None => &self.big_units(self.scale()).magnitude().to_string(),
        };
        let scale = self.scale() as usize;
        let zeros = digits.bytes().rev().take(scale).take_while(|&digit| digit == b'0').count();
        let (digits, scale) = (&digits.as_bytes()[..digits.len() - zeros], scale - zeros);
        let (whole, decimals) = digits.split_at(digits.len().saturating_sub(scale));
        line.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
        if scale > 0 {
            line.push(b'.');
            line.resize(line.len() + scale - decimals.len(), b'0');
            line.extend_from_slice(decimals);
        }
    }

    /// Its units and its scale, if the units fit 64 bits.
    #[inline(always)]
    pub(crate) fn to_i64_units(&self) -> Option<(i64, u32)> {
        let (units, scale) = self.small()?;
        Some((units.try_into().ok()?, scale))
    }

    /// Reads any plain number. `None` if the text is not one; an error if it is past the limits.
    #[inline(always)]
    pub(crate) fn parse_long(text: Text) -> Option<Result<Self>> {
        let is_negative = text.first() == Some(&b'-');
        let mut at = usize::from(is_negative | (text.first() == Some(&b'+')));
        let mut units = 0;
        let whole = at..at + take_digits(text.slice(at..text.len()), &mut units);
        at = whole.end + usize::from(text.get(whole.end) == Some(&b'.'));
        let decimals = at..at + take_digits(text.slice(at..text.len()), &mut units);
        let exponent: i32 = match &text[decimals.end..] {
            _ if whole.is_empty() && decimals.is_empty() => return None,
            [] => 0,
            [b'e' | b'E', exponent @ ..] => str::from_utf8(exponent).ok()?.parse().ok()?,
            _ => return None,
        };
        let scale = decimals.len() as i64 - i64::from(exponent);
        if whole.len() + decimals.len() <= SMALL_DIGITS && (0..=MOST_DECIMALS).contains(&scale) {
            return Some(Ok(Self::new(
                units as i128 * (1 - 2 * i128::from(is_negative)),
                scale as u32,
            )));
        }
        Some(Self::from_digits(is_negative, &[&text[whole], &text[decimals]].concat(), scale))
    }

    fn from_digits(is_negative: bool, digits: &[u8], scale: i64) -> Result<Self> {
        ensure!(
            scale <= MOST_DECIMALS && digits.len() as i64 - scale <= MOST_WHOLE_DIGITS,
            "a number may have {MOST_WHOLE_DIGITS} digits before its point and {MOST_DECIMALS} \
             after it"
        );
        let size = BigInt::parse_bytes(digits, 10).context("a number needs digits")?;
        let size = size * BigInt::from(10).pow((-scale).max(0) as u32);
        Ok(Self::from_big(if is_negative { -size } else { size }, scale.max(0) as u32))
    }

    fn from_big(units: BigInt, scale: u32) -> Self {
        match units.to_i128() {
            Some(units) => Self::new(units, scale),
            None => Self(Repr::Big { units: Box::new(units), scale }),
        }
    }

    #[inline]
    fn small(&self) -> Option<(i128, u32)> {
        match self.0 {
            Repr::Small { units, scale } => Some((units.0, scale)),
            Repr::Big { .. } => None,
        }
    }

    #[inline]
    fn scale(&self) -> u32 {
        let (Repr::Small { scale, .. } | Repr::Big { scale, .. }) = self.0;
        scale
    }

    /// Its units at a scale that is at least its own, if they fit.
    #[inline]
    fn small_units(&self, scale: u32) -> Option<i128> {
        let (units, own) = self.small()?;
        let factor = *POWERS_OF_TEN.get((scale - own) as usize)?;
        match (i64::try_from(units), i64::try_from(factor)) {
            (Ok(units), Ok(factor)) => Some(i128::from(units) * i128::from(factor)),
            _ => units.checked_mul(factor),
        }
    }

    fn big_units(&self, scale: u32) -> BigInt {
        let factor = BigInt::from(10).pow(scale - self.scale());
        match &self.0 {
            Repr::Small { units, .. } => factor * { units.0 },
            Repr::Big { units, .. } => factor * &**units,
        }
    }

    #[inline(never)]
    fn add_slowly(&mut self, other: &Self) {
        let scale = self.scale().max(other.scale());
        let small = || self.small_units(scale)?.checked_add(other.small_units(scale)?);
        *self = match small() {
            Some(units) => Self::new(units, scale),
            None => Self::from_big(self.big_units(scale) + other.big_units(scale), scale),
        };
    }

    /// At least the memory that it holds outside itself.
    #[inline(always)]
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Repr::Small { .. } => 0,
            // The most that the limits allow, which spares every small number a look.
            Repr::Big { .. } => (MOST_WHOLE_DIGITS + MOST_DECIMALS) as usize / 2,
        }
    }
}

/// Divides to 53 bits, or to fewer for a subnormal number, and rounds a half to even.
fn nearest_f64(numerator: &BigUint, denominator: &BigUint) -> f64 {
    const LOWEST_EXPONENT: i64 = -1074;
    let bits = i64::from(f64::MANTISSA_DIGITS);
    let mut exponent = numerator.bits() as i64 - denominator.bits() as i64 - bits;
    loop {
        exponent = exponent.max(LOWEST_EXPONENT);
        let (above, below) = (numerator << (-exponent).max(0), denominator << exponent.max(0));
        let quotient = &above / &below;
        if let Some(mantissa) = quotient.to_u64().filter(|mantissa| mantissa >> bits == 0) {
            let rest = ((above - quotient * &below) << 1u8).cmp(&below);
            let rounds_up = rest.is_gt() || (rest.is_eq() && mantissa % 2 == 1);
            return libm::scalbn((mantissa + u64::from(rounds_up)) as f64, exponent as i32);
        }
        exponent += 1;
    }
}

impl Default for Decimal {
    #[inline]
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl From<i64> for Decimal {
    #[inline]
    fn from(number: i64) -> Self {
        Self::new(number.into(), 0)
    }
}

impl AddAssign<&Decimal> for Decimal {
    #[inline(always)]
    fn add_assign(&mut self, other: &Self) {
        if let Repr::Small { units, scale } = &mut self.0
            && let Some((more, coarser)) = other.small()
            && let Ok(more) = i64::try_from(more)
            && let Some(&factor) = POWERS_OF_TEN[..=18].get(scale.wrapping_sub(coarser) as usize)
            && let Some(sum) = (i128::from(more) * i128::from(factor as i64)).checked_add(units.0)
        {
            *units = Units(sum);
        } else {
            self.add_slowly(other);
        }
    }
}

impl SubAssign<&Decimal> for Decimal {
    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        let scale = other.scale();
        *self += &match other.small().and_then(|(units, _)| units.checked_neg()) {
            Some(units) => Self::new(units, scale),
            None => Self::from_big(-other.big_units(scale), scale),
        };
    }
}

impl Add for &Decimal {
    type Output = Decimal;

    #[inline]
    fn add(self, other: Self) -> Decimal {
        let mut sum = self.clone();
        sum += other;
        sum
    }
}

impl Mul for &Decimal {
    type Output = Decimal;

    #[inline]
    fn mul(self, other: Self) -> Decimal {
        let scale = self.scale() + other.scale();
        match self.to_i64_units().zip(other.to_i64_units()) {
            Some(((a, _), (b, _))) => Decimal::new(i128::from(a) * i128::from(b), scale),
            None => Decimal::from_big(
                self.big_units(self.scale()) * other.big_units(other.scale()),
                scale,
            ),
        }
    }
}

impl Ord for Decimal {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.scale().max(other.scale());
        match (self.small_units(scale), other.small_units(scale)) {
            (Some(units), Some(others)) => units.cmp(&others),
            _ => self.big_units(scale).cmp(&other.big_units(scale)),
        }
    }
}

impl PartialOrd for Decimal {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl Parse for Decimal {
    #[inline]
    fn parse(text: Text) -> Result<Self> {
        match plain::short(text, b'.') {
            Some((units, scale)) => Ok(Self::new(units.into(), scale)),
            None => Self::parse_long(text.trim_ascii().into())
                .with_context(|| format!("{text:?} is not a number"))?,
        }
    }
}

impl Field for Decimal {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        if self.is_negative() {
            line.push(b'-');
        }
        self.write_size(line);
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut spelling = Vec::new();
        self.write(&mut spelling);
        fmt::Display::fmt(&Text::from(&spelling), formatter)
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
