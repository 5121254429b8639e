//! Connected components, the first mapper: `largestar_map` for a graph file. It spells names so
//! that their byte order puts the smallest node first.

use mapreduce_patterns::graph::forest::Forest;
use mapreduce_patterns::graph::label::label;
use mapreduce_patterns::input::Item;
use mapreduce_patterns::jobs::components::MapOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read a graph file; write node→neighbour both ways";
    task::mapper(about, |options: MapOptions, task| {
        let mut forest = Forest::new(options.forest, label);
        task.each_edge(options.read, |item, out| match item {
            Item::Node(node) => forest.join(node, node, out),
            Item::Edge { from, to, .. } => forest.join(from, to, out),
        })?;
        forest.flush(task.out());
        Ok(())
    });
}
