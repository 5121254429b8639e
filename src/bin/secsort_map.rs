//! Secondary sort, the mapper of both versions. It writes each time so that byte order is the
//! order in time. Whether the time is part of the key is up to the job's settings.

use mapreduce_patterns::table::SecondarySortOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read a table; write key→sortable time→value";
    task::mapper(about, |options: SecondarySortOptions, task| {
        task.each_reading(options.readings, |sensor, time, value, out| {
            out.emit((sensor, time, value))
        })
    });
}
