//! Proposing the layout of a graph file: its format, and the kind of its nodes' names.

use std::hash::BuildHasher;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use foldhash::HashMap;
use itertools::Itertools;

use super::lists::Lists;
use super::names::{NodeNames, Odd, may_be_list};
use super::options::WeightMark;
use super::reader::Reader;
use super::words::{is_comment, is_whole_number, words};
use super::{Format, GraphLayout, GraphOptions, OwnLists, ReaderOptions, counts, edges, numbered};
use crate::input::cut::Dialect;
use crate::input::layout::{Kind, Layout};
use crate::input::propose::{Line, SAMPLED_ROWS, Sample, head_lines, is_json_lines, is_name};
use crate::input::values::is_number;
use crate::input::{LayoutOptions, Separator, Source, Width};
use crate::task::Text;

/// Rows that a layout refuses join the sample, this many at a time and this many times.
const LATE_ROWS: usize = 10;
const ATTEMPTS: usize = 3;
/// Enough lines to find a node that starts two, even in a large file that was shuffled.
const MOST_REMEMBERED_NODES: usize = 4 << 20;
/// Enough of a list to tell what kind it is.
const SAMPLED_ENTRIES: usize = 100;

impl GraphLayout {
    /// For a file that `mrp adjacency` wrote.
    pub(super) fn of_own(lists: OwnLists, options: &GraphOptions) -> Result<Self> {
        let table = LayoutOptions {
            separator: Some(Separator::TAB),
            no_quotes: true,
            ..options.table.clone()
        };
        let options = GraphOptions {
            list_separator: Some(Separator::Spaces),
            weight_mark: Some(if lists.has_weights { WeightMark::Colon } else { WeightMark::None }),
            escaped_names: options.escaped_names.or(Some(lists.is_escaped)),
            ..options.clone()
        };
        let rows = Layout::stated(&table, Vec::new())?;
        Ok(Self { format: Format::Adjacency, names: NodeNames::Any, rows, options })
    }

    /// A row gets the same treatment wherever it stands: if the layout refuses it, the layout is
    /// proposed again as if the row were among the first.
    pub(super) fn propose(
        options: &GraphOptions,
        is_weighted: bool,
        source: Source,
    ) -> Result<Self> {
        if let Some(lists) = source
            .head
            .filter(|_| options.may_be_own_lists())
            .and_then(|head| OwnLists::recognise(&[head]))
        {
            return Self::of_own(lists, options);
        }
        let mut layout = Self::with_late_rows(options, is_weighted, source, &[])?;
        let mut late = Vec::new();
        for _ in 0..ATTEMPTS {
            let (mut reader, known) =
                (Reader::of(layout.clone(), &ReaderOptions::default(), true)?, late.len());
            let (mut room, mut sought) =
                (if source.skips_bad_records { LATE_ROWS } else { 1 }, Vec::new());
            source.scan(|line| {
                let odd = || counts::fields(line).map(Odd::of);
                if room > 0 && reader.read(line, |_| {}).is_err() {
                    room -= 1;
                    sought.extend(odd().skip(1).take(SAMPLED_ENTRIES).flatten());
                    late.push(line.to_vec());
                } else if !sought.is_empty()
                    && let Some(Some(kind)) = odd().next()
                    && sought.contains(&kind)
                    && !is_comment(line)
                {
                    // An odd token is a node after all if its kind starts a line too.
                    sought.retain(|&other| other != kind);
                    late.push(line.to_vec());
                }
                room > 0 || !sought.is_empty()
            })?;
            // If no layout takes these rows, their task says why.
            let next = (late.len() > known)
                .then(|| Self::with_late_rows(options, is_weighted, source, &late));
            match next {
                Some(Ok(next)) if next.proposal() != layout.proposal() => layout = next,
                _ => break,
            }
        }
        Ok(layout)
    }

