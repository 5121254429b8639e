//! What may be a node's name.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::Format;
use super::words::{is_whole_number, trimmed};
use crate::bytes::scan::run_in_window;
use crate::input::propose::Line;
use crate::task::{Text, fatal};

/// Each declared node becomes a line, so a damaged header must not be believed.
pub const MOST_NODES: u64 = 2_000_000_000;

/// The claim that every node of a file is checked against. Each kind allows more than the last.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum NodeNames {
    /// The numbers from the first to the last, each of which is a node even if it has no edge.
    Declared(u64, u64),
    /// Every edge has a number at one end at least, so a row of words is a footer.
    Numbers,
    /// No name holds a blank or another separator.
    Words,
    /// No name is [`Odd`].
    Names,
    Any,
}

impl NodeNames {
    const NAMED: [(&str, Self); 4] = [
        ("numbers", Self::Numbers),
        ("words", Self::Words),
        ("names", Self::Names),
        ("any", Self::Any),
    ];

    pub fn declared(first: u64, count: Text) -> Result<Self> {
        let count: u64 = count.parse()?;
        ensure!(count <= MOST_NODES, "{count} nodes are declared, and the limit is {MOST_NODES}");
        Ok(if count == 0 { Self::Declared(1, 0) } else { Self::Declared(first, first + count - 1) })
    }

    /// The strictest claim that the nodes in `rows` allow, the first of which starts its line. An odd
    /// token is a node only if its column `is_sure` to hold nodes, or if its kind starts lines too.
    pub fn propose(rows: &[Line], format: Option<Format>, is_sure: bool) -> Result<Self> {
        let untagged = || rows.iter().filter(|row| !row.text.starts_with('#'));
        let are_numbers = 20 * untagged().filter(|row| !Self::are_numbers(row)).count()
            <= untagged().count()
            && untagged().next().is_some();
        let rows = rows.iter().filter(|row| !(are_numbers && row.text.starts_with('#')));
        let names = rows.flat_map(|row| {
            row.cells.iter().enumerate().map(move |(at, name)| (row, at == 0, Text::from(name)))
        });
        let names = names.filter(|(.., name)| !name.is_empty()).collect_vec();
        if !is_sure {
            check_no_weights_are_attached(&names)?;
        }
        let odd = names
            .iter()
            .filter_map(|&(row, starts, name)| Some((row, starts, name, Odd::of(name)?)));
        let places: HashSet<_> = odd.clone().map(|(_, starts, _, kind)| (kind, starts)).collect();
        let mut allows_odd = false;
        for (row, _, name, kind) in odd {
            let [starts_lines, follows] =
                [true, false].map(|starts| places.contains(&(kind, starts)));
            let is_node = match kind {
                Odd::Comment => format == Some(Format::Edges) || row.text.contains('"'),
                Odd::Fraction => {
                    starts_lines && follows || is_sure && !are_numbers && !starts_lines
                }
                Odd::Numbers => starts_lines,
                Odd::Unbalanced => is_sure,
                Odd::Sign | Odd::Bracketed | Odd::Weighted => is_sure || starts_lines,
            };
            ensure!(is_node, "in {} {}", row.shown(), kind.complaint(name));
            allows_odd |= !is_sure || matches!(kind, Odd::Comment | Odd::Numbers);
        }
        let tags = names.iter().filter(|(.., name)| name.starts_with(b"#"));
        let has_tags =
            tags.clone().any(|(_, starts, _)| !starts) || 4 * tags.count() > names.len().max(4);
        let has_lists = names.iter().any(|(.., name)| may_be_list(name));
        // Under a header, `New York` beside a number is a name, however many numbers there are.
        let is_mixed = |(row, _, name): &(&Line, bool, Text)| {
            may_be_list(name) && row.cells.iter().any(|cell| is_whole_number(cell.into()))
        };
        let are_numbers = are_numbers && !(is_sure && names.iter().any(is_mixed));
        Ok(match format {
            _ if allows_odd || has_tags => Self::Any,
            None if are_numbers => Self::Numbers,
            _ if is_sure || has_lists || format == Some(Format::Edges) => Self::Names,
            _ => Self::Words,
        })
    }

    /// Whether a row starts with two whole numbers, or is one.
    pub fn are_numbers(row: &Line) -> bool {
        is_whole_number(row.cell(0).into())
            && (row.cell(1).is_empty() || is_whole_number(row.cell(1).into()))
    }

    /// Among numbered nodes, even `#1 2` is a comment.
    #[inline]
    pub fn is_comment(self, line: Text) -> bool {
        self <= Self::Numbers && line.starts_with(b"#")
    }

