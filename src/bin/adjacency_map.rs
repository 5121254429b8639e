//! Adjacency lists, the mapper. It reads a graph file of any format, and combines its edges into
//! partial lists. The shuffle then brings each node's lists together.

use mapreduce_patterns::graph::EdgeCombiner;
use mapreduce_patterns::input::Item;
use mapreduce_patterns::jobs::adjacency::MapOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read a graph file; write node→neighbour neighbour …";
    task::mapper(about, |MapOptions { reader, lists, simple }, task| {
        let is_reversed = lists.reverse;
        let mut lists = EdgeCombiner::new(lists.memory.budget());
        let mut one_way_edges = 0;
        task.each_edge(reader, |item, out| match item {
            Item::Node(node) => lists.add_node(node, out),
            Item::Edge { from, to, .. } if simple && from == to => lists.add_node(from, out),
            Item::Edge { from, to, weight, is_mutual } => {
                let is_turned = if simple { to < from } else { is_reversed };
                let (from, to) = if is_turned { (to, from) } else { (from, to) };
                lists.add_edge(from, to, weight.as_ref(), out);
                if is_mutual && !simple {
                    lists.add_edge(to, from, weight.as_ref(), out);
                }
                one_way_edges += i64::from(!is_mutual);
            }
        })?;
        lists.flush(task.out());
        task.out().count("one-way edges read", one_way_edges);
        Ok(())
    });
}
