//! A flow in several blocks: each node starts as a cluster of its own, whose size is the memory
//! that the node and its arcs will take in a region.

use mapreduce_patterns::graph::flow::{Tally, bytes_in_region};
use mapreduce_patterns::graph::{MemoryOptions, neighbours};
use mapreduce_patterns::task;

#[derive(clap::Args)]
struct Options {
    #[command(flatten)]
    tally: Tally,
    #[command(flatten)]
    memory: MemoryOptions,
}

fn main() {
    let about = "Read node→neighbour:capacity …; write cluster→→bytes→neighbours";
    task::mapper(about, |Options { tally, memory }, task| {
        let (budget, mut all_bytes) = (memory.budget(), 0);
        task.each_line(|line, out| {
            let [node, list] = line.fields();
            let bytes = bytes_in_region(node, neighbours(list).count(), tally, budget);
            out.write((node, "", bytes, ""));
            for (neighbour, _) in neighbours(list).filter_map(|arc| arc.rsplit_once(b':')) {
                out.write(neighbour);
                out.write(" ");
            }
            out.emit("");
            all_bytes += bytes;
            Ok(())
        })?;
        task.out().count("most blocks", all_bytes.div_ceil(budget) as i64);
        Ok(())
    });
}
