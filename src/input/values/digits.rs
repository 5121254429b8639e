//! Reading digits eight at a time.

use crate::bytes::value_of_digits;
use crate::task::Text;

pub(super) const ONES: u64 = u64::MAX / 255;
pub(super) const ZEROS: u64 = ONES * b'0' as u64;
/// The powers of ten that fit 64 bits.
pub(crate) const POWERS: [u64; 20] = {
    let (mut powers, mut exponent) = ([1; 20], 1);
    while exponent < 20 {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The top bit of each byte that is over 9.
#[inline(always)]
pub(super) fn non_digits(digits: u64) -> u64 {
    (digits | ((digits & (ONES * 0x7f)) + ONES * 0x76)) & (ONES * 0x80)
}

/// Counts the digits that `text` starts with, and appends them to `units`, which wraps if they
/// are too many.
#[inline(always)]
pub(crate) fn take_digits(text: Text, units: &mut u128) -> usize {
    let mut taken = 0;
    loop {
        let digits = text.slice(taken..text.len()).packed() as u64 ^ ZEROS;
        let count = non_digits(digits).trailing_zeros() / 8;
        let value = value_of_digits(digits.unbounded_shl(64 - 8 * count));
        *units = units.wrapping_mul(POWERS[count as usize].into()).wrapping_add(value.into());
        taken += count as usize;
        if count < 8 {
            return taken;
        }
    }
}

/// Whether `text` is 1 to 16 digits, the first not a needless zero.
#[inline(always)]
pub(crate) fn is_plain_digits(text: Text) -> bool {
    let bytes = text.packed();
    let [low, high] = [bytes as u64, (bytes >> 64) as u64];
    let others = u128::from(non_digits(high ^ ZEROS)) << 64 | u128::from(non_digits(low ^ ZEROS));
    let digits = others.trailing_zeros() as usize / 8;
    digits == text.len() && digits > 0 && (bytes as u8 != b'0' || digits == 1)
}
