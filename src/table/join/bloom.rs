//! A Bloom filter: a small set of keys that may claim too many, but never too few.

use std::path::Path;

use anyhow::{Context, Result};

use crate::task::{Text, side_lines};

/// All the bits of a key lie in one word, so a question costs one read of memory.
pub struct BloomFilter {
    /// Two filters of one size are united by the OR of their words.
    pub words: Vec<u64>,
}

impl BloomFilter {
    /// An empty one of so many 64-bit words.
    pub fn new(words: usize) -> Self {
        Self { words: vec![0; words.max(1)] }
    }

    /// The one that `bloom_reduce` wrote into `folder`.
    pub fn read(folder: &Path, words: usize) -> Result<Self> {
        let mut filter = Self::new(words);
        side_lines(folder, |line| {
            let [index, bits] = line.fields();
            let word = filter.words.get_mut(index.parse::<usize>()?);
            *word.context("the filter was made with more --filter-words")? = bits.parse()?;
            Ok(())
        })?;
        Ok(filter)
    }

    /// Sets the key's bits.
    #[inline]
    pub fn add(&mut self, key: Text) {
        let (word, bits) = self.place_of(key);
        self.words[word] |= bits;
    }

    /// False only if the key was never added.
    #[inline]
    pub fn may_hold(&self, key: Text) -> bool {
        let (word, bits) = self.place_of(key);
        self.words[word] & bits == bits
    }

    /// The hash is written out, since it must be the same on every node.
    #[inline]
    fn place_of(&self, key: Text) -> (usize, u64) {
        let mix = |hash: u64, more: u64| {
            let product = u128::from(hash ^ more) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        let eights = (0..key.len()).step_by(8).map(|at| key.slice(at..key.len()).prefix());
        let hash = mix(eights.fold(1, mix), 1);
        let bits = (0..4).fold(0, |bits, round| bits | 1 << (hash >> (6 * round) & 63));
        ((((hash >> 32) * self.words.len() as u64) >> 32) as usize, bits)
    }
}
