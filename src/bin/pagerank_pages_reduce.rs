//! A round of PageRank in several blocks, the reducer: p′ = α/N + (1 − α)(m/N + p) for each page of
//! a block, where p is the mass that it received and m is the mass lost at dangling pages.

use mapreduce_patterns::graph::pages::{LastRound, add_mail, emit_pages};
use mapreduce_patterns::graph::rank::{JumpOptions, ONE, add, times};
use mapreduce_patterns::jobs::pagerank::PagesReduceOptions;
use mapreduce_patterns::task;

fn main() {
    let about = "Read block→packed masses; write block→packed pages";
    task::reducer(about, |PagesReduceOptions { last, jump }, task| {
        let JumpOptions { surfer, nodes, lost } = jump;
        let alpha = surfer.alpha();
        // α/N + (1 − α)m/N is the same for every page.
        let jump = (alpha + times(ONE - alpha, lost.mass())) / nodes;
        let mut last = LastRound::open(&last)?;

        task.each_group(|block, mail, out| {
            let pages = last.pages(block.parse()?)?;
            let mut received = vec![0; pages.len()];
            while let Some(line) = mail.next() {
                add_mail(line, &mut received)?;
            }
            let (mut mass, mut change, mut to_send) = (0, 0, 0);
            for (page, received) in pages.iter_mut().zip(received) {
                let rank = times(ONE - alpha, received) + if page.takes_jumps { jump } else { 0 };
                mass = add(mass, rank);
                change += rank.abs_diff(page.rank);
                // What the links will carry in the next round. The rest is that round's m.
                to_send += rank - rank.checked_rem(page.degree.into()).unwrap_or(rank);
                page.rank = rank;
            }
            emit_pages(block, pages, out);
            out.count("mass", mass as i64);
            out.count("change", change as i64);
            out.count("mass to send", to_send as i64);
            Ok(())
        })
    });
}
