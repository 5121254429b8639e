//! Total-order sort, the reducer. The shuffle has done the sorting, so it only takes off the keys.

use mapreduce_patterns::input::SortableRow;
use mapreduce_patterns::jobs::sort::ReduceOptions;
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read range→group→sort key→cells→$; write the cells";
    task::reducer(about, |ReduceOptions { top }, task| {
        // The whole line is the key, with one call for each range and group.
        task.each_group_by(Key::WHOLE_LINE.grouped_by(2).partitioned_by(1), |_, rows, out| {
            let mut written = 0;
            rows.each(|row| {
                let cells = SortableRow::cells_of(row)?;
                if top != Some(written) {
                    out.emit(cells);
                    written += 1;
                }
                Ok(())
            });
            Ok(())
        })
    });
}