    /// The name in a cell. It may be odd if the column `is_sure` to hold nodes.
    #[inline(always)]
    pub fn check(self, cell: Text<'_>, is_sure: bool) -> Result<Text<'_>> {
        if let Self::Declared(first, last) = self {
            return declared_node(cell, first, last);
        }
        let is_plain = is_whole_number(cell) || self.is_plain_name(cell);
        if is_plain { Ok(cell) } else { self.check_unusual(cell, is_sure) }
    }

    /// Whether a name starts with a letter, and has no byte that notation uses.
    #[inline(always)]
    fn is_plain_name(self, name: Text) -> bool {
        let least = if self < Self::Names { b'!' } else { b' ' };
        let is_plain_from = |start: usize| {
            let run = |bytes| run_in_window(bytes, least..=0xff, *b"#,:;|");
            name.window_at(start).is_some_and(|bytes| run(bytes) >= (name.len() - start).min(16))
        };
        matches!(*name, [first, ..] if first.is_ascii_alphabetic())
            && name[name.len() - 1] != b' '
            && (!matches!(*name, [.., b')' | b']' | b'}']) || is_balanced(&name))
            && is_plain_from(0)
            && (name.len() <= 16 || (16..name.len()).step_by(16).all(is_plain_from))
    }

    #[inline(never)]
    fn check_unusual(self, cell: Text<'_>, is_sure: bool) -> Result<Text<'_>> {
        let name = trimmed(cell);
        ensure!(!name.is_empty(), "a node has no name");
        ensure!(
            name.iter().all(|&byte| byte >= b' '),
            "the name {name:?} holds a control character"
        );
        if self == Self::Any {
            return Ok(name);
        }
        if self < Self::Names && may_be_list(&name) {
            let message = format!(
                "{name:?} holds a separator, unlike the nodes above: give --format adjacency if it is \
                 several neighbours, or --node-names names if it is one"
            );
            // Among numbers, words are a damaged line. Elsewhere the layout itself is in doubt.
            let is_damage = self == Self::Numbers && Odd::of(name) != Some(Odd::Numbers);
            return Err(if is_damage { anyhow::anyhow!(message) } else { fatal(message) });
        }
        match Odd::of(name).filter(|&odd| !is_sure || matches!(odd, Odd::Comment | Odd::Numbers)) {
            None => Ok(name),
            Some(odd) => bail!("{}", odd.complaint(name)),
        }
    }

    /// Refuses a footer or a damaged line among numbered nodes.
    #[inline]
    pub fn check_ends(self, from: Text, to: Text) -> Result<()> {
        ensure!(
            self > Self::Words || *from != *b"-1" || to != from,
            "a line of -1 often marks the end of a list: remove it or, if -1 is a node, give \
             --node-names any"
        );
        let is_number = |end: Text| end.parse::<f64>().is_ok();
        ensure!(
            self != Self::Numbers || from[0].is_ascii_digit() || is_number(from) || is_number(to),
            "the nodes above are numbers and {from:?} is not; if it is a node, give --format edges \
             or --node-names any"
        );
        Ok(())
    }
}

/// Refuses neighbours that are all like `b(5)` or `b=5`, where `b` starts a line.
fn check_no_weights_are_attached(names: &[(&Line, bool, Text)]) -> Result<()> {
    let (nodes, neighbours): (Vec<_>, Vec<_>) = names.iter().partition(|(_, starts, _)| *starts);
    fn before_number(name: &[u8]) -> Option<&[u8]> {
        let name = name.trim_end_with(|last| ")]".contains(last));
        let rest = name.trim_end_with(|last| last.is_ascii_digit() || last == '.');
        let stem = rest.trim_end_with(|last| " ([=/|".contains(last));
        (stem.len() < rest.len() && rest.len() < name.len()).then_some(stem)
    }
    let is_node = |stem: &[u8]| nodes.iter().any(|&&(.., node)| *node == *stem);
    let stems = neighbours.iter().map(|(.., name)| before_number(name));
    match neighbours.first() {
        Some((row, _, name))
            if stems.clone().all(|stem| stem.is_some()) && stems.flatten().any(is_node) =>
        {
            bail!(
                "in {} {name:?} looks like a neighbour and its weight: write it as name:weight or, if \
                 it is a node, give --node-names any",
                row.shown()
            )
        }
        _ => Ok(()),
    }
}

/// Whether it has as many opening brackets as closing ones.
fn is_balanced(name: &[u8]) -> bool {
    let depth = |byte: &u8| {
        isize::from(matches!(byte, b'(' | b'[' | b'{'))
            - isize::from(matches!(byte, b')' | b']' | b'}'))
    };
    name.iter().map(depth).sum::<isize>() == 0
}

fn may_be_list(name: &[u8]) -> bool {
    name.find_byteset(" ,;|").is_some()
}

/// A node's number without leading zeros.
#[inline]
fn declared_node(word: Text<'_>, first: u64, last: u64) -> Result<Text<'_>> {
    ensure!(
        (first..=last).contains(&word.parse()?),
        "node {word} is not one of the declared {first} to {last}"
    );
    let padding = word[..word.len() - 1].iter().take_while(|byte| b"+0".contains(byte)).count();
    Ok(word.slice(padding..word.len()))
}

impl FromStr for NodeNames {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = || {
            let (first, last) = text.split_once('-')?;
            Some(Self::Declared(
                first.parse().ok()?,
                last.parse().ok().filter(|&last| last <= MOST_NODES)?,
            ))
        };
        let named = Self::NAMED.iter().find(|(name, _)| *name == text).map(|&(_, kind)| kind);
        named.or_else(range).context("give numbers, words, names, any, or a range such as 1-9")
    }
}

impl fmt::Display for NodeNames {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (Self::NAMED.iter().find(|(_, kind)| kind == self), self) {
            (_, Self::Declared(first, last)) => write!(formatter, "{first}-{last}"),
            (named, _) => named.map_or("", |(name, _)| name).fmt(formatter),
        }
    }
}

/// A kind of token that is more likely notation than a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Odd {
    /// No letter or digit, as in `->`.
    Sign,
    /// `[1]` or `{a}`.
    Bracketed,
    /// `(1`, or `2]`.
    Unbalanced,
    /// `0.25`.
    Fraction,
    /// `a:5` or `a,5`.
    Weighted,
    /// `2,4` or `2 4`.
    Numbers,
    /// `b # note`, but not `Room # 5`.
    Comment,
}

