//! A step of Borůvka's algorithm, the mapper. An edge goes to both its trees, with its weight and
//! its names in the key, so that the shuffle brings each tree its lightest edge first.

use mapreduce_patterns::task;

fn main() {
    task::mapper("Read u→v→edge; write u→edge→v and v→edge→u", |(), task| {
        task.each_line(|line, out| {
            let [u, v, edge] = line.fields();
            out.emit((u, edge, v));
            out.emit((v, edge, u));
            Ok(())
        })
    });
}
