//! A flow in several blocks: packing each block's sorted arcs into pieces. No round rewrites these
//! lines, which keep the names and the capacities.

use mapreduce_patterns::graph::flow::{ARCS_IN_A_PIECE, Piece};
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read the lines of arcs_map; write block→piece→node→to→capacity→…";
    task::reducer(about, |(), task| {
        task.each_group_by(Key::fields(6).grouped_by(2), |key, arcs, out| {
            let [block, border] = key.fields();
            let mut count = 0;
            while let Some(arc) = arcs.next() {
                if count % ARCS_IN_A_PIECE == 0 {
                    let piece = Piece::new(border.parse()?, count / ARCS_IN_A_PIECE);
                    out.write(if count > 0 { "\n" } else { "" });
                    out.write((block, piece.names()));
                }
                let [_, a, b, is_turned, capacity] = arc.fields();
                let (node, to) = if *is_turned == *b"1" { (b, a) } else { (a, b) };
                out.write(("", node, to, capacity));
                count += 1;
            }
            out.emit("");
            Ok(())
        })
    });
}
