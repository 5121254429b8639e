//! PageRank in several blocks: packing the links that start in a block. Its names come first, so
//! each source can be given its number. No later step sorts or rewrites these lines.

use mapreduce_patterns::graph::pages::{LinkPacker, NAMES};
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read the lines of pages_number_reduce; write block→block→packed links";
    task::reducer(about, |(), task| {
        task.each_group_by(Key::fields(2).grouped_by(1), |block, lines, out| {
            let mut links = LinkPacker::new(block.parse()?);
            while let Some(line) = lines.next() {
                let [kind, rest] = line.fields();
                if *kind == *NAMES.as_bytes() {
                    let [first, names] = rest.fields();
                    links.add_names(first.parse()?, names)?;
                } else if let Some((_, target_block)) = kind.split_once(b'-') {
                    let target_block = target_block.parse()?;
                    rest.split(b'\t')
                        .try_for_each(|list| links.add_list(target_block, list, out))?;
                }
            }
            links.flush(out);
            Ok(())
        })
    });
}
