//! The words of a line.

use crate::bytes::{Field, Text, pad};

/// A list of words in one reused buffer.
#[derive(Default)]
pub struct Words {
    pub(super) bytes: Vec<u8>,
    /// The start and the end of each word, in turn.
    pub(super) edges: Vec<u32>,
}

impl Words {
    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.edges.len() / 2
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// The word at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Text<'_> {
        self.between(self.edges[2 * index], self.edges[2 * index + 1])
    }

    /// The words in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Text<'_>> + Clone {
        self.edges.as_chunks().0.iter().map(|&[start, end]| self.between(start, end))
    }

    #[inline]
    fn between(&self, start: u32, end: u32) -> Text<'_> {
        Text::within(&self.bytes, start as usize..end as usize)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.edges.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, word: Text) {
        let start = self.bytes.len();
        word.write(&mut self.bytes);
        self.edges.extend_from_slice(&[start as u32, self.bytes.len() as u32]);
    }

    /// Lets the last words be loaded as quickly as the others.
    #[inline]
    pub(super) fn pad(&mut self) {
        pad(&mut self.bytes);
    }

    pub(super) fn retain(&mut self, keep: impl Fn(Text) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(self.get(index)) {
                self.edges.copy_within(2 * index..2 * index + 2, 2 * kept);
                kept += 1;
            }
        }
        self.edges.truncate(2 * kept);
    }
}
