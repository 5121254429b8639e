//! The TF-IDF weight.

use anyhow::{Result, anyhow, ensure};

use crate::logarithm::LogOptions;
use crate::task::{Field, Padded, Text, fail};

/// A number that `tfidf` can give for a term in a document.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Stat {
    /// tf × idf
    Weight,
    /// The term's count in the document
    Tf,
    /// log(N / n)
    Idf,
    /// The length of the document's vector: the square root of the sum of its squared weights
    Norm,
}

/// Which numbers follow the term and the document.
#[derive(clap::Args, Clone, Debug)]
pub struct StatOptions {
    /// What to give for each term and document, in this order
    #[arg(long, value_name = "STAT,STAT", value_delimiter = ',', default_value = "weight")]
    pub stat: Vec<Stat>,
}

/// Each [`Stat`] of one term in one document.
#[derive(Clone, Copy)]
pub struct TermStats {
    pub tf: u32,
    pub idf: f64,
    pub weight: f64,
    /// Only a step that has all the terms of the document knows it.
    pub norm: Option<f64>,
}

impl StatOptions {
    /// Those of `stats` that were asked for, as fields.
    #[inline]
    pub fn chosen(&self, stats: TermStats) -> impl Field {
        Chosen(&self.stat, stats)
    }
}

struct Chosen<'a>(&'a [Stat], TermStats);

impl Field for Chosen<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        let TermStats { tf, idf, weight, norm } = self.1;
        for stat in self.0 {
            match (stat, norm) {
                (Stat::Weight, _) => weight.write(line),
                (Stat::Tf, _) => tf.write(line),
                (Stat::Idf, _) => idf.write(line),
                (Stat::Norm, Some(norm)) => norm.write(line),
                (Stat::Norm, None) => fail(anyhow!("--stat norm needs tfidf_norm_reduce")),
            }
            line.push(b'\t');
        }
        line.pop();
    }
}

/// What the weight of a term in a document depends on, besides its counts.
#[derive(clap::Args, Clone, Debug)]
pub struct WeightOptions {
    /// How many documents there are, empty ones too: an earlier step's counter `documents`
    #[arg(long, value_name = "N")]
    pub documents: u64,

    #[command(flatten)]
    pub log: LogOptions,

    #[command(flatten)]
    pub stats: StatOptions,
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

    /// The fields for this frequency, which `formula` gives unless they are remembered.
    #[inline]
    pub fn of<F: Field>(&mut self, frequency: u32, formula: impl FnOnce(u32) -> F) -> Text<'_> {
        let last = self.written.len() - 1;
        let written = &mut self.written[last.min(frequency as usize)];
        if written.is_empty() || frequency as usize >= last {
            written.set(formula(frequency));
        }
        written.text()
    }
}
