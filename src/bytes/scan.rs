//! Looking at 64 bytes at a time, with the widest vector instructions that this processor has.

use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x64};

use super::Text;

/// Bytes in a vector, and so bits in a mask.
pub const LANES: usize = 64;

/// A mask of the lanes that hold `byte`.
#[inline(always)]
pub fn equal<S: Simd>(bytes: u8x64<S>, byte: u8) -> u64 {
    bytes.simd_eq(byte).to_bitmask()
}

/// The start of `text` as a vector. Lanes past its end may hold anything.
#[inline(always)]
pub fn load<S: Simd>(simd: S, text: Text) -> u8x64<S> {
    if let Some(window) = text.window::<LANES>() {
        return u8x64::from_slice(simd, window);
    }
    let mut padded = [0; LANES];
    padded[..text.len()].copy_from_slice(&text);
    u8x64::from_slice(simd, &padded)
}

/// A mask of the places where `byte` is in `window`. Asking which instructions the processor has
/// would cost more than they save here, so it uses those that all have.
#[inline]
pub fn find_in_window(window: &[u8; 16], byte: u8) -> u64 {
    dispatch!(Level::baseline(), simd => u8x16::from_slice(simd, window).simd_eq(byte).to_bitmask())
}

/// How many leading bytes of `window` lie in `range` and are none of `except`.
#[inline(always)]
pub fn run_in_window<const N: usize>(
    window: &[u8; 16],
    range: RangeInclusive<u8>,
    except: [u8; N],
) -> usize {
    let (first, last) = range.into_inner();
    let ends = dispatch!(Level::baseline(), simd => {
        let bytes = u8x16::from_slice(simd, window);
        let mut ends = !(bytes - first).simd_le(last - first);
        for byte in except {
            ends |= bytes.simd_eq(byte);
        }
        ends.to_bitmask()
    });
    (ends | 1 << 16).trailing_zeros() as usize
}

/// How many leading bytes two windows share.
#[inline(always)]
pub fn shared_in_window(a: &[u8; 16], b: &[u8; 16]) -> usize {
    let same = dispatch!(Level::baseline(), simd => {
        u8x16::from_slice(simd, a).simd_eq(u8x16::from_slice(simd, b)).to_bitmask()
    });
    same.trailing_ones() as usize
}

/// A mask of the ends of the pieces between separators, within the first vector of `text`.
#[inline]
pub fn piece_ends(text: Text, separator: u8) -> u64 {
    let separators = dispatch!(Level::baseline(), simd => equal(load(simd, text), separator));
    let inside = first_lanes(text.len());
    // Adding one sets the lane just past the text, if that is in this vector.
    separators & inside | inside.wrapping_add(1)
}

/// The lanes that hold a byte from `first` to `last`.
#[inline(always)]
pub fn between<S: Simd>(bytes: u8x64<S>, first: u8, last: u8) -> <u8x64<S> as SimdBase<S>>::Mask {
    (bytes - first).simd_le(last - first)
}

/// A mask of the first `count` lanes.
#[inline(always)]
pub fn first_lanes(count: usize) -> u64 {
    if count < LANES { (1 << count) - 1 } else { u64::MAX }
}

/// Appends `base` plus the number of each set bit. Working `BATCH` bits at a time, and dropping
/// the excess, saves a mispredicted branch for each mask.
#[inline(always)]
pub fn push_positions<const BATCH: usize>(mut mask: u64, base: usize, positions: &mut Vec<u32>) {
    let len = positions.len() + mask.count_ones() as usize;
    loop {
        let mut batch = [0; BATCH];
        for position in &mut batch {
            *position = base as u32 + mask.trailing_zeros();
            mask &= mask.wrapping_sub(1);
        }
        positions.extend_from_slice(&batch);
        if mask == 0 {
            break;
        }
    }
    positions.truncate(len);
}

/// Lists the line feeds in the first `len` bytes of `padded`, and tells whether those bytes are
/// plain: ASCII with no CR and no NUL.
pub fn line_ends(padded: &[u8], len: usize, ends: &mut Vec<u32>) -> bool {
    dispatch!(Level::new(), simd => line_ends_with(simd, padded, len, ends))
}

#[inline(always)]
fn line_ends_with<S: Simd>(simd: S, padded: &[u8], len: usize, ends: &mut Vec<u32>) -> bool {
    ends.clear();
    let mut unusual = 0;
    for at in (0..len).step_by(LANES) {
        let bytes = u8x64::from_slice(simd, &padded[at..at + LANES]);
        let inside = first_lanes(len - at);
        unusual |= (!between(bytes, 1, 0x7f) | bytes.simd_eq(b'\r')).to_bitmask() & inside;
        push_positions::<4>(equal(bytes, b'\n') & inside, at, ends);
    }
    unusual == 0
}
