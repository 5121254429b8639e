//! TF-IDF, job 3 of 3, the reducer. The weights are done: the shuffle was only to put them in
//! order, so it drops the key that did so.

use mapreduce_patterns::task::{self, Key};

fn main() {
    task::reducer("Read term→key→doc→weight; write term→doc→weight", |(), task| {
        task.each_group_by(Key::fields(2).grouped_by(1), |term, values, out| {
            values.each(|value| {
                let [_key, doc, weight] = value.fields();
                out.emit((term, doc, weight.parse::<f64>()?));
                Ok(())
            });
            Ok(())
        })
    });
}
