//! Shortest paths, the mapper. A node passes its own record along and, if its distance fell in the
//! last round, offers d + weight to its neighbours.

use mapreduce_patterns::graph::route::{
    INFINITE, PathSearch, SearchOptions, route_of, weighted_neighbours,
};
use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task;

fn main() {
    let about = "Read weighted lists or the last round; write them and node→distance";
    task::mapper(about, |options: SearchOptions, task| {
        let search = PathSearch::new(&options);
        let mut offers = options.offers::<Decimal>();
        task.each_node(|node, out| {
            let (route, is_frontier) = route_of(node)?.unwrap_or_else(|| {
                // In the first round, the source is at 0 and all other nodes are infinitely far.
                search.report_if_named(node, out);
                if search.is_source(node) { ("0".into(), true) } else { (INFINITE.into(), false) }
            });
            if !is_frontier {
                node.emit_with(route, out);
                return Ok(());
            }
            let (distance, way) = search.onward::<Decimal>(node, route)?;
            node.emit_with(route, out);
            for (neighbour, weight) in weighted_neighbours(node) {
                let offer = &distance + &weight;
                offers.update(neighbour, out, |best| best.keep_shorter(offer, &way));
            }
            offers.end_node(out);
            Ok(())
        })?;
        offers.flush(task.out());
        Ok(())
    });
}
