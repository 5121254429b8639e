//! TF-IDF with the three jobs fused, the reducer. A term's document counts come before its
//! postings, so each weight is written as its posting arrives.

use mapreduce_patterns::search::{BlockMerger, TermStats, WeightOptions, Weights};
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read term→→n and term→key→doc:tf …; write term→doc→weight";
    task::reducer(about, |options: WeightOptions, task| {
        let (mut merger, mut weights) = (BlockMerger::default(), Weights::default());
        task.each_group_by(Key::fields(2).grouped_by(1), |term, values, out| {
            let holding = values.leading_total()?;
            options.check(holding)?;
            let idf = options.log.log_base.log(options.documents as f64 / holding as f64);
            weights.start_term(idf);
            merger.each_posting(values, |posting| {
                let stats = weights.of(posting.frequency, |tf| {
                    let weight = f64::from(tf) * idf;
                    options.stats.chosen(TermStats { tf, idf, weight, norm: None })
                });
                out.emit((term, posting.doc.plain(), stats));
            });
            Ok(())
        })
    });
}
