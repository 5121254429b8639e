//! The pieces of a Boolean query, and how to point at one.

use std::ops::Range;

use anyhow::{Error, Result, anyhow};

/// Word processors turn straight quotes into these.
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
/// Characters shown on each side of a mistake.
const CONTEXT: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    And,
    Or,
    Not,
    Open,
    Close,
    Word,
    Quoted,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Its bytes in the query, quotes included.
    pub place: Range<usize>,
}

/// The tokens of `query`, the last of which is [`TokenKind::End`].
pub fn cut(query: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut rest = query.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = query.len() - rest.len();
        let (kind, len) = match first {
            '(' => (TokenKind::Open, 1),
            ')' => (TokenKind::Close, 1),
            _ if QUOTES.contains(&first) => {
                let closing = rest.match_indices(QUOTES).nth(1);
                let unclosed = || mistake(query, start, "this quote is never closed");
                (
                    TokenKind::Quoted,
                    closing.map(|(at, quote)| at + quote.len()).ok_or_else(unclosed)?,
                )
            }
            _ => {
                let ends = |next: char| {
                    next.is_whitespace() || "()".contains(next) || QUOTES.contains(&next)
                };
                let word = &rest[..rest.find(ends).unwrap_or(rest.len())];
                (kind_of(word), word.len())
            }
        };
        tokens.push(Token { kind, place: start..start + len });
        rest = rest[len..].trim_start();
    }
    tokens.push(Token { kind: TokenKind::End, place: query.len()..query.len() });
    Ok(tokens)
}

/// In any letter case: read as a word, the `or` of `cat or dog` would ask for both animals.
fn kind_of(word: &str) -> TokenKind {
    let operators = [("AND", TokenKind::And), ("OR", TokenKind::Or), ("NOT", TokenKind::Not)];
    let found = operators.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name));
    found.map_or(TokenKind::Word, |(_, kind)| kind)
}

/// What is between the quotes of a [`TokenKind::Quoted`].
pub fn unquoted(quoted: &str) -> &str {
    quoted.trim_matches(QUOTES)
}

/// An error that shows the query with a caret under the byte `at`.
pub fn mistake(query: &str, at: usize, problem: &str) -> Error {
    let shown = |character: char| if character.is_control() { ' ' } else { character };
    let column = query[..at].chars().count();
    let skipped = column.saturating_sub(CONTEXT);
    let excerpt: String = query.chars().skip(skipped).take(2 * CONTEXT).map(shown).collect();
    let indent = " ".repeat(column - skipped);
    anyhow!("{problem}, at character {} of the query:\n  {excerpt}\n  {indent}^", column + 1)
}
