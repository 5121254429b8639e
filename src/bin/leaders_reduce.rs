//! `pagerank --until-stable`, the reducer. The counter `moved` is the number of places among the
//! best K that have another page than in the round before.

use std::collections::HashMap;

use mapreduce_patterns::task::{self, Text};
use mapreduce_patterns::top::Top;

fn main() {
    let about = "Read the lines of leaders_map; write node→place for the best K";
    task::reducer(about, |options, task| {
        task.each_group(|_, values, out| {
            let mut top = Top::new(options);
            let mut old_places = HashMap::<Vec<u8>, usize>::new();
            values.each(|value| {
                let [kind, line] = value.fields();
                if *kind != *b"was" {
                    return top.offer(line);
                }
                let [node, place] = line.fields();
                old_places.insert(node.to_vec(), place.parse()?);
                Ok(())
            });
            for (place, line) in (1..).zip(top.best_first()) {
                let node = Text::from(&line).first_fields(1);
                out.count("moved", (old_places.get(node.bytes()) != Some(&place)).into());
                out.emit((node, place));
            }
            Ok(())
        })
    });
}
