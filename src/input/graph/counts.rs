//! Numbers at the top of a graph file that are no edge: counts, or an adjacency matrix.

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::columns::named_ends;
use super::names::NodeNames;
use super::reader::Reader;
use super::words::{fields, is_comment};
use super::{Format, GraphLayout, GraphOptions, ReaderOptions, numbered};
use crate::input::Source;
use crate::task::Text;

/// A matrix this wide may have more rows than the head holds.
const WIDE_MATRIX: usize = 100;

fn numbers(line: Text) -> Option<Vec<u64>> {
    fields(line).take(5).map(|field| field.parse().ok()).collect()
}

/// Obeys two first lines that count the nodes and the edges. Any other counts are a doubt.
pub fn find(options: &mut GraphOptions, lines: &mut [Text], source: Source) -> Result<()> {
    if options.format.is_none() {
        refuse_matrix(lines)?;
    }
    let rows =
        lines.iter().copied().enumerate().filter(|&(_, line)| !is_comment(line)).collect_vec();
    if options.format.is_none() && options.table.skip_lines.is_none() {
        refuse_node_table(&rows)?;
    }
    let [(index, first), (second_index, second), ..] = rows[..] else { return Ok(()) };
    let Some(counts) = numbers(first)
        .filter(|_| options.table.header != Some(false) && options.table.skip_lines.is_none())
    else {
        return Ok(());
    };
    let has_more = !source.head_is_whole_file();
    let ends = |line: Text| {
        fields(line).take(2).map(|end| end.parse::<u64>().ok()).collect::<Option<Vec<_>>>()
    };
    // The largest node of the edges from a row on, if they are as many as `count` says.
    let largest = |from: usize, count: Option<u64>| {
        let edges = (rows.len() - from) as u64;
        count
            .is_none_or(|count| edges >= 2 && (count == edges || has_more && count > edges))
            .then_some(())?;
        rows[from..].iter().try_fold(0, |largest, &(_, line)| {
            fields(line)
                .take(2)
                .try_fold(largest, |largest, end| Some(end.parse::<u64>().ok()?.max(largest)))
        })
    };
    let has_edges = rows.iter().take(3).any(|&(_, line)| fields(line).nth(1).is_some());
    let is_in_doubt = match (&counts[..], numbers(second).as_deref()) {
        _ if !has_edges || first.ends_with(b"\t") && counts.len() == 1 => false,
        (&[nodes], Some(&[edges]))
            if let Some(top) = largest(2, Some(edges)).filter(|&top| top <= nodes) =>
        {
            options.node_names.get_or_insert(NodeNames::declared(
                (top == nodes).into(),
                fields(first).next().unwrap_or(first),
            )?);
            options.edge_count.get_or_insert(edges);
            (options.table.skip_lines, options.table.header) =
                (Some(second_index + 1), Some(false));
            lines[..=second_index].fill(Text::EMPTY);
            return Ok(());
        }
        (&[count], _) => {
            largest(1, None).is_none_or(|top| top <= count) || count == rows.len() as u64 - 1
        }
        (&[nodes, edges], _) => {
            let has_labels = rows[1..]
                .iter()
                .take(nodes.clamp(1, 3) as usize)
                .all(|&(_, line)| ends(line).is_none());
            let is_count = (!has_more || edges > nodes)
                && largest(1, Some(edges)).is_some_and(|top| top <= nodes);
            let is_above_names = edges == rows.len() as u64 - 1 || has_more;
            is_count
                || has_labels
                    && rows.len() > 3
                    && (is_above_names
                        || fields(second).next().is_some_and(|id| id.parse::<u64>().is_ok()))
        }
        (&[height, width, entries], _) => {
            height == width && largest(1, Some(entries)).is_some_and(|top| top <= height)
        }
        _ => false,
    };
    match options.table.header {
        Some(_) if is_in_doubt => {
            (options.table.skip_lines, options.table.header) = (Some(index + 1), Some(false));
            lines[index] = Text::EMPTY;
        }
        None if options.format.is_none() && counts.len() > 1 && is_metis(source) => bail!(
            "line {}, {first:?}, and the lines below it fit the METIS format: give --format metis, \
             or --header no if that line is part of the graph, or --header yes to skip it",
            index + 1
        ),
        _ => ensure!(
            !is_in_doubt,
            "line {}, {first:?}, may count the nodes or the edges, or be part of the graph: give \
             --header yes to skip it, or --header no; --skip-lines skips a table of nodes too",
            index + 1
        ),
    }
    Ok(())
}