    fn with_late_rows(
        given: &GraphOptions,
        is_weighted: bool,
        source: Source,
        late: &[Vec<u8>],
    ) -> Result<Self> {
        let (mut options, mut lines) = (given.clone(), head_lines(&given.table, source));
        if given.format.is_none() {
            refuse_other_formats(source)?;
        }
        options.format = given.format.or_else(|| numbered::format_of(&lines));
        let layout = if let Some(Format::Dimacs | Format::Mtx | Format::Metis) = options.format {
            numbered::obey(&mut options, &lines, is_weighted)?;
            let mut layout = Self::stated(&options, is_weighted)?;
            layout.rows.wants.retain(|want| want.option == "weight");
            layout
        } else {
            obey_comments(&mut options, &lines);
            if given.format.is_none() && !given.names_columns() {
                counts::refuse_matrix(&lines)?;
            }
            if !given.names_columns() {
                counts::find(&mut options, &mut lines, source)?;
            }
            let sampled = lines.iter().positions(|&line| !is_comment(line)).nth(SAMPLED_ROWS - 50);
            let at = sampled.unwrap_or(lines.len());
            lines.splice(at..at, late.iter().map(Text::from).filter(|_| sampled.is_some()));
            Self::of_plain_lines(options, is_weighted, source, &lines)?
        };
        ensure!(
            layout.format == Format::Edges || !given.names_columns(),
            "--from, --to and --weight choose columns of an edge list, and this file is {}",
            layout.proposal().description
        );
        Ok(layout)
    }

