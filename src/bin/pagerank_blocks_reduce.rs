//! PageRank of a graph that is one block: every round, in one reducer. p′ = α/N + (1 − α)(m/N + p),
//! where p is the mass that a page received and m is the mass lost at dangling pages.

use mapreduce_patterns::graph::convergence::Convergence;
use mapreduce_patterns::graph::rank::{Mass, ONE, Rank, times};
use mapreduce_patterns::jobs::pagerank::BlockOptions;
use mapreduce_patterns::task;

fn main() {
    task::reducer("Read graph→packed edges; write node→rank", |options: BlockOptions, task| {
        let alpha = options.surfer.alpha();
        task.whole_graph(options.memory.budget(), |mut graph, out| {
            let links = graph.take_links().without_repeats();
            let (pages, by_name) = (&graph.nodes, graph.nodes.in_order());
            options.surfer.check_block(pages, &by_name, &links);
            let takes_jumps = options.teleport.marks(pages)?;
            let nodes = takes_jumps.iter().filter(|&&takes| takes).count() as u64;

            let first_rank = |&takes: &bool| if takes { ONE / nodes } else { 0 };
            let mut ranks: Vec<Mass> = takes_jumps.iter().map(first_rank).collect();
            let mut received = vec![0; ranks.len()];
            let mut rounds = Convergence::new(options.stop, &by_name);
            while !rounds.is_reached {
                if Some(rounds.changes.len()) == options.max_rounds {
                    out.count("not converged", 1);
                    return Ok(());
                }
                let mut lost = ONE;
                for (page, rank) in (0..).zip(&ranks) {
                    let degree = links.of(page).len() as u64;
                    let share = rank.checked_div(degree).unwrap_or(0);
                    links.of(page).iter().for_each(|&target| received[target as usize] += share);
                    lost -= share * degree;
                }
                // α/N + (1 − α)m/N is the same for every page.
                let jump = (alpha + times(ONE - alpha, lost)) / nodes;
                let mut change = 0;
                for page in 0..ranks.len() {
                    let rank = times(ONE - alpha, std::mem::take(&mut received[page]))
                        + if takes_jumps[page] { jump } else { 0 };
                    change += rank.abs_diff(ranks[page]);
                    ranks[page] = rank;
                }
                rounds.end_round(&ranks, change, out);
            }

            if options.changes {
                (1_u64..)
                    .zip(&rounds.changes)
                    .for_each(|(round, &change)| out.emit((round, change)));
                return Ok(());
            }
            for &page in &by_name {
                out.emit((pages.name(page), Rank(ranks[page as usize])));
            }
            out.count("nodes", ranks.len() as i64);
            out.count("rounds", rounds.changes.len() as i64);
            out.count("mass", ranks.iter().sum::<Mass>() as i64);
            rounds.changes.last().inspect(|&&change| out.count("change", change as i64));
            Ok(())
        })
    });
}
