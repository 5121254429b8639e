//! The numbers in which a search of a block adds up its paths: the cheapest that stay exact.

use anyhow::Result;

use super::{Block, Id, Lists, Weight, Weights};
use crate::graph::route::Distance;
use crate::input::Decimal;
use crate::task::Field;

/// A path's length as blocks tell it to each other. Of two equal sums, fewer hops are shorter.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length {
    pub sum: Decimal,
    /// Counted only where they choose between weighted paths, and otherwise 0.
    pub hops: u32,
}

/// How a search holds links and distances.
pub trait Measure {
    /// An entry of a node's list.
    type Link: Copy + Default;
    /// How far a node is from the source.
    type Distance: Ord + Clone;
    /// The distance of a node that has not been reached.
    const INFINITE: Self::Distance;

    /// Where `link` leads.
    fn end(link: Self::Link) -> Id;
    /// Where `link` leads, and the distance there for one who has come `distance` to its start.
    fn follow(&self, distance: &Self::Distance, link: Self::Link) -> (Id, Self::Distance);
    /// The distance that an offer stands for.
    fn distance(&self, length: &Length) -> Self::Distance;
    /// The length that a finite distance stands for.
    fn length(&self, distance: &Self::Distance) -> Length;
    /// A finite distance as a result shows it.
    fn shown(&self, distance: &Self::Distance) -> impl Field {
        self.length(distance).sum
    }
}

/// Every edge counts 1.
pub struct Hops;

impl Measure for Hops {
    type Link = Id;
    type Distance = u32;
    const INFINITE: u32 = u32::MAX;

    fn end(link: Id) -> Id {
        link
    }

    #[inline]
    fn follow(&self, distance: &u32, link: Id) -> (Id, u32) {
        (link, distance + 1)
    }

    fn distance(&self, length: &Length) -> u32 {
        let hops = length.sum.to_i64_units().and_then(|(hops, _)| hops.try_into().ok());
        hops.filter(|&hops| hops < u32::MAX / 2).expect("a path has fewer than 2³¹ hops")
    }

    fn length(&self, &distance: &u32) -> Length {
        Length { sum: i64::from(distance).into(), hops: 0 }
    }

    #[inline]
    fn shown(&self, &distance: &u32) -> impl Field {
        distance
    }
}

/// Whole numbers of the finest unit that any weight or offer uses, such as hundredths.
pub struct Units {
    scale: u32,
}

impl Units {
    /// `None` if a weight could pass 32 bits, or a path that starts with an offer 63 bits.
    pub(super) fn fitting<'a>(
        block: &Block,
        offers: impl Iterator<Item = &'a Length> + Clone,
    ) -> Option<Self> {
        block.weights.long.is_empty().then_some(())?;
        let parts = block.edge_weights().iter().map(|weight| weight.units_and_scale());
        let (most, scale) = parts.fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let finest = |scale: u32, offer: &Length| Some(scale.max(offer.sum.to_i64_units()?.1));
        let units = Self { scale: offers.clone().try_fold(scale, finest)? };
        // The largest number of units is a quick bound, and only rarely too high.
        let fits = |(number, scale): (u32, u32)| {
            units.of(number.into(), scale).is_some_and(|units| units <= u32::MAX.into())
        };
        let mut parts = block.edge_weights().iter().map(|weight| weight.units_and_scale());
        (fits((most, 0)) || parts.all(fits)).then_some(())?;
        // Fewer than 2³¹ nodes add less than 2⁶³ to an offer.
        offers.into_iter().all(|offer| units.of_decimal(&offer.sum).is_some()).then_some(units)
    }

    #[inline]
    fn of(&self, number: i64, scale: u32) -> Option<i64> {
        number.checked_mul(10_i64.checked_pow(self.scale - scale)?)
    }

    fn of_decimal(&self, decimal: &Decimal) -> Option<u64> {
        let (number, scale) = decimal.to_i64_units()?;
        self.of(number, scale)?.try_into().ok()
    }

    pub(super) fn take_links(&self, block: &mut Block) -> Result<Lists<(Id, u32)>> {
        let factors: [u32; 8] =
            std::array::from_fn(|own| 10_u32.wrapping_pow(self.scale.saturating_sub(own as u32)));
        block.take_weighted_links(|weight| {
            let (number, scale) = weight.units_and_scale();
            number * factors[scale as usize]
        })
    }
}

impl Measure for Units {
    type Link = (Id, u32);
    type Distance = u64;
    const INFINITE: u64 = u64::MAX;

    #[inline]
    fn end((to, _): Self::Link) -> Id {
        to
    }

    #[inline]
    fn follow(&self, distance: &u64, (to, weight): (Id, u32)) -> (Id, u64) {
        (to, distance + u64::from(weight))
    }

    fn distance(&self, length: &Length) -> u64 {
        self.of_decimal(&length.sum).expect("the unit was chosen for these offers")
    }

    #[inline]
    fn length(&self, &distance: &u64) -> Length {
        Length { sum: Decimal::new(distance.into(), self.scale), hops: 0 }
    }

    #[inline]
    fn shown(&self, &distance: &u64) -> impl Field {
        Scaled(distance, self.scale)
    }
}

struct Scaled(u64, u32);

impl Field for Scaled {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        match *self {
            Self(units, 0) => units.write(line),
            Self(units, scale) => Decimal::new(units.into(), scale).write(line),
        }
    }
}

/// Decimals of any size, and the hops that break their ties.
pub struct Exact {
    pub(super) weights: Weights,
    /// What an edge adds to the hops.
    pub(super) hop: u32,
}

impl Measure for Exact {
    type Link = (Id, Weight);
    type Distance = Distance<Length>;
    const INFINITE: Self::Distance = Distance::Infinite;

    #[inline]
    fn end((to, _): Self::Link) -> Id {
        to
    }

    #[inline]
    fn follow(&self, distance: &Self::Distance, (to, weight): Self::Link) -> (Id, Self::Distance) {
        let Distance::Finite(Length { sum, hops }) = distance else { return (to, Self::INFINITE) };
        let sum = sum + &self.weights.exact(weight);
        (to, Distance::Finite(Length { sum, hops: hops + self.hop }))
    }

    fn distance(&self, length: &Length) -> Self::Distance {
        Distance::Finite(length.clone())
    }

    fn length(&self, distance: &Self::Distance) -> Length {
        let Distance::Finite(length) = distance else { panic!("the node was reached") };
        length.clone()
    }
}
