//! A flow in several blocks, the first reducer. A node lists every neighbour, with the capacity of
//! its edges to that neighbour. Repeated edges add up, and an edge that only comes in gives 0.

use mapreduce_patterns::graph::ends::Neighbours;
use mapreduce_patterns::graph::flow::{Tally, TerminalOptions};
use mapreduce_patterns::graph::from_wire;
use mapreduce_patterns::task::{self, Key, Output, Text};

fn main() {
    let about = "Read the lines of ends_map; write node→neighbour:capacity …";
    task::reducer(about, |terminals: TerminalOptions, task| {
        let (mut neighbours, mut tally) = (Neighbours::default(), Tally::default());
        task.each_group_by(Key::fields(2).grouped_by(1), |node, ends, out| {
            let name = from_wire(&node);
            let (is_source, is_sink) = (terminals.is_source(&name), terminals.is_sink(&name));
            let mut list = |neighbour: Text, capacity, out: &mut Output| {
                out.write(neighbour);
                out.write(":");
                out.write(&capacity);
                out.write(" ");
                tally.add(&capacity)
            };
            out.write((node, ""));
            neighbours.each(ends, |neighbour, edges| {
                // No flow needs to leave the sink or to enter the source.
                let is_useful = !is_sink && !terminals.is_source(&from_wire(&neighbour));
                list(neighbour, edges.outgoing.filter(|_| is_useful).unwrap_or_default(), out)
            })?;
            if is_source {
                // A block knows only nodes with arcs, and the source must give the answer.
                (0..2).try_for_each(|_| list(node, 0.into(), out))?;
            }
            out.emit("");
            out.count("source found", is_source.into());
            out.count("sink found", is_sink.into());
            Ok(())
        })?;
        tally.count(task.out());
        Ok(())
    });
}
