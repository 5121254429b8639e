//! A step of Borůvka's algorithm: each edge gets the new name of its second tree, which comes first
//! under an empty field. An edge that now lies within one tree is dropped.

use mapreduce_patterns::graph::spanning::chosen;
use mapreduce_patterns::task::{self, Key, Padded};

fn main() {
    let about = "Read the lines of boruvka_reduce; write u→v→edge, and a→b→weight if it is chosen";
    task::reducer(about, |(), task| {
        let mut new_name = Padded::default();
        task.each_group_by(Key::fields(2).grouped_by(1), |_, values, out| {
            while let Some(value) = values.next() {
                let [other, edge] = value.fields();
                if other.is_empty() {
                    let [name, lightest] = edge.fields();
                    new_name.set(name);
                    if !lightest.is_empty() {
                        out.emit(chosen(lightest)?);
                    }
                } else if other != new_name.text() {
                    out.emit((new_name.text(), other, edge));
                }
            }
            Ok(())
        })
    });
}
