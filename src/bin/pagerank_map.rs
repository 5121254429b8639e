//! PageRank, the mapper. A page passes its own record along, and shares its rank among the pages
//! that it links to.

use anyhow::Context;
use mapreduce_patterns::graph::list_len;
use mapreduce_patterns::graph::messages::{MessageOptions, Messages};
use mapreduce_patterns::graph::rank::{self, Mass};
use mapreduce_patterns::graph::rounds::emit_record;
use mapreduce_patterns::task::{self, Mapper, Output, Result, Split, Text};

const NO_RANK: &str = "a page needs a rank, which pagerank_start_map and pagerank_reduce give it";

struct Share {
    shares: Messages<Mass>,
    sent: Mass,
}

impl Mapper for Share {
    const ABOUT: &str = "Read node→links→rank; write it again, and neighbour→mass";
    type Options = MessageOptions;

    fn setup(options: MessageOptions, _: &Split) -> Result<Self> {
        Ok(Self { shares: Messages::new(options), sent: 0 })
    }

    fn map(&mut self, line: Text, out: &mut Output) -> Result<()> {
        let [node, links, state] = line.fields();
        let rank: Mass = state.first_fields(1).parse().context(NO_RANK)?;
        // The rank of a dangling page, and what the division leaves over, count as lost.
        let degree = list_len(&links) as u64;
        let share = rank.checked_div(degree).unwrap_or(0);
        self.sent = rank::add(self.sent, share * degree);

        emit_record(node, links, state, out);
        if share > 0 {
            self.shares.update_all(links, out, |mass| *mass += share);
        }
        Ok(())
    }

    fn close(self, out: &mut Output) -> Result<()> {
        self.shares.finish(out);
        out.count("mass sent", self.sent as i64);
        Ok(())
    }
}

fn main() {
    task::map::<Share>();
}
