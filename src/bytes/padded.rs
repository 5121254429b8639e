//! Copies that are as quick to read as the input itself.

use std::ops::Range;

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

    /// The same for a text. A short one is stored in one piece, so that it can be read back at once.
    #[inline(always)]
    pub(crate) fn copy(&mut self, text: Text) -> Text<'_> {
        match (text.window::<32>(), self.bytes.first_chunk_mut()) {
            (Some(window), Some(room)) if text.len() <= 32 => {
                (*room, self.len) = (*window, text.len())
            }
            _ => self.fill(|bytes| text.write(bytes)),
        }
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

/// Copies of many texts in one reused buffer, for a reducer that must hold its values.
#[derive(Default)]
pub struct TextList {
    bytes: Vec<u8>,
    places: Vec<Range<usize>>,
}

impl TextList {
    /// Adds a copy of `text`.
    #[inline]
    pub fn push(&mut self, text: Text) {
        self.places.push(self.bytes.len()..self.bytes.len() + text.len());
        text.write(&mut self.bytes);
    }

    /// Puts the texts in byte order.
    pub fn sort(&mut self) {
        pad(&mut self.bytes);
        self.places.sort_unstable_by_key(|place| Text::within(&self.bytes, place.clone()));
    }

    /// The texts, in their order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Text<'_>> {
        self.places.iter().map(|place| Text::within(&self.bytes, place.clone()))
    }

    /// Drops the texts, and keeps their memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.places.clear();
    }
}
