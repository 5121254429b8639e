//! The degree distribution, the mapper: a word count whose words are degrees.

use mapreduce_patterns::graph::Sortable;
use mapreduce_patterns::task::{self, Combiner, Padded};

fn main() {
    let about = "Read node→degree; write degree→nodes, with zeros before the degree";
    task::mapper(about, |options, task| {
        let mut nodes = Combiner::<u64>::new(options);
        let mut key = Padded::default();
        task.each_line(|line, out| {
            let [_node, degree] = line.fields();
            nodes.add(key.set(Sortable(degree.parse()?)), 1, out);
            nodes.end_document(out);
            Ok(())
        })?;
        nodes.flush(task.out());
        Ok(())
    });
}