    /// Tells an edge list from an adjacency list, neither of which says what it is.
    fn of_plain_lines(
        options: GraphOptions,
        is_weighted: bool,
        source: Source,
        lines: &[Text],
    ) -> Result<Self> {
        let is_table = options.names_columns()
            || options.table.separator == Some(Separator::Json)
            || is_json_lines(lines.iter().copied());
        let as_edges = Self::of_edges(&options, is_weighted, source, lines);
        if options.format.map_or(is_table, |format| format == Format::Edges) {
            return as_edges.and_then(|(layout, doubt)| doubt.map(|()| layout));
        }
        let table = as_edges.as_ref().ok().map(|(layout, _)| &layout.rows);
        let is_row = |line: &Text| {
            !is_comment(*line)
                && table.is_none_or(|table| {
                    !table.ignored.iter().any(|row| row.as_bytes() == line.bytes())
                })
        };
        let cleaned = |line: Text<'_>| {
            edges::bare_edge(
                line,
                table.map_or(Separator::TAB, |table| table.dialect.separator),
                NodeNames::Any,
            )
            .0
            .len()
        };
        let body = lines
            .iter()
            .skip(table.map_or(0, |table| table.skip_lines))
            .map(|&line| line.slice(0..cleaned(line)));
        let body = body.filter(is_row).take(SAMPLED_ROWS).collect_vec();
        let lists = Lists::propose(&body, &options);
        let are_lists = if options.format.is_some() {
            Ok(true)
        } else {
            are_lists(lists, &body, table, is_weighted, source)
        };
        match (are_lists, as_edges) {
            (Ok(true), _) => Self::of_lists(options, lists, lines),
            (_, Ok((_, Err(doubt)))) | (Err(doubt), _) | (_, Err(doubt)) => Err(doubt),
            (Ok(false), Ok((layout, _))) => Ok(layout),
        }
    }

    /// The file as a table, and any doubt that holds only if it is one.
    fn of_edges<'a>(
        options: &GraphOptions,
        is_weighted: bool,
        source: Source,
        lines: &[Text<'a>],
    ) -> Result<(Self, Result<()>)> {
        // A comment is kept, since it may name the columns.
        let cleaned = |separator| {
            let bare = |&line: &Text<'a>| {
                if matches!(*line, [b'#', b' ', ..]) {
                    line
                } else {
                    edges::bare_edge(line, separator, NodeNames::Any).0
                }
            };
            lines.iter().map(bare).collect_vec()
        };
        let (mut table, first_look) = (
            options.table.clone(),
            cleaned(if is_json_lines(lines.iter().copied()) {
                Separator::Json
            } else {
                Separator::TAB
            }),
        );
        // Numbers hold no blanks, so a file of them may mix TABs and spaces.
        let is_spaced = |&line: &Text| {
            !line.trim_ascii().contains(&b'\t')
                && words(line).take(2).filter(|&word| is_whole_number(word)).count() == 2
        };
        if first_look
            .iter()
            .take(SAMPLED_ROWS)
            .filter(|line| line.find_byteset(",;|").is_none())
            .any(is_spaced)
        {
            table.separator.get_or_insert(Separator::Spaces);
        }
        let is_paired = |line: &Text| {
            line.split_once(b',')
                .is_some_and(|(from, to)| is_whole_number(from) && is_whole_number(to))
        };
        if first_look.iter().take(SAMPLED_ROWS).any(is_paired) {
            table.separator.get_or_insert(Separator::COMMA);
        }
        let asked = edges::wants(options, Kind::Key);
        table.separator =
            Some(Sample::new(&first_look, &table, &asked, Separator::TAB)?.separator());
        let lines = cleaned(table.separator.unwrap_or(Separator::TAB));
        let mut sample = Sample::new(&lines, &table, &asked, Separator::TAB)?;
        table.separator = options.table.separator;
        sample.find_line_breaks(source, table.skip_lines.unwrap_or(0), true)?;

        let is_numbered = are_numbered(&sample.rows, sample.width);
        let has_letters = has_letters(&sample.rows);
        let are_standard = |names: &[String]| {
            edges::named_ends(names).is_some_and(|[from, _]| !has_letters || names[from].len() > 1)
        };
        let mut wants =
            edges::wants(options, if is_numbered { Kind::NodeNumber } else { Kind::Key });
        if sample.width == 1 && !sample.rows.is_empty() {
            // Lone nodes have no second column to be found.
            (table.header, sample.rows[0].cells) = (
                table.header.or(Some(false)),
                vec![sample.rows[0].cell(0).to_owned(), String::new()],
            );
            wants.truncate(2);
        }
        let mut rows = sample.layout(&table, wants, &are_standard)?;
        let chosen = edges::choose_columns(&mut rows, &sample, is_weighted);
        sample.find_decimal_mark(&mut rows, source)?;
        if table.width.is_none() && !rows.picks_cells() {
            rows.width = match sample.separator() {
                Separator::TAB | Separator::Spaces if options.format == Some(Format::Edges) => {
                    Width::ANY
                }
                Separator::TAB | Separator::Spaces if rows.names.is_none() => {
                    let widths =
                        sample.rows.iter().map(Line::reach).filter(|&width| width > 1).counts();
                    let most = widths
                        .into_iter()
                        .max_by_key(|&(width, rows)| (rows, std::cmp::Reverse(width)))
                        .map_or(2, |(width, _)| width);
                    Width {
                        least: if sample.separator() == Separator::TAB { 2 } else { most },
                        most,
                    }
                }
                _ => Width { most: rows.width.most.max(2), ..rows.width },
            };
        }

        let ends = [rows.cell_of(0), rows.cell_of(1)];
        let pairs = sample.rows.iter().filter(|row| !(is_numbered && row.text.starts_with('#')));
        let pairs = pairs.map(|row| (row, ends.map(|at| row.cell(at)).to_vec())).collect_vec();
        let is_chosen = options.from.is_some() || options.to.is_some();
        let is_sure = is_chosen || rows.names.is_some() && sample.separator() != Separator::Spaces;
        let names = kind_of_names(&pairs, options, is_numbered && ends == [0, 1], is_sure);
        let third = if is_chosen || rows.names.is_some() || options.format.is_some() {
            Ok(())
        } else {
            edges::check_third_column(&sample)
        };
        // Under a header, `u,v` or `start,end` is an edge only if other edges have one of those nodes.
        let is_like_header =
            |names: &[&str]| edges::are_usual_ends(names[0].into(), names[1].into());
        let (like_header, others): (Vec<_>, Vec<_>) =
            pairs.iter().map(|(_, names)| names).partition(|names| is_like_header(names));
        let has_such_nodes = like_header
            .iter()
            .copied()
            .flatten()
            .any(|name| others.iter().any(|names| names.contains(name)));
        let kind = match names {
            Ok(NodeNames::Words | NodeNames::Names)
                if has_such_nodes && rows.names.is_some() || rows.picks_cells() =>
            {
                NodeNames::Any
            }
            Ok(kind) => kind,
            Err(_) => NodeNames::Names,
        };
        let layout = Self {
            format: Format::Edges,
            names: options.node_names.unwrap_or(kind),
            rows,
            options: options.clone(),
        };
        Ok((layout, names.and(third).and(chosen)))
    }

    fn of_lists(mut options: GraphOptions, lists: Lists, lines: &[Text]) -> Result<Self> {
        let cut = |(number, &line): (usize, &Text)| {
            let (node, entries) = lists.parts(lists.uncommented(line, NodeNames::Any));
            let names = entries
                .take(SAMPLED_ENTRIES)
                .map(|entry| lists.name_and_weight(entry).map_or(entry, |(name, _)| name));
            (!node.is_empty()).then(|| Line::new(line, std::iter::once(node).chain(names), number))
        };
        let all = (1..).zip(lines).filter_map(cut).take(SAMPLED_ROWS).collect_vec();
        // A header is judged by the node and its first neighbour, as that of an edge list is.
        let firsts = all
            .iter()
            .map(|row| Line { cells: vec![row.cell(0).into(), row.cell(1).into()], ..row.clone() })
            .collect_vec();
        let is_numbered = are_numbered(&firsts, 2);
        // Only where one separator cuts the whole line can it be CSV, which often has a header.
        let is_marked = lists.after_node != lists.between;
        let dialect = Dialect::new(
            if is_marked { Separator::Spaces } else { lists.after_node },
            &options.table,
            &[],
        )?;
        let mut sample = Sample::of_rows(lines, dialect, firsts);
        let mut wants = edges::wants(
            &GraphOptions::default(),
            if is_numbered { Kind::NodeNumber } else { Kind::Key },
        );
        wants.truncate(if is_numbered { 1 } else { 2 });
        let are_standard = |names: &[String]| {
            heads_neighbours(names)
                || edges::named_ends(names).is_some_and(|[from, _]| names[from].len() > 1)
        };
        let mut rows = sample.layout(&options.table, wants, &are_standard)?;
        (rows.wants, rows.width) = (Vec::new(), Width::ANY);
        rows.dialect.separator = lists.after_node;

        let body =
            all.iter().filter(|row| sample.rows.iter().any(|kept| kept.number == row.number));
        let body = body.filter(|row| !(is_numbered && row.text.starts_with('#')));
        let nodes =
            body.map(|row| (row, row.cells.iter().map(String::as_str).collect())).collect_vec();
        let names = options
            .node_names
            .map_or_else(|| kind_of_names(&nodes, &options, is_numbered, false), Ok)?;
        (options.list_separator, options.weight_mark) =
            (Some(lists.between), Some(lists.weight_mark));
        Ok(Self { format: Format::Adjacency, names, rows, options })
    }
}

