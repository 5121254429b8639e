//! Cutting a graph into regions, the reducer of a contraction. A cluster becomes a member of its
//! leader's, and its neighbours' leaders become neighbours of that.

use anyhow::ensure;
use mapreduce_patterns::graph::blocks::regions::FewNeighbours;
use mapreduce_patterns::task::{self, Padded};

fn main() {
    let about = "Read cluster→leader→bytes and cluster→leader; write leader→cluster→bytes→leaders";
    task::reducer(about, |(), task| {
        let (mut own, mut around) = (Padded::default(), FewNeighbours::default());
        task.each_group(|cluster, values, out| {
            own.clear();
            around.clear();
            while let Some(value) = values.next() {
                match value.fields() {
                    [leader, bytes] if bytes.is_empty() => around.add(leader),
                    _ => _ = own.set(value),
                }
            }
            ensure!(!own.is_empty(), "this cluster has no record of its own");
            let [leader, bytes] = own.text().fields();
            out.emit((leader, cluster, bytes, &around));
            Ok(())
        })
    });
}
