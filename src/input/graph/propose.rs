//! Proposing the layout of a graph file.

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::names::{NodeNames, Odd};
use super::options::WeightMark;
use super::plain::Plain;
use super::reader::Reader;
use super::words::{fields, is_comment, words};
use super::{Format, GraphLayout, GraphOptions, OwnLists, ReaderOptions, counts, numbered};
use crate::input::layout::Layout;
use crate::input::propose::{SAMPLED_ROWS, head_lines, is_json_lines};
use crate::input::{Separator, Source};
use crate::task::Text;

/// How often rows that a layout refuses may lead to another.
const ATTEMPTS: usize = 3;

impl GraphLayout {
    /// For a file that `mrp adjacency` wrote.
    pub(super) fn of_own(lists: OwnLists, options: &GraphOptions) -> Result<Self> {
        let mut options = options.clone();
        (options.table.separator, options.table.no_quotes) = (Some(Separator::TAB), true);
        options.weight_mark = lists.has_weights.then_some(WeightMark::Colon);
        options.escaped_names.get_or_insert(lists.is_escaped);
        let rows = Layout::stated(&options.table, Vec::new())?;
        Ok(Self { format: Format::Adjacency, names: NodeNames::Any, rows, options })
    }

    /// A row gets the same treatment wherever it stands: if the layout refuses it, the layout is
    /// proposed again as if the row were among the first.
    pub(super) fn propose(given: &GraphOptions, is_weighted: bool, source: Source) -> Result<Self> {
        let head = source.head.filter(|_| given.may_be_own_lists());
        if let Some(lists) = head.and_then(|head| OwnLists::recognise(&[head])) {
            return Self::of_own(lists, given);
        }
        let (mut layout, mut late) = (Self::of_head(given, is_weighted, source, &[])?, Vec::new());
        for _ in 0..ATTEMPTS {
            let refused = layout.refused_rows(source)?;
            if refused.is_empty() {
                break;
            }
            late.extend(refused);
            match Self::of_head(given, is_weighted, source, &late) {
                Ok(next) if next.proposal() != layout.proposal() => layout = next,
                // No layout takes these rows, and their task will say why.
                _ => break,
            }
        }
        Ok(layout)
    }

    /// The first rows that it refuses. If they hold odd tokens, also rows that start with such.
    fn refused_rows(&self, source: Source) -> Result<Vec<Vec<u8>>> {
        let mut reader = Reader::of(self.clone(), &ReaderOptions::default(), true)?;
        let mut room = if source.skips_bad_records { 10 } else { 1 };
        let (mut rows, mut sought) = (Vec::new(), Vec::new());
        source.scan(|line| {
            let mut odd = fields(line).map(Odd::of);
            if room > 0 && reader.plain(line).is_none() && reader.read(line, |_| {}).is_err() {
                room -= 1;
                sought.extend(odd.skip(1).take(100).flatten());
                rows.push(line.to_vec());
            } else if !sought.is_empty() && !is_comment(line) {
                let kind = odd.next().flatten().filter(|kind| sought.contains(kind));
                sought.retain(|&other| Some(other) != kind);
                rows.extend(kind.map(|_| line.to_vec()));
            }
            room > 0 || !sought.is_empty()
        })?;
        Ok(rows)
    }

    fn of_head(
        given: &GraphOptions,
        is_weighted: bool,
        source: Source,
        late: &[Vec<u8>],
    ) -> Result<Self> {
        let (mut options, mut lines) = (given.clone(), head_lines(&given.table, source));
        let is_json = is_json_lines(lines.iter().copied());
        if given.format.is_none() && !is_json {
            refuse_other_formats(source.head.unwrap_or_default())?;
            options.format = numbered::format_of(&lines);
        }
        let mut layout = if let Some(Format::Dimacs | Format::Mtx | Format::Metis) = options.format
        {
            numbered::obey(&mut options, &lines, is_weighted)?;
            let mut layout = Self::stated(&options, is_weighted)?;
            layout.rows.wants.retain(|want| want.option == "weight");
            layout
        } else {
            obey_comments(&mut options, &lines);
            if !given.names_columns() {
                counts::find(&mut options, &mut lines, source)?;
            }
            let mut rows = lines.iter().positions(|&line| !is_comment(line));
            if let Some(at) = rows.nth(SAMPLED_ROWS - 50) {
                lines.splice(at..at, late.iter().map(Text::from));
            }
            Plain { options, is_weighted, is_json, source, lines: &lines }.layout()?
        };
        layout.rows.wants.retain(|want| want.option != "type-column" || !given.has_two_sides);
        ensure!(
            layout.format == Format::Edges || !given.names_columns(),
            "--from, --to and --weight choose columns of an edge list, and this file is {}",
            layout.proposal().description
        );
        Ok(layout)
    }
}

/// KONECT's `% sym` and `% bip`, and SNAP's `# Undirected graph`.
fn obey_comments(options: &mut GraphOptions, lines: &[Text]) {
    let comments = lines.iter().take_while(|&&line| is_comment(line) || line.starts_with(b"#"));
    for &line in comments.filter(|_| !options.directed) {
        let said = line.trim_start_with(|mark| "#% ".contains(mark)).to_ascii_lowercase();
        let first = words(Text::from(&said)).next().filter(|_| line.starts_with(b"%"));
        let says = |word: &str| first == Some(word.into());
        options.bipartite |= says("bip");
        options.undirected |= says("bip") || says("sym") || said.starts_with(b"undirected graph");
    }
}

/// These would otherwise pass for adjacency lists of their own keywords.
fn refuse_other_formats(head: &[u8]) -> Result<()> {
    let start = head.trim_ascii_start();
    let start = start[..start.len().min(400)].to_ascii_lowercase();
    let opens = |keyword: &str, bracket| start.starts_with_str(keyword) && start.contains(&bracket);
    let name = match start[..] {
        [b'<', b'?' | b'!', ..] => "XML",
        [b'{' | b'[', b'{' | b'[' | b'"' | b' ' | b'\n', ..] => "one JSON value",
        _ if start.starts_with_str("<graphml") || start.starts_with_str("<gexf") => "XML",
        _ if start.starts_with_str("*vertices") || start.starts_with_str("*network") => "Pajek",
        _ if ["graph", "digraph", "strict "].iter().any(|keyword| opens(keyword, b'{')) => "DOT",
        _ if opens("graph", b'[') || opens("creator", b'[') => "GML",
        _ => return Ok(()),
    };
    bail!("this looks like {name}, which is not read; --format in --help lists the formats")
}
