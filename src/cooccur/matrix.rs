//! The associative array of in-mapper combining, for pairs of word numbers.

use super::counts::{Pair, PairCounts};
use super::{ANY_ID, Cell};
use crate::bytes::memory;
use crate::text::{Vocabulary, WordId};

/// What adding to the cell (a, b) means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    Plain,
    /// It adds to (b, a) instead.
    Transposed,
    /// It adds to (b, a) as well. The two are stored as one, which halves time and memory.
    Mirrored,
}

/// A sparse matrix of counts.
pub struct Matrix {
    orientation: Orientation,
    adds_margins: bool,
    counts: PairCounts,
    /// By word number; all defaults except during a drain.
    places: Vec<RowPlace>,
}

/// Where a word's cells go when the matrix is drained.
#[derive(Clone, Copy, Default)]
struct RowPlace {
    is_used: bool,
    /// Its number in byte order.
    rank: u32,
    /// The length of its row, and later the row's next free index.
    next: u32,
}

impl Matrix {
    /// With `adds_margins`, the row and the column of [`ANY_ID`] get the sums of the others.
    pub fn new(orientation: Orientation, adds_margins: bool) -> Self {
        let (counts, places) = Default::default();
        Self { orientation, adds_margins, counts, places }
    }

    /// Adds `row` to the row of `word`, element by element.
    #[inline]
    pub fn add_row(&mut self, word: WordId, row: &[Cell]) {
        for &(other, count) in row {
            let pair = match self.orientation {
                Orientation::Plain => (word, other),
                Orientation::Transposed => (other, word),
                Orientation::Mirrored => (word.min(other), word.max(other)),
            };
            self.counts.add(pair, count);
        }
    }

    /// Adds one to (a, b) and one to (b, a), for different words.
    pub fn add_both_ways(&mut self, a: WordId, b: WordId) {
        self.add_row(a, &[(b, 1)]);
        if self.orientation != Orientation::Mirrored {
            self.add_row(b, &[(a, 1)]);
        }
    }

    /// The memory needed to take `more` cells and then be drained.
    #[inline]
    pub fn bytes_needed(&self, more: usize) -> usize {
        let copies = if self.orientation == Orientation::Mirrored { 2 } else { 1 };
        self.counts.bytes_needed(more, copies * size_of::<u64>())
    }

    /// Empties the matrix. Rows, and the cells within each, come in the byte order of their words;
    /// only added margins come last. The time taken does not depend on the vocabulary's size.
    pub fn drain(&mut self, vocabulary: &Vocabulary, mut take: impl FnMut(WordId, &[Cell])) {
        let is_mirrored = self.orientation == Orientation::Mirrored;
        let (words, mut cells) = self
            .counts
            .drain(|entries| rows_of(entries, is_mirrored, vocabulary, &mut self.places));
        let mut column_sums = vec![0; if self.adds_margins { words.len() } else { 0 }];
        let (mut row, mut start) = (Vec::new(), 0);
        for &word in &words {
            let end = std::mem::take(&mut self.places[word as usize]).next as usize;
            let cells = &mut cells[std::mem::replace(&mut start, end)..end];
            cells.sort_unstable();
            let unpacked = cells.iter().map(|&cell| ((cell >> 32) as usize, cell & 0xffff_ffff));
            row.clear();
            if self.adds_margins {
                unpacked.clone().for_each(|(rank, count)| column_sums[rank] += count);
                row.push((ANY_ID, unpacked.clone().map(|(_, count)| count).sum()));
            }
            row.extend(unpacked.map(|(rank, count)| (words[rank], count)));
            if !cells.is_empty() {
                take(word, &row);
            }
        }
        if !column_sums.is_empty() {
            row = vec![(ANY_ID, column_sums.iter().sum())];
            row.extend(words.into_iter().zip(column_sums).filter(|&(_, sum)| sum > 0));
            take(ANY_ID, &row);
        }
    }
}

/// A counting sort by row. Returns the words in use, in byte order, and their rows one after
/// another, with each cell as its column's rank above its count.
fn rows_of(
    entries: &[(Pair, u32)],
    is_mirrored: bool,
    vocabulary: &Vocabulary,
    places: &mut Vec<RowPlace>,
) -> (Vec<WordId>, Vec<u64>) {
    places.resize(vocabulary.len(), RowPlace::default());
    let mut words = Vec::new();
    for &((a, b), _) in entries {
        for (word, has_cell) in [(a, true), (b, is_mirrored && a != b)] {
            let place = &mut places[word as usize];
            place.next += u32::from(has_cell);
            if !std::mem::replace(&mut place.is_used, true) {
                words.push(word);
            }
        }
    }
    vocabulary.sort(&mut words);
    let mut total = 0;
    for (&word, rank) in words.iter().zip(0..) {
        let place = &mut places[word as usize];
        (place.rank, place.next, total) = (rank, total, total + place.next);
    }

    let mut cells = memory::defaults(total as usize);
    let mut put = |row: WordId, column: WordId, count: u32| {
        let cell = u64::from(places[column as usize].rank) << 32 | u64::from(count);
        let next = &mut places[row as usize].next;
        cells[*next as usize] = cell;
        *next += 1;
    };
    for &((a, b), count) in entries {
        put(a, b, count);
        if is_mirrored && a != b {
            put(b, a, count);
        }
    }
    (words, cells)
}

#[test]
fn counts_past_32_bits_are_kept() {
    let mut vocabulary = Vocabulary::default();
    let [_, a, b] = ["", "a", "b"].map(|word| vocabulary.id(word.into()));
    let mut matrix = Matrix::new(Orientation::Mirrored, false);
    matrix.add_row(a, &[(b, 10_000_000_000), (a, 7)]);
    matrix.add_row(b, &[(a, u32::MAX.into())]);
    let mut sums = std::collections::BTreeMap::new();
    matrix.drain(&vocabulary, |word, row| {
        row.iter().for_each(|&(other, count)| *sums.entry((word, other)).or_default() += count);
    });
    assert_eq!(sums, [((a, a), 7u64), ((a, b), 14_294_967_295), ((b, a), 14_294_967_295)].into());
}