/// Refuses lines such as `1,Ann` that only pairs of numbers follow, as in Trivial Graph Format.
fn refuse_node_table(rows: &[(usize, Text)]) -> Result<()> {
    let are_numbers = |&(_, line): &(usize, Text)| {
        [0, 1].map(|at| fields(line).nth(at).map(|field| field.parse::<f64>().is_ok()))
    };
    let labelled =
        rows.iter().take_while(|row| are_numbers(row) == [Some(true), Some(false)]).count();
    match &rows[labelled..] {
        edges @ [(index, _), ..]
            if labelled > 1 && edges.iter().all(|row| are_numbers(row) == [Some(true); 2]) =>
        {
            bail!(
                "the first {index} lines may be a table of nodes above the edges: give --skip-lines \
             {index}, or --format edges if they are edges too"
            )
        }
        _ => Ok(()),
    }
}

fn is_metis(source: Source) -> bool {
    let lines = source.head_lines().collect_vec();
    let is_ragged = !lines.iter().skip(1).map(|&line| fields(line).take(9).count()).all_equal();
    let read = || {
        let mut graph = GraphOptions { format: Some(Format::Metis), ..GraphOptions::default() };
        numbered::obey(&mut graph, &lines, false)?;
        let mut reader =
            Reader::of(GraphLayout::stated(&graph, false)?, &ReaderOptions::default(), true)?;
        lines.iter().try_for_each(|&line| reader.read(line, |_| {}))?;
        let Some(NodeNames::Declared(_, nodes)) = graph.node_names else { bail!("no counts") };
        match source.head_is_whole_file() {
            true if nodes <= lines.len() as u64 => reader.finish(true, &mut |_| {}).map(|_| true),
            is_whole => Ok(!is_whole && is_ragged),
        }
    };
    read().unwrap_or(false)
}

/// Refuses a square of bits, or of numbers with zeros on its diagonal, with or without labels.
fn refuse_matrix(lines: &[Text]) -> Result<()> {
    let rows = || lines.iter().copied().filter(|&line| !is_comment(line));
    let is_square = |(top, left): (usize, usize)| {
        let numbers = |row: Text| {
            fields(row)
                .skip(left)
                .map(|field| field.parse::<f64>().ok())
                .collect::<Option<Vec<_>>>()
        };
        let width = numbers(rows().nth(top)?)?.len();
        let height = rows().skip(top).take(width + 1).count();
        (width > 1 && (height == width || width > height.max(WIDE_MATRIX))).then_some(())?;
        let square = rows().skip(top).map(|row| numbers(row).filter(|cells| cells.len() == width));
        let square = square.collect::<Option<Vec<_>>>()?;
        let are_bits = square.iter().flatten().all(|cell| [0.0, 1.0].contains(cell));
        let is_hollow = square.iter().enumerate().all(|(at, cells)| cells[at] == 0.0);
        // Two short rows are usually two edges, and `0 1` above `1 0` is the same graph either way.
        let first = rows().next()?;
        let names = fields(first).map(|name| name.to_str_lossy().into_owned()).collect_vec();
        let has_word_labels = left == 1 && fields(rows().nth(top)?).next()?.parse::<f64>().is_err();
        Some(match (top, left) {
            _ if width > 2 => are_bits || is_hollow,
            (0, 0) => {
                are_bits && square != [[0.0, 1.0], [1.0, 0.0]]
                    || is_hollow && square[0][1].fract() != 0.0
            }
            (1, 0) => are_bits && numbers(first).is_none() && named_ends(&names).is_none(),
            _ => has_word_labels && (are_bits || is_hollow) && named_ends(&names).is_none(),
        })
    };
    ensure!(
        ![(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().any(|labels| is_square(labels) == Some(true)),
        "this looks like an adjacency matrix, which is not read: save it as an edge list or, if \
         it is a list already, give --format edges or --format adjacency"
    );
    Ok(())
}
