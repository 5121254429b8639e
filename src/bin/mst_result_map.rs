//! The minimum spanning forest in rounds, the last mapper: the edges that any round has chosen.

use mapreduce_patterns::graph::spanning::open_edge;
use mapreduce_patterns::graph::total;
use mapreduce_patterns::input::Decimal;
use mapreduce_patterns::task;

fn main() {
    task::mapper("Read the lines of the rounds; write a→b→weight", |(), task| {
        let mut sum = Decimal::default();
        task.each_line(|line, out| {
            if open_edge(line).is_none() {
                let [_, _, weight] = line.fields();
                sum += &weight.parse()?;
                out.emit(line);
                out.count("forest edges", 1);
            }
            Ok(())
        })?;
        total::count("weight", &sum, task.out());
        Ok(())
    });
}
