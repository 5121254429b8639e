//! A row as an edge, or as a node and its neighbours.

mod columns;
mod counts;
mod each_edge;
mod edges;
mod lists;
mod names;
mod numbered;
mod options;
mod own;
mod plain;
mod propose;
mod quick;
mod reader;
mod words;

use anyhow::Result;

use self::names::NodeNames;
pub(crate) use self::numbered::dimacs_terminals;
pub use self::options::{Format, GraphOptions, ReaderOptions};
pub use self::own::{OwnLists, from_wire, to_wire};
pub(crate) use self::quick::PlainEdge;
pub(super) use self::reader::Reader;
use super::layout::{Kind, Layout, Want};
use super::options::typed;
use super::{Decimal, Proposal, Separator, Source};
use crate::task::Text;

/// Over all the splits of a file, it sums to zero.
pub const EDGES_COUNTER: &str = "declared edges less those read";

/// What a line of a graph file can declare. Names are as the user wrote them.
#[derive(Clone, Debug)]
pub enum Item<'a> {
    /// A node, which may have no edge.
    Node(Text<'a>),
    /// An edge, and so its two nodes.
    Edge {
        /// Where it starts.
        from: Text<'a>,
        /// Where it ends.
        to: Text<'a>,
        /// Present exactly under `--weighted`, and 1 if the file has no weights.
        weight: Option<Decimal>,
        /// Whether the file or `--undirected` says that it leads both ways.
        is_mutual: bool,
    },
}

/// All that a mapper must know to read any split of a graph file.
#[derive(Clone)]
pub(super) struct GraphLayout {
    format: Format,
    names: NodeNames,
    rows: Layout,
    /// The rest, with all that was detected filled in.
    options: GraphOptions,
}

impl GraphLayout {
    /// The layout that the options state. A mapper that was wired by hand into a later split takes
    /// any weights to be there.
    fn stated(options: &GraphOptions, is_weighted: bool) -> Result<Self> {
        let format = options
            .format
            .filter(|_| options.are_complete() || options.format != Some(Format::Mtx));
        let Some(format) = format else {
            anyhow::bail!(
                "this split starts in the middle of its file: give --format edges, adjacency or \
                 dimacs, or keep the file in one split with -D \
                 mapreduce.input.fileinputformat.split.minsize, or run the job with mrp"
            )
        };
        let mut wants = columns::wants(options, Kind::Key);
        if is_weighted && options.weight.is_none() && !options.are_complete() {
            wants.push(Want::new("weight", None, 3, Kind::Number));
        }
        let mut table = options.table.clone();
        if format == Format::Adjacency {
            table.separator.get_or_insert(Separator::Spaces);
        }
        let names = options.node_names.unwrap_or(NodeNames::Names);
        Ok(Self { format, names, rows: Layout::stated(&table, wants)?, options: options.clone() })
    }

    fn has_weights(&self) -> bool {
        match self.format {
            Format::Adjacency => {
                self.options.weight_mark.is_some_and(|mark| mark != options::WeightMark::None)
            }
            Format::Edges | Format::Mtx => {
                self.rows.wants.iter().any(|want| want.option == "weight")
            }
            Format::Dimacs | Format::Metis => true,
        }
    }

    /// The layout as the options that a user could have typed.
    fn proposal(&self) -> Proposal {
        let Self { format, names, rows, options: graph } = self;
        let mut proposal = rows.proposal();
        let options = &mut proposal.options;
        if ![Format::Edges, Format::Adjacency].contains(format) {
            options.retain(|option| {
                option.starts_with("--skip-lines") || option.starts_with("--weight")
            });
        }
        options.insert(0, format!("--format={}", typed(*format)));
        options.push(format!("--node-names={names}"));
        options.extend(graph.edge_count.map(|count| format!("--edge-count={count}")));
        options
            .extend(graph.list_separator.map(|separator| format!("--list-separator={separator}")));
        options.extend(graph.weight_mark.map(|mark| format!("--weight-mark={}", typed(mark))));
        let is_escaped = graph.escaped_names == Some(true);
        let flags = [
            ("--undirected", graph.undirected),
            ("--bipartite", graph.bipartite),
            ("--escaped-names=yes", is_escaped),
        ];
        options
            .extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.to_string()));

        let mut facts = vec![match format {
            Format::Edges => format!("read as an edge list, {rows}"),
            Format::Adjacency => "read as an adjacency list".to_owned(),
            Format::Dimacs => "read as a DIMACS graph".to_owned(),
            Format::Mtx => "read as a Matrix Market matrix".to_owned(),
            Format::Metis => "read as a METIS graph".to_owned(),
        }];
        let said = ["undirected", "bipartite, with the prefixes L and R", "with %20 for a space"];
        facts.extend(
            flags
                .iter()
                .zip(said)
                .filter(|((_, is_set), _)| *is_set)
                .map(|(_, fact)| fact.to_owned()),
        );
        // The mapper that has the first line reports how many edges were declared.
        let unsplit_lines = match format {
            Format::Metis => Proposal::WHOLE_FILE,
            _ => proposal.unsplit_lines.max(usize::from(graph.edge_count.is_some())),
        };
        Proposal { description: facts.join(", "), unsplit_lines, ..proposal }
    }
}

impl GraphOptions {
    /// How the mappers are to read a file. `own` is set for a part of a result of `mrp adjacency`.
    pub(crate) fn propose(
        &self,
        is_weighted: bool,
        own: Option<OwnLists>,
        source: Source,
    ) -> Result<Proposal> {
        let layout = match own {
            Some(lists) => GraphLayout::of_own(lists, self)?,
            None => GraphLayout::propose(self, is_weighted, source)?,
        };
        let mut proposal = layout.proposal();
        let has_attributes =
            source.head_lines().take(100).any(|line| words::before_attributes(line).is_some());
        if source.head.is_some_and(<[u8]>::is_empty) {
            proposal.description.clear();
        } else if is_weighted && !layout.has_weights() && !has_attributes {
            proposal.description += ", each edge of weight 1";
        }
        Ok(proposal)
    }
}
