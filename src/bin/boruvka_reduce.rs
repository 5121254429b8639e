//! A step of Borůvka's algorithm, the reducer. A tree's lightest edge belongs to the forest. The
//! tree joins the one at the other end if its own coin shows tails and the other's heads, so no
//! tree joins one that is itself joining another.

use anyhow::Context;
use mapreduce_patterns::graph::spanning::is_heads;
use mapreduce_patterns::task::{self, Key, Padded};

#[derive(clap::Args)]
struct Options {
    /// The number of this round; each tosses other coins
    #[arg(long, value_name = "N")]
    round: u64,
}

fn main() {
    let about = "Read tree→edge→other; write tree→→new name→chosen edge and other→new name→edge";
    task::reducer(about, |Options { round }, task| {
        let mut new_name = Padded::default();
        task.each_group_by(Key::fields(4).grouped_by(1), |tree, edges, out| {
            let (mut is_lightest, mut passed_on) = (true, 0);
            while let Some(value) = edges.next() {
                let (edge, other) = value.rsplit_once(b'\t').context("an edge needs two trees")?;
                if std::mem::take(&mut is_lightest) {
                    if !is_heads(tree, round) && is_heads(other, round) {
                        out.emit((tree, "", new_name.set(other), edge));
                    } else {
                        out.emit((tree, "", new_name.set(tree)));
                        out.count("nodes", 1);
                        out.count("name bytes", tree.len() as i64);
                    }
                }
                // One end of each edge is renamed here, and the other in the next step.
                if tree < other {
                    out.emit((other, new_name.text(), edge));
                    passed_on += 1;
                }
            }
            out.count("edges", passed_on);
            Ok(())
        })
    });
}
