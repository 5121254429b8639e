//! Reading a query, with the analysis that the documents had.
//!
//! ```text
//! any     = all ("OR" all)*
//! all     = operand ("AND"? operand)*
//! operand = "NOT" operand | "(" any ")" | word | quoted phrase
//! ```

#[cfg(test)]
mod tests;
mod tokens;

use anyhow::{Error, Result, ensure};
use tokens::{Token, TokenKind};

use super::Terms;

/// The most brackets and NOTs that may enclose a word.
const DEEPEST: usize = 200;
const LONGEST_QUERY_KIB: usize = 64;

/// A Boolean query.
#[derive(Debug, PartialEq)]
pub enum Query {
    /// Terms, each with its position in the phrase. A single word is a phrase of one.
    Phrase(Vec<(u32, String)>),
    /// The documents that do not match.
    Not(Box<Query>),
    /// Those that match every part.
    And(Vec<Query>),
    /// Those that match any part: with no parts, none.
    Or(Vec<Query>),
}

/// A query, and what its author should know about how it was read.
pub struct Understood<Q> {
    /// What will be searched for.
    pub query: Q,
    /// One line each.
    pub notes: Vec<String>,
}

impl Understood<Vec<String>> {
    /// The terms of a ranked query, in which nothing is an operator.
    pub fn ranked(text: &str, terms: &mut Terms) -> Result<Self> {
        check_length(text)?;
        let query: Vec<_> = terms.spelled(text).into_iter().map(|(_, term)| term).collect();
        let mut notes = Vec::new();
        if query.is_empty() {
            notes.push("the query has no words but stop words, so nothing matches".to_owned());
        } else if text.split_whitespace().any(|word| ["AND", "OR", "NOT"].contains(&word)) {
            notes.push("AND, OR and NOT are operators only under --boolean".to_owned());
        } else if query.len() > 1 && text.matches('"').count() > 1 {
            notes.push("quotes make a phrase only under --boolean".to_owned());
        }
        Ok(Self { query, notes })
    }
}

impl Understood<Query> {
    /// A Boolean query, for an index with or without positions.
    pub fn boolean(text: &str, terms: &mut Terms, has_positions: bool) -> Result<Self> {
        check_length(text)?;
        let tokens = tokens::cut(text)?;
        let mut parser = Parser { text, tokens, next: 0, terms, has_positions, notes: Vec::new() };
        let query = parser.any(0)?;
        if parser.peek() != TokenKind::End {
            return Err(parser.mistake(parser.next, "this bracket closes nothing"));
        }
        Ok(Self { query: query.unwrap_or(Query::Or(Vec::new())), notes: parser.notes })
    }
}

fn check_length(text: &str) -> Result<()> {
    ensure!(
        text.len() <= LONGEST_QUERY_KIB << 10,
        "the query is longer than {LONGEST_QUERY_KIB} KiB, the limit"
    );
    Ok(())
}

impl Query {
    /// Its terms, with repeats.
    pub(super) fn terms(&self) -> Vec<&str> {
        match self {
            Self::Phrase(terms) => terms.iter().map(|(_, term)| term.as_str()).collect(),
            Self::Not(part) => part.terms(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }
}

/// Each rule gives `None` for a part that held only stop words.
struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    terms: &'a mut Terms,
    has_positions: bool,
    notes: Vec<String>,
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<Option<Query>> {
        let mut parts = Vec::from_iter(self.all(depth)?);
        while self.accept(TokenKind::Or) {
            parts.extend(self.all(depth)?);
        }
        Ok(joined(parts, Query::Or))
    }

    fn all(&mut self, depth: usize) -> Result<Option<Query>> {
        let mut parts = Vec::from_iter(self.operand(depth)?);
        while !matches!(self.peek(), TokenKind::Or | TokenKind::Close | TokenKind::End) {
            self.accept(TokenKind::And);
            parts.extend(self.operand(depth)?);
        }
        Ok(joined(parts, Query::And))
    }

    fn operand(&mut self, depth: usize) -> Result<Option<Query>> {
        let (at, kind) = (self.next, self.peek());
        if depth > DEEPEST {
            return Err(self.mistake(at, &format!("brackets and NOTs may nest {DEEPEST} deep")));
        }
        self.next += 1;
        match kind {
            TokenKind::Not => Ok(self.operand(depth + 1)?.map(|part| Query::Not(part.into()))),
            TokenKind::Open => {
                let inside = self.any(depth + 1)?;
                let is_closed = self.accept(TokenKind::Close);
                if is_closed {
                    Ok(inside)
                } else {
                    Err(self.mistake(at, "this bracket is never closed"))
                }
            }
            TokenKind::Word | TokenKind::Quoted => self.phrase(at),
            TokenKind::And | TokenKind::Or | TokenKind::Close | TokenKind::End => {
                Err(self.mistake(at, "expected a word, a phrase, NOT or an opening bracket"))
            }
        }
    }

    fn phrase(&mut self, at: usize) -> Result<Option<Query>> {
        let is_quoted = self.tokens[at].kind == TokenKind::Quoted;
        let written = &self.text[self.tokens[at].place.clone()];
        let words = tokens::unquoted(written);
        let terms = self.terms.spelled(words);
        // The signs of other query languages would vanish as punctuation, and change the meaning.
        let is_lost = |sign: &str| !is_quoted && !terms.iter().any(|(_, term)| term.contains(sign));
        if let Some(sign) = words
            .matches(['*', '|', '&'])
            .chain(words.get(..1).filter(|first| "-!".contains(first)))
            .find(|sign| is_lost(sign))
        {
            let problem = format!(
                "{sign} is no operator here: use AND, OR and NOT, or put the word in quotes"
            );
            return Err(self.mistake(at, &problem));
        }
        match terms.len() {
            0 => {
                self.notes.push(format!("left out {written}, which the index does not list"));
                Ok(None)
            }
            2.. if !self.has_positions && is_quoted => {
                Err(self.mistake(at, "a phrase needs an index built with --positions"))
            }
            2.. if !self.has_positions => {
                self.notes.push(format!(
                    "without --positions, the parts of {written} match anywhere in a document"
                ));
                Ok(Some(Query::And(
                    terms.into_iter().map(|term| Query::Phrase(vec![term])).collect(),
                )))
            }
            _ => Ok(Some(Query::Phrase(terms))),
        }
    }

    fn peek(&self) -> TokenKind {
        self.tokens[self.next].kind
    }

    fn accept(&mut self, kind: TokenKind) -> bool {
        // Keep the branch: optimised by Rust 1.95, `next += usize::from(is_next)` lost its store.
        if self.peek() != kind {
            return false;
        }
        self.next += 1;
        true
    }

    fn mistake(&self, token: usize, problem: &str) -> Error {
        tokens::mistake(self.text, self.tokens[token].place.start, problem)
    }
}

fn joined(mut parts: Vec<Query>, join: fn(Vec<Query>) -> Query) -> Option<Query> {
    if parts.len() > 1 { Some(join(parts)) } else { parts.pop() }
}