fn heads_neighbours(names: &[String]) -> bool {
    names
        .iter()
        .any(|name| ["neighbo", "adjacen"].iter().any(|word| name.to_lowercase().starts_with(word)))
}

/// Whether some node's name is one letter, so that `u,v` may be an edge.
fn has_letters(rows: &[Line]) -> bool {
    let is_other_letter =
        |cell: &String| matches!(cell.to_lowercase().as_bytes(), [b'a'..=b't' | b'w'..=b'z']);
    rows.iter().any(|row| {
        row.cells.iter().take(2).any(is_other_letter) && !row.cells.iter().any(|cell| cell == "u")
    })
}

/// Whether the rows start with two whole numbers, but for a title, a header and a few bad ones.
fn are_numbered(rows: &[Line], width: usize) -> bool {
    let is_numbered = |row: &Line| {
        is_whole_number(row.cell(0).into())
            && (row.cell(1).is_empty() || is_whole_number(row.cell(1).into()))
    };
    let rows = rows.iter().filter(|row| !row.text.starts_with('#')).collect_vec();
    let Some(first) = rows.iter().position(|row| is_numbered(row)) else { return false };
    let (above, below) = rows.split_at(first);
    let like_edges = above.iter().filter(|row| row.filled() == width).count();
    let is_heading = |row: &Line| {
        above.iter().any(|title| title.text == row.text)
            || row.cells.iter().all(|cell| is_name(cell)) && edges::named_ends(&row.cells).is_some()
    };
    let has_header = above.last().is_some_and(|row| edges::named_ends(&row.cells).is_some());
    let odd = below.iter().filter(|row| !is_numbered(row) && !is_heading(row)).count();
    odd <= below.len() / 20 && (has_header || like_edges <= 1 + below.len() / 20)
}

