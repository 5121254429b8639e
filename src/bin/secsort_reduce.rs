//! Secondary sort, the reducer. `buffered` holds a sensor's readings and sorts them; with
//! `value-to-key` they arrive in order, and it holds none.

use mapreduce_patterns::table::{Series, SortMethod, SortOptions};
use mapreduce_patterns::task::{self, Key, ReduceTask, Result, TextList};

fn value_to_key(task: &mut ReduceTask) -> Result<()> {
    // The key is (sensor, time, value). With the value in it, equal times have one order.
    task.each_group_by(Key::fields(3).grouped_by(1), |sensor, readings, out| {
        let mut series = Series::new(sensor);
        readings.each(|reading| {
            out.emit((sensor, series.as_given(reading)?));
            Ok(())
        });
        Ok(())
    })
}

fn buffered(task: &mut ReduceTask) -> Result<()> {
    let mut held = TextList::default();
    task.each_group(|sensor, readings, out| {
        let mut series = Series::new(sensor);
        held.clear();
        readings.each(|reading| Series::check(reading).map(|()| held.push(reading)));
        held.sort();
        for reading in held.iter() {
            out.emit((sensor, series.as_given(reading)?));
        }
        Ok(())
    })
}

fn main() {
    let about = "Read key→sortable time→value; write key→time→value, in order of time";
    task::reducer(about, |options: SortOptions, task| match options.method {
        SortMethod::ValueToKey => value_to_key(task),
        SortMethod::Buffered => buffered(task),
    });
}
