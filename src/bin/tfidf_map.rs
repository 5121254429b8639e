//! TF-IDF with the three jobs fused, the mapper. It emits what `index_map` does and, by order
//! inversion, how many of its documents hold each term, under an empty key that sorts first.

use mapreduce_patterns::input::WithDocuments;
use mapreduce_patterns::jobs::tfidf::MapOptions;
use mapreduce_patterns::search::{Inverter, PostingOptions, with_retrieval_defaults};
use mapreduce_patterns::task::{self, Output};

fn emit_lists(lists: &mut Inverter, out: &mut Output) {
    lists.drain(|list| {
        out.emit((list.term, "", list.document_count()));
        for block in list.blocks() {
            out.emit((list.term, block.first_doc().sort_key(), block));
        }
    });
}

fn main() {
    let about = "Read documents; write term→→n and term→key→doc:tf doc:tf …";
    task::mapper(about, |WithDocuments::<MapOptions> { options, documents }, task| {
        let text = with_retrieval_defaults(options.text);
        let mut lists = Inverter::new(&text, PostingOptions::default(), options.combine)?;
        task.each_document(&documents, |document, out| {
            lists.add_postings_of(document);
            if lists.is_full() {
                emit_lists(&mut lists, out);
            }
        })?;
        emit_lists(&mut lists, task.out());
        Ok(())
    });
}
