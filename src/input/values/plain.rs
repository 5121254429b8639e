//! Plain numbers, such as `-12.5` and `0.30000000000000004`, read without a branch or a table.
//! So a loop over a block's numbers becomes vector instructions.

use fearless_simd::{Level, dispatch};

use super::digits::{ONES, ZEROS, non_digits};
use crate::bytes::value_of_digits;
use crate::task::Text;

/// The decimals of anything that is no plain number.
const NONE: u32 = u32::MAX;

/// The units and the decimals of a plain number of up to eight bytes.
#[inline(always)]
pub fn short(text: Text, mark: u8) -> Option<(i64, u32)> {
    let bytes = text.packed() as u64;
    let last_bytes = bytes.wrapping_shl(8_u32.wrapping_sub(text.len() as u32).wrapping_mul(8));
    let number = read([last_bytes], Shape::new(text.len().min(9), bytes as u8), mark);
    (number.1 != NONE && text.len() <= 8).then_some(number)
}

/// The length of a cell, doubled, and one more if it starts with a minus.
#[derive(Clone, Copy, Default)]
struct Shape(u32);

impl Shape {
    #[inline(always)]
    fn new(len: usize, first: u8) -> Self {
        Self(2 * len as u32 + u32::from(first == b'-'))
    }
}

/// Reads the cell with which these little-endian words end.
#[inline(always)]
fn read<const WORDS: usize>(words: [u64; WORDS], shape: Shape, mark: u8) -> (i64, u32) {
    let minus = i64::from(shape.0 % 2);
    let len = i64::from(shape.0 / 2) - minus;
    let (mut digits, mut points) = ([0; WORDS], 0);
    for (index, word) in words.into_iter().enumerate() {
        let before_cell = (8 * (WORDS - index) as i64 - len).max(0) as u64;
        let cell = if before_cell < 8 { u64::MAX << (8 * before_cell) } else { 0 };
        digits[index] = (word ^ ZEROS) & cell;
        points |= non_digits(digits[index]);
    }
    let mut is_number = (len > i64::from(points != 0)) & (len <= 8 * WORDS as i64);
    // The digits before the point move up one byte, into its place.
    let (mut is_before, mut carried, mut size, mut decimals) = (points != 0, 0, 0_u64, 0);
    for (index, digits) in digits.into_iter().enumerate() {
        let point = non_digits(digits) >> 7;
        let at = (point << 8).wrapping_sub(point);
        let before = if is_before { point.wrapping_sub(1) } else { 0 };
        let after = !(before | at);
        let is_mark = (digits ^ (ONES * u64::from(mark ^ b'0'))) & at == 0;
        is_number &= (point == 0) | (is_before & (point & before == 0) & is_mark);
        let value = value_of_digits((digits & before) << 8 | carried | digits & after);
        // Eighteen digits surely fit.
        is_number &= (index + 2 >= WORDS) | (value < 100);
        size = size.wrapping_mul(100_000_000).wrapping_add(value);
        decimals += after & ONES;
        (is_before, carried) = (is_before & (point == 0), (digits & before) >> 56);
    }
    let decimals = if points == 0 { 0 } else { (decimals.wrapping_mul(ONES) >> 56) as u32 };
    let units = (if minus == 1 { size.wrapping_neg() } else { size }) as i64;
    (units, if is_number { decimals } else { NONE })
}

/// The numbers in some cells of a block.
#[derive(Default)]
pub struct PlainNumbers {
    /// The first word of every cell, then the second of every cell, as vectors need them.
    words: Vec<u64>,
    shapes: Vec<Shape>,
    units: Vec<i64>,
    decimals: Vec<u32>,
}

impl PlainNumbers {
    /// Reads the `cells`, each a start and an end in `block`. It passes over those of more than
    /// 24 bytes after the minus, or 18 significant digits. It may pass over those at the block's very start.
    #[inline(always)]
    pub fn read<Cells>(&mut self, block: &[u8], cells: impl Fn() -> Cells, mark: u8)
    where
        Cells: ExactSizeIterator<Item = [u32; 2]>,
    {
        match cells().map(|[start, end]| end - start).max() {
            Some(9..) => self.read_words::<3>(block, cells(), mark),
            _ => self.read_words::<1>(block, cells(), mark),
        }
    }

