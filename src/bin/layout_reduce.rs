//! Cutting a graph into regions: one task lays the coarsest clusters along a line, so that each
//! stretch of a task's size is a compact region. It halves the graph again and again, each time
//! across its longest way.

use mapreduce_patterns::graph::blocks::regions::sort_by_search;
use mapreduce_patterns::graph::blocks::{Id, Lists, Names};
use mapreduce_patterns::graph::{MemoryOptions, neighbours};
use mapreduce_patterns::task;

fn main() {
    let about = "Read every cluster→bytes→neighbours; write cluster→→position";
    task::reducer(about, |memory: MemoryOptions, task| {
        let (mut names, mut line) = (Names::default(), Vec::new());
        let (mut sizes, mut edges) = (Vec::<u64>::new(), Vec::new());
        task.each_group(|name, values, _| {
            let cluster = names.id(name);
            line.push(cluster);
            while let Some(value) = values.next() {
                let [bytes, list] = value.fields();
                edges.extend(neighbours(list).map(|other| (cluster, names.id(other))));
                sizes.resize(names.count(), 0);
                sizes[cluster as usize] = bytes.parse()?;
            }
            Ok(())
        })?;
        let both_ways = edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let links = Lists::collect(names.count(), both_ways);
        let size = |cluster: &Id| sizes[*cluster as usize];

        let (block, mut is_open) = (memory.budget() as u64, vec![false; names.count()]);
        let mut parts = vec![(0, &mut line[..])];
        while let Some((start, part)) = parts.pop() {
            let end = start + part.iter().map(size).sum::<u64>();
            // The border between two blocks that is nearest to the middle.
            let cut = ((start + end) / 2 + block / 2) / block * block;
            if part.len() < 2 || cut <= start || cut >= end {
                continue;
            }
            // A search ends far from its start, so the next one starts at a far end of the part.
            for _ in 0..2 {
                sort_by_search(part, &links, &mut is_open);
                part.reverse();
            }
            let (mut count, mut middle) = (1, start + size(&part[0]));
            while count + 1 < part.len() && middle < cut {
                middle += size(&part[count]);
                count += 1;
            }
            let (first, second) = part.split_at_mut(count);
            parts.extend([(start, first), (middle, second)]);
        }

        let mut position = 0;
        for cluster in &line {
            task.out().emit((names.name(*cluster), "", position));
            position += size(cluster);
        }
        Ok(())
    });
}
