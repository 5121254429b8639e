//! The `rust` blocks of the manual quote the source file that is linked just above them.

use std::fs;

use itertools::Itertools;

use crate::support::root;

/// Its code is a new pair, not a part of the product.
const GUIDE: &str = "writing-a-pair.md";

fn unindented(code: &str) -> String {
    code.lines().map(str::trim_start).join("\n")
}

#[test]
fn the_manual_quotes_the_source_as_it_is() {
    let docs = root().join("docs");
    let mut checked = 0;
    for page in fs::read_dir(&docs).unwrap().map(|entry| entry.unwrap().path()) {
        if page.extension() != Some("md".as_ref()) || page.ends_with(GUIDE) {
            continue;
        }
        let (text, name) = (fs::read_to_string(&page).unwrap(), page.display());
        for (above, below) in text.split("```rust\n").tuple_windows() {
            let (quotation, _) = below.split_once("```").unwrap();
            let link = above.rsplit_once("](").and_then(|(_, link)| link.split(')').next());
            let link = link.unwrap_or_else(|| panic!("{name}: no link above\n{quotation}"));
            let source = fs::read_to_string(docs.join(link)).unwrap_or_default();
            assert!(
                unindented(&source).contains(&unindented(quotation)),
                "{name}: {link} does not contain\n{quotation}"
            );
            checked += 1;
        }
    }
    assert!(checked > 0);
}
