//! The result of `components`: the stars, with the names as the user wrote them.

use mapreduce_patterns::graph::label;
use mapreduce_patterns::task;

fn main() {
    let about = "Read the last large-star; write node→smallest node of its component";
    task::mapper(about, |(), task| {
        task.each_line(|edge, out| {
            let [node, centre] = edge.fields();
            out.emit((&*label::name(&node)?, &*label::name(&centre)?));
            Ok(())
        })
    });
}
