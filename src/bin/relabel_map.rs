//! `--labels`, the mapper: a map-side join of a result with a table of names that is in memory.
//! A node that the table lacks keeps its id.

use anyhow::Context;
use mapreduce_patterns::jobs::labels::MapOptions;
use mapreduce_patterns::task::{self, Text, TextMap};

fn main() {
    let about = "Read node→…; write name→the old line with spaces→the rest, with names for nodes";
    task::mapper(about, |MapOptions { names, keep }, task| {
        let table = std::fs::read(&names).with_context(|| names.display().to_string())?;
        let mut names = TextMap::<Text>::default();
        for [id, name] in Text::from(&table).split(b'\n').map(Text::fields) {
            *names.entry(id) = name;
        }
        task.each_line(|line, out| {
            for (field, id) in (1..).zip(line.split(b'\t')) {
                let name = if keep.contains(&field) { Some(&id) } else { names.get(id) };
                out.count("ids without a name", name.is_none().into());
                let name = *name.unwrap_or(&id);
                if field == 1 {
                    // Lines that start with the same name are sorted by their ids.
                    out.write((name, ""));
                    for old in line.split(b'\t') {
                        out.write(old);
                        out.write(" ");
                    }
                } else {
                    out.write(("", name));
                }
            }
            out.emit("");
            Ok(())
        })
    });
}
