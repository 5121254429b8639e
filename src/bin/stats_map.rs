//! The median and other statistics of all a key's values, the mapper. A median of medians is not the
//! median, so every different value goes through the shuffle, as part of the key. By order
//! inversion, the number n of the key's values comes first, under an empty value.

use mapreduce_patterns::input::Sortable;
use mapreduce_patterns::jobs::mean::MapOptions;
use mapreduce_patterns::task::{self, Combiner, Padded};

fn main() {
    let about = "Read a table; write key→→n and key→sortable value→count";
    task::mapper(about, |MapOptions { columns, combine, layout, .. }, task| {
        let (mut counts, mut pair) = (Combiner::<u64>::new(combine), Padded::default());
        task.each_row(&columns, &layout, |key, value, out| {
            counts.add(pair.set((key, "")), 1, out);
            counts.add(pair.set((key, Sortable(value))), 1, out);
            counts.end_document(out);
        })?;
        counts.flush(task.out());
        Ok(())
    });
}