impl Odd {
    pub fn of(name: Text) -> Option<Self> {
        let is_number = |text: &[u8]| {
            text.last().is_some_and(u8::is_ascii_digit) && Text::from(text).parse::<f64>().is_ok()
        };
        let is_between = |byte: &u8| b" ,;|".contains(byte);
        let has_bracket_at_end =
            matches!(*name, [b'(' | b'[' | b'{', ..] | [.., b')' | b']' | b'}' | b',']);
        Some(match *name {
            _ if !name.chars().any(char::is_alphanumeric) => Self::Sign,
            _ if has_bracket_at_end && !is_balanced(&name) => Self::Unbalanced,
            [b'[', .., b']'] | [b'{', .., b'}'] => Self::Bracketed,
            _ if name.contains(&b'.') && is_number(&name) => Self::Fraction,
            _ if name
                .rsplit_once_str(":")
                .is_some_and(|(first, last)| is_number(last) && !first.contains(&b'/')) =>
            {
                Self::Weighted
            }
            _ if name.iter().any(is_between)
                && name.iter().all(|byte| byte.is_ascii_digit() || is_between(byte)) =>
            {
                Self::Numbers
            }
            _ if name
                .split_once_str(" # ")
                .is_some_and(|(_, rest)| !rest.first().is_some_and(u8::is_ascii_digit)) =>
            {
                Self::Comment
            }
            _ if name
                .rsplit_once_str(",")
                .is_some_and(|(_, last)| !last.starts_with(b" ") && is_number(last)) =>
            {
                Self::Weighted
            }
            _ => return None,
        })
    }

    pub fn complaint(self, name: Text) -> String {
        let (looks_like, way_out) = match self {
            Self::Sign => ("a sign between two nodes", "give --from 1 --to 3"),
            Self::Bracketed | Self::Unbalanced => {
                ("a part of a list in brackets", "write one edge a line, as --format edges has it")
            }
            Self::Fraction => (
                "a weight",
                "give the nodes' columns with --from and --to, or remove it from the lists",
            ),
            Self::Weighted => (
                "a neighbour and its weight",
                "give --format adjacency --weight-mark colon or comma",
            ),
            Self::Numbers => {
                ("several nodes", "give --format adjacency, and --list-separator or --weight-mark")
            }
            Self::Comment => ("a name and a # that may start a comment", "remove the comment"),
        };
        format!(
            "{name:?} looks like {looks_like}: {way_out}; if it is a node, give --node-names any"
        )
    }
}
