//! The baseline inverted index, the reducer. Values come in no order, so it must hold a term's
//! whole list to sort it: a common term in a large collection will not fit.

use itertools::Itertools;
use mapreduce_patterns::search::{ListRecord, Posting};
use mapreduce_patterns::task::{self, TextList};

fn main() {
    task::reducer("Read term→doc:tf; write term→doc:tf doc:tf …", |(), task| {
        let mut held = TextList::default();
        task.each_group(|term, values, out| {
            held.clear();
            // A value lasts only until the next is read, so each is checked and then copied.
            values.each(|value| Posting::parse(value).map(|_| held.push(value)));
            let mut postings: Vec<_> = held.iter().map(Posting::parse).try_collect()?;
            postings.sort_by_key(|posting| posting.doc);
            // Two documents with the same id are an error.
            if let Some(twins) = postings.windows(2).find(|pair| pair[0].doc == pair[1].doc) {
                return Err(twins[0].doc.repeated());
            }

            let mut list = ListRecord::new(term);
            for posting in postings {
                list.append(posting, out);
            }
            list.end(out);
            Ok(())
        })
    });
}
