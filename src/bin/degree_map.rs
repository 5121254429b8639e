//! Degrees, the mapper. A list's length is its node's out-degree, and each entry adds one to
//! another node's in-degree. `wc_reduce` adds them up.

use mapreduce_patterns::graph::messages::Messages;
use mapreduce_patterns::graph::{Direction, Shown};
use mapreduce_patterns::jobs::degrees::MapOptions;
use mapreduce_patterns::task::{self, Padded};

fn main() {
    let about = "Read node→neighbours; write node→part of its degree";
    task::mapper(about, |options: MapOptions, task| {
        let direction = (!options.undirected).then_some(options.direction.direction);
        let mut in_degrees = Messages::<u64>::new(options.messages);
        let mut shown = Padded::default();
        task.each_node(|node, out| {
            if node.name.is_empty() {
                return Ok(());
            }
            let own = match direction {
                Some(Direction::In) => 0,
                Some(Direction::Out | Direction::Total) => node.out_degree(),
                // A loop is listed once, and has both its ends here.
                None => node.out_degree() + u64::from(node.neighbours().any(|to| to == node.name)),
            };
            out.emit((Shown(node.name), own));

            if let Some(Direction::In | Direction::Total) = direction {
                let has_escapes = node.links.position(b'%').is_some();
                for neighbour in node.neighbours() {
                    let name = if has_escapes { shown.set(Shown(neighbour)) } else { neighbour };
                    in_degrees.add(name, 1, out);
                }
                in_degrees.end_node(out);
            }
            Ok(())
        })?;
        in_degrees.flush(task.out());
        Ok(())
    });
}
