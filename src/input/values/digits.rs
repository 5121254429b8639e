//! Reading digits eight at a time.

use crate::task::Text;

const ONES: u64 = u64::MAX / 255;
const ZEROS: u64 = ONES * b'0' as u64;
/// The powers of ten that fit 64 bits.
pub(crate) const POWERS: [u64; 20] = {
    let (mut powers, mut exponent) = ([1; 20], 1);
    while exponent < 20 {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// A number of up to eight bytes, such as `-12.5`: its units and its decimals, in one word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Short(u64);

impl Short {
    /// What anything else reads as.
    pub const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn of(text: Text, mark: u8) -> Self {
        Self::from_bytes(text.packed() as u64, text.len() as u64, mark)
    }

    /// Reads the first `len` of these little-endian bytes. It has no branch and no table, so a
    /// loop over it becomes vector instructions.
    #[inline(always)]
    pub fn from_bytes(bytes: u64, len: u64, mark: u8) -> Self {
        let minus = u64::from(bytes & 0xff == u64::from(b'-'));
        let unsigned_len = len.wrapping_sub(minus);
        // The last character goes to the top byte; zeros fill the rest.
        let digits = (bytes >> (8 * minus) ^ ZEROS)
            << (8u64.wrapping_sub(unsigned_len).wrapping_mul(8) & 63);
        let point = non_digits(digits) >> 7;
        let (below, at) = (point.wrapping_sub(1), (point << 8).wrapping_sub(point));
        let above = !(below | at);
        let is_number = (len <= 8)
            & (unsigned_len > u64::from(point != 0))
            & (point & below == 0)
            & ((digits ^ (ONES * u64::from(mark ^ b'0'))) & at == 0);
        let closed_up = if point == 0 { digits } else { (digits & below) << 8 | digits & above };
        let size = value_of(closed_up);
        let units = if minus == 1 { size.wrapping_neg() } else { size };
        let decimals = (above & ONES).wrapping_mul(ONES) >> 56;
        if is_number { Self(units << 8 | decimals) } else { Self::NONE }
    }

    /// Its units and its decimals.
    #[inline(always)]
    pub fn get(self) -> Option<(i64, u32)> {
        (self != Self::NONE).then_some((self.0 as i64 >> 8, u32::from(self.0 as u8)))
    }
}

/// The top bit of each byte that is over 9.
#[inline(always)]
fn non_digits(digits: u64) -> u64 {
    (digits | ((digits & (ONES * 0x7f)) + ONES * 0x76)) & (ONES * 0x80)
}

/// Adds neighbouring digits, then pairs, then fours.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xffff_ffff
}

/// The units and decimals of a number as programs print it, such as `-0.30000000000000004`: up to
/// 8 digits, a point, and up to 19 more. The length of each part is known before it is read, so the
/// processor reads them side by side.
#[inline(always)]
pub(crate) fn printed_number(text: Text) -> Option<(i128, u32)> {
    let bytes = text.window::<40>()?;
    let (minus, point) = (usize::from(bytes[0] == b'-'), text.position(b'.')?);
    let (whole, decimals) = (point - minus, text.len() - point - 1);
    if !(1..=8).contains(&whole) || decimals > 19 {
        return None;
    }
    let mut faults = 0;
    let mut part = |start: usize, count: usize| {
        let word = u64::from_le_bytes(*bytes[start..].first_chunk().expect("it is in the window"));
        let digits = (word ^ ZEROS).unbounded_shl(64 - 8 * count as u32);
        faults |= non_digits(digits);
        value_of(digits)
    };
    let [later, last] = [decimals.saturating_sub(8), decimals.saturating_sub(16)];
    let fraction = part(point + 1, decimals - later)
        .wrapping_mul(POWERS[later])
        .wrapping_add(part(point + 9, later - last) * POWERS[last] + part(point + 17, last));
    let size = i128::from(part(minus, whole)) * i128::from(POWERS[decimals]) + i128::from(fraction);
    (faults == 0).then_some((if minus == 1 { -size } else { size }, decimals as u32))
}

/// Counts the digits that `text` starts with, and appends them to `units`, which wraps if they
/// are too many.
#[inline(always)]
pub(crate) fn take_digits(text: Text, units: &mut u128) -> usize {
    let mut taken = 0;
    loop {
        let digits = text.slice(taken..text.len()).packed() as u64 ^ ZEROS;
        let count = non_digits(digits).trailing_zeros() / 8;
        let value = value_of(digits.unbounded_shl(64 - 8 * count));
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

#[test]
fn a_printed_number_is_its_digits_without_the_point() {
    let mut random = fastrand::Rng::with_seed(0);
    let form = regex::Regex::new(r"^(-?[0-9]{1,8})\.([0-9]{0,19})$").unwrap();
    for _ in 0..20_000 {
        let mut line: Vec<u8> = (0..50).map(|_| random.u8(b'0'..=b'9')).collect();
        line[0] = b"-9"[random.usize(..2)];
        line[random.usize(..12)] = b'.';
        line[random.usize(..50)] = b"-.e /:"[random.usize(..6)];
        let text = Text::within(&line, 0..random.usize(..33));
        let plain = form.captures(str::from_utf8(&text).unwrap()).map(|parts| {
            (format!("{}{}", &parts[1], &parts[2]).parse().unwrap(), parts[2].len() as u32)
        });
        assert_eq!(printed_number(text), plain, "{text:?}");
    }
}
