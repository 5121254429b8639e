//! Replicated join, the mapper. Every mapper holds one whole side in a hash table, and looks up each
//! row of the other side there. The job has no shuffle and no reducer.

use mapreduce_patterns::jobs::join::ReplicatedOptions;
use mapreduce_patterns::table::join::Replica;
use mapreduce_patterns::task::{self, Text};

fn main() {
    let about = "Read one side of a join; write key→left cells→right cells";
    task::mapper(about, |ReplicatedOptions { replica, join, table }, task| {
        let (side, selection) = (table.side, table.selection(task.source()?)?);
        let replica = Replica::read(&replica, table.on.len())?;
        let blanks = join.blanks(side.other());
        task.each_row_beside(&replica, &selection, |row, out| {
            let mut is_matched = false;
            for other in replica.rows_with(row.key) {
                is_matched = true;
                if !join.how.makes_pairs() {
                    break;
                }
                out.emit(side.joined(row, other));
            }
            if join.how.keeps(side, is_matched) {
                out.emit(side.joined(row, Text::from(&blanks)));
            }
        })
    });
}
