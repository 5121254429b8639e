//! PageRank in two passes, the reducer of the first. It only adds: how much mass the dangling
//! pages lose is not known until every mapper has ended.

use mapreduce_patterns::graph::rank::{Mass, add};
use mapreduce_patterns::task;

fn main() {
    let about = "Read records and node→mass; write each record with its total at the end";
    task::reducer(about, |(), task| {
        task.each_node(|inbox, out| {
            let received = inbox.messages::<Mass>().fold(0, add);
            let page = inbox.node()?;
            page.emit_with((page.state, received), out);
            Ok(())
        })
    });
}
