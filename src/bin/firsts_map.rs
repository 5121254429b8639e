//! The first K rows of each group, the mapper. Only a split's own first K can be among the first K
//! of all, so it combines: it sends just those, as `sort_map` would.

use mapreduce_patterns::jobs::sort::{FirstsOptions, MapOptions};
use mapreduce_patterns::table::{Firsts, Ranges};
use mapreduce_patterns::task::{self, Output};

fn main() {
    let about = "Read a table; write range→group→sort key→cells→$ for the first rows of each group";
    task::mapper(
        about,
        |FirstsOptions { top, combine, map: MapOptions { sample, order } }, task| {
            let ranges = Ranges::from_sample(sample.as_deref())?;
            let emit_all = |firsts: &mut Firsts, out: &mut Output| {
                firsts.drain(|group, row| out.emit((ranges.label(group), group, row)));
            };
            let mut firsts = Firsts::new(top, combine);
            task.each_sortable_row(&order, |row, out| {
                firsts.offer(row.group, row.text);
                if firsts.is_full() {
                    emit_all(&mut firsts, out);
                }
            })?;
            emit_all(&mut firsts, task.out());
            Ok(())
        },
    );
}
