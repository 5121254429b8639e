//! The norms of TF-IDF, the reducer: norm = √(Σ weight²) over the terms of a document. It holds
//! those terms. They arrive sorted, so the sum is rounded in the same way on every run.

use mapreduce_patterns::search::{DocId, StatOptions, TermStats};
use mapreduce_patterns::task::{self, Key, Padded, TextList};

fn main() {
    let about = "Read doc→term→tf→idf; write term→key→doc→statistics";
    task::reducer(about, |options: StatOptions, task| {
        let (mut held, mut id) = (TextList::default(), Padded::default());
        task.each_group_by(Key::fields(2).grouped_by(1), |doc, terms, out| {
            let mut squares = 0.0;
            held.clear();
            terms.each(|record| {
                let [_term, tf, idf] = record.fields();
                let weight = f64::from(tf.parse::<u32>()?) * idf.parse::<f64>()?;
                squares += weight * weight;
                held.push(record);
                Ok(())
            });
            let (norm, key) = (Some(squares.sqrt()), DocId::encode(doc, &mut id).sort_key());
            for record in held.iter() {
                let [term, tf, idf] = record.fields();
                let (tf, idf): (u32, f64) = (tf.parse()?, idf.parse()?);
                let stats = TermStats { tf, idf, weight: f64::from(tf) * idf, norm };
                out.emit((term, &key, doc, options.chosen(stats)));
            }
            Ok(())
        })
    });
}
