//! The lists that `mrp adjacency` writes, as the input of another job.

use std::borrow::Cow;
use std::collections::HashSet;

use bstr::ByteSlice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::input::Source;
use crate::task::Text;

/// A name as the user wrote it, spelled for a list: a space is `%20` and `%` is `%25`.
#[inline]
pub fn to_wire(name: &[u8]) -> Cow<'_, [u8]> {
    if name.iter().any(|&byte| byte == b' ' || byte == b'%') {
        name.replace("%", "%25").replace(" ", "%20").into()
    } else {
        name.into()
    }
}

/// The name that [`to_wire`] was given.
#[inline]
pub fn from_wire(name: &[u8]) -> Cow<'_, [u8]> {
    if name.contains(&b'%') {
        name.replace("%20", " ").replace("%25", "%").into()
    } else {
        name.into()
    }
}

/// Lines of `node→neighbour neighbour …`, in which no other character means anything.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OwnLists {
    /// Whether neighbours are `name:weight`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_weights: bool,
    /// Whether it is known that `%20` stands for a space and `%25` for `%`.
    #[serde(skip)]
    pub is_escaped: bool,
}

type Line<'a> = (Text<'a>, Text<'a>);

impl OwnLists {
    /// Tells them from the heads of all the parts of a graph: nodes and neighbours rise in byte
    /// order, every neighbour has a line, and no name needs escaping.
    pub fn recognise(heads: &[&[u8]]) -> Option<Self> {
        let parts: Vec<Vec<Line>> =
            heads.iter().map(|head| sorted_lines(head)).collect::<Option<_>>()?;
        let lines = || parts.iter().flatten().copied();
        let nodes: HashSet<&[u8]> = lines().map(|(node, _)| node.bytes()).collect();
        let long_parts = heads
            .iter()
            .zip(&parts)
            .filter(|(head, _)| !Source::of_head(Some(head)).head_is_whole_file());
        let last_seen = long_parts.filter_map(|(_, lines)| Some(lines.last()?.0)).min();
        // With one neighbour on every line, it is as much an edge list.
        let shows_lists =
            lines().any(|(_, list)| list.contains(&b' ') || list.is_empty() && last_seen.is_none());
        if !shows_lists || nodes.len() < lines().count() {
            return None;
        }

        let is_node = |name: Text| nodes.contains(name.bytes());
        let may_be_node = |name| is_node(name) || last_seen.is_some_and(|last| name > last);
        let read_as = |has_weights| {
            let mut names = Vec::new();
            for (_, list) in lines() {
                let start = names.len();
                for entry in list.split(b' ').filter(|entry| !entry.is_empty()) {
                    names.push(if has_weights { name_before_weight(entry)? } else { entry });
                }
                names[start..].is_sorted_by(|one, next| one < next).then_some(())?;
            }
            let is_closed = names.iter().all(|&name| may_be_node(name) && is_on_wire(name))
                && (names.is_empty() || names.iter().any(|&name| is_node(name)));
            names.extend(lines().map(|(node, _)| node));
            is_closed.then(|| Self { has_weights, is_escaped: show_our_escapes(&names) })
        };
        read_as(false).or_else(|| read_as(true))
    }
}

fn sorted_lines(head: &[u8]) -> Option<Vec<Line<'_>>> {
    let lines = head.lines().map(|line| Text::from(line).split_once(b'\t'));
    let lines: Vec<Line> = lines.collect::<Option<_>>()?;
    let are_sorted = lines.iter().tuple_windows().all(|(one, next)| one.0 < next.0);
    (are_sorted && lines.iter().all(|&(node, _)| is_on_wire(node))).then_some(lines)
}

fn name_before_weight(entry: Text<'_>) -> Option<Text<'_>> {
    let (name, weight) = entry.bytes().rsplit_once_str(":")?;
    Text::from(weight).parse::<f64>().is_ok().then_some(name.into())
}

fn is_on_wire(name: Text) -> bool {
    !name.is_empty() && name.iter().all(|&byte| byte > b' ') && *to_wire(&from_wire(&name)) == *name
}

/// A web address or a file name has escapes of its own. If we wrote it, they are escaped twice.
fn show_our_escapes(names: &[Text]) -> bool {
    let is_address = |name: &[u8]| {
        name.contains(&b'/')
            || name.array_windows().any(|&[dot, next]| dot == b'.' && next.is_ascii_lowercase())
    };
    let is_escaped_twice = |name: &[u8]| {
        name.split_str("%").skip(1).all(|rest| {
            matches!(rest, [b'2', b'5', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit())
        })
    };
    let mut escaped = names.iter().filter(|name| name.contains(&b'%')).peekable();
    escaped.peek().is_some() && escaped.all(|name| !is_address(name) || is_escaped_twice(name))
}
