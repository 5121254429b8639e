//! Breadth-first search, the mapper. A node passes its own record along. If it is on the frontier,
//! which means that the last round reached it, it also offers d + 1 to each of its neighbours.
//!
//! A route is a distance d and, with `--paths`, the way there. In-mapper combining emits only the
//! shortest offer for each neighbour; `--combine none` emits every offer at once.

use mapreduce_patterns::graph::Node;
use mapreduce_patterns::graph::route::{INFINITE, PathSearch, SearchOptions, route_of};
use mapreduce_patterns::task::{self, Text};

fn main() {
    let about = "Read adjacency lists or the last round; write them and node→distance";
    task::mapper(about, |options: SearchOptions, task| {
        let search = PathSearch::new(&options);
        let mut offers = options.offers::<u64>();
        task.each_node(|node, out| {
            let (route, is_frontier) = route_of(node)?.unwrap_or_else(|| {
                // In the first round, the source is at 0 and all other nodes are infinitely far.
                // A counter tells the job that the source and the target are in the graph.
                search.report_if_named(node, out);
                if search.is_source(node) { ("0".into(), true) } else { (INFINITE.into(), false) }
            });
            if !is_frontier {
                node.emit_with(route, out);
                return Ok(());
            }
            // With --paths, `way` is the path back to the source, through this node.
            let (distance, way) = search.onward::<u64>(node, route)?;
            // The first route to a node is its shortest, so its links are never needed again.
            // The record goes on without them, and without the frontier's mark.
            Node { links: Text::EMPTY, ..node }.emit_with(route, out);
            for neighbour in node.neighbours() {
                offers.update(neighbour, out, |best| best.keep_shorter(distance + 1, &way));
            }
            offers.end_node(out);
            Ok(())
        })?;
        offers.flush(task.out());
        Ok(())
    });
}
