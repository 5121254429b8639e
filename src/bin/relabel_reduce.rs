//! `--labels`, the reducer. It drops the field that only served to sort lines with the same name.

use mapreduce_patterns::task::{self, Key};

fn main() {
    task::reducer("Read name→order→rest; write name→rest", |(), task| {
        task.each_group_by(Key::fields(2).grouped_by(1), |name, lines, out| {
            while let Some(line) = lines.next() {
                let [_order, rest] = line.fields();
                out.emit((name, rest));
            }
            Ok(())
        })
    });
}
