//! The list of documents, the reducer. It counts them, and refuses an id that names two.

use mapreduce_patterns::search::{DOCUMENTS_COUNTER, DocId};
use mapreduce_patterns::task;

fn main() {
    let about = "Read key→doc→length; write doc→length, and count the documents";
    task::reducer(about, |(), task| {
        let mut count = 0;
        task.each_group(|_key, documents, out| {
            if let Some(document) = documents.next() {
                out.emit(document);
                count += 1;
            }
            if let Some(twin) = documents.next() {
                task::fail(DocId::new(twin.first_fields(1)).repeated());
            }
            Ok(())
        })?;
        task.out().count(DOCUMENTS_COUNTER, count);
        Ok(())
    });
}
