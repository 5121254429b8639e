//! Clustering, the last reducer of `triangles`: the share of a node's pairs of neighbours that are
//! joined.

use mapreduce_patterns::graph::triangles::{CLUSTERING_COUNTER, CLUSTERING_UNITS};
use mapreduce_patterns::task;

fn main() {
    let about = "Read node→triangles→degree in pieces; write node→triangles→clustering";
    task::reducer(about, |(), task| {
        task.each_group(|node, pieces, out| {
            let (mut triangles, mut degree) = (0_u64, 0_u64);
            pieces.each(|piece| {
                let [found, edges] = piece.fields();
                (triangles, degree) =
                    (triangles + found.parse::<u64>()?, degree + edges.parse::<u64>()?);
                Ok(())
            });
            let pairs = degree as f64 * (degree as f64 - 1.0) / 2.0;
            let clustering = if degree < 2 { 0.0 } else { triangles as f64 / pairs };
            out.emit((node, triangles, clustering));
            out.count("nodes of degree 2 or more", i64::from(degree >= 2));
            out.count(CLUSTERING_COUNTER, (clustering * CLUSTERING_UNITS).round() as i64);
            Ok(())
        })
    });
}