/// The strictest claim that the `nodes` of each row allow, the first of which starts its line. An
/// odd token is a node only if the user `is_sure` of its column, or if its kind starts lines too.
fn kind_of_names(
    nodes: &[(&Line, Vec<&str>)],
    options: &GraphOptions,
    is_numbered: bool,
    is_sure: bool,
) -> Result<NodeNames> {
    let all = || {
        nodes.iter().flat_map(|(row, names)| {
            names.iter().enumerate().map(move |(at, name)| (*row, at == 0, Text::from(*name)))
        })
    };
    let all = || all().filter(|(.., name)| !name.is_empty());
    let odd = all()
        .filter_map(|(row, starts_line, name)| Some((row, starts_line, name, Odd::of(name)?)))
        .collect_vec();
    let is_told = options.format == Some(Format::Edges);
    for &(row, _, name, kind) in odd.iter().filter(|_| options.node_names.is_none()) {
        let stands = |at_start: bool| {
            odd.iter().any(|&(_, starts_line, _, other)| (starts_line, other) == (at_start, kind))
        };
        let is_node = match kind {
            Odd::Comment => is_told || row.text.contains('"'),
            Odd::Numbers => stands(true),
            Odd::Fraction => {
                stands(true) && stands(false)
                    || options.from.is_some()
                    || options.to.is_some()
                    || is_sure
                        && !stands(true)
                        && all().any(|(_, starts_line, name)| !starts_line && !is_number(&name))
            }
            Odd::Unbalanced => is_sure,
            Odd::Sign | Odd::Bracketed | Odd::Weighted => is_sure || stands(true),
        };
        ensure!(is_node, "in {} {}", row.shown(), kind.complaint(name));
    }
    let has_hashtags = all().any(|(_, starts_line, name)| !starts_line && name.starts_with(b"#"))
        || 2 * all().filter(|(.., name)| name.starts_with(b"#")).count() > nodes.len().max(2);
    let allows_odd =
        odd.iter().any(|&(.., kind)| !is_sure || matches!(kind, Odd::Comment | Odd::Numbers));
    Ok(
        if allows_odd
            || has_hashtags
            || is_sure && (is_told || options.from.is_some() || options.to.is_some())
        {
            NodeNames::Any
        } else if is_numbered && options.format.is_none() {
            NodeNames::Numbers
        } else if is_sure || is_told || all().any(|(.., name)| may_be_list(&name)) {
            NodeNames::Names
        } else {
            NodeNames::Words
        },
    )
}

