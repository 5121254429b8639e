//! The list of documents, the mapper. An index needs it for ranking and for NOT, and TF-IDF for N.

use mapreduce_patterns::input::WithDocuments;
use mapreduce_patterns::jobs::index::DocumentsMapOptions;
use mapreduce_patterns::search::{DocId, LENGTH_COUNTER, Terms, with_retrieval_defaults};
use mapreduce_patterns::task::{self, Padded};

fn main() {
    let about = "Read documents; write key→doc, or key→doc→length";
    task::mapper(about, |WithDocuments::<DocumentsMapOptions> { options, documents }, task| {
        let mut id = Padded::default();
        if !options.lengths {
            return task.each_document(&documents, |document, out| {
                let doc = DocId::encode(document.id, &mut id);
                out.emit((doc.sort_key(), doc));
            });
        }
        let mut terms = Terms::new(&with_retrieval_defaults(options.text))?;
        let mut total_length = 0;
        task.each_document(&documents, |document, out| {
            let (doc, length) = (DocId::encode(document.id, &mut id), terms.count(document.text));
            if options.store_text {
                out.emit((doc.sort_key(), doc, length, document.text));
            } else {
                out.emit((doc.sort_key(), doc, length));
            }
            total_length += length;
        })?;
        task.out().count(LENGTH_COUNTER, total_length as i64);
        Ok(())
    });
}
