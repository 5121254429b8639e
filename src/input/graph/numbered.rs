//! DIMACS, Matrix Market and METIS, which declare their nodes and the number of their edges.

use std::hash::BuildHasher;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::names::{MOST_NODES, NodeNames};
use super::reader::Rules;
use super::words::{is_whole_number, words};
use super::{Format, GraphOptions, Item};
use crate::input::Column;
use crate::task::{Text, fatal};

fn is_remark(line: Text, marks: &[u8]) -> bool {
    line.trim_ascii_start().first().is_none_or(|first| marks.contains(first))
}

fn is_banner(line: Text) -> bool {
    line[..line.len().min(100)].to_ascii_lowercase().contains_str("%matrixmarket")
}

/// The nodes and the edges of DIMACS's `p sp 5 8`, if that is the first line after the comments.
fn problem_line<'a>(lines: &[Text<'a>]) -> Option<[Text<'a>; 2]> {
    let (p, _, nodes, edges) =
        words(*lines.iter().find(|&&line| !is_remark(line, b"c#%"))?).next_tuple()?;
    (*p == *b"p" && is_whole_number(nodes) && is_whole_number(edges)).then_some([nodes, edges])
}

/// The format of a file that says what it is.
pub fn format_of(lines: &[Text]) -> Option<Format> {
    let mut top = lines.iter().take_while_inclusive(|&&line| is_remark(line, b"%#"));
    let mut kinds =
        lines.iter().filter_map(|&line| words(line).next()).filter(|kind| **kind != *b"c");
    let is_dimacs =
        problem_line(lines).is_some() && kinds.nth(1).is_none_or(|kind| kind.len() == 1);
    top.any(|&line| is_banner(line)).then_some(Format::Mtx).or(is_dimacs.then_some(Format::Dimacs))
}

/// The nodes that the lines `n NODE s` or `n NODE t` in a DIMACS file's head give this `mark`.
pub fn dimacs_terminals(head: &[u8], mark: u8) -> Vec<u64> {
    let lines = head.lines().map(Text::from).collect_vec();
    let marked = |&line: &Text| {
        let (kind, node, said) = words(line).next_tuple()?;
        node.parse().ok().filter(|_| *kind == *b"n" && *said == [mark])
    };
    problem_line(&lines).map_or(Vec::new(), |_| lines.iter().filter_map(marked).collect())
}

/// Fills in what the head of such a file declares.
pub fn obey(options: &mut GraphOptions, lines: &[Text], is_weighted: bool) -> Result<()> {
    let [nodes, edges] = match options.format {
        Some(Format::Mtx) => matrix_size(options, lines, is_weighted)?,
        Some(Format::Dimacs) => {
            problem_line(lines).context("a DIMACS file starts with a line such as `p sp 5 8`")?
        }
        _ => {
            let first = lines.iter().find(|&&line| !is_remark(line, b"%"));
            let counts = first.and_then(|&line| words(line).next_array());
            counts.context("a METIS file starts with the numbers of its nodes and its edges")?
        }
    };
    options.node_names = Some(NodeNames::declared(1, nodes)?);
    options.edge_count.get_or_insert(edges.parse()?);
    Ok(())
}

fn matrix_size<'a>(
    options: &mut GraphOptions,
    lines: &[Text<'a>],
    is_weighted: bool,
) -> Result<[Text<'a>; 2]> {
    let banner = lines.iter().find(|&&line| is_banner(line));
    let banner = banner
        .context("a Matrix Market file starts with %%MatrixMarket")?
        .to_string()
        .to_lowercase();
    let says = |word| banner.split_whitespace().contains(&word);
    ensure!(says("coordinate"), "only a coordinate matrix lists edges; this one is a dense array");
    ensure!(
        !(is_weighted && (says("complex") || says("skew-symmetric"))),
        "the entries of a complex or skew-symmetric matrix are no weights"
    );
    let size_line = lines.iter().position(|&line| !is_remark(line, b"%#"));
    let size = size_line.and_then(|index| words(lines[index]).collect_tuple());
    let (rows, columns, entries) =
        size.context("the comments must be followed by `ROWS COLUMNS ENTRIES`")?;
    let shape = rows.parse::<u64>()?.cmp(&columns.parse()?);
    ensure!(
        shape.is_eq() || options.has_two_sides,
        "the matrix has {rows} rows and {columns} columns, and only a square one is a graph"
    );
    options.undirected |= says("symmetric") || says("skew-symmetric") || says("hermitian");
    options.weight = (is_weighted && !says("pattern")).then_some(Column::Number(3));
    options.table.skip_lines = size_line.map(|index| index + 1);
    Ok([if shape.is_lt() { columns } else { rows }, entries])
}

