//! A Bloom filter of one side's keys, the mapper. It fills a filter of its own, and emits its words.

use mapreduce_patterns::jobs::join::MapOptions;
use mapreduce_patterns::table::join::BloomFilter;
use mapreduce_patterns::task;

fn main() {
    let about = "Read one side of a join; write index→bits";
    task::mapper(about, |MapOptions { table, filter: options }, task| {
        if table.side != options.filter_of {
            return task.each_line(|_, _| Ok(()));
        }
        let selection = table.selection(task.source()?)?;
        let mut filter = BloomFilter::new(options.filter_words);
        task.each_table_row(&selection, |row, _| filter.add(row.key))?;
        for (index, &bits) in filter.words.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            task.out().emit((index, bits));
        }
        Ok(())
    });
}
