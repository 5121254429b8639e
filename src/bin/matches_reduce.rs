//! The last reducer of `subgraphs`. The shuffle has sorted the matches by all their nodes, so that
//! their order does not depend on the parts that found them.

use mapreduce_patterns::jobs::subgraphs::MatchOptions;
use mapreduce_patterns::task::{self, Key};

fn main() {
    task::reducer("Read matches; write them in order", |options: MatchOptions, task| {
        let corners = usize::from(options.corners);
        task.each_group_by(Key::fields(corners).grouped_by(1), |first, matches, out| {
            while let Some(others) = matches.next() {
                // Without the TAB that Hadoop adds to a line which is all key.
                out.emit((first, others.first_fields(corners - 1)));
            }
            Ok(())
        })
    });
}
