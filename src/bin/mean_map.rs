//! The mean, the mapper. Version 1 (`--method values`) emits each value. Version 3 (`--combine none`)
//! emits the pair (value, 1) at once. Version 4 (`--combine task`, the default) adds up those pairs
//! for each key, and emits the totals at the end.

use mapreduce_patterns::jobs::mean::MapOptions;
use mapreduce_patterns::table::{MeanMethod, RunningSum, SumAndCount};
use mapreduce_patterns::task::{self, Combiner};

fn main() {
    let about = "Read a table; write key→sum→count, or key→value";
    task::mapper(about, |MapOptions { columns, mean, combine, layout }, task| {
        if mean.method == MeanMethod::Values {
            return task.each_row(&columns, &layout, |key, value, out| out.emit((key, value)));
        }
        // For --stat min and max.
        let keeps_range = mean.needs_range();
        let mut sums = Combiner::<RunningSum>::new(combine);
        task.each_row(&columns, &layout, |key, value, out| {
            sums.add(key, SumAndCount { sum: value, count: 1, keeps_range }, out);
            // For --combine document, each row is a document.
            sums.end_document(out);
        })?;
        sums.flush(task.out());
        Ok(())
    });
}
