//! Copies that are as quick to read as the input itself.

use super::scan::LANES;
use super::{Field, Text};

/// Ends `buffer` with a vector of zeros, so that its last texts load as quickly as the others.
#[inline]
pub fn pad(buffer: &mut Vec<u8>) {
    buffer.extend_from_slice(&[0; LANES]);
}

/// An owned [`Text`], for one that must outlast its line. Each new value reuses the memory.
#[derive(Default)]
pub struct Padded {
    bytes: Vec<u8>,
    len: usize,
}

impl Padded {
    /// Replaces the text by `value`, written as in a record.
    #[inline(always)]
    pub fn set(&mut self, value: impl Field) -> Text<'_> {
        self.fill(|bytes| value.write(bytes));
        self.text()
    }

    /// Replaces the text by what `write` appends to an empty vector.
    #[inline(always)]
    pub(crate) fn fill<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        self.bytes.clear();
        let outcome = write(&mut self.bytes);
        self.len = self.bytes.len();
        pad(&mut self.bytes);
        outcome
    }

    /// The text.
    #[inline]
    pub fn text(&self) -> Text<'_> {
        Text::within(&self.bytes, 0..self.len)
    }

    /// Whether the text is empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes the text empty.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }
}
