//! TF-IDF, job 1 of 3, the mapper: word count with the key (term, doc). Each document also sends
//! one record under the empty term, so that it is counted even if it has no terms.

use mapreduce_patterns::input::WithDocuments;
use mapreduce_patterns::search::with_retrieval_defaults;
use mapreduce_patterns::task;
use mapreduce_patterns::text::Tokenizer;

fn main() {
    let about = "Read documents; write →doc→1, and term→doc→1 for each occurrence";
    task::mapper(about, |WithDocuments { options, documents }, task| {
        let mut tokenizer = Tokenizer::new(&with_retrieval_defaults(options))?;
        task.each_document(&documents, |document, out| {
            out.emit(("", document.id, 1));
            for term in tokenizer.words(document.text).iter() {
                out.emit((term, document.id, 1));
            }
        })
    });
}
