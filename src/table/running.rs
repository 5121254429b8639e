//! A mapper's sum for one key, small enough that thousands stay in the processor's cache.

use std::ops::AddAssign;

use super::Summary;
use crate::input::{Decimal, POWERS};
use crate::task::{Field, Partial};

/// A [`Summary`] in 16 bytes, for as long as it fits them. It is written as one.
pub struct RunningSum(Width);

enum Width {
    Small { units: i64, count: u32, scale: u16 },
    Large(Box<Summary>),
}

impl Default for RunningSum {
    #[inline]
    fn default() -> Self {
        Self(Width::Small { units: 0, count: 0, scale: 0 })
    }
}

/// What a mapper adds to a [`RunningSum`].
#[derive(Clone, Copy)]
pub struct SumAndCount<'a> {
    pub sum: &'a Decimal,
    pub count: u32,
    /// Whether `sum` is a lone value that may be the least or the greatest.
    pub keeps_range: bool,
}

impl SumAndCount<'_> {
    #[inline(always)]
    fn add_to(self, summary: &mut Summary) {
        summary.sum += self.sum;
        summary.count += u64::from(self.count);
        if self.keeps_range {
            summary.widen([self.sum; 2]);
        }
    }
}

impl AddAssign<SumAndCount<'_>> for RunningSum {
    #[inline(always)]
    fn add_assign(&mut self, more: SumAndCount) {
        if let Width::Small { units, count, scale } = &mut self.0
            && !more.keeps_range
            && let Some((added, coarser)) = more.sum.to_i64_units()
            && let Some(factor) = POWERS[..8].get(u32::from(*scale).wrapping_sub(coarser) as usize)
            && let Some(sum) =
                added.checked_mul(*factor as i64).and_then(|added| added.checked_add(*units))
            && let Some(new_count) = count.checked_add(more.count)
        {
            (*units, *count) = (sum, new_count);
        } else if let Width::Large(summary) = &mut self.0 {
            more.add_to(summary);
        } else if let Width::Small { count: 0, .. } = self.0
            && !more.keeps_range
            && let Some((units, scale)) = more.sum.to_i64_units()
        {
            self.0 = Width::Small { units, count: more.count, scale: scale as u16 };
        } else {
            self.rescale_or_grow(more.sum, more.count, more.keeps_range);
        }
    }
}

impl RunningSum {
    #[inline]
    fn merge(&mut self, other: Self) {
        match other.0 {
            Width::Small { units, count, scale } => {
                let sum = &Decimal::new(units.into(), scale.into());
                *self += SumAndCount { sum, count, keeps_range: false };
            }
            Width::Large(more) => self.merge_large(&more),
        }
    }

    #[inline(never)]
    fn merge_large(&mut self, more: &Summary) {
        let mut summary = std::mem::take(self).into_summary();
        summary.sum += &more.sum;
        summary.count += more.count;
        more.kept_range().into_iter().for_each(|range| summary.widen(range));
        self.0 = Width::Large(summary);
    }

    #[inline(never)]
    fn rescale_or_grow(&mut self, sum: &Decimal, count: u32, keeps_range: bool) {
        let mut summary = std::mem::take(self).into_summary();
        SumAndCount { sum, count, keeps_range }.add_to(&mut summary);
        self.0 = match (summary.sum.to_i64_units(), u32::try_from(summary.count)) {
            (Some((units, scale)), Ok(count)) if !keeps_range => {
                Width::Small { units, count, scale: scale as u16 }
            }
            _ => Width::Large(summary),
        };
    }

    fn into_summary(self) -> Box<Summary> {
        match self.0 {
            Width::Small { units, count, scale } => {
                Box::new(Summary::new(Decimal::new(units.into(), scale.into()), count.into()))
            }
            Width::Large(summary) => summary,
        }
    }
}

impl Field for RunningSum {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        match &self.0 {
            &Width::Small { units, count, scale } => {
                (Decimal::new(units.into(), scale.into()), count).write(line)
            }
            Width::Large(summary) => summary.write(line),
        }
    }
}

impl Partial for RunningSum {
    const MERGE: Option<fn(&mut Self, Self)> = Some(Self::merge);

    #[inline(always)]
    fn heap_bytes(&self) -> usize {
        match &self.0 {
            Width::Small { .. } => 0,
            Width::Large(summary) => size_of::<Summary>() + summary.heap_bytes(),
        }
    }
}
