//! One row for each distinct word of a context, as `--distinct` needs. For `--window all` this
//! also makes the work grow with the square of the distinct words, not of all words.

use anyhow::anyhow;

use super::matrix::Orientation;
use super::{Cell, NeighbourOptions, Window};
use crate::task::fail;
use crate::text::WordId;

/// Pairing each of this many words with every other makes 10¹⁰ pairs.
const MOST_PAIRED_WORDS: usize = 100_000;

/// A word, and the places where it occurs in rising order.
type Occurrences<'a> = (WordId, &'a [u32]);

/// Hands over the rows of `context` that are not empty.
pub fn rows(
    context: &[WordId],
    options: &NeighbourOptions,
    orientation: Orientation,
    mut take: impl FnMut(WordId, &[Cell]),
) {
    let word_at = |&place: &u32| context[place as usize];
    let mut places: Vec<u32> = (0..context.len() as u32).collect();
    places.sort_by_key(word_at);
    let groups = places.chunk_by(|a, b| word_at(a) == word_at(b));
    let words: Vec<Occurrences> = groups.map(|places| (word_at(&places[0]), places)).collect();
    if options.window == Window::ALL {
        check_size(words.len(), "distinct words");
    }

    let mut row = Vec::new();
    for (index, &(word, places)) in words.iter().enumerate() {
        // A mirrored matrix takes each pair from the row of its lesser word.
        let first = if orientation == Orientation::Mirrored { index } else { 0 };
        row.clear();
        if options.window == Window::ALL {
            let cell = |&other: &Occurrences| (other.0, pairs((word, places), other, options));
            row.extend(words[first..].iter().map(cell));
        } else {
            add_nearby_words(context, places, options, &mut row);
        }
        row.retain_mut(|(other, count)| {
            if options.distinct {
                *count = u64::from(*count > 0 && *other != word);
            }
            *count > 0 && *other >= words[first].0
        });
        if !row.is_empty() {
            take(word, &row);
        }
    }
}

/// Ends the task rather than start on more pairs than any disk holds.
pub fn check_size(count: usize, things: &str) {
    if count > MOST_PAIRED_WORDS {
        fail(anyhow!(
            "a context has {count} {things}, and --window all pairs at most {MOST_PAIRED_WORDS}; \
             choose a smaller --context or --window, or set --max-words"
        ));
    }
}

/// How many pairs the occurrences of two words make, at any distance.
#[inline]
fn pairs(
    (word, here): Occurrences,
    (other, there): Occurrences,
    options: &NeighbourOptions,
) -> u64 {
    let all = here.len() as u64 * (there.len() as u64 - u64::from(word == other));
    match options.forward {
        false => all,
        true if word == other => all / 2,
        true if there.len() <= here.len() => pairs_in_order(here, there),
        true => all - pairs_in_order(there, here),
    }
}

/// The pairs whose place in `first` comes before their place in `second`, the shorter list.
fn pairs_in_order(first: &[u32], second: &[u32]) -> u64 {
    second.iter().map(|later| first.partition_point(|earlier| earlier < later) as u64).sum()
}

/// Lists once each word that is within the window of one of `places`.
fn add_nearby_words(
    context: &[WordId],
    places: &[u32],
    options: &NeighbourOptions,
    row: &mut Vec<Cell>,
) {
    let Window(reach) = options.window;
    let remove_repeats = |row: &mut Vec<Cell>| {
        row.sort_unstable();
        row.dedup();
    };
    let (mut seen_to, mut tidy_len) = (0, 0);
    for place in places.iter().map(|&place| place as usize) {
        let start = if options.forward { place } else { place.saturating_sub(reach) };
        let end = context.len().min(place + reach + 1);
        row.extend(context[start.max(seen_to)..end].iter().map(|&other| (other, 1)));
        seen_to = end;
        if row.len() > 2 * tidy_len + 4096 {
            remove_repeats(row);
            tidy_len = row.len();
        }
    }
    remove_repeats(row);
}
