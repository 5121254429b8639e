//! Adjacency lists: `1 2 4`, `1→2 4`, `1: 2, 4`, `1 -> 2 4`, `1 [2, 4]`, and with weights
//! `1→2:7 4:9`, `1→2,7→4,9` or `1→{'2': 7, '4': 9}`.

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::names::NodeNames;
use super::options::WeightMark;
use super::reader::Rules;
use super::words::{before_comment, is_whole_number, trimmed, words};
use super::{GraphLayout, GraphOptions, Item};
use crate::input::Separator;
use crate::task::Text;

const ARROW: Separator = Separator::Text("->");
const COLON: Separator = Separator::Byte(b':');

/// How a line is cut into a node and its neighbours.
#[derive(Clone, Copy)]
pub struct Lists {
    pub after_node: Separator,
    pub between: Separator,
    pub weight_mark: WeightMark,
    /// Whether quotes, brackets and `#` are plain text, as in the lists of `mrp adjacency`.
    pub is_verbatim: bool,
}

impl Lists {
    pub fn of(layout: &GraphLayout) -> Self {
        Self {
            after_node: layout.rows.dialect.separator,
            between: layout.options.list_separator.unwrap_or(Separator::Spaces),
            weight_mark: layout.options.weight_mark.unwrap_or(WeightMark::None),
            is_verbatim: !layout.rows.dialect.has_quotes,
        }
    }

    /// How `rows` would be cut if they were lists.
    pub fn propose(rows: &[Text], options: &GraphOptions) -> Self {
        // In `1 2,3` it is the blank that ends the node.
        let ends_node = |&mark: &Separator| {
            let is_name = |node: Text| {
                node.find_byteset("[{").is_none()
                    && (mark == Separator::TAB
                        || words(node).nth(1).is_none()
                        || !words(node).any(is_whole_number))
            };
            rows.iter().any(|&row| cut(trimmed(row), mark).is_some_and(|(node, _)| is_name(node)))
        };
        let after_node = (options.table.separator.or_else(|| mark_of(rows)))
            .or_else(|| {
                [Separator::TAB, Separator::SEMICOLON, Separator::COMMA].into_iter().find(ends_node)
            })
            .unwrap_or(Separator::Spaces);
        let is_verbatim = options.table.no_quotes;
        let plain = Self {
            after_node,
            between: Separator::Spaces,
            weight_mark: WeightMark::None,
            is_verbatim,
        };

        let lists = || rows.iter().map(|&row| plain.node_and_list(row).1);
        let stands_in_lists = |&mark: &Separator| lists().any(|list| cut(list, mark).is_some());
        let usual = [Separator::TAB, Separator::SEMICOLON, Separator::PIPE, Separator::COMMA]
            .into_iter()
            .find(stands_in_lists)
            // The space in `{'b': 1}` separates no neighbours.
            .or_else(|| stands_in_lists(&Separator::Text(": ")).then_some(Separator::COMMA));
        // Longer lists than these will be cut as the node is cut from them.
        let as_node = Some(after_node)
            .filter(|&mark| mark.is_csv() && mark != COLON && !stands_in_lists(&Separator::Spaces));
        let between = options.list_separator.or(usual).or(as_node).unwrap_or(Separator::Spaces);

        let has_weights = |lists: &Self| {
            let has_weight = |entry| {
                lists.name_and_weight(entry).is_ok_and(|(_, weight)| {
                    weight.is_some_and(|weight| weight.parse::<f64>().is_ok())
                })
            };
            let parts = || rows.iter().map(|&row| lists.parts(row));
            // Where the nodes look the same, as `host:80` does, the number belongs to the name.
            let least = if lists.weight_mark == WeightMark::Comma { 1 } else { 0 };
            parts().all(|(_, entries)| entries.take(100).all(has_weight))
                && parts()
                    .any(|(node, mut entries)| !has_weight(node) && entries.nth(least).is_some())
        };
        let paired = if between == Separator::COMMA { Separator::Spaces } else { between };
        let weighted = [(between, WeightMark::Colon), (paired, WeightMark::Comma)]
            .map(|(between, weight_mark)| Self { between, weight_mark, ..plain });
        match options.weight_mark {
            Some(WeightMark::Comma) => weighted[1],
            Some(weight_mark) => Self { between, weight_mark, ..plain },
            None => weighted.into_iter().find(has_weights).unwrap_or(Self { between, ..plain }),
        }
    }

    /// Whether the syntax alone shows that these are lists.
    pub fn are_marked(&self, rows: &[Text]) -> bool {
        let is_wrapped = |&row: &Text| {
            let rest = cut(trimmed(row), self.after_node).map(|(node, rest)| (node, trimmed(rest)));
            rest.is_some_and(|(node, rest)| {
                matches!(*rest, [b'[', .., b']'] | [b'{', .., b'}'])
                    && !matches!(*node, [b'[' | b'{', ..])
            })
        };
        [ARROW, COLON].contains(&self.after_node)
            || self.weight_mark != WeightMark::None
            || rows.iter().any(is_wrapped)
    }