#[inline]
fn node<'a>(word: Option<Text<'a>>, rules: &Rules) -> Result<Text<'a>> {
    let names = match rules.names {
        declared @ NodeNames::Declared(..) => declared,
        _ => NodeNames::Declared(1, MOST_NODES),
    };
    names.check(word.context("an edge needs two nodes")?, false)
}

/// `c` comments, one `p PROBLEM NODES EDGES`, then arcs `a FROM TO WEIGHT` or edges `e A B`.
#[inline]
pub fn read_dimacs(line: Text, rules: &mut Rules, take: &mut impl FnMut(Item)) -> Result<()> {
    let mut words = words(line);
    match *words.next().unwrap_or_default() {
        [kind @ (b'a' | b'e')] => {
            rules.edges += 1;
            let ends = [node(words.next(), rules)?, node(words.next(), rules)?];
            let weight = words.next();
            // A minimum-cost flow problem gives two bounds before the cost.
            ensure!(
                !rules.is_weighted || words.next().is_none(),
                "this arc has several numbers, and so no one weight"
            );
            take(rules.edge(ends, || weight.map(Text::parse), kind == b'e')?);
        }
        // `n` marks a flow's source or sink, and `v` gives a node's place on a map.
        [] | [b'c' | b'#' | b'%', ..] | [b'p' | b'n' | b'v'] => {}
        _ => bail!("a DIMACS line starts with c, p, n, a or e"),
    }
    Ok(())
}

/// `ROW COLUMN VALUE`, or a `%` comment.
#[inline]
pub fn read_matrix_entry(
    line: Text,
    has_values: bool,
    rules: &mut Rules,
    take: &mut impl FnMut(Item),
) -> Result<()> {
    if is_remark(line, b"%#") {
        // Skipping a banner would leave the size line after it to be read as an edge.
        return if is_banner(line) {
            Err(fatal("a second matrix starts here; give each as a file of its own"))
        } else {
            Ok(())
        };
    }
    rules.edges += 1;
    let mut words = words(line);
    let ends = [node(words.next(), rules)?, node(words.next(), rules)?];
    let value = || has_values.then(|| words.next().unwrap_or_default().parse());
    take(rules.edge(ends, value, false)?);
    Ok(())
}

/// `NODES EDGES [FORMAT [WEIGHTS]]`, and then a line for each node, which lists its neighbours.
#[derive(Default)]
pub struct Metis {
    /// The numbers that start each node's line, once the line of counts has been read.
    leading: Option<usize>,
    has_weights: bool,
    node: u64,
    /// Each edge is listed at both its ends: one adds its hash, and the other takes it away.
    balance: u64,
}

impl Metis {
    pub fn read(
        &mut self,
        line: Text,
        rules: &mut Rules,
        take: &mut impl FnMut(Item),
    ) -> Result<()> {
        if line.starts_with(b"%") || self.leading.is_none() && line.trim_ascii().is_empty() {
            return Ok(());
        }
        let Some(leading) = self.leading else {
            let numbers: Vec<usize> = words(line).skip(2).map(Text::parse).try_collect()?;
            let (format, weights) = (*numbers.first().unwrap_or(&0), *numbers.get(1).unwrap_or(&1));
            ensure!(
                [0, 1, 10, 11, 100, 101, 110, 111].contains(&format),
                "{format} is no format of METIS"
            );
            (self.leading, self.has_weights) =
                (Some(format / 100 + format / 10 % 10 * weights), format % 10 == 1);
            return Ok(());
        };
        self.node += 1;
        let (mut words, mut edges) = (words(line).skip(leading), Vec::new());
        let mut digits = itoa::Buffer::new();
        let from = Text::from(digits.format(self.node));
        while let Some(word) = words.next() {
            let ends = [node(Some(from), rules)?, node(Some(word), rules)?];
            let weight = self.has_weights.then(|| words.next().unwrap_or_default().parse());
            edges.push((word.parse::<u64>()?, rules.edge(ends, || weight, true)?));
        }
        for (to, edge) in edges {
            let hash = foldhash::quality::FixedState::default()
                .hash_one((self.node.min(to), self.node.max(to)));
            self.balance =
                self.balance.wrapping_add(hash.wrapping_mul(to.cmp(&self.node) as i64 as u64));
            if self.node <= to {
                rules.edges += 1;
                take(edge);
            }
        }
        Ok(())
    }

    pub fn finish(&self) -> Result<()> {
        ensure!(
            self.balance == 0,
            "a METIS file lists each edge at both its ends, and this one does not: it is damaged, or has another --format"
        );
        Ok(())
    }
}
