//! Label propagation in rounds, the first reducer. A node's label starts as its own name. It lists
//! a neighbour once for each direction in which an edge joins them.

use mapreduce_patterns::graph::ends::Neighbours;
use mapreduce_patterns::graph::from_wire;
use mapreduce_patterns::graph::label::label;
use mapreduce_patterns::task::{self, Key};

fn main() {
    task::reducer("Read the lines of ends_map; write node→neighbours→label", |(), task| {
        let mut neighbours = Neighbours::default();
        task.each_group_by(Key::fields(2).grouped_by(1), |node, ends, out| {
            out.write((node, ""));
            neighbours.each(ends, |neighbour, edges| {
                for _ in 0..u8::from(edges.outgoing.is_some()) + u8::from(edges.has_incoming) {
                    out.write(neighbour);
                    out.write(" ");
                }
                Ok(())
            })?;
            out.emit(("", &*label(&from_wire(&node))));
            Ok(())
        })
    });
}
