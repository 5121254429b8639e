//! The mean, the mapper: version 1 (`--method values`), version 3 (`--combine none`) and
//! version 4 (`--combine task`).

use mapreduce_patterns::jobs::mean::MapOptions;
use mapreduce_patterns::table::{MeanMethod, RunningSum};
use mapreduce_patterns::task::{self, Combiner};

fn main() {
    task::mapper(
        "Read a table; write key→sum→count, or key→value",
        |options: MapOptions, task| {
            let MapOptions { columns, mean, combine, layout } = options;
            if mean.method == MeanMethod::Values {
                return task.each_row(&columns, &layout, |key, value, out| out.emit((key, value)));
            }
            let keeps_range = mean.needs_range();
            let mut sums = Combiner::<RunningSum>::new(combine);
            task.each_row(&columns, &layout, |key, value, out| {
                sums.add(key, (value, keeps_range), out);
                sums.end_document(out);
            })?;
            sums.flush(task.out());
            Ok(())
        },
    );
}
