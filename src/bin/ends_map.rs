//! The first mapper of `communities`, `maxflow` and `matching` on a graph that is more than one
//! block. It sends each edge to both its ends, and only its start gets the weight.

use mapreduce_patterns::graph::ends::{EndsOptions, Side, count_load};
use mapreduce_patterns::graph::to_wire;
use mapreduce_patterns::input::Item;
use mapreduce_patterns::task::{self, Output, Text};

fn main() {
    let about = "Read a graph file; write from→to→weight and to→from→, or node→→";
    task::mapper(about, |EndsOptions { reader, sides, memory }, task| {
        let [left, right] =
            if sides.two_sides { [Side::LEFT, Side::RIGHT] } else { [Side::NONE; 2] };
        let send = |from: Text, to: Text, weight: &_, out: &mut Output| {
            let (from, to) = (to_wire(&from), to_wire(&to));
            out.emit((left.of(&from), right.of(&to), weight));
            out.emit((right.of(&to), left.of(&from), ""));
        };
        let mut edges = 0;
        task.each_edge(reader, |item, out| match item {
            Item::Edge { from, to, weight, is_mutual } if from != to || sides.two_sides => {
                let weight = weight.unwrap_or(1.into());
                send(from, to, &weight, out);
                edges += 1 + u64::from(is_mutual);
                if is_mutual {
                    send(to, from, &weight, out);
                }
            }
            Item::Node(node) | Item::Edge { from: node, .. } => {
                out.emit((left.of(&to_wire(&node)), "", ""));
            }
        })?;
        count_load(edges, memory, task.out());
        Ok(())
    });
}
