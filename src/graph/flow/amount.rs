//! Exact amounts of flow: machine integers where the capacities allow, and decimals elsewhere.

use std::ops::{AddAssign, SubAssign};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::graph::blocks::column::{self, Column};
use crate::input::Decimal;
use crate::task::{Field, Output, Text};

const SCALE: u32 = 6;
const MILLION: i64 = 10_i64.pow(SCALE);
/// Capacities whose sum is below this are less than 2⁶¹ millionths.
const MOST_TOTAL: u64 = 1 << 41;

/// The largest power of ten that can be read back, and the largest capacity, which is far less.
static LIMITS: LazyLock<[Decimal; 2]> =
    LazyLock::new(|| ["1e399", "1e380"].map(|it| Text::from(it).parse().expect("it is a number")));

/// A capacity, a flow or an excess.
pub trait Amount:
    Clone + Default + Ord + for<'a> AddAssign<&'a Self> + for<'a> SubAssign<&'a Self>
{
    /// More than all the capacities together.
    fn unlimited() -> Self;
    /// A capacity, for which a [`Tally`] has chosen this type.
    fn of(capacity: &Decimal) -> Self;
    /// As a result shows it.
    fn exact(&self) -> Decimal;
    /// Writes many as one field.
    fn write_all(amounts: &[Self], line: &mut Vec<u8>);
    /// Adds the `count` amounts of such a field to `amounts`.
    fn read_all(field: Text, count: usize, amounts: &mut Vec<Self>) -> Result<()>;

    /// With the other sign.
    #[inline]
    fn negated(&self) -> Self {
        let mut zero = Self::default();
        zero -= self;
        zero
    }

    /// For the excess of a node that wanted an unlimited amount: how much it has got.
    fn received(&self) -> Decimal {
        let mut sum = Self::unlimited();
        sum += self;
        sum.exact()
    }
}

/// Writes amounts as one field.
pub(super) struct Amounts<'a, A>(pub &'a [A]);

impl<A: Amount> Field for Amounts<'_, A> {
    fn write(&self, line: &mut Vec<u8>) {
        A::write_all(self.0, line);
    }
}

#[inline]
fn millionths(number: &Decimal) -> Option<i64> {
    const FACTORS: [i64; SCALE as usize + 1] = [MILLION, 100_000, 10_000, 1000, 100, 10, 1];
    let (units, scale) = number.to_i64_units()?;
    units.checked_mul(*FACTORS.get(scale as usize)?)
}

/// Millionths. Its field is three columns with spaces between them: the decimals, and the low and
/// the high half of the whole part. A column of zeros is left empty.
impl Amount for i64 {
    fn unlimited() -> Self {
        1 << 62
    }

    #[inline]
    fn of(capacity: &Decimal) -> Self {
        millionths(capacity).expect("the tally has seen this capacity")
    }

    #[inline]
    fn exact(&self) -> Decimal {
        Decimal::new((*self).into(), SCALE)
    }

    fn write_all(amounts: &[Self], line: &mut Vec<u8>) {
        let wholes = amounts.iter().map(|amount| amount.div_euclid(MILLION)).collect_vec();
        let decimals =
            amounts.iter().zip(&wholes).map(|(all, whole)| (all - whole * MILLION) as u32);
        let half = |shift: u32| wholes.iter().map(|whole| (whole >> shift) as u32).collect_vec();
        for numbers in [decimals.collect(), half(0), half(32)] {
            if numbers.iter().any(|&number| number != 0) {
                Column(&numbers).write(line);
            }
            line.push(b' ');
        }
    }

    fn read_all(field: Text, count: usize, amounts: &mut Vec<Self>) -> Result<()> {
        let (start, mut numbers) = (amounts.len(), Vec::new());
        amounts.resize(start + count, 0);
        for (part, unit) in field.split(b' ').zip([1, MILLION, MILLION << 32]) {
            column::read(&part, &mut numbers)?;
            ensure!(numbers.is_empty() || numbers.len() == count, "an amount is missing");
            for (amount, &number) in amounts[start..].iter_mut().zip(&numbers) {
                // A negative amount comes out right, since the sum wraps as its high half did.
                *amount = amount.wrapping_add(unit.wrapping_mul(number.into()));
            }
        }
        Ok(())
    }
}

impl Amount for Decimal {
    fn unlimited() -> Self {
        LIMITS[0].clone()
    }

    fn of(capacity: &Decimal) -> Self {
        capacity.clone()
    }

    fn exact(&self) -> Decimal {
        self.clone()
    }

    fn write_all(amounts: &[Self], line: &mut Vec<u8>) {
        for amount in amounts {
            amount.write(line);
            line.push(b' ');
        }
    }

    fn read_all(field: Text, count: usize, amounts: &mut Vec<Self>) -> Result<()> {
        let start = amounts.len();
        for amount in crate::graph::neighbours(field) {
            amounts.push(amount.parse()?);
        }
        ensure!(amounts.len() == start + count, "an amount is missing");
        Ok(())
    }
}

/// What chooses the type of a graph's amounts.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Tally {
    /// A bound on the sum of the capacities, which is huge if one has more than six decimals
    #[arg(long, value_name = "N")]
    capacity_bound: u64,
}

impl Tally {
    /// Adds a capacity.
    #[inline]
    pub fn add(&mut self, capacity: &Decimal) -> Result<()> {
        let bound = match millionths(capacity) {
            Some(millionths) => (millionths as u64).div_ceil(MILLION as u64),
            None => {
                let is_too_large = capacity.heap_bytes() > 0 && *capacity > LIMITS[1];
                ensure!(!is_too_large, "a capacity may be at most 1e380");
                MOST_TOTAL
            }
        };
        self.capacity_bound = MOST_TOTAL.min(self.capacity_bound + bound);
        Ok(())
    }

    /// Adds a task's share to the counter that later steps get as their option.
    pub fn count(self, out: &mut Output) {
        out.count("capacity bound", self.capacity_bound as i64);
    }

    /// Whether `i64` holds every amount.
    pub fn is_in_millionths(self) -> bool {
        self.capacity_bound < MOST_TOTAL
    }

    /// The memory of one amount.
    pub(super) fn bytes(self) -> usize {
        if self.is_in_millionths() { size_of::<i64>() } else { size_of::<Decimal>() }
    }
}

#[test]
fn millionths_of_any_size_and_sign_come_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for (shift, factor) in (1..64).map(|shift| (shift, 1)).chain([(40, MILLION), (1, 0)]) {
        let amounts = (0..30).map(|_| (random.i64(..) >> shift) * factor).collect_vec();
        let (mut field, mut found) = (Vec::new(), Vec::new());
        i64::write_all(&amounts, &mut field);
        i64::read_all(Text::from(&field), amounts.len(), &mut found).unwrap();
        assert_eq!(found, amounts);
    }
}
