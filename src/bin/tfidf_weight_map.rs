//! TF-IDF, job 3 of 3, the mapper: tf × log(N / n), with N from the first job's counter.

use mapreduce_patterns::search::{DocId, TermStats, WeightOptions};
use mapreduce_patterns::task::{self, Padded};

fn main() {
    task::mapper(
        "Read term→doc→tf→n; write term→key→doc→weight",
        |options: WeightOptions, task| {
            let mut id = Padded::default();
            task.each_line(|line, out| {
                let [term, doc, tf, holding] = line.fields();
                let (tf, holding): (u32, u64) = (tf.parse()?, holding.parse()?);
                options.check(holding)?;
                let idf = options.log.log_base.log(options.documents as f64 / holding as f64);
                let stats = TermStats { tf, idf, weight: f64::from(tf) * idf, norm: None };
                let key = DocId::encode(doc, &mut id).sort_key();
                out.emit((term, key, doc, options.stats.chosen(stats)));
                Ok(())
            })
        },
    );
}
