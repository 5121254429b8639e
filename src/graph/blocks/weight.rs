//! Exact weights in 32 bits.

use crate::input::Decimal;

const SCALE_BITS: u32 = 3;
/// In place of a scale, it says that the units are an index into the long weights.
const LONG: u32 = (1 << SCALE_BITS) - 1;

/// A number of units and their scale, or the place of a longer decimal in [`Weights`].
#[derive(Clone, Copy, Default)]
pub struct Weight(pub(super) u32);

impl Weight {
    /// For a number of up to eight digits.
    #[inline]
    pub(super) fn whole(number: u32) -> Self {
        Self(number << SCALE_BITS)
    }

    /// A short weight is `units` × 10^-`scale`.
    #[inline]
    pub(super) fn units_and_scale(self) -> (u32, u32) {
        (self.0 >> SCALE_BITS, self.0 & LONG)
    }

    /// Its place among the long weights, if it is one.
    #[inline]
    pub(super) fn long_index(self) -> Option<usize> {
        (self.0 & LONG == LONG).then_some((self.0 >> SCALE_BITS) as usize)
    }
}

/// The weights that are negative, or have too many digits for a [`Weight`] to hold.
#[derive(Default)]
pub struct Weights {
    pub(super) long: Vec<Decimal>,
}

impl Weights {
    /// Keeps `decimal` if it is long.
    #[inline]
    pub(super) fn add(&mut self, decimal: &Decimal) -> Weight {
        const MOST_UNITS: i64 = (u32::MAX >> SCALE_BITS) as i64;
        if let Some((units @ 0..=MOST_UNITS, scale @ ..LONG)) = decimal.to_i64_units() {
            return Weight((units as u32) << SCALE_BITS | scale);
        }
        assert!(self.long.len() as i64 <= MOST_UNITS, "a block has fewer than 2²⁹ long weights");
        self.long.push(decimal.clone());
        Weight((self.long.len() as u32 - 1) << SCALE_BITS | LONG)
    }

    /// The number that a weight stands for.
    #[inline]
    pub fn exact(&self, weight: Weight) -> Decimal {
        let (units, scale) = weight.units_and_scale();
        match weight.long_index() {
            Some(index) => self.long[index].clone(),
            None => Decimal::new(units.into(), scale),
        }
    }
}
