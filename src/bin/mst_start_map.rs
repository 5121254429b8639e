//! The minimum spanning forest in rounds, the first mapper. Each node starts as a tree of its own.

use mapreduce_patterns::input::{Item, Sortable};
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read a graph file; write a→b→sortable weight→a→b", |reader, task| {
        task.each_edge(reader, |item, out| {
            if let Item::Edge { from, to, weight, .. } = item
                && from != to
            {
                let (a, b) = (from.min(to), from.max(to));
                out.emit((a, b, Sortable(&weight.unwrap_or(1.into())), a, b));
            }
        })
    });
}
