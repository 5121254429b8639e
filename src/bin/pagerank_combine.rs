//! PageRank, the combiner. It adds up the mass for a page, and lets the page's record through.
//! `add` is + for mass.

use mapreduce_patterns::graph::rank::add;
use mapreduce_patterns::graph::{Node, is_record};
use mapreduce_patterns::task;

fn main() {
    task::reducer(
        "Read records and node→mass; write the records and node→total",
        |(), task| {
            task.each_group(|name, values, out| {
                let mut total = 0;
                values.each(|value| {
                    if is_record(value) {
                        let [links, state] = value.fields();
                        Node { name, links, state }.emit(out);
                    } else {
                        total = add(total, value.parse()?);
                    }
                    Ok(())
                });
                if total > 0 {
                    out.emit((name, total));
                }
                Ok(())
            })
        },
    );
}
