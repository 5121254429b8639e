//! A round of label propagation, the mapper. A node sends its label to each of its neighbours, and
//! passes its own record on under an empty field, which sorts first.

use mapreduce_patterns::graph::neighbours;
use mapreduce_patterns::task;

fn main() {
    let about = "Read node→neighbours→label; write node→→neighbours→label and neighbour→label";
    task::mapper(about, |(), task| {
        task.each_line(|line, out| {
            let [node, list, label] = line.fields();
            out.emit((node, "", list, label));
            neighbours(list).for_each(|neighbour| out.emit((neighbour, label)));
            Ok(())
        })
    });
}
