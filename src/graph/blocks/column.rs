//! Many numbers in one field. The first character is a digit that gives the width of each number.
//! A number is that many characters from `0` to `o`, six bits each, the lowest first.

use anyhow::{Result, bail, ensure};

use crate::task::{Field, Text};

const ZEROS: u64 = u64::MAX / 255 * b'0' as u64;
const SIX_BITS: u64 = u64::MAX / 255 * 0x3f;

/// Writes numbers as one field, which is empty if there are none.
pub struct Column<'a>(pub &'a [u32]);

impl Field for Column<'_> {
    fn write(&self, line: &mut Vec<u8>) {
        if self.0.is_empty() {
            return;
        }
        let bits = self.0.iter().fold(1, |bits, number| bits | number);
        let width = bits.ilog2() as usize / 6 + 1;
        line.push(b'0' + width as u8);
        let (start, len) = (line.len(), width * self.0.len());
        // Each number is stored as eight bytes, and the next one overwrites the excess.
        line.resize(start + len + 8, 0);
        let field = &mut line[start..];
        for (index, &number) in self.0.iter().enumerate() {
            field[index * width..][..8].copy_from_slice(&spread(number).to_le_bytes());
        }
        line.truncate(start + len);
    }
}

#[inline(always)]
fn spread(number: u32) -> u64 {
    let bits = u64::from(number);
    let bits = bits & 0xff_ffff | (bits >> 24) << 32;
    let bits = bits & 0x0fff_0000_0fff | (bits & 0x00ff_f000) << 4;
    (bits & 0x003f_003f_003f | (bits & 0x0fc0_0fc0_0fc0) << 2) + ZEROS
}

#[inline(always)]
fn gather(digits: u64) -> u32 {
    let bits = digits & 0x003f_003f_003f | (digits & 0x3f00_3f00_3f00) >> 2;
    let bits = bits & 0x0fff_0000_0fff | (bits & 0x0fff_0000) >> 4;
    bits as u32 | ((bits >> 32) as u32) << 24
}

/// The numbers of a field.
pub fn numbers(field: Text) -> Result<Vec<u32>> {
    let mut numbers = Vec::new();
    read(&field, &mut numbers)?;
    Ok(numbers)
}

/// Replaces `numbers` by those of a field.
pub fn read(field: &[u8], numbers: &mut Vec<u32>) -> Result<()> {
    numbers.clear();
    let is_whole = match field {
        [] => true,
        [b'1', rest @ ..] => read_of_width::<1>(rest, numbers),
        [b'2', rest @ ..] => read_of_width::<2>(rest, numbers),
        [b'3', rest @ ..] => read_of_width::<3>(rest, numbers),
        [b'4', rest @ ..] => read_of_width::<4>(rest, numbers),
        [b'5', rest @ ..] => read_of_width::<5>(rest, numbers),
        [b'6', rest @ ..] => read_of_width::<6>(rest, numbers),
        _ => bail!("these are not packed numbers"),
    };
    ensure!(is_whole, "the packed numbers are damaged");
    Ok(())
}

fn read_of_width<const WIDTH: usize>(field: &[u8], numbers: &mut Vec<u32>) -> bool {
    let (spellings, rest) = field.as_chunks::<WIDTH>();
    numbers.extend(spellings.iter().map(|spelling| {
        let mut bytes = [b'0'; 8];
        bytes[..WIDTH].copy_from_slice(spelling);
        gather(u64::from_le_bytes(bytes).wrapping_sub(ZEROS) & SIX_BITS)
    }));
    rest.is_empty() && field.iter().fold(0, |bits, byte| bits | byte.wrapping_sub(b'0')) < 64
}

#[test]
fn numbers_of_every_width_come_back_and_damage_is_seen() {
    let mut random = fastrand::Rng::with_seed(1);
    for shift in 0..32 {
        let numbers: Vec<_> = (0..random.usize(..40)).map(|_| random.u32(..) >> shift).collect();
        let (mut field, mut found) = (Vec::new(), vec![7]);
        Column(&numbers).write(&mut field);
        assert!(field.iter().all(u8::is_ascii_graphic));
        read(&field, &mut found).unwrap();
        assert_eq!(found, numbers);
    }
    for damaged in ["2000", "10 ", "1p", "70000000"] {
        assert!(read(damaged.as_bytes(), &mut Vec::new()).is_err(), "{damaged}");
    }
}
