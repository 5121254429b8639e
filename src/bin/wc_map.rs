//! Word count, the mapper. `--combine` says when the counts are emitted: at once (`none`, the
//! baseline), after each document (`document`, version 1) or at the end (`task`, version 2).
//! Each line is a document.

use mapreduce_patterns::jobs::wordcount::MapOptions;
use mapreduce_patterns::task::{self, Combiner};

fn main() {
    task::mapper("Read text; write word→count", |options: MapOptions, task| {
        // It emits in `add`, in `end_document` or in `flush`, as --combine says.
        let mut counts = Combiner::<u64>::new(options.combine);
        task.each_text(&options.terms, |document, out| {
            for word in document.iter() {
                counts.add(word, 1, out);
            }
            counts.end_document(out);
        })?;
        counts.flush(task.out());
        Ok(())
    });
}
