//! TF-IDF, job 1 of 3, the reducer: term frequencies, and N in a counter.

use mapreduce_patterns::search::{DOCUMENTS_COUNTER, DocId};
use mapreduce_patterns::task::{self, Key, Padded};

fn main() {
    let about = "Read term→doc→count; write term→doc→tf, and count the documents";
    task::reducer(about, |(), task| {
        task.each_group_by(Key::fields(2), |key, counts, out| {
            let [term, doc] = key.fields();
            let total: u64 = counts.parsed::<u32>().map(u64::from).sum();
            match (term.is_empty(), total) {
                (_, 0) => {}
                (false, _) => out.emit((term, doc, total)),
                (true, 1) => out.count(DOCUMENTS_COUNTER, 1),
                (true, _) => task::fail(DocId::encode(doc, &mut Padded::default()).repeated()),
            }
            Ok(())
        })
    });
}
