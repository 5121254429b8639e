//! Reduce-side join, the reducer. A key's right rows come first, and it holds them. Each left row
//! then passes by, and is paired with all of them.

use mapreduce_patterns::table::join::{HeldRows, JoinOptions, Joined, Side, has_empty_cell};
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read key→tag→other cells; write key→left cells→right cells";
    task::reducer(about, |join: JoinOptions, task| {
        let (how, no_left, no_right) =
            (join.how, join.blanks(Side::Left), join.blanks(Side::Right));
        let (mut rights, fields) = (HeldRows::default(), task.key_fields());
        // Sorted by (key, tag), with one call for each key.
        task.each_group_by(Key::fields(fields + 1).grouped_by(fields), |key, rows, out| {
            rights.clear();
            let (can_match, mut is_matched) = (!has_empty_cell(key), false);
            rows.each(|row| {
                match Side::untag(row)? {
                    (Side::Right, right) => rights.push(right),
                    (Side::Left, left) => {
                        is_matched = can_match && !rights.is_empty();
                        if is_matched && how.makes_pairs() {
                            rights.each(|right| out.emit(Joined(key, left, right)));
                        }
                        if how.keeps(Side::Left, is_matched) {
                            out.emit(Joined(key, left, &no_right));
                        }
                    }
                }
                Ok(())
            });
            if how.keeps(Side::Right, is_matched) {
                rights.each(|right| out.emit(Joined(key, &no_left, right)));
            }
            Ok(())
        })
    });
}
