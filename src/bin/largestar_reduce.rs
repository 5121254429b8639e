//! Connected components, the reducer of large-star (Kiveris et al.). A node links each of its
//! larger neighbours to the smallest node that it knows. The neighbours arrive in order, so none
//! but the first is held.

use mapreduce_patterns::graph::forest::Distinct;
use mapreduce_patterns::task::{self, Key, Padded};

fn main() {
    task::reducer("Read node→neighbour; write larger neighbour→smallest node", |(), task| {
        let (mut distinct, mut smallest) = (Distinct::default(), Padded::default());
        task.each_group_by(Key::fields(2).grouped_by(1), |node, neighbours, out| {
            smallest.set(node);
            let (mut smaller, mut larger) = (0, 0);
            distinct.each(neighbours, |neighbour| {
                if neighbour > node {
                    out.emit((neighbour, smallest.text()));
                    larger += 1;
                } else if neighbour < node {
                    if smaller == 0 {
                        smallest.set(neighbour);
                    }
                    smaller += 1;
                }
            });
            // When every node is a star's centre or one of its leaves, each star is a component.
            if smaller == 0 {
                out.emit((node, node));
                out.count("stars", 1);
            } else if smaller + larger > 1 {
                out.count("unsettled", 1);
            }
            Ok(())
        })
    });
}
