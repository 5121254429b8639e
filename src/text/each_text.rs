//! The loops over text.

use anyhow::Result;

use super::{NgramOptions, Ngrams, TextOptions, Words};
use crate::input::{Passage, TextColumns};
use crate::task::{MapTask, Output, Text};

/// Where the text stands, and how it becomes words or n-grams.
#[derive(clap::Args, Clone, Debug)]
#[expect(missing_docs, reason = "clap would show it as help")]
pub struct TermOptions {
    #[command(flatten)]
    pub text: TextOptions,
    #[command(flatten)]
    pub ngram: NgramOptions,
    #[command(flatten)]
    pub table: TextColumns,
}

impl MapTask {
    /// Runs `map` for each word of the text.
    #[inline]
    pub fn each_word(
        &mut self,
        options: &TextOptions,
        mut map: impl FnMut(Text, &mut Output),
    ) -> Result<()> {
        let map_all =
            |words: &Words, out: &mut Output| words.iter().for_each(|word| map(word, out));
        let (ngram, table) = (NgramOptions::SINGLE_WORDS, TextColumns::default());
        self.each_text(&TermOptions { text: options.clone(), ngram, table }, map_all)
    }

    /// Runs `map` for each line of the text, with the words or the n-grams that end in that line.
    #[inline]
    pub fn each_text(
        &mut self,
        options: &TermOptions,
        mut map: impl FnMut(&Words, &mut Output),
    ) -> Result<()> {
        let mut ngrams = Ngrams::new(&options.text, options.ngram, &self.split()?)?;
        self.each_passage(&options.table, |passage, out| match passage {
            Passage::Line(line) => map(ngrams.words(line), out),
            Passage::EndOfDocument => ngrams.end_document(),
        })
    }
}
