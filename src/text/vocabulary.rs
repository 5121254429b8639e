//! Words as small numbers, which are quicker to pair, count and sort.

use super::Words;
use crate::task::{Text, TextMap};

/// A word's number in a [`Vocabulary`].
pub type WordId = u32;

/// Numbers words from 0, in the order in which they first come.
#[derive(Default)]
pub struct Vocabulary {
    ids: TextMap<WordId>,
    words: Words,
}

impl Vocabulary {
    /// The number of `word`, which is [`len`](Self::len) if it is new.
    #[inline]
    pub fn id(&mut self, word: Text) -> WordId {
        self.ids.get_mut(word).copied().unwrap_or_else(|| self.add(word))
    }

    /// The number of `word`, if it has one.
    #[inline]
    pub fn find(&self, word: Text) -> Option<WordId> {
        self.ids.get(word).copied()
    }

    /// The numbers of several words, which is quicker than asking for each.
    #[inline]
    pub fn ids<'a>(
        &mut self,
        words: impl Iterator<Item = Text<'a>> + Clone,
    ) -> impl Iterator<Item = WordId> {
        self.ids.expect(words.clone());
        words.map(|word| self.id(word))
    }

    /// Starts to fetch what [`id`](Self::id) will need for these words.
    #[inline]
    pub fn expect<'a>(&self, words: impl Iterator<Item = Text<'a>>) {
        self.ids.expect(words);
    }

    #[inline(never)]
    fn add(&mut self, word: Text) -> WordId {
        *self.ids.entry(word) = self.len() as WordId;
        self.push(word)
    }

    /// Numbers a word that the caller looks up by a quicker way of its own, never by [`id`](Self::id).
    pub fn push(&mut self, word: Text) -> WordId {
        self.words.push(word);
        self.len() as WordId - 1
    }

    /// The word with this number.
    #[inline]
    pub fn word(&self, id: WordId) -> Text<'_> {
        self.words.get(id as usize)
    }

    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The memory needed to take one more word. Start a new vocabulary before that is 4 GiB.
    #[inline]
    pub fn bytes_needed(&self) -> usize {
        self.ids.bytes_needed() + self.words.bytes.len() + size_of_val(&self.words.edges[..])
    }

    /// Puts `ids` in the byte order of their words.
    pub fn sort(&self, ids: &mut [WordId]) {
        // With its first bytes beside each number, few comparisons have to fetch a word.
        // Those that all words share, as addresses do, would tell nothing.
        let mut shared = ids.first().map_or(&[][..], |&id| self.word(id).bytes());
        for &id in ids.iter() {
            let word = self.word(id).bytes();
            shared = &shared[..crate::bytes::shared_len(shared, word)];
        }
        let key = |word: Text| word.slice(shared.len()..word.len()).prefix();
        let mut keyed: Vec<_> = ids.iter().map(|&id| (key(self.word(id)), id)).collect();
        keyed.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| self.word(a.1).cmp(&self.word(b.1)))
        });
        ids.iter_mut().zip(keyed).for_each(|(place, (_, id))| *place = id);
    }
}

#[test]
fn numbers_words_once_and_sorts_them_by_their_bytes() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut vocabulary = Vocabulary::default();
    let mut plain = std::collections::BTreeMap::new();
    for _ in 0..20_000 {
        let word: Vec<u8> =
            (0..random.usize(..24)).map(|_| b"\0aaaaaaaaa\xff"[random.usize(..11)]).collect();
        let (id, next) = (vocabulary.id(Text::from(&word)), plain.len() as WordId);
        assert_eq!(vocabulary.word(id).bytes(), word);
        assert_eq!(id, *plain.entry(word).or_insert(next));
    }
    let mut ids: Vec<_> = (0..vocabulary.len() as WordId).collect();
    vocabulary.sort(&mut ids);
    assert!(ids.iter().eq(plain.values()));
    let alike = plain.iter().filter(|(word, _)| word.starts_with(b"aaa")).map(|(_, &id)| id);
    let mut ids: Vec<_> = alike.clone().rev().collect();
    vocabulary.sort(&mut ids);
    assert!(ids.into_iter().eq(alike));
}
