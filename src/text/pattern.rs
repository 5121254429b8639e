//! The user's regular expressions.

use anyhow::Result;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// What [`Tokens::Whitespace`](super::Tokens) cuts at.
const BLANKS: [u8; 3] = *b" \t\x0c";

/// Compiles `pattern`, which ignores case unless words keep theirs.
pub fn compile(pattern: &str, keep_case: bool) -> Result<Regex> {
    Ok(RegexBuilder::new(pattern).case_insensitive(!keep_case).build()?)
}

/// Whether `pattern` finds the same in a line as in each of its pieces between blanks. Pieces
/// repeat, so their matches can be cached.
pub fn stays_between_blanks(pattern: &str) -> bool {
    regex_syntax::parse(pattern).is_ok_and(|syntax| !sees_blanks(&syntax))
}

fn sees_blanks(syntax: &Hir) -> bool {
    match syntax.kind() {
        HirKind::Literal(literal) => literal.0.iter().any(|byte| BLANKS.contains(byte)),
        HirKind::Class(Class::Unicode(class)) => class.iter().any(|range| {
            BLANKS.iter().any(|&blank| (range.start()..=range.end()).contains(&blank.into()))
        }),
        HirKind::Class(Class::Bytes(_)) => true,
        HirKind::Look(look) => *look != Look::WordUnicode,
        other => other.subs().iter().any(sees_blanks),
    }
}
