//! The loops over text.

use anyhow::Result;

use super::{NgramOptions, Ngrams, TextOptions, Words};
use crate::task::{MapTask, Output, Text};

/// What a mapper of text reads next.
pub(crate) enum Passage<'a> {
    Line(Text<'a>),
    /// No context goes on past this.
    EndOfDocument,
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
        self.each_text(options, NgramOptions::SINGLE_WORDS, map_all)
    }

    /// Runs `map` for each line of the text, with the words or the n-grams that end in that line.
    #[inline]
    pub fn each_text(
        &mut self,
        options: &TextOptions,
        ngram: NgramOptions,
        mut map: impl FnMut(&Words, &mut Output),
    ) -> Result<()> {
        let mut ngrams = Ngrams::new(options, ngram, &self.split()?)?;
        self.each_passage(|passage, out| match passage {
            Passage::Line(line) => map(ngrams.words(line), out),
            Passage::EndOfDocument => ngrams.end_document(),
        })
    }

    /// The one loop through which every mapper of text gets it. The input is one document.
    #[inline]
    pub(crate) fn each_passage(
        &mut self,
        mut take: impl FnMut(Passage, &mut Output),
    ) -> Result<()> {
        self.each_line(|line, out| {
            take(Passage::Line(line), out);
            Ok(())
        })?;
        take(Passage::EndOfDocument, self.out());
        Ok(())
    }
}
