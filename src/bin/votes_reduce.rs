//! A round of label propagation, the reducer. The votes arrive sorted, so the longest run of equal
//! labels wins, and of runs that tie the first one has the smallest label.

use anyhow::Context;
use mapreduce_patterns::graph::community::ENDS_WITHIN;
use mapreduce_patterns::task::{self, Key, Padded};

fn main() {
    task::reducer(
        "Read the lines of votes_map; write node→neighbours→new label",
        |(), task| {
            let [mut old, mut current, mut best] = <[Padded; 3]>::default();
            task.each_group_by(Key::fields(2).grouped_by(1), |node, votes, out| {
                let record = votes.next().filter(|record| record.starts_with(b"\t"));
                let [_, list, label] =
                    record.context("this node has no record of its own")?.fields();
                out.write((node, list, ""));
                best.set(old.set(label));

                let (mut run, mut longest_run, mut agreeing) = (0, 0, 0);
                while let Some(vote) = votes.next() {
                    let label = vote.first_fields(1);
                    if run == 0 || label != current.text() {
                        current.set(label);
                        run = 0;
                    }
                    run += 1;
                    if run > longest_run {
                        best.set(label);
                        longest_run = run;
                    }
                    agreeing += i64::from(label == old.text());
                }
                out.emit(best.text());
                out.count("changed", i64::from(best.text() != old.text()));
                out.count(ENDS_WITHIN, agreeing);
                Ok(())
            })
        },
    );
}
