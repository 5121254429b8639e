//! TF-IDF, job 3 of 3, the reducer. The weights are done: the shuffle was only to put them in
//! order, so it drops the key that did so.

use mapreduce_patterns::task::{self, Key};

fn main() {
    task::reducer("Read term→key→doc→weight; write term→doc→weight", |(), task| {
        task.each_group_by(Key::fields(2).grouped_by(1), |term, values, out| {
            values.each(|value| {
                // With --stat there may be several numbers.
                let [_key, doc, numbers] = value.fields();
                numbers.split(b'\t').try_for_each(|number| number.parse::<f64>().map(drop))?;
                out.emit((term, doc, numbers));
                Ok(())
            });
            Ok(())
        })
    });
}
