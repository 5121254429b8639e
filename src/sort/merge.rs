//! The k-way merge: a tournament among sources whose keys are each in order.
//!
//! The tree holds sixteen bytes of each source's key, so that most matches are decided without a
//! branch and without touching the sources.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::bytes::Text;

/// The length in a prefix whose key goes on past the window.
const LONGER: u32 = 17;
const FINISHED: u32 = 18;

/// Something that stands at one of its keys, such as a file at a line.
pub trait Source {
    /// The key that it stands at.
    fn key(&self) -> Text<'_>;

    /// The start of that key. A source with an order of its own overrides this and `compare`.
    #[inline]
    fn prefix(&self) -> Prefix {
        Prefix::new(self.key().packed().swap_bytes(), self.key().len())
    }

    /// The order of two keys that their prefixes cannot tell apart.
    fn compare(&self, other: &Self) -> Ordering {
        self.key().bytes().cmp(other.key().bytes())
    }
}

/// The first sixteen bytes of a key, and how many it has.
#[derive(Clone, Copy, PartialEq)]
pub struct Prefix {
    window: u128,
    len: u32,
}

impl Prefix {
    const FINISHED: Self = Self { window: u128::MAX, len: FINISHED };

    /// `window` sorts as the bytes do, and has zeros past the key's end.
    #[inline]
    pub fn new(window: u128, key_len: usize) -> Self {
        Self { window, len: key_len.min(LONGER as usize) as u32 }
    }

    /// Whether the two keys are equal, unless it takes more of their bytes to tell.
    #[inline]
    pub fn equals(self, other: Self) -> Option<bool> {
        let are_alike = self == other;
        (!(are_alike & (self.len == LONGER))).then_some(are_alike)
    }

    /// The order of the two keys, unless it takes more of their bytes to tell.
    #[inline]
    pub fn order(self, other: Self) -> Option<Ordering> {
        let order = (self.window, self.len).cmp(&(other.window, other.len));
        (!((self == other) & (self.len == LONGER))).then_some(order)
    }
}

/// A source's place in the tournament.
#[derive(Clone, Copy, PartialEq)]
struct Entrant {
    window: u128,
    /// The prefix's length in the high half and the source's number in the low half.
    rank: u64,
}

impl Entrant {
    #[inline]
    fn new(prefix: Prefix, source: usize) -> Self {
        Self { window: prefix.window, rank: u64::from(prefix.len) << 32 | source as u64 }
    }

    #[inline]
    fn source(self) -> usize {
        self.rank as u32 as usize
    }

    #[inline]
    fn len(self) -> u32 {
        (self.rank >> 32) as u32
    }

    #[inline]
    fn against(self, other: Self, sources: &[impl Source]) -> Self {
        let tied = self.window == other.window;
        let wins = if tied & (self.len() == LONGER) & (other.len() == LONGER) {
            wins_by_whole_key(self.source(), other.source(), sources)
        } else {
            (self.window < other.window) | (tied & (self.rank < other.rank))
        };
        // Choosing field by field compiles to conditional moves.
        Self {
            window: select_unpredictable(wins, self.window, other.window),
            rank: select_unpredictable(wins, self.rank, other.rank),
        }
    }
}

#[inline(never)]
fn wins_by_whole_key(a: usize, b: usize, sources: &[impl Source]) -> bool {
    sources[a].compare(&sources[b]).then(a.cmp(&b)).is_lt()
}

/// Finds the source with the least key, again and again; of equal keys, the earlier source's.
/// Like Hadoop's merge, it does so even if a source is out of order.
///
/// Take the [`least`](Self::least), move it on, and call [`moved_on`](Self::moved_on).
pub struct Merge<S> {
    sources: Vec<S>,
    /// The winner of each match. The children of node `i` are `2i` and `2i + 1`, and the sources
    /// are the leaves in the second half.
    tree: Vec<Entrant>,
    winner: Entrant,
    finished: Vec<usize>,
}

impl<S: Source> Default for Merge<S> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<S: Source> Merge<S> {
    /// Each of the `sources` stands at its first key.
    pub fn new(sources: Vec<S>) -> Self {
        let leaves = sources.iter().zip(0..).map(|(source, at)| Entrant::new(source.prefix(), at));
        let (leaves, winner) = (leaves.collect(), Entrant::new(Prefix::FINISHED, 0));
        let mut merge = Self { sources, tree: Vec::new(), winner, finished: Vec::new() };
        merge.play_all(leaves);
        merge
    }

