//! Reduce-side join, the mapper. It tags each row with its side. The tag is part of the key, so a
//! key's right rows reach the reducer before its left rows.
//!
//! With `--method bloom`, a filter holds the keys of the other side. A row that surely has no match
//! is dropped here, before the shuffle.

use mapreduce_patterns::jobs::join::MapOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read one side of a join; write key→tag→other cells";
    task::mapper(about, |MapOptions { table, filter }, task| {
        let (side, selection) = (table.side, table.selection(task.source()?)?);
        let (filter, mut dropped) = (filter.for_rows_of(side)?, 0);
        task.each_table_row(&selection, |row, out| {
            if filter.as_ref().is_none_or(|filter| filter.may_hold(row.key)) {
                out.emit((row.key, side.tag(), row.others));
            } else {
                dropped += 1;
            }
        })?;
        if filter.is_some() {
            task.out().count("rows dropped by the filter", dropped);
        }
        Ok(())
    });
}
