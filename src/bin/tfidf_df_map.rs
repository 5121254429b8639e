//! TF-IDF, job 2 of 3, the mapper. By order inversion each record also counts its document for
//! its term, under an empty key that sorts before every document.

use anyhow::ensure;
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read term→doc→tf; write term→→1 and term→doc→tf", |(), task| {
        task.each_line(|line, out| {
            let [term, doc, frequency] = line.fields();
            let frequency: u32 = frequency.parse()?;
            ensure!(!doc.is_empty(), "the id is empty");
            out.emit((term, "", 1));
            out.emit((term, doc, frequency));
            Ok(())
        })
    });
}
