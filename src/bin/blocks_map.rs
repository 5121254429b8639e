//! Graph jobs in blocks, the first mapper. It packs its edges into long lines under one key, so
//! that one reducer gets the whole graph and has little to parse.

use mapreduce_patterns::graph::blocks::{PackOptions, Packer};
use mapreduce_patterns::task;

fn main() {
    let about = "Read a graph file; write graph→thousands of packed edges";
    task::mapper(about, |PackOptions { reader, memory, send_all, tell_direction }, task| {
        let mut edges = Packer::for_whole_graph(memory.budget(), send_all);
        edges.add_file(reader, task)?;
        edges.flush(task.out());
        if tell_direction {
            edges.tell_direction(task.out());
        }
        Ok(())
    });
}
