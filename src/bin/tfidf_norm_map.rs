//! The norms of TF-IDF, the mapper. It makes the document the key, so that its terms meet.

use mapreduce_patterns::task;

fn main() {
    task::mapper("Read term→doc→tf→idf; write doc→term→tf→idf", |(), task| {
        task.each_line(|line, out| {
            let [term, doc, tf_and_idf] = line.fields();
            out.emit((doc, term, tf_and_idf));
            Ok(())
        })
    });
}
