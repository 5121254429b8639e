//! Runs the `console` blocks of the README and the manual.
//!
//! A page's commands run in order, in one fresh folder that has `testdata`, `scripts`, `examples`
//! and `assignments`. A command starts with `$ `, goes on after a final `\` or `|`, and is followed
//! by its standard output, in which `→` is a TAB and a last line `...` stands for the rest. It must
//! succeed. Commands that use Hadoop run only in the ignored test; so do the later ones of their block.
//! The same goes for `mrp grade`, which needs bubblewrap and Python.

use std::fs;

use crate::support::{Sandbox, build_examples, root};

#[derive(Default)]
struct Example {
    command: String,
    output: String,
    needs_more: bool,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let mut lines = block.lines().take_while(|line| *line != "```");
        let mut needs_more = false;
        while let Some(line) = lines.next() {
            let Some(command) = line.strip_prefix("$ ") else {
                examples.last_mut().unwrap().output += &format!("{}\n", line.replace('→', "\t"));
                continue;
            };
            let mut command = command.to_owned();
            while command.ends_with(['\\', '|']) {
                command = format!("{command}\n{}", lines.next().unwrap());
            }
            needs_more |= command.contains("hadoop") && !command.contains("--dry-run");
            needs_more |= command.contains("mrp grade");
            examples.push(Example { command, needs_more, ..Example::default() });
        }
    }
    examples
}

fn check_pages(with_more: bool) {
    build_examples();
    let pages =
        glob::glob(&format!("{}/docs/*.md", glob::Pattern::escape(root().to_str().unwrap())));
    let mut checked = 0;
    for page in pages.unwrap().map(Result::unwrap).chain([root().join("README.md")]) {
        let examples = examples(&fs::read_to_string(&page).unwrap());
        if with_more && !examples.iter().any(|example| example.needs_more) {
            continue;
        }
        let sandbox = Sandbox::new();
        for folder in ["testdata", "scripts", "examples", "assignments"] {
            std::os::unix::fs::symlink(root().join(folder), sandbox.path(folder)).unwrap();
        }
        for Example { command, output, .. } in
            examples.iter().filter(|example| with_more || !example.needs_more)
        {
            // Reports spell a TAB as the pages do.
            let mut printed = sandbox.run(command).replace('→', "\t");
            let expected = output.trim_suffix("...\n");
            if expected.len() < output.len() {
                printed = printed.split_inclusive('\n').take(expected.lines().count()).collect();
            }
            assert_eq!(printed, expected, "{}: {command}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    check_pages(false);
}

#[test]
#[ignore = "needs Java, Hadoop, bubblewrap and Python"]
fn the_manual_shows_what_its_hadoop_commands_print() {
    check_pages(true);
}
