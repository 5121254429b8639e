//! The nodes of a block, numbered from 0 without gaps.

use std::borrow::Cow;

use itertools::Itertools;

use super::pack::number_of;
use super::{Id, NAMES_AT_ONCE};
use crate::task::{Field, Text};
use crate::text::Vocabulary;

/// Until all nodes are known, a node is its own number, or this bit and its place among the words.
const WORD: u32 = 1 << 31;
const MOST_DIGITS: u32 = 8;

/// A node's name, as the user wrote it.
#[derive(Clone, Copy)]
pub enum Name<'a> {
    Number(u32),
    Word(Text<'a>),
}

impl<'a> Name<'a> {
    /// Its spelling.
    pub fn bytes(self) -> Cow<'a, [u8]> {
        match self {
            Self::Number(number) => number.to_string().into_bytes().into(),
            Self::Word(word) => word.bytes().into(),
        }
    }
}

impl Field for Name<'_> {
    #[inline(always)]
    fn write(&self, line: &mut Vec<u8>) {
        match self {
            Self::Number(number) => number.write(line),
            Self::Word(word) => word.write(line),
        }
    }
}

/// Nodes that are small whole numbers come first, by value. The others follow as they were met.
#[derive(Default)]
pub struct Nodes {
    /// A bit for each number, and how many bits are set before each 64 of them.
    present: Vec<u64>,
    before: Vec<u32>,
    /// A larger number counts as a word, since its bit would take too much memory.
    number_limit: u32,
    number_count: usize,
    numbers: Vec<u32>,
    words: Vocabulary,
}

impl Nodes {
    pub(super) fn new(budget: usize) -> Self {
        Self { number_limit: (budget / 2).min(10_usize.pow(MOST_DIGITS)) as u32, ..Self::default() }
    }

    /// Adds a word, and returns its provisional number.
    #[inline]
    fn add_word(&mut self, word: Text) -> u32 {
        WORD | self.words.id(word)
    }

    /// The same for many words.
    pub(super) fn add_words(&mut self, words: &[Text]) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(words.len());
        for words in words.chunks(NAMES_AT_ONCE) {
            numbers.extend(self.words.ids(words.iter().copied()).map(|id| WORD | id));
        }
        numbers
    }

    /// Adds a number, and returns its provisional number.
    #[inline(always)]
    pub(super) fn add_number(&mut self, number: u32) -> u32 {
        let Some(bits) = self.present.get_mut(number as usize / 64) else {
            return self.add_large_number(number);
        };
        let bit = 1 << (number % 64);
        self.number_count += usize::from(*bits & bit == 0);
        *bits |= bit;
        number
    }

    #[cold]
    fn add_large_number(&mut self, number: u32) -> u32 {
        if number / 64 >= self.number_limit.div_ceil(64) {
            return self.add_word(itoa::Buffer::new().format(number).into());
        }
        self.present.resize(number as usize / 64 + 1, 0);
        self.add_number(number)
    }

    /// Turns provisional numbers into ids, once all nodes have been added.
    pub(super) fn settle(&mut self, columns: [&mut [u32]; 2]) {
        self.numbers.reserve_exact(self.number_count);
        for (start, &(mut bits)) in (0..).step_by(64).zip(&self.present) {
            self.before.push(self.numbers.len() as u32);
            while bits != 0 {
                self.numbers.push(start + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        let span = self.numbers.last().map_or(0, |&last| last as usize + 1);
        if span == self.count() && self.words.len() == 0 {
            return;
        }
        let nodes = columns.into_iter().flatten();
        if self.words.len() == 0 && span <= 4 * self.count() {
            // A table is quicker than counting bits, where the gaps are few enough to afford it.
            let mut ids = vec![0; span];
            self.numbers.iter().zip(0..).for_each(|(&number, id)| ids[number as usize] = id);
            nodes.for_each(|node| *node = ids[*node as usize]);
        } else {
            nodes.for_each(|node| *node = self.id_of(*node));
        }
    }

    #[inline]
    fn id_of(&self, provisional: u32) -> Id {
        if provisional >= WORD {
            return provisional - WORD + self.number_count as u32;
        }
        let (word, bit) = (provisional as usize / 64, provisional % 64);
        self.before[word] + (self.present[word] & ((1 << bit) - 1)).count_ones()
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.number_count + self.words.len()
    }

    pub(super) fn bytes_needed(&self) -> usize {
        12 * self.present.len() + self.words.bytes_needed()
    }

    /// Whether both nodes are numbers, whose ids are in the order of their values.
    #[inline]
    pub fn are_small_numbers(&self, a: Id, b: Id) -> bool {
        (a.max(b) as usize) < self.number_count
    }

    /// The node with this name.
    pub fn find(&self, name: Text) -> Option<Id> {
        let is_present = |&number: &u32| {
            self.present
                .get(number as usize / 64)
                .is_some_and(|bits| bits >> (number % 64) & 1 == 1)
        };
        let word = || Some(WORD | self.words.find(name)?);
        Some(self.id_of(number_of(name).filter(is_present).or_else(word)?))
    }

    /// A node's name.
    #[inline(always)]
    pub fn name(&self, node: Id) -> Name<'_> {
        match self.numbers.get(node as usize) {
            Some(&number) => Name::Number(number),
            None => Name::Word(self.words.word(node - self.number_count as u32)),
        }
    }

    /// All nodes, in the byte order of their names.
    pub fn in_order(&self) -> Vec<Id> {
        // Padded with zeros, numbers sort as their spellings do. Those of one length are in order
        // already, so the stable sort has only to merge them.
        let padded = |number: u32| number * 10_u32.pow(MOST_DIGITS - 1 - number.max(1).ilog10());
        let keyed = self.numbers.iter().zip(0..).map(|(&n, id)| u64::from(padded(n)) << 32 | id);
        let numbers = keyed.sorted().map(|key| key as Id);
        if self.words.len() == 0 {
            return numbers.collect();
        }
        let mut words = (0..self.words.len() as Id).collect_vec();
        self.words.sort(&mut words);
        let words = words.into_iter().map(|word| word + self.number_count as u32);
        numbers.merge_by(words, |&a, &b| self.name(a).bytes() < self.name(b).bytes()).collect()
    }
}

#[test]
fn nodes_are_numbered_once_and_come_back_in_byte_order() {
    let mut random = fastrand::Rng::with_seed(1);
    for (budget, largest, word_share) in [(1 << 20, 40, 0), (1 << 20, 900, 0), (200, 99_999_999, 3)]
    {
        let name = |_| match random.u32(..=largest) >> random.u32(..4).pow(2) {
            number if random.u32(..10) < word_share => format!("0{number}"),
            number => number.to_string(),
        };
        let names = (0..500).map(name).collect_vec();
        let mut nodes = Nodes::new(budget);
        let add = |name: &String| match number_of(name.into()) {
            Some(number) => nodes.add_number(number),
            None => nodes.add_word(name.into()),
        };
        let mut ids = names.iter().map(add).collect_vec();
        nodes.settle([&mut ids, &mut []]);
        assert!(names.iter().zip(ids).all(|(name, id)| nodes.find(name.into()) == Some(id)));
        assert_eq!(nodes.find("1234567".into()), None);
        let found = nodes.in_order().into_iter().map(|id| nodes.name(id).bytes());
        assert!(found.eq(names.iter().map(String::as_bytes).sorted().dedup()));
    }
}
