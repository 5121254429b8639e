//! Cutting a graph into regions: a cluster shares out its stretch of the line among its members.
//! Its own position comes first, under an empty field, as a marginal does in order inversion.

use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read cluster→→position and cluster→member→bytes; write member→→position";
    task::reducer(about, |(), task| {
        task.each_group_by(Key::fields(2).grouped_by(1), |_, members, out| {
            let mut position = members.leading_total()?;
            while let Some(value) = members.next() {
                let [member, bytes, _] = value.fields();
                out.emit((member, "", position));
                position += bytes.parse::<u64>()?;
            }
            Ok(())
        })
    });
}
