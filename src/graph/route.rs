//! What `bfs` and `sssp` know of the way to a node.
//!
//! A record is `node→links→route→mark`, where the mark is `new` or empty. A route, which is
//! also the message, is `inf`, or a distance and then the nodes on the way, the latest first.

use anyhow::{Result, ensure};

use super::messages::{MessageOptions, Messages};
use super::{Node, name_and_weight, to_wire};
use crate::input::Decimal;
use crate::task::{Field, Output, Parse, Partial, Text, fail};

/// Marks a node whose route changed in the last round. Only these have anything new to offer.
pub const FRONTIER: &str = "new";
/// The distance of a node that has not been reached.
pub const INFINITE: &str = "inf";

/// Where a search starts.
#[derive(clap::Args, Clone, Debug)]
pub struct StartOptions {
    /// The node to start from
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    pub source: String,
}

/// The options of a search, and of its mappers.
#[derive(clap::Args, Clone, Debug)]
pub struct SearchOptions {
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    answer: AnswerOptions,
    #[command(flatten)]
    messages: MessageOptions,
}

impl SearchOptions {
    /// Where a mapper keeps the best offer for each node.
    pub fn offers<Length: Field + Ord + Default>(&self) -> Messages<Route<Length>> {
        if self.answer.paths {
            Messages::growing(self.messages)
        } else {
            Messages::new(self.messages)
        }
    }
}

/// What a search is asked for.
#[derive(clap::Args, Clone, Debug)]
pub struct AnswerOptions {
    /// Give the line of this node alone
    #[arg(long, value_name = "NODE", allow_negative_numbers = true,
          value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub target: Option<String>,

    /// Follow each distance with the nodes of a shortest path, TAB-separated
    #[arg(long)]
    pub paths: bool,
}

impl AnswerOptions {
    /// The target as records spell it.
    pub fn target(&self) -> Option<Vec<u8>> {
        self.target.as_ref().map(|name| to_wire(name.as_bytes()).into_owned())
    }
}

/// How far a node is from the source.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance<Length> {
    Finite(Length),
    #[default]
    Infinite,
}

impl<Length: Parse> Parse for Distance<Length> {
    #[inline]
    fn parse(text: Text) -> Result<Self> {
        Ok(if *text == *INFINITE.as_bytes() { Self::Infinite } else { Self::Finite(text.parse()?) })
    }
}

/// A way to a node; the default is none at all. Of two, the lesser is the shorter, or as short
/// through a predecessor that sorts first. The offers of one round have the same number of hops.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route<Length> {
    pub distance: Distance<Length>,
    /// Each earlier node after a space. Empty without `--paths`.
    way: Box<[u8]>,
}

impl<Length: Ord> Route<Length> {
    /// Becomes the offered route, if that is the lesser.
    #[inline]
    pub fn keep_shorter(&mut self, length: Length, way: &[u8]) {
        let distance = Distance::Finite(length);
        if distance < self.distance
            || distance == self.distance && !way.is_empty() && way < &*self.way
        {
            *self = Self { distance, way: way.into() };
        }
    }
}

impl<Length: Parse> Parse for Route<Length> {
    #[inline]
    fn parse(text: Text) -> Result<Self> {
        let (distance, way) = distance_and_way(text);
        let way = if way.is_empty() { Box::default() } else { way.bytes().into() };
        Ok(Self { distance: Distance::Finite(distance.parse()?), way })
    }
}

impl<Length: Field> Field for Route<Length> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        match &self.distance {
            Distance::Finite(length) => length.write(line),
            Distance::Infinite => INFINITE.write(line),
        }
        self.way.write(line);
    }
}

impl<Length: Field + Ord + Default> Partial for Route<Length> {
    const MERGE: Option<fn(&mut Self, Self)> = Some(|best, offer| {
        if let Distance::Finite(length) = offer.distance {
            best.keep_shorter(length, &offer.way);
        }
    });

    #[inline]
    fn heap_bytes(&self) -> usize {
        // The allocator rounds a small block up, and keeps a header for it.
        if self.way.is_empty() { 0 } else { self.way.len() + 32 }
    }
}

/// The two parts of a route, as it is written.
#[inline]
pub fn distance_and_way(route: Text<'_>) -> (Text<'_>, Text<'_>) {
    let end = route.position(b' ').unwrap_or(route.len());
    (route.slice(0..end), route.slice(end..route.len()))
}

/// The distance in a record that a mapper has passed on.
#[inline]
pub fn distance_of<Length: Parse>(node: Node) -> Result<Distance<Length>> {
    distance_and_way(node.state).0.parse()
}

/// A node's route, and whether it is on the frontier. `None` in the first round.
#[inline]
pub fn route_of(node: Node<'_>) -> Result<Option<(Text<'_>, bool)>> {
    let [route, mark] = node.state.fields();
    let is_frontier = *mark == *FRONTIER.as_bytes();
    if !route.is_empty() && (is_frontier || mark.is_empty()) {
        return Ok(Some((route, is_frontier)));
    }
    node.check_is_adjacency_list().map(|()| None)
}

/// The nodes of a weighted list, each with its weight. A weight that is missing or negative ends
/// the task: round a negative cycle the distances would fall for ever.
#[inline]
pub fn weighted_neighbours(node: Node<'_>) -> impl Iterator<Item = (Text<'_>, Decimal)> {
    let read = move |link| {
        let (neighbour, weight) = name_and_weight(link)?;
        let weight: Decimal = weight.parse()?;
        ensure!(
            !weight.is_negative(),
            "the edge from {} to {link} has a negative weight",
            node.name
        );
        Ok((neighbour, weight))
    };
    node.neighbours().map(move |link| {
        read(link).unwrap_or_else(|error| fail(error.context(format!("node {:?}", node.name))))
    })
}

/// What a mapper knows of the search.
pub struct PathSearch {
    source: Vec<u8>,
    target: Option<Vec<u8>>,
    keeps_paths: bool,
}

impl PathSearch {
    /// The search that these options describe.
    pub fn new(SearchOptions { start, answer, .. }: &SearchOptions) -> Self {
        Self {
            source: to_wire(start.source.as_bytes()).into_owned(),
            target: answer.target(),
            keeps_paths: answer.paths,
        }
    }

    /// Whether the search starts at `node`.
    #[inline]
    pub fn is_source(&self, node: Node) -> bool {
        *node.name == *self.source
    }

    /// Tells the script, in the first round, that the source and the target exist.
    #[inline]
    pub fn report_if_named(&self, node: Node, out: &mut Output) {
        if self.is_source(node) {
            out.count("source found", 1);
        }
        if self.target.as_deref() == Some(&node.name) {
            out.count("target found", 1);
            out.count("target reached", self.is_source(node).into());
        }
    }

    /// The length of a node's `route`, and the way that leads through the node to its neighbours.
    #[inline]
    pub fn onward<Length: Parse>(&self, node: Node, route: Text) -> Result<(Length, Vec<u8>)> {
        let (distance, way) = distance_and_way(route);
        let way =
            if self.keeps_paths { [b" ", node.name.bytes(), &way].concat() } else { Vec::new() };
        Ok((distance.parse()?, way))
    }
}
