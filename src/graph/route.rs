//! What `bfs` and `sssp` know of the way to a node.
//!
//! A record is `node→links→route→mark`, where the mark is `new` or empty. A route, which is
//! also the message, is `inf`, or a distance and then the nodes on the way, the latest first.

use std::cmp::Ordering;

use anyhow::Result;

use super::messages::{Message, MessageOptions, Messages};
use super::rounds::{check_adjacency_line, emit_record};
use super::to_wire;
use crate::task::{Field, Output, Parse, Partial, Text};

/// Marks a node whose route changed in the last round. Only these have anything new to offer.
const FRONTIER: &str = "new";
/// The distance of a node that has not been reached.
pub const UNREACHED: &str = "inf";

/// Where a search starts.
#[derive(clap::Args, Clone, Debug)]
pub struct StartOptions {
    /// The node to start from
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    source: String,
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
    pub fn offers<Distance: Field + Ord>(&self) -> Messages<Route<Distance>> {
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

/// The best way to a node so far. The default is no way at all.
pub struct Route<Distance> {
    distance: Option<Distance>,
    /// Each earlier node after a space. Empty without `--paths`.
    way: Box<[u8]>,
}

impl<Distance> Default for Route<Distance> {
    fn default() -> Self {
        Self { distance: None, way: Box::default() }
    }
}

impl<Distance: Ord> Route<Distance> {
    /// Takes the offer if it is shorter, or as short through a predecessor that sorts first.
    /// The offers of one round all have the same number of hops.
    #[inline]
    pub fn consider(&mut self, distance: Distance, way: &[u8]) {
        let is_better = self.distance.as_ref().is_none_or(|best| match distance.cmp(best) {
            Ordering::Equal => !way.is_empty() && way < &*self.way,
            order => order.is_lt(),
        });
        if is_better {
            *self = Self { distance: Some(distance), way: way.into() };
        }
    }
}

impl<Distance: Ord + Parse + Field> Route<Distance> {
    /// As [`consider`](Self::consider), for a message.
    #[inline]
    pub fn receive(&mut self, offer: Text) -> Result<()> {
        let (distance, way) = distance_and_way(offer);
        self.consider(distance.parse()?, &way);
        Ok(())
    }

    /// Emits `record`, which is `links→route`, with the shorter of that route and this one, and
    /// tells whether it changed. In a tie the node's own stays, for it has fewer hops.
    #[inline]
    pub fn emit_shorter(&self, node: Text, record: Text, out: &mut Output) -> Result<bool> {
        let [links, own_route] = record.fields();
        let (own, _) = distance_and_way(own_route);
        let is_shorter = match &self.distance {
            Some(offered) => *own == *UNREACHED.as_bytes() || *offered < own.parse()?,
            None => false,
        };
        if is_shorter {
            emit_record(node, links, (self, FRONTIER), out);
            out.count("changed", 1);
        } else {
            emit_record(node, links, own_route, out);
        }
        Ok(is_shorter)
    }
}

impl<Distance: Field> Field for Route<Distance> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        match &self.distance {
            Some(distance) => distance.write(line),
            None => UNREACHED.write(line),
        }
        self.way.write(line);
    }
}

impl<Distance: Field + Ord> Partial for Route<Distance> {
    const MERGE: Option<fn(&mut Self, Self)> = Some(|best, offer| {
        offer.distance.into_iter().for_each(|distance| best.consider(distance, &offer.way));
    });

    #[inline]
    fn heap_bytes(&self) -> usize {
        // The allocator rounds a small block up, and keeps a header for it.
        if self.way.is_empty() { 0 } else { self.way.len() + 32 }
    }
}

impl<Distance: Field + Ord> Message for Route<Distance> {
    #[inline]
    fn is_empty(&self) -> bool {
        self.distance.is_none()
    }
}

/// The two parts of a route's spelling.
#[inline]
pub fn distance_and_way(route: Text<'_>) -> (Text<'_>, Text<'_>) {
    let end = route.position(b' ').unwrap_or(route.len());
    (route.slice(0..end), route.slice(end..route.len()))
}

/// A node's record, as a mapper reads it.
pub struct Node<'a> {
    /// As records spell it.
    pub name: Text<'a>,
    /// Its neighbours, unread.
    pub links: Text<'a>,
    /// Its route, unread.
    pub route: Text<'a>,
    /// Whether it has to make offers in this round.
    pub is_frontier: bool,
}

/// Reads records, and in the first round starts the search.
pub struct Search {
    source: Vec<u8>,
    target: Option<Vec<u8>>,
    keeps_paths: bool,
}

impl Search {
    /// The search that these options describe.
    pub fn new(SearchOptions { start, answer, .. }: &SearchOptions) -> Self {
        Self {
            source: to_wire(start.source.as_bytes()).into_owned(),
            target: answer.target(),
            keeps_paths: answer.paths,
        }
    }

    /// A node without a route is given one: 0 for the source, and `inf` for the others. The
    /// counters tell the script that the source and the target exist.
    #[inline]
    pub fn node<'a>(&self, line: Text<'a>, out: &mut Output) -> Result<Node<'a>> {
        let [name, links, route, mark] = line.fields();
        let is_frontier = *mark == *FRONTIER.as_bytes();
        if !route.is_empty() && (is_frontier || mark.is_empty()) {
            return Ok(Node { name, links, route, is_frontier });
        }
        check_adjacency_line(name, mark)?;
        let is_source = *name == *self.source;
        if is_source {
            out.count("source found", 1);
        }
        if self.target.as_deref() == Some(&name) {
            out.count("target found", 1);
            out.count("target reached", is_source.into());
        }
        let route = Text::from(if is_source { "0" } else { UNREACHED });
        Ok(Node { name, links, route, is_frontier: is_source })
    }

    /// The distance of `node`, and the way that it offers to its neighbours.
    #[inline]
    pub fn onward<Distance: Parse>(&self, node: &Node) -> Result<(Distance, Vec<u8>)> {
        let (distance, way) = distance_and_way(node.route);
        let way =
            if self.keeps_paths { [b" ", node.name.bytes(), &way].concat() } else { Vec::new() };
        Ok((distance.parse()?, way))
    }
}
