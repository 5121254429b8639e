//! Telling an edge list from an adjacency list, neither of which says what it is.

use std::hash::BuildHasher;

use anyhow::{Result, bail};
use bstr::ByteSlice;
use foldhash::HashMap;
use itertools::Itertools;

use super::columns::{self, named_ends};
use super::lists::Lists;
use super::names::NodeNames;
use super::options::WeightMark;
use super::words::{bare, is_comment, is_whole_number, words};
use super::{Format, GraphLayout, GraphOptions};
use crate::input::cut::Dialect;
use crate::input::layout::{Kind, Layout};
use crate::input::propose::{Line, SAMPLED_ROWS, Sample};
use crate::input::values::is_number;
use crate::input::{Separator, Source, Width};
use crate::task::Text;

/// Enough lines to find a node that starts two, even in a large file that was shuffled.
const MOST_REMEMBERED_NODES: usize = 4 << 20;
/// Enough of a list to tell what kind it is.
const SAMPLED_ENTRIES: usize = 100;

/// The first lines of such a file.
pub struct Plain<'a> {
    pub options: GraphOptions,
    pub is_weighted: bool,
    pub is_json: bool,
    pub source: Source<'a>,
    pub lines: &'a [Text<'a>],
}

impl Plain<'_> {
    pub fn layout(&self) -> Result<GraphLayout> {
        // A comment of its own is kept, since it may name the columns.
        let is_kept = |line: Text| self.is_json || line.starts_with(b"# ");
        let lines = self.lines.iter().map(|&line| if is_kept(line) { line } else { bare(line).0 });
        let lines = lines.collect_vec();
        let table = self.table(&lines);

        let heading = table.as_ref().ok().map(|(_, layout)| layout);
        let ignored =
            heading.iter().flat_map(|layout| &layout.ignored).map(Text::from).collect_vec();
        let body = lines.iter().copied().skip(heading.map_or(0, |layout| layout.skip_lines));
        let body = body.filter(|line| !is_comment(*line) && !ignored.contains(line));
        let body = body.take(SAMPLED_ROWS).collect_vec();
        let lists = Lists::propose(&body, &self.options);
        let are_lists = match self.options.format {
            Some(format) => Ok(format == Format::Adjacency),
            None if self.is_json || self.options.names_columns() => Ok(false),
            None => {
                self.are_lists(lists, &body, heading.and_then(|layout| layout.names.as_deref()))
            }
        };
        if let Ok(true) = are_lists {
            return self.of_lists(lists, &lines);
        }
        // What is wrong with the edges says more than a doubt about the format.
        let edges = table.map(|(sample, rows)| self.of_edges(&sample, rows));
        match (are_lists, edges) {
            (_, Ok(Err(error))) | (Err(error), _) | (_, Err(error)) => Err(error),
            (_, Ok(layout)) => layout,
        }
    }

    /// The lines as a table, and its heading.
    fn table<'l>(&self, lines: &'l [Text<'l>]) -> Result<(Sample<'l>, Layout)> {
        let mut table = self.options.table.clone();
        // Numbers hold no blanks, so a file of them may mix TABs and spaces.
        let is_spaced = |&line: &Text| {
            line.trim_ascii().find_byteset("\t,;|").is_none()
                && words(line).take(2).filter(|&word| is_whole_number(word)).count() == 2
        };
        if lines.iter().take(SAMPLED_ROWS).any(is_spaced) {
            table.separator.get_or_insert(Separator::Spaces);
        }
        let wants = |nodes| columns::wants(&self.options, nodes);
        let mut sample = Sample::new(lines, &table, &wants(Kind::Key), Separator::TAB)?;
        sample.find_line_breaks(self.source, table.skip_lines.unwrap_or(0), true)?;
        // A file of lone nodes has an empty second column.
        sample
            .rows
            .iter_mut()
            .filter(|_| sample.width == 1)
            .for_each(|row| row.cells.push("".into()));
        let has_numbers = sample.rows.last().is_some_and(NodeNames::are_numbers);
        let is_header =
            |names: &[String]| are_standard(names) || has_numbers && named_ends(names).is_some();
        let layout = sample.layout(&table, wants(kind_of_nodes(&sample)), &is_header)?;
        Ok((sample, layout))
    }

    fn of_edges(&self, sample: &Sample, mut rows: Layout) -> Result<GraphLayout> {
        let Self { options, .. } = self;
        let is_blank = [Separator::TAB, Separator::Spaces].contains(&sample.separator());
        match options.table.width {
            None if is_blank && options.format.is_some() => rows.width = Width::ANY,
            None if is_blank && rows.names.is_none() => {
                let widths =
                    sample.rows.iter().map(Line::reach).filter(|&width| width > 1).counts();
                let usual = widths.into_iter().min_by_key(|&(width, rows)| (!rows, width));
                let most = usual.map_or(2, |(width, _)| width);
                let least = if sample.separator() == Separator::TAB { 2 } else { most };
                rows.width = Width { least, most };
            }
            _ => rows.width.most = rows.width.most.max(2),
        }
        let has_sign = |row: &Line| {
            row.reach() == 1
                && !row.text.ends_with('\t')
                && row.cell(0).contains(['-', ':', '=', '/', '→'])
        };
        if let Some(row) = sample
            .rows
            .first()
            .filter(|_| options.format.is_none() && sample.rows.iter().all(has_sign))
        {
            bail!(
                "{} may be a lone node, or two with a sign between them: give --format edges, or \
                 that sign as --separator",
                row.shown()
            );
        }
        columns::choose(&mut rows, sample, options, self.is_weighted)?;
        sample.find_decimal_mark(&mut rows, self.source)?;

        let is_chosen = options.from.is_some() || options.to.is_some();
        let is_sure = is_chosen || rows.names.is_some() && sample.separator() != Separator::Spaces;
        let ends = [rows.cell_of(0), rows.cell_of(1)];
        let only_ends =
            |row: &Line| Line { cells: ends.map(|at| row.cell(at).into()).into(), ..row.clone() };
        let pairs = sample.rows.iter().map(only_ends).collect_vec();
        let is_told = is_chosen || is_sure && options.format.is_some();
        let names = match options.node_names {
            Some(names) => names,
            None if is_told
                || rows.picks_cells()
                || rows.names.is_some() && columns::has_header_words_as_nodes(&pairs) =>
            {
                NodeNames::Any
            }
            None => NodeNames::propose(&pairs, options.format, is_sure)?,
        };
        if !is_chosen && rows.names.is_none() && options.format.is_none() {
            columns::check_third_column(sample)?;
        }
        Ok(GraphLayout { format: Format::Edges, names, rows, options: options.clone() })
    }

    fn of_lists(&self, lists: Lists, lines: &[Text]) -> Result<GraphLayout> {
        let cut = |(number, &line): (usize, &Text)| {
            let (node, entries) = lists.parts(line);
            let name = |entry| lists.name_and_weight(entry).map_or(entry, |(name, _)| name);
            let names = std::iter::once(node).chain(entries.take(SAMPLED_ENTRIES).map(name));
            (!is_comment(line)).then(|| Line::new(line, names, number))
        };
        let mut all = (1..).zip(lines).filter_map(cut).take(SAMPLED_ROWS).collect_vec();
        // A header is judged by the node and its first neighbour, as that of an edge list is.
        let mut firsts = all.clone();
        firsts.iter_mut().for_each(|row| row.cells.resize(2, String::new()));
        let mut options = self.options.clone();
        // Only a line that one separator cuts throughout is CSV, which often has a header.
        let separator = if [lists.between, Separator::TAB].contains(&lists.after_node) {
            lists.after_node
        } else {
            Separator::Spaces
        };
        let dialect = Dialect::new(separator, &options.table, &[])?;
        let mut sample = Sample::of_rows(lines, dialect, firsts);
        let nodes = kind_of_nodes(&sample);
        let mut wants = columns::wants(&GraphOptions::default(), nodes.clone());
        wants.truncate(if nodes.is_typed() { 1 } else { 2 });
        let is_header = |names: &[String]| heads_neighbours(names) || are_standard(names);
        let mut rows = sample.layout(&options.table, wants, &is_header)?;
        (rows.wants, rows.width, rows.dialect.separator) =
            (Vec::new(), Width::ANY, lists.after_node);

        all.retain(|row| sample.rows.iter().any(|kept| kept.number == row.number));
        let proposed = || NodeNames::propose(&all, options.format, false);
        let names = options.node_names.map_or_else(proposed, Ok)?;
        options.list_separator = Some(lists.between);
        options.weight_mark = Some(lists.weight_mark);
        Ok(GraphLayout { format: Format::Adjacency, names, rows, options })
    }

    /// Weighs the two readings of `body`, and fails where both make sense.
    fn are_lists(&self, lists: Lists, body: &[Text], header: Option<&[String]>) -> Result<bool> {
        let cut = |&line| {
            let (node, entries) = lists.parts(line);
            std::iter::once(node).chain(entries.take(SAMPLED_ENTRIES)).collect_vec()
        };
        let rows = body.iter().map(cut).collect_vec();
        let is_marked = lists.are_marked(body);
        let Some(example) = rows.iter().position(|row| row.len() > 2).map(|at| body[at]) else {
            return Ok(is_marked);
        };
        let from = |field: usize| rows.iter().flat_map(move |row| row.iter().skip(field).copied());
        let column = |field: usize| rows.iter().filter_map(move |row| row.get(field).copied());
        if let Some(names) = header.filter(|_| !is_marked) {
            return Ok(
                names.len() == 2 && (heads_neighbours(names) || from(1).all(is_whole_number))
            );
        }

        // The line that each node starts, until one starts two.
        let hash = |text: Text| foldhash::fast::FixedState::default().hash_one(text.bytes());
        let (mut starts, mut has_repeats) = (HashMap::default(), false);
        self.source.scan(|line| {
            let first = || *starts.entry(hash(lists.parts(line).0)).or_insert(hash(line));
            has_repeats = !is_comment(line) && { first }() != hash(line);
            !has_repeats && starts.len() < MOST_REMEMBERED_NODES
        })?;
        let is_node = |entry: Text| starts.contains_key(&hash(entry));
        let is_numbered = column(0).all(is_whole_number);
        let third_is_no_node = match is_numbered {
            true => !column(2).all(is_whole_number),
            false => {
                !column(0).any(|node| is_number(&node)) && column(2).all(|third| is_number(&third))
            }
        };
        let is_ragged = !rows.iter().map(Vec::len).all_equal();
        // Empty last cells make a table's rows look like lists of different lengths.
        let is_separator = |byte: &&u8| lists.between == Separator::Byte(**byte);
        let is_padded = lists.between != Separator::Spaces
            && body.iter().map(|line| line.iter().filter(is_separator).count()).all_equal();
        let repeats_a_field = |row: &Vec<Text>| !row.iter().map(|name| name.bytes()).all_unique();

        let verdict = if is_marked {
            (!has_repeats || lists.weight_mark != WeightMark::None).then_some(true)
        } else if has_repeats {
            Some(false)
        } else if lists.between != lists.after_node {
            // `1→2,7` may be two neighbours, or one and its weight.
            if self.is_weighted && lists.between == Separator::COMMA && !is_ragged {
                bail!(
                    "{example:?} may list two neighbours, or one and its weight: give --format \
                     adjacency, and --weight-mark comma or none"
                );
            }
            let has_long_names = column(0).any(|node| node.contains(&b' '));
            let is_one_name = |(&line, row): (&Text, &Vec<Text>)| {
                row.len() > 2 && is_node(lists.node_and_list(line).1)
            };
            let are_nodes = (is_numbered && from(1).all(is_whole_number) || from(2).any(is_node))
                && !body.iter().zip(&rows).any(is_one_name);
            (are_nodes || has_long_names || third_is_no_node).then_some(are_nodes)
        } else if third_is_no_node {
            Some(false)
        } else if is_ragged {
            (!is_padded || from(2).any(is_node)).then_some(true)
        } else {
            let has_weights = self.is_weighted && !from(1).all(is_node);
            (has_weights || rows.iter().any(repeats_a_field)).then_some(false)
        };
        // In a job that reads weights, `1 2 5` is a list only if 5 is known to be a node.
        let weights = || rows.iter().flat_map(|row| row.iter().skip(2).step_by(2).copied());
        let may_have_weights = self.is_weighted
            && lists.weight_mark == WeightMark::None
            && rows.iter().all(|row| row.len() < 3 || row.len() % 2 == 1)
            && weights().all(|weight| is_number(&weight))
            && !weights().all(is_node);
        let Some(are_lists) = verdict.filter(|&are_lists| !(are_lists && may_have_weights)) else {
            bail!(
                "{example:?} may be a node and its neighbours, or one edge: give --format \
                 adjacency or --format edges"
            )
        };
        Ok(are_lists)
    }
}

