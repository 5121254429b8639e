//! The options that describe a graph file.

use clap::builder::BoolishValueParser;

use super::names::NodeNames;
use crate::input::{Column, LayoutOptions, Separator};

/// The kinds of graph file.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// One edge a row: SNAP's and KONECT's lists, CSV, JSON Lines, `from to weight`
    Edges,
    /// A node, then its neighbours
    Adjacency,
    /// `p`, `a` and `e` lines
    Dimacs,
    /// A square Matrix Market coordinate matrix
    Mtx,
    /// A line of counts, then the neighbours of each node in turn
    Metis,
}

/// What stands between a neighbour and its weight.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum WeightMark {
    Colon,
    Comma,
    None,
}

/// How to read a graph. Each option that is left out is detected from the file's first lines.
#[derive(clap::Args, Clone, Debug, Default)]
// Listed, since clap leaves a group empty if it holds another. The other options reach the
// mappers with each file's layout.
#[group(args = ["undirected", "format", "from", "to", "weight", "escaped_names"])]
pub struct GraphOptions {
    /// Read each edge as leading both ways
    #[arg(long)]
    pub undirected: bool,

    /// Ignore a comment that calls the graph undirected or bipartite
    #[arg(long, conflicts_with_all = ["undirected", "bipartite"])]
    pub directed: bool,

    /// The two columns hold different nodes, which get the prefixes L and R
    #[arg(long)]
    pub bipartite: bool,

    /// The kind of file
    #[arg(long)]
    pub format: Option<Format>,

    /// The column of an edge's first node, by name or by number from 1 [default: source, or 1]
    #[arg(long, value_name = "COL")]
    pub from: Option<Column>,

    /// The column of its second node [default: target, or 2]
    #[arg(long, value_name = "COL")]
    pub to: Option<Column>,

    /// The column of its weight [default: weight, or 3]
    #[arg(long, value_name = "COL")]
    pub weight: Option<Column>,

    /// The column in which Undirected makes an edge lead both ways [default: type]
    #[arg(long, value_name = "COL")]
    pub type_column: Option<Column>,

    /// What the nodes are: numbers, words, names (with spaces), any text, or a range such as 1-9
    #[arg(long, value_name = "KIND")]
    pub(super) node_names: Option<NodeNames>,

    /// The number of edges that the file must hold [default: as it declares]
    #[arg(long, value_name = "N")]
    pub edge_count: Option<u64>,

    /// In an adjacency list, what stands between neighbours
    #[arg(long, value_name = "NAME")]
    pub list_separator: Option<Separator>,

    /// In an adjacency list, what stands between a neighbour and its weight
    #[arg(long, value_name = "MARK")]
    pub(super) weight_mark: Option<WeightMark>,

    /// Whether %20 in a name is a space and %25 is % [default: in what mrp adjacency wrote]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub escaped_names: Option<bool>,

    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub table: LayoutOptions,

    #[arg(skip)]
    pub(super) has_two_sides: bool,

    #[arg(skip)]
    pub(super) has_capacities: bool,
}

impl GraphOptions {
    /// For a job that keeps the two columns apart itself. A matrix need not be square, and no
    /// comment or column makes a row lead both ways.
    pub(crate) fn with_two_sides(self) -> Self {
        Self { has_two_sides: true, directed: true, ..self }
    }

    /// For a job to which a cost or a length is no weight.
    pub(crate) fn with_capacities(self) -> Self {
        Self { has_capacities: true, ..self }
    }

    pub(super) fn names_columns(&self) -> bool {
        self.from.is_some() || self.to.is_some() || self.weight.is_some()
    }

    /// Whether they leave nothing to detect. The driver gives a task such options.
    pub(super) fn are_complete(&self) -> bool {
        self.node_names.is_some()
            && match self.format {
                Some(Format::Edges | Format::Adjacency) => self.table.are_complete(),
                Some(_) => self.edge_count.is_some(),
                None => false,
            }
    }

    /// Whether no option says that a file is laid out otherwise than `mrp adjacency` writes it.
    pub(crate) fn may_be_own_lists(&self) -> bool {
        let LayoutOptions { separator, header, skip_lines, .. } = self.table;
        self.format.is_none_or(|format| format == Format::Adjacency)
            && !self.names_columns()
            && (separator, self.list_separator, self.weight_mark, skip_lines)
                == (None, None, None, None)
            && header != Some(true)
    }
}

/// The options of a mapper that reads graph files.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct ReaderOptions {
    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub graph: GraphOptions,

    /// Read the edges' weights too
    #[arg(long)]
    pub weighted: bool,

    /// Take a negative weight as a bad record
    #[arg(long)]
    pub no_negative: bool,
}
