//! From a mapper's lines to nodes and edges, in any format.

use anyhow::{Context, Result, ensure};

use super::edges::EdgeRows;
use super::lists::Lists;
use super::names::NodeNames;
use super::numbered::{Metis, read_dimacs, read_matrix_entry};
use super::quick::{PlainEdge, PlainLines};
use super::{Format, GraphLayout, Item, ReaderOptions, from_wire};
use crate::input::{Decimal, Rows, Source};
use crate::task::Text;

/// Reads the lines of one split.
pub struct Reader {
    syntax: Syntax,
    rules: Rules,
    plain: Option<PlainLines>,
    is_escaped: bool,
    is_bipartite: bool,
    starts_file: bool,
    edge_count: Option<u64>,
}

enum Syntax {
    Edges(Box<EdgeRows>),
    Lists(Box<Rows>, Lists),
    Dimacs(Box<Rows>),
    Matrix(Box<Rows>),
    Metis(Box<Rows>, Metis),
}

impl Reader {
    /// For a split with this head. Unless it `is_alone`, other mappers read the rest of its file.
    pub fn new(mut options: ReaderOptions, head: Option<&[u8]>, is_alone: bool) -> Result<Self> {
        if head.is_none() || options.graph.are_complete() {
            let layout = GraphLayout::stated(&options.graph, options.weighted)?;
            return Self::of(layout, &options, head.is_some());
        }
        if !is_alone {
            // Later splits cannot tell, and all must spell a name alike.
            options.graph.escaped_names.get_or_insert(false);
        }
        let source = Source::of_head(head);
        let layout = GraphLayout::propose(&options.graph, options.weighted, source)?;
        if !is_alone && let Ok(later) = GraphLayout::stated(&options.graph, options.weighted) {
            check_later_splits(
                [Self::of(layout.clone(), &options, true)?, Self::of(later, &options, false)?],
                source,
            )?;
        }
        Self::of(layout, &options, true)
    }

    pub(super) fn of(
        layout: GraphLayout,
        options: &ReaderOptions,
        starts_file: bool,
    ) -> Result<Self> {
        let GraphLayout { format, names, options: graph, .. } = &layout;
        let rows = || Box::new(Rows::new(layout.rows.clone(), starts_file));
        ensure!(
            starts_file || *format != Format::Metis,
            "one mapper must read all of a METIS file"
        );
        Ok(Self {
            syntax: match format {
                Format::Edges => {
                    Syntax::Edges(EdgeRows::new(&layout, options.weighted, starts_file).into())
                }
                Format::Adjacency => Syntax::Lists(rows(), Lists::of(&layout)),
                Format::Dimacs => Syntax::Dimacs(rows()),
                Format::Mtx => Syntax::Matrix(rows()),
                Format::Metis => Syntax::Metis(rows(), Metis::default()),
            },
            plain: PlainLines::of(&layout, options),
            rules: Rules {
                names: *names,
                is_weighted: options.weighted,
                refuses_negative: options.no_negative,
                is_undirected: graph.undirected,
                edges: 0,
            },
            is_escaped: graph.escaped_names == Some(true),
            is_bipartite: graph.bipartite,
            starts_file,
            edge_count: graph.edge_count,
        })
    }

    /// The edge on a line of plain numbers. Such a line need not be [`read`](Self::read).
    #[inline(always)]
    pub(super) fn plain(&self, line: Text) -> Option<PlainEdge> {
        match &self.syntax {
            Syntax::Edges(edges) if edges.rows.is_at_start_of_row() => self.plain?.read(line),
            _ => None,
        }
    }