    #[inline]
    pub fn node_and_list<'a>(&self, line: Text<'a>) -> (Text<'a>, Text<'a>) {
        let line = trimmed(line);
        // A number holds no blank, so one ends it even where the mark is missing.
        let after_number =
            || cut(line, Separator::Spaces).filter(|&(first, _)| is_whole_number(first));
        let (node, list) =
            self.cut(line, self.after_node).or_else(after_number).unwrap_or((line, Text::EMPTY));
        let mut list = trimmed(list);
        if !self.is_verbatim
            && matches!(*list, [b'"', ref inner @ .., b'"'] if !inner.contains(&b'"'))
        {
            list = list.slice(1..list.len() - 1);
        }
        if !self.is_verbatim && matches!(*list, [b'[', .., b']'] | [b'{', .., b'}']) {
            list = list.slice(1..list.len() - 1);
        }
        (trimmed(node), list)
    }

    /// Cuts at the first `mark` after any quoted name.
    #[inline]
    fn cut<'a>(&self, text: Text<'a>, mark: Separator) -> Option<(Text<'a>, Text<'a>)> {
        let quoted = match *text {
            [quote @ (b'"' | b'\''), ref rest @ ..] if !self.is_verbatim => {
                rest.find_byte(quote).map_or(0, |at| at + 2)
            }
            _ => 0,
        };
        let (first, rest) = cut(text.slice(quoted..text.len()), mark)?;
        Some((text.slice(0..quoted + first.len()), rest))
    }

    /// A line's node and its entries.
    #[inline]
    pub fn parts<'a>(self, line: Text<'a>) -> (Text<'a>, impl Iterator<Item = Text<'a>> + Clone) {
        let (node, mut rest) = self.node_and_list(line);
        let entries = std::iter::from_fn(move || {
            let (entry, later) = self
                .cut(rest, self.between)
                .or((!rest.is_empty()).then_some((rest, Text::EMPTY)))?;
            rest = later.slice(later.len() - later.trim_ascii_start().len()..later.len());
            Some(trimmed(entry))
        });
        (self.unquoted(node), entries.filter(|entry| !entry.is_empty()))
    }

    #[inline]
    pub fn name_and_weight<'a>(&self, entry: Text<'a>) -> Result<(Text<'a>, Option<Text<'a>>)> {
        let mark = match self.weight_mark {
            WeightMark::None => return Ok((self.unquoted(entry), None)),
            WeightMark::Colon => b':',
            WeightMark::Comma => b',',
        };
        let at = entry
            .rfind_byte(mark)
            .with_context(|| format!("{entry:?} has no weight, unlike the neighbours above"))?;
        let [name, weight] =
            [0..at, at + 1..entry.len()].map(|part| self.unquoted(trimmed(entry.slice(part))));
        Ok((name, Some(weight)))
    }

    #[inline]
    fn unquoted<'a>(&self, name: Text<'a>) -> Text<'a> {
        match *name {
            [b'"', .., b'"'] | [b'\'', .., b'\''] if !self.is_verbatim => {
                name.slice(1..name.len() - 1)
            }
            _ => name,
        }
    }

    pub fn read(&self, line: Text, rules: &mut Rules, take: &mut impl FnMut(Item)) -> Result<()> {
        let names = rules.names;
        let line =
            if self.is_verbatim && line.contains(&b'\t') { line } else { before_comment(line) };
        if line.trim_ascii().is_empty() || names.is_comment(line) {
            return Ok(());
        }
        let (node, entries) = self.parts(line);
        anyhow::ensure!(
            self.after_node != ARROW
                || !matches!(*node, [.., b'-' | b'<']) && line.find_iter("->").count() < 2,
            "this is not one node, -> and its neighbours: give the sign between two nodes with --separator"
        );
        let node = names.check(node, false)?;
        names.check_ends(node, entries.clone().next().unwrap_or(node))?;
        anyhow::ensure!(
            node[0] != b'#' || names == NodeNames::Any || self.after_node != Separator::Spaces,
            "this line may be a comment or the node {node:?}: put a space after the #, or give --node-names any"
        );
        let edges = entries.map(|entry| {
            let (name, weight) = self.name_and_weight(entry)?;
            rules.edge([node, names.check(name, false)?], || weight.map(Text::parse), false)
        });
        let count = edges.clone().try_fold(0, |count, edge| edge.map(|_| count + 1))?;
        take(Item::Node(node));
        edges.flatten().for_each(take);
        rules.edges += count;
        Ok(())
    }
}

/// The `:` or `->` that follows the node on most lines.
fn mark_of(rows: &[Text]) -> Option<Separator> {
    let is_marked = |row: Text, mark: Separator| {
        cut(row, mark).is_some_and(|(node, list)| {
            // The colons in `http://a`, `fe80::1` and `Category:Cats` end no node.
            let stands_out = list.first().is_none_or(|&next| next <= b' ' || next == b'[');
            let is_number = is_whole_number(trimmed(node)) && !list.contains(&b':');
            node.find_byteset("\t,;{<").is_none() && (mark == ARROW || stands_out || is_number)
        })
    };
    let with_neighbours = || {
        rows.iter().filter(|&&row| words(row).nth(1).is_some() || row.find_byteset(",:>").is_some())
    };
    [ARROW, COLON].into_iter().find(|&mark| {
        2 * with_neighbours().filter(|&&row| is_marked(row, mark)).count()
            > with_neighbours().count()
    })
}

#[inline]
fn cut(text: Text<'_>, mark: Separator) -> Option<(Text<'_>, Text<'_>)> {
    let (at, len) = match mark {
        Separator::Byte(byte) => (text.position(byte)?, 1),
        Separator::Text(mark) => (text.find(mark)?, mark.len()),
        _ => (text.iter().position(|&byte| byte == b' ' || byte == b'\t')?, 1),
    };
    Some((text.slice(0..at), text.slice(at + len..text.len())))
}
