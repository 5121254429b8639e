//! Counting rows, the mapper of `count` and `distinct`. It is word count with a row's key as the word.

use mapreduce_patterns::input::Selection;
use mapreduce_patterns::jobs::count::MapOptions;
use mapreduce_patterns::task::{self, Combiner};

fn main() {
    task::mapper("Read a table; write key→rows", |MapOptions { by, rows, combine }, task| {
        let table = Selection::of_keys(&by, &rows, task.source()?)?;
        let mut counts = Combiner::<u64>::new(combine);
        task.each_table_row(&table, |row, out| {
            counts.add(row.key, 1, out);
            // For --combine document, each row is a document.
            counts.end_document(out);
        })?;
        counts.flush(task.out());
        Ok(())
    });
}
