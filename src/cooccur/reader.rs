//! From lines of text to words with their neighbours, combined as far as `--combine` asks.

use anyhow::Result;

use super::matrix::{Matrix, Orientation};
use super::neighbourhood::Neighbourhood;
use super::{ANY_ID, Cell, MapOptions, PmiMapOptions};
use crate::input::Passage;
use crate::task::{MapTask, Output, Scope, Text};
use crate::text::{Contexts, Piece, Tokenizer, Vocabulary, WordId, Words};

/// Words taken between two looks at the vocabulary's size.
const BATCH_WORDS: usize = 4096;
/// A smaller vocabulary is not worth starting again.
const SMALL_VOCABULARY_BYTES: usize = 256 << 10;

/// A word's neighbours, each with a count.
#[derive(Clone)]
pub struct Neighbours<'a> {
    cells: std::slice::Iter<'a, Cell>,
    vocabulary: &'a Vocabulary,
}

impl<'a> Iterator for Neighbours<'a> {
    type Item = (Text<'a>, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.cells.next().map(|&(id, count)| (self.vocabulary.word(id), count))
    }
}

impl MapTask {
    /// Runs `map` for each word of the text, with its neighbours.
    ///
    /// Under `--combine none` that happens for each occurrence of the word, and each count is 1.
    /// Otherwise they are added up first, and come in byte order when the context ends
    /// (`document`), or when memory is used up or the task closes (`task`).
    #[doc(hidden)]
    pub fn each_neighbourhood(
        &mut self,
        MapOptions { neighbours, text, combine, table }: &MapOptions,
        pmi: PmiMapOptions,
        mut map: impl FnMut(Text, Neighbours, &mut Output),
    ) -> Result<()> {
        pmi.check(neighbours)?;
        let orientation = match (neighbours.is_symmetric(), combine.combine) {
            (true, Scope::Document | Scope::Task) => Orientation::Mirrored,
            (false, _) if pmi.margins => Orientation::Transposed,
            _ => Orientation::Plain,
        };
        let mut contexts = Contexts::new(neighbours.context, &self.split()?)?;
        let mut tokenizer = Tokenizer::new(text)?;
        let mut window = Neighbourhood::new(*neighbours, combine.combine, orientation);
        let mut rows = RowCombiner {
            matrix: Matrix::new(orientation, pmi.margins && !neighbours.distinct),
            scope: combine.combine,
            budget: combine.budget(),
            is_baseline: combine.combine == Scope::None && !pmi.margins,
            counts_contexts: pmi.margins && neighbours.distinct,
        };
        self.each_passage(table, |passage, out| {
            let emit: Emit = &mut |word, neighbours| map(word, neighbours, out);
            let mut take = |piece: Piece| match piece {
                Piece::Text(text) => rows.add_words(tokenizer.words(text), &mut window, emit),
                Piece::End => rows.end_context(&mut window, emit),
            };
            match passage {
                Passage::Line(line) if pmi.count_blank_lines && line.trim_ascii().is_empty() => {
                    take(Piece::End)
                }
                Passage::Line(line) => contexts.cut(line, take),
                Passage::EndOfDocument => contexts.end(take),
            }
        })?;
        rows.flush(window.vocabulary(), &mut |word, neighbours| map(word, neighbours, self.out()));
        Ok(())
    }
}

/// Decides when rows are added up and when they are emitted.
struct RowCombiner {
    matrix: Matrix,
    scope: Scope,
    budget: usize,
    is_baseline: bool,
    /// Whether the margins count contexts, rather than add up the cells.
    counts_contexts: bool,
}

/// The mapper's closure.
type Emit<'a> = &'a mut dyn FnMut(Text, Neighbours);

impl RowCombiner {
    fn add_words(&mut self, words: &Words, neighbourhood: &mut Neighbourhood, emit: Emit) {
        for start in (0..words.len()).step_by(BATCH_WORDS) {
            let batch = start..words.len().min(start + BATCH_WORDS);
            neighbourhood.extend(batch.map(|index| words.get(index)));
            neighbourhood.finished_rows(|word, row, names| self.add_row(word, row, names, emit));
            self.bound_vocabulary(neighbourhood, emit);
        }
    }

    fn end_context(&mut self, neighbourhood: &mut Neighbourhood, emit: Emit) {
        if self.counts_contexts {
            self.matrix.add_row(ANY_ID, &[(ANY_ID, 1)]);
            for word in neighbourhood.distinct_words() {
                self.matrix.add_both_ways(ANY_ID, word);
            }
        }
        neighbourhood.end_context(|word, row, names| self.add_row(word, row, names, emit));
        if self.scope != Scope::Task {
            self.flush(neighbourhood.vocabulary(), emit);
        }
        self.bound_vocabulary(neighbourhood, emit);
    }

    #[inline]
    fn add_row(&mut self, word: WordId, row: &[Cell], vocabulary: &Vocabulary, emit: Emit) {
        if self.is_baseline {
            return emit_row(word, row, vocabulary, emit);
        }
        // The vocabulary is held to the other half of the budget.
        let room = self.budget.saturating_sub(vocabulary.bytes_needed()).max(self.budget / 2);
        if self.matrix.bytes_needed(row.len()) > room {
            self.flush(vocabulary, emit);
        }
        self.matrix.add_row(word, row);
        if self.scope == Scope::None {
            self.flush(vocabulary, emit);
        }
    }

    fn bound_vocabulary(&mut self, neighbourhood: &mut Neighbourhood, emit: Emit) {
        let share = (self.budget / 2).max(SMALL_VOCABULARY_BYTES);
        if neighbourhood.vocabulary().bytes_needed() > share && neighbourhood.can_forget() {
            self.flush(neighbourhood.vocabulary(), emit);
            neighbourhood.forget();
        }
    }

    fn flush(&mut self, vocabulary: &Vocabulary, emit: Emit) {
        self.matrix.drain(vocabulary, |word, row| emit_row(word, row, vocabulary, emit));
    }
}

#[inline]
fn emit_row(word: WordId, row: &[Cell], vocabulary: &Vocabulary, emit: Emit) {
    emit(vocabulary.word(word), Neighbours { cells: row.iter(), vocabulary });
}
