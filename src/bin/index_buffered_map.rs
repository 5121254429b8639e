//! The baseline inverted index, the mapper: one posting for each distinct term of a document.
//! The terms are the document's words, stemmed and without the stop words.

use mapreduce_patterns::input::WithDocuments;
use mapreduce_patterns::jobs::index::BufferedMapOptions;
use mapreduce_patterns::search::{DocId, TermCount, Terms, with_retrieval_defaults};
use mapreduce_patterns::task::{self, Padded, TextMap};

fn main() {
    let about = "Read documents; write term→doc:tf";
    task::mapper(about, |WithDocuments::<BufferedMapOptions> { options, documents }, task| {
        let mut terms = Terms::new(&with_retrieval_defaults(options.text))?;
        let (mut counts, mut id) = (TextMap::<TermCount>::default(), Padded::default());
        task.each_document(&documents, |document, out| {
            for (position, term) in terms.of(document.text) {
                let count = counts.entry(term);
                count.frequency += 1;
                if options.postings.positions {
                    count.positions.push(position);
                }
            }
            // A posting cannot hold a space or a colon in its id, so those are escaped.
            let doc = DocId::encode(document.id, &mut id);
            counts.drain_sorted(|term, count| out.emit((term, count.posting(doc))));
        })
    });
}
