//! Inverted index by value-to-key, the mapper. The key is (term, doc), so the shuffle orders each
//! term's postings. The job partitions by the term alone.
//!
//! A document gives one posting (doc, tf) for each of its terms, as in `index_buffered_map`. With
//! `--combine document` each is emitted as a record of its own, as in the lecture. The default holds
//! them in a list for each term, and emits blocks of postings, each under its first document.

use mapreduce_patterns::input::WithDocuments;
use mapreduce_patterns::jobs::index::MapOptions;
use mapreduce_patterns::search::{Inverter, with_retrieval_defaults};
use mapreduce_patterns::task::{self, Output};

fn emit_lists(lists: &mut Inverter, out: &mut Output) {
    lists.drain(|list| {
        for block in list.blocks() {
            out.emit((list.term, block.first_doc().sort_key(), block));
        }
    });
}

fn main() {
    let about = "Read documents; write term→key→doc:tf doc:tf …";
    task::mapper(about, |WithDocuments::<MapOptions> { options, documents }, task| {
        let text = with_retrieval_defaults(options.text);
        let mut lists = Inverter::new(&text, options.postings, options.combine)?;
        task.each_document(&documents, |document, out| {
            // For each term of the document, its list gains the posting (doc, tf).
            lists.add_postings_of(document);
            // After every document with --combine document; by default, when memory is used up.
            if lists.is_full() {
                emit_lists(&mut lists, out);
            }
        })?;
        emit_lists(&mut lists, task.out());
        Ok(())
    });
}