    #[inline(never)]
    fn read_words<const WORDS: usize>(
        &mut self,
        block: &[u8],
        cells: impl ExactSizeIterator<Item = [u32; 2]>,
        mark: u8,
    ) {
        let Self { words, shapes, units, decimals } = self;
        words.resize(WORDS * cells.len(), 0);
        shapes.resize(cells.len(), Shape::default());
        units.resize(cells.len(), 0);
        decimals.resize(cells.len(), 0);
        let count = cells.len();
        for (index, (shape, cell)) in shapes.iter_mut().zip(cells).enumerate() {
            let [start, end] = cell.map(|at| at as usize);
            *shape = Shape::default();
            if let Some(last_bytes) = block.get(end.wrapping_sub(8 * WORDS)..end) {
                for (word, bytes) in last_bytes.as_chunks().0.iter().enumerate().take(WORDS) {
                    words[word * count + index] = u64::from_le_bytes(*bytes);
                }
                *shape = Shape::new(end - start, block[start]);
            }
        }
        dispatch!(Level::new(), _ => read_all::<WORDS>(words, shapes, mark, units, decimals));
    }

    /// Treats the numbers whose units and decimals `need_care` as if they were not plain.
    pub fn forget(&mut self, need_care: impl Fn(i64, u32) -> bool) {
        for (&units, decimals) in self.units.iter().zip(&mut self.decimals) {
            if *decimals != NONE && need_care(units, *decimals) {
                *decimals = NONE;
            }
        }
    }

    /// The units and the decimals of a cell, if it is a plain number.
    #[inline(always)]
    pub fn get(&self, cell: usize) -> Option<(i64, u32)> {
        Some((self.units[cell], self.decimals[cell])).filter(|&(_, decimals)| decimals != NONE)
    }
}

#[inline(always)]
fn read_all<const WORDS: usize>(
    words: &[u64],
    shapes: &[Shape],
    mark: u8,
    units: &mut [i64],
    decimals: &mut [u32],
) {
    let count = shapes.len();
    let words: [_; WORDS] = std::array::from_fn(|word| &words[word * count..][..count]);
    let (units, decimals) = (&mut units[..count], &mut decimals[..count]);
    for cell in 0..count {
        let words: [_; WORDS] = std::array::from_fn(|word| words[word][cell]);
        (units[cell], decimals[cell]) = read(words, shapes[cell], mark);
    }
}

#[test]
fn a_plain_number_is_its_digits_without_the_mark() {
    let (mut random, mut numbers) = (fastrand::Rng::with_seed(0), PlainNumbers::default());
    let form = regex::Regex::new(r"^(-?[0-9]*),?([0-9]*)$").unwrap();
    for longest in [8, 26] {
        let (mut block, mut cells, mut taken) = (vec![b'1'; 24], Vec::new(), 0);
        for _ in 0..20_000 {
            let (start, zeros) = (block.len(), random.usize(..12));
            let digit = |at| if at < zeros { b'0' } else { random.u8(b'0'..=b'9') };
            block.extend((0..longest + 1).map(digit));
            for odd in [b"-9"[random.usize(..2)], b',', b"-,.e /:\xb5"[random.usize(..8)]] {
                let at = if odd == b'-' { 0 } else { random.usize(..2 * longest) };
                block.get_mut(start + at).into_iter().for_each(|byte| *byte = odd);
            }
            cells.push([start, start + random.usize(..=longest)].map(|at| at as u32));
        }
        numbers.read(&block, || cells.iter().copied(), b',');
        for (index, &[start, end]) in cells.iter().enumerate() {
            let cell = Text::within(&block, start as usize..end as usize);
            let plain = form.captures(&String::from_utf8_lossy(&cell)).and_then(|parts| {
                let units: i64 = format!("{}{}", &parts[1], &parts[2]).parse().ok()?;
                let fits = units.unsigned_abs() < 10_u64.pow(18)
                    && cell.len() - usize::from(cell[0] == b'-') <= 24;
                fits.then_some((units, parts[2].len() as u32))
            });
            assert_eq!(numbers.get(index), plain, "{cell:?}");
            assert_eq!(short(cell, b','), plain.filter(|_| cell.len() <= 8), "{cell:?}");
            taken += usize::from(plain.is_some());
        }
        assert!(taken > 5000, "{taken}");
    }
}
