//! Runs of N words.

use std::collections::VecDeque;

use anyhow::Result;

use super::{Context, Contexts, Piece, TextOptions, Tokenizer, Words};
use crate::task::{Field, Split, Text};

/// The largest `--ngram`.
pub const LONGEST_NGRAM: i64 = 100;

/// The options that turn word count into n-gram count.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct NgramOptions {
    /// Count each run of N words, written with spaces between them
    #[arg(long, value_name = "N", default_value_t = 1,
          value_parser = clap::value_parser!(u8).range(1..=LONGEST_NGRAM))]
    pub ngram: u8,

    /// What a run must lie within
    #[arg(long, value_name = "UNIT", default_value = "line", requires = "ngram")]
    pub context: Context,
}

impl NgramOptions {
    /// Runs of one word.
    pub const SINGLE_WORDS: Self = Self { ngram: 1, context: Context::Line };

    /// Whether a mapper must see its file from the first line to the last.
    pub fn spans_lines(self) -> bool {
        self.ngram > 1 && self.context.spans_lines()
    }
}

/// A tokenizer whose terms are runs of N words. For N = 1 they are just the words.
pub struct Ngrams {
    tokenizer: Tokenizer,
    /// `None` for single words.
    contexts: Option<Contexts>,
    length: usize,
    /// The words, each followed by a space, so that the runs are overlapping ranges.
    runs: Words,
    /// Where the last N − 1 words of the context start.
    starts: VecDeque<u32>,
}

impl Ngrams {
    /// Fails as [`Tokenizer::new`] and [`Contexts::new`] do.
    pub fn new(text: &TextOptions, options: NgramOptions, split: &Split) -> Result<Self> {
        let contexts = (options.ngram > 1).then(|| Contexts::new(options.context, split));
        Ok(Self {
            tokenizer: Tokenizer::new(text)?,
            contexts: contexts.transpose()?,
            length: options.ngram.into(),
            runs: Words::default(),
            starts: VecDeque::new(),
        })
    }

    /// Lets no run go on into the next line.
    pub fn end_document(&mut self) {
        self.contexts.iter_mut().for_each(|contexts| contexts.end(|_| {}));
        self.starts.clear();
    }

    /// The terms that end in this line, until the next call.
    #[inline]
    pub fn words(&mut self, line: Text) -> &Words {
        let Self { tokenizer, contexts, length, runs, starts } = self;
        let Some(contexts) = contexts else {
            return tokenizer.words(line);
        };
        let unneeded = starts.front().map_or(runs.bytes.len() as u32, |&first| first);
        runs.bytes.drain(..unneeded as usize);
        runs.edges.clear();
        starts.iter_mut().for_each(|start| *start -= unneeded);

        contexts.cut(line, |piece| {
            let Piece::Text(text) = piece else {
                return starts.clear();
            };
            for word in tokenizer.words(text).iter() {
                starts.push_back(runs.bytes.len() as u32);
                word.write(&mut runs.bytes);
                if starts.len() == *length {
                    runs.edges.extend(starts.pop_front());
                    runs.edges.push(runs.bytes.len() as u32);
                }
                runs.bytes.push(b' ');
            }
        });
        runs
    }
}