    /// Whether no source has a key left.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.winner.len() == FINISHED
    }

    /// How many sources have a key left.
    #[cfg(test)]
    pub fn source_count(&self) -> usize {
        self.sources.len() - self.finished.len()
    }

    /// The source with the least key.
    #[inline]
    pub fn least(&mut self) -> Option<&mut S> {
        (!self.is_finished()).then(|| &mut self.sources[self.winner.source()])
    }

    /// The prefix of that key.
    #[inline]
    pub fn least_prefix(&self) -> Prefix {
        Prefix { window: self.winner.window, len: self.winner.len() }
    }

    /// The same source and the one that comes second, whose key the first may run up to at once.
    #[inline]
    pub fn two_least(&mut self) -> Option<(&mut S, Option<&S>)> {
        let first = self.winner.source();
        let (mut node, mut second) =
            (self.sources.len() + first, Entrant::new(Prefix::FINISHED, 0));
        while node > 1 {
            second = self.tree[node ^ 1].against(second, &self.sources);
            node /= 2;
        }
        if second.len() == FINISHED {
            return Some((self.least()?, None));
        }
        let [first, second] = self.sources.get_disjoint_mut([first, second.source()]).ok()?;
        Some((first, Some(second)))
    }

    /// Says that the least source now stands at a later key or, if `has_key` is false, at its end.
    #[inline(always)]
    pub fn moved_on(&mut self, has_key: bool) {
        let source = self.winner.source();
        let prefix = if has_key {
            self.sources[source].prefix()
        } else {
            self.finished.push(source);
            Prefix::FINISHED
        };
        let entrant = Entrant::new(prefix, source);
        if entrant != self.winner || prefix.len == LONGER {
            self.replay(entrant);
        }
    }

    /// Adds a source while the merge runs. `fill` makes it out of one that has finished.
    #[inline]
    pub fn add<T>(&mut self, fill: impl FnOnce(&mut S) -> T) -> T
    where
        S: Default,
    {
        let source = self.finished.pop().unwrap_or_else(|| self.widen());
        let outcome = fill(&mut self.sources[source]);
        self.replay(Entrant::new(self.sources[source].prefix(), source));
        outcome
    }

    /// Doubles the number of leaves, and returns one of the new ones.
    #[cold]
    fn widen(&mut self) -> usize
    where
        S: Default,
    {
        let (old, new) = (self.sources.len(), (2 * self.sources.len()).max(1));
        let mut leaves = self.tree.split_off(old);
        leaves.extend((old..new).map(|source| Entrant::new(Prefix::FINISHED, source)));
        self.sources.resize_with(new, S::default);
        self.finished.extend(old + 1..new);
        self.play_all(leaves);
        old
    }

    fn play_all(&mut self, leaves: Vec<Entrant>) {
        self.tree = leaves.repeat(2);
        for node in (1..leaves.len()).rev() {
            self.tree[node] = self.tree[2 * node].against(self.tree[2 * node + 1], &self.sources);
        }
        self.winner = self.tree.get(1).copied().unwrap_or(self.winner);
    }

    #[inline(always)]
    fn replay(&mut self, mut entrant: Entrant) {
        let (sources, tree) = (&self.sources[..], &mut self.tree[..]);
        let mut node = sources.len() + entrant.source();
        while node > 1 {
            let pair = &mut tree.as_chunks_mut::<2>().0[node / 2];
            pair[node % 2] = entrant;
            entrant = pair[1 - node % 2].against(entrant, sources);
            node /= 2;
        }
        tree[1] = entrant;
        self.winner = entrant;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keys that are left, the least last.
    impl Source for Vec<String> {
        fn key(&self) -> Text<'_> {
            self.last().unwrap().into()
        }
    }

    #[test]
    fn sources_that_join_at_any_time_give_their_least_keys() {
        let mut random = fastrand::Rng::with_seed(12);
        let (mut merge, mut plain) = (Merge::<Vec<String>>::default(), Vec::new());
        for _ in 0..20_000 {
            if random.usize(..5) == 0 {
                let len = random.usize(1..8);
                let key = |_| format!("{}{}", "k".repeat(random.usize(13..18)), random.u32(..30));
                let mut keys: Vec<_> = (0..len).map(key).collect();
                keys.sort_by(|a, b| b.cmp(a));
                plain.extend(keys.clone());
                plain.sort_by(|a, b| b.cmp(a));
                merge.add(|source| *source = keys);
            } else if let Some((least, second)) = merge.two_least() {
                assert_eq!(least.pop(), plain.pop());
                let next =
                    least.last().into_iter().chain(second.and_then(|keys| keys.last())).min();
                assert_eq!(next, plain.last());
                let has_key = !least.is_empty();
                merge.moved_on(has_key);
            }
            assert_eq!(merge.is_finished(), plain.is_empty());
        }
    }
}
