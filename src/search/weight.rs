//! The TF-IDF weight.

use anyhow::{Result, ensure};

use crate::logarithm::LogOptions;
use crate::task::{Padded, Text};

/// What the weight of a term in a document depends on, besides its counts.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct WeightOptions {
    /// How many documents there are, empty ones too: an earlier step's counter `documents`
    #[arg(long, value_name = "N")]
    pub documents: u64,

    #[command(flatten)]
    pub log: LogOptions,
}

impl WeightOptions {
    /// Fails unless a term can be in `holding` documents.
    #[inline]
    pub fn check(&self, holding: u64) -> Result<()> {
        let all = self.documents;
        ensure!((1..=all).contains(&holding), "a term cannot be in {holding} of --documents {all}");
        Ok(())
    }
}

/// Remembers the weights of one term as text. Nearly all its postings have one of a few small
/// frequencies, and writing a number costs more than all else that is done with a posting.
#[derive(Default)]
pub struct Weights {
    idf: f64,
    /// By frequency, and empty until needed. The last is written anew for each larger frequency.
    written: [Padded; 9],
}

impl Weights {
    /// Moves on to a term with this idf.
    #[inline]
    pub fn start_term(&mut self, idf: f64) {
        if idf != self.idf {
            self.idf = idf;
            self.written.iter_mut().for_each(Padded::clear);
        }
    }

    /// The weight for this frequency, which `formula` gives unless it is remembered.
    #[inline]
    pub fn of(&mut self, frequency: u32, formula: impl FnOnce(f64) -> f64) -> Text<'_> {
        let last = self.written.len() - 1;
        let written = &mut self.written[last.min(frequency as usize)];
        if written.is_empty() || frequency as usize >= last {
            written.set(formula(frequency.into()));
        }
        written.text()
    }
}