/// Weighs the two readings of `body`, and fails where both make sense.
fn are_lists(
    lists: Lists,
    body: &[Text],
    table: Option<&Layout>,
    is_weighted: bool,
    source: Source,
) -> Result<bool> {
    let cut = body.iter().map(|&line| lists.parts(line));
    let cut = cut
        .map(|(node, entries)| (node, entries.take(SAMPLED_ENTRIES).collect_vec()))
        .collect_vec();
    let is_marked = lists.are_marked(body);
    let Some((example, _)) = body.iter().zip(&cut).find(|(_, (_, entries))| entries.len() > 1)
    else {
        return Ok(is_marked);
    };
    let doubt = || {
        bail!(
            "{example:?} may be a node and its neighbours, or one edge: give --format adjacency or --format edges"
        )
    };
    if let Some(names) = table.and_then(|table| table.names.as_deref()).filter(|_| !is_marked) {
        let has_several = |entries: &[Text]| entries.iter().all(|&entry| is_whole_number(entry));
        return Ok(names.len() == 2
            && (heads_neighbours(names) || cut.iter().all(|(_, entries)| has_several(entries))));
    }

    // The line that each node starts, until one starts two.
    let hash = |text: Text| foldhash::fast::FixedState::default().hash_one(text.bytes());
    let (mut starts, mut has_repeats) = (HashMap::default(), false);
    source.scan(|line| {
        if !is_comment(line) {
            has_repeats =
                *starts.entry(hash(lists.parts(line).0)).or_insert(hash(line)) != hash(line);
        }
        !has_repeats && starts.len() < MOST_REMEMBERED_NODES
    })?;
    let is_node = |&entry: &Text| starts.contains_key(&hash(entry));
    let later = || cut.iter().flat_map(|(_, entries)| entries.iter().skip(1));
    let is_numbered = cut.iter().all(|&(node, _)| is_whole_number(node));
    // A third column of weights or labels is of another kind than the nodes.
    let mut thirds = cut.iter().filter_map(|(_, entries)| entries.get(1));
    let has_other_kind = match is_numbered {
        true => thirds.any(|&entry| !is_whole_number(entry)),
        false => {
            !cut.iter().any(|(node, _)| is_number(node)) && thirds.all(|entry| is_number(entry))
        }
    };
    let is_in_one_cell = lists.between != lists.after_node;
    let has_one_length = cut.iter().map(|(_, entries)| entries.len()).all_equal();
    // Empty last cells make a table's rows look like lists of different lengths.
    let separators =
        |line: &Text| line.iter().filter(|&&byte| lists.between == Separator::Byte(byte)).count();
    let is_padded = lists.between != Separator::Spaces && body.iter().map(separators).all_equal();
    let repeats_a_field = |(node, entries): &(Text, Vec<Text>)| {
        !entries.iter().chain([node]).map(|name| name.bytes()).all_unique()
    };
    match () {
        _ if is_marked => {
            if has_repeats && lists.weight_mark == WeightMark::None {
                doubt()
            } else {
                Ok(true)
            }
        }
        _ if has_repeats || has_other_kind && !(is_in_one_cell && is_numbered) => Ok(false),
        // `1→2,7` may be two neighbours, or one and its weight.
        _ if is_in_one_cell
            && is_weighted
            && lists.between == Separator::COMMA
            && has_one_length =>
        {
            bail!(
                "{example:?} may list two neighbours, or one and its weight: give --format adjacency, and --weight-mark comma or none"
            )
        }
        _ if is_in_one_cell && (is_numbered || later().any(is_node)) => Ok(true),
        _ if is_in_one_cell && cut.iter().any(|(node, _)| node.contains(&b' ')) => Ok(false),
        _ if is_in_one_cell => doubt(),
        _ if !has_one_length && (!is_padded || later().any(is_node)) => Ok(true),
        _ if has_one_length && cut.iter().any(repeats_a_field) => Ok(false),
        _ if is_weighted && !cut.iter().flat_map(|(_, entries)| entries).all(is_node) => Ok(false),
        _ => doubt(),
    }
}

/// KONECT's `% sym` and `% bip`, and SNAP's `# Undirected graph`.
fn obey_comments(options: &mut GraphOptions, lines: &[Text]) {
    let comments = lines.iter().take_while(|&&line| is_comment(line) || line.starts_with(b"#"));
    for &line in comments.filter(|_| !options.directed) {
        let said = line.trim_start_with(|mark| "#% ".contains(mark)).to_ascii_lowercase();
        let first = words(Text::from(&said)).next().filter(|_| line.starts_with(b"%"));
        let is_bipartite = first.is_some_and(|word| *word == *b"bip");
        options.bipartite |= is_bipartite;
        options.undirected |= is_bipartite
            || first.is_some_and(|word| *word == *b"sym")
            || said.starts_with(b"undirected graph");
    }
}

/// These would otherwise pass for adjacency lists of their own keywords.
fn refuse_other_formats(source: Source) -> Result<()> {
    let start = source.head.unwrap_or_default().trim_ascii_start();
    let start = start[..start.len().min(400)].to_ascii_lowercase();
    let opens = |keyword: &str, bracket| start.starts_with_str(keyword) && start.contains(&bracket);
    let name = match start[..] {
        _ if is_json_lines(source.head_lines()) => return Ok(()),
        [b'<', b'?' | b'!', ..] => "XML",
        [b'{' | b'[', b'{' | b'[' | b'"' | b' ' | b'\n', ..] => "one JSON value",
        _ if start.starts_with_str("<graphml") || start.starts_with_str("<gexf") => "XML",
        _ if start.starts_with_str("*vertices") || start.starts_with_str("*network") => "Pajek",
        _ if ["graph", "digraph", "strict "].iter().any(|keyword| opens(keyword, b'{')) => "DOT",
        _ if opens("graph", b'[') || opens("creator", b'[') => "GML",
        _ => return Ok(()),
    };
    bail!(
        "this looks like {name}; the formats read are edge lists, adjacency lists, DIMACS, Matrix Market and METIS"
    )
}
