//! Inverted index by value-to-key, the reducer. The postings arrive in the order of their
//! documents, so it writes them as they come and never holds a list.

use mapreduce_patterns::search::{BlockMerger, ListRecord};
use mapreduce_patterns::task::{self, Key};

fn main() {
    task::reducer("Read term→key→doc:tf …; write term→doc:tf doc:tf …", |(), task| {
        // Two mappers' blocks overlap if the documents were not in order. The merger merges them.
        let mut merger = BlockMerger::default();
        // Sorted by (term, doc), with one call for each term.
        task.each_group_by(Key::fields(2).grouped_by(1), |term, blocks, out| {
            let mut list = ListRecord::new(term);
            // A run is one or more postings that come next in the order of the documents.
            merger.each_run(blocks, |postings| list.append(postings, out));
            list.end(out);
            Ok(())
        })
    });
}