/// `u,v` chooses columns, but may well be an edge.
fn are_standard(names: &[String]) -> bool {
    named_ends(names).is_some_and(|[from, _]| names[from].len() > 1)
}

fn heads_neighbours(names: &[String]) -> bool {
    let mut names = names.iter().map(|name| name.to_lowercase());
    names.any(|name| name.starts_with("neighbo") || name.starts_with("adjacen"))
}

/// The nodes are numbers if the rows start with two, but for a heading and a few bad rows.
fn kind_of_nodes(sample: &Sample) -> Kind {
    let rows = sample.rows.iter().filter(|row| !row.text.starts_with('#')).collect_vec();
    let (above, below) =
        rows.split_at(rows.iter().take_while(|row| !NodeNames::are_numbers(row)).count());
    let is_repeated = |row: &Line| above.iter().any(|title| title.text == row.text);
    let bad = below.iter().filter(|row| !NodeNames::are_numbers(row) && !is_repeated(row)).count();
    let like_edges =
        above.iter().filter(|row| row.filled() == sample.width && !are_standard(&row.cells));
    let is_numbered =
        !below.is_empty() && bad.max(like_edges.count().saturating_sub(1)) <= below.len() / 20;
    if is_numbered { Kind::NodeNumber } else { Kind::Key }
}
