//! TF-IDF, job 2 of 3, the reducer: document frequencies. It holds only the count n.

use mapreduce_patterns::task::{self, Key};

fn main() {
    task::reducer(
        "Read term→→count and term→doc→tf; write term→doc→tf→n",
        |(), task| {
            task.each_group_by(Key::fields(2).grouped_by(1), |term, values, out| {
                let holding = values.leading_total()?;
                values.each(|value| {
                    let [doc, frequency] = value.fields();
                    out.emit((term, doc, frequency.parse::<u32>()?, holding));
                    Ok(())
                });
                Ok(())
            })
        },
    );
}
