//! Triangles, the reducer for one part of the graph. Every triangle and every edge is reported by
//! exactly one part, so the next step only has to add.

use mapreduce_patterns::graph::{GraphPart, Shown, triangles};
use mapreduce_patterns::task;

fn main() {
    let about = "Read part→edges; write node→triangles→degree, as far as the part has them";
    task::reducer(about, |(), task| {
        task.each_group(|_, edges, out| {
            let part = GraphPart::read(edges, |alone| out.emit((Shown(alone), 0, 0)))?;
            let Some(part) = part else { return Ok(()) };
            let triangles = triangles::count(&part)?;
            for (node, &found) in part.nodes().zip(&triangles) {
                if found > 0 || part.own_degree(node) > 0 {
                    out.emit((Shown(part.name(node)), found, part.own_degree(node)));
                }
            }
            out.count("triangles", (triangles.iter().sum::<u64>() / 3) as i64);
            out.count("parts", 1);
            Ok(())
        })
    });
}
