//! PageRank in several blocks: cutting the graph. A page goes to its own block, and a link goes to
//! the block of its target.

use mapreduce_patterns::graph::pages::ListsByBlock;
use mapreduce_patterns::task;

fn main() {
    let about = "Read node→links→rank; write block→page→… and block→links→lists";
    task::mapper(about, |options, task| {
        let mut links = ListsByBlock::new("links", options);
        task.each_node(|page, out| {
            out.emit((links.block_of(page.name), "page", page.name, page.out_degree(), page.state));
            links.start(page.name);
            for target in page.neighbours() {
                links.add(links.block_of(target), target, out);
            }
            Ok(())
        })?;
        links.flush(task.out());
        Ok(())
    });
}
