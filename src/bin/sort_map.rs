//! Total-order sort, the mapper. It labels each row with its range, and the job partitions by that
//! label. The rest of the line is spelled so that byte order is the order of `--by`.

use mapreduce_patterns::jobs::sort::MapOptions;
use mapreduce_patterns::table::Ranges;
use mapreduce_patterns::task;

fn main() {
    let about = "Read a table; write range→→sort key→cells→$";
    task::mapper(about, |MapOptions { sample, order }, task| {
        let mut ranges = Ranges::from_sample(sample.as_deref())?;
        task.each_sortable_row(&order, |row, out| {
            // The text ends with the whole row, so rows with one frequent key fill several ranges.
            out.emit((ranges.label_in_turn(row.text), row.group, row.text));
        })
    });
}