    /// The same for a line of two plain names.
    #[inline(always)]
    pub(super) fn plain_names<'a>(&self, line: Text<'a>) -> Option<Item<'a>> {
        let Syntax::Edges(edges) = &self.syntax else { return None };
        let ends = self.plain?.names(line)?;
        (edges.rows.is_at_start_of_row() && !edges.rows.ignored.holds(line)).then_some(())?;
        self.rules.edge(ends, || None, false).ok()
    }

    /// Hands `take` what the line declares: all of it or, for a bad record, nothing.
    #[inline(always)]
    pub fn read(&mut self, line: Text, mut take: impl FnMut(Item)) -> Result<()> {
        if let Syntax::Edges(rows) = &self.syntax
            && let Some(ends) = rows.two_numbers(line)
        {
            return self.rules.edge(ends, || None, false).map(take);
        }
        if self.is_escaped || self.is_bipartite {
            self.read_renamed(line, &mut take)
        } else {
            self.read_any(line, take)
        }
    }

    #[inline(never)]
    fn read_renamed(&mut self, line: Text, take: &mut dyn FnMut(Item)) -> Result<()> {
        let (is_escaped, is_bipartite) = (self.is_escaped, self.is_bipartite);
        let renamed = |side: &[u8], name: Text| {
            let name = if is_escaped { from_wire(&name) } else { name.bytes().into() };
            [if is_bipartite { side } else { b"" }, &name].concat()
        };
        self.read_any(line, |item| match item {
            Item::Node(node) => take(Item::Node(Text::from(&renamed(b"L", node)))),
            Item::Edge { from, to, weight, is_mutual } => {
                let (from, to) = (renamed(b"L", from), renamed(b"R", to));
                take(Item::Edge { from: Text::from(&from), to: Text::from(&to), weight, is_mutual })
            }
        })
    }

    #[inline(never)]
    fn read_any(&mut self, line: Text, mut take: impl FnMut(Item)) -> Result<()> {
        let (rules, take) = (&mut self.rules, &mut take);
        if let Syntax::Lists(rows, _)
        | Syntax::Dimacs(rows)
        | Syntax::Matrix(rows)
        | Syntax::Metis(rows, _) = &mut self.syntax
            && rows.skips(line)
        {
            return Ok(());
        }
        match &mut self.syntax {
            Syntax::Edges(rows) => rows.read(line, rules, take),
            Syntax::Lists(_, lists) => lists.read(line, rules, take),
            Syntax::Dimacs(_) => read_dimacs(line, rules, take),
            Syntax::Matrix(rows) => {
                let has_values = rows.layout.wants.iter().any(|want| want.option == "weight");
                read_matrix_entry(line, has_values, rules, take)
            }
            Syntax::Metis(_, file) => file.read(line, rules, take),
        }
    }

    /// Call it after the last line. It hands `take` the nodes that the file declares. If the file
    /// declares its edges, it returns their number less those that this split holds.
    pub fn finish(&self, is_alone: bool, take: &mut dyn FnMut(Item)) -> Result<Option<i64>> {
        let (declared, read) =
            (self.edge_count.filter(|_| self.starts_file).unwrap_or(0), self.rules.edges);
        ensure!(
            !is_alone || self.edge_count.is_none() || declared == read,
            "the file declares {declared} edges and holds {read}; if it is whole, give --edge-count {read}"
        );
        match &self.syntax {
            Syntax::Edges(rows) => rows.rows.finish()?,
            Syntax::Metis(_, file) => file.finish()?,
            _ => {}
        }
        if let (NodeNames::Declared(first, last), true) = (self.rules.names, self.starts_file) {
            (first..=last)
                .for_each(|node| take(Item::Node(itoa::Buffer::new().format(node).into())));
        }
        Ok(self.edge_count.filter(|_| !is_alone).map(|_| declared as i64 - read as i64))
    }
}

/// Wired by hand, later splits go by the options alone. They must not read a line otherwise than
/// the first one does, which has seen the head.
fn check_later_splits(mut readers: [Reader; 2], source: Source) -> Result<()> {
    for line in source.head_lines() {
        let [ours, theirs] = readers.each_mut().map(|reader| {
            let mut edges = Vec::new();
            let keep = |item: Item| {
                edges.extend(matches!(item, Item::Edge { .. }).then(|| format!("{item:?}")))
            };
            reader.read(line, keep).map(|()| edges)
        });
        ensure!(
            !matches!((ours, theirs), (Ok(ours), Ok(theirs)) if !ours.is_empty() && ours != theirs),
            "a later split would misread a line such as {line:?}: give the options that mrp JOB \
             --dry-run prints, such as --separator, --from and --to, or run the job with mrp"
        );
    }
    Ok(())
}

/// What the options ask of an edge in any format.
pub(super) struct Rules {
    pub names: NodeNames,
    pub is_weighted: bool,
    refuses_negative: bool,
    is_undirected: bool,
    /// The edges so far, bad ones too, in the formats that can declare their number.
    pub edges: u64,
}

impl Rules {
    /// `weight` is asked only if it is needed, and is `None` where the file has no weights.
    #[inline(always)]
    pub fn edge<'a>(
        &self,
        [from, to]: [Text<'a>; 2],
        weight: impl FnOnce() -> Option<Result<Decimal>>,
        is_mutual: bool,
    ) -> Result<Item<'a>> {
        let weight = self.is_weighted.then(|| self.checked(weight())).transpose()?;
        Ok(Item::Edge { from, to, weight, is_mutual: is_mutual || self.is_undirected })
    }

    fn checked(&self, weight: Option<Result<Decimal>>) -> Result<Decimal> {
        let weight = weight.transpose().context("the weight")?.unwrap_or(Decimal::new(1, 0));
        ensure!(
            !(self.refuses_negative && weight.is_negative()),
            "the weight {weight} is negative, and a length or a capacity must be 0 or more"
        );
        Ok(weight)
    }
}
