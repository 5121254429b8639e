//! Subgraph matching, the reducer for one part of the graph. A match is reported by the one part
//! that is named after the groups of its nodes.

use mapreduce_patterns::graph::{GraphPart, Matcher, PatternOptions};
use mapreduce_patterns::task;

fn main() {
    let about = "Read part→edges; write the nodes of each match, or matches→count";
    task::reducer(about, |options: PatternOptions, task| {
        let matcher = Matcher::new(&options);
        task.each_group(|_, edges, out| {
            let Some(part) = GraphPart::read(edges, |_| {})? else { return Ok(()) };
            let matches = matcher.search(&part, out)?;
            if options.count {
                out.emit(("matches", matches));
            }
            out.count("matches", matches.try_into()?);
            out.count("parts", 1);
            Ok(())
        })
    });
}
