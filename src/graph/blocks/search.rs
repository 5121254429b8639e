//! A search for shortest paths within one block, and what blocks tell each other.
//!
//! A block's records have its number as their key, and sort by their second field:
//!
//! | Record | Means |
//! | --- | --- |
//! | `1-offer→node→sum→hops→block→name` | A path of this length leads to `node`; with `--paths`, last through `name` in `block` |
//! | `2-kept→…` | An offer of an earlier round, which no path has beaten yet |
//! | `3-edges→…` | Packed edges between the block's own nodes |
//! | `4-border→node→block→neighbour→weight→…` | The edges from `node` to other blocks |
//! | `5-trace→node→end→distance→stop…` | The path to `end` is known from after `node` |
//! | `6-answer→distance→stop…` | A line of the result; its key is the node |
//!
//! The kept offers are all that a block remembers, since its distances follow from them. A graph
//! that is one block has only edges, and its one offer is 0 for the source.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::measure::{Exact, Hops, Length, Measure, Units};
use super::tree::{Before, Tree, by_name};
use super::{
    ANSWER, BORDER, Block, EDGES, Id, KEPT, Lists, Loader, OFFER, OVERFLOW, TOO_LARGE, TRACE,
};
use crate::graph::MemoryOptions;
use crate::graph::route::{AnswerOptions, INFINITE, StartOptions};
use crate::input::Decimal;
use crate::task::{Key, Output, ReduceTask, Text, Values};

/// What a step of a search in blocks does.
#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Stage {
    /// Search a graph that is one block, and write the result
    Whole,
    /// Search from the new offers, and send offers over the border
    Search,
    /// Write the distances or, with --paths, start to trace each path backwards
    Answer,
    /// Go on with the paths that other blocks have begun to trace
    Trace,
}

/// The options of a search in blocks.
#[derive(clap::Args)]
pub struct BlockSearchOptions {
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    answer: AnswerOptions,
    #[command(flatten)]
    memory: MemoryOptions,

    /// What this step does
    #[arg(long, default_value = "whole")]
    stage: Stage,
}

/// A path from the source that enters a block.
#[derive(Default)]
pub(super) struct Offer {
    pub length: Length,
    /// `block→name` of the node before the entry. Empty at the source, and without `--paths`.
    pub through: Box<[u8]>,
    is_new: bool,
}

impl Offer {
    /// The name of the node before the entry.
    pub fn last_stop(&self) -> Text<'_> {
        Text::from(&self.through).fields::<2>()[1]
    }

    fn beats(&self, other: &Self) -> bool {
        let by_name = || by_name(&self.last_stop(), &other.last_stop());
        self.length
            .cmp(&other.length)
            .then_with(by_name)
            .then(self.is_new.cmp(&other.is_new))
            .is_lt()
    }
}

/// A block in memory, with the best offer for each of its entries.
pub struct Region<'a, 'v> {
    options: &'a BlockSearchOptions,
    key: Text<'a>,
    block: Block,
    offers: BTreeMap<Id, Offer>,
    /// The records after the edges, which are read one at a time: the first, and the rest.
    later: (Option<Vec<u8>>, &'a mut Values<'v>),
}

/// A [`Measure`], and a block's links in it.
pub struct Measured<M: Measure>(M, Lists<M::Link>);

impl ReduceTask {
    /// Runs `reduce` for each block that has work to do. The others are passed on as they are.
    pub fn each_region(
        &mut self,
        options: &BlockSearchOptions,
        mut reduce: impl FnMut(Region, &mut Output) -> Result<()>,
    ) -> Result<()> {
        self.each_group_by(Key::fields(2).grouped_by(1), |key, records, out| {
            match Region::read(options, key, records, out)? {
                Some(region) => reduce(region, out),
                None => Ok(()),
            }
        })
    }
}

fn kind_of<'a>(record: Text<'a>) -> Result<(&'a str, Text<'a>)> {
    let [kind, rest] = record.fields();
    Ok((str::from_utf8(kind.bytes())?, rest))
}

fn pass_on(key: Text, record: Text, out: &mut Output) {
    out.write((key, ""));
    out.write_long(record);
    out.emit("");
}

impl<'a, 'v> Region<'a, 'v> {
    fn read(
        options: &'a BlockSearchOptions,
        key: Text<'a>,
        records: &'a mut Values<'v>,
        out: &mut Output,
    ) -> Result<Option<Self>> {
        let stage = options.stage;
        let is_traced = matches!(stage, Stage::Answer | Stage::Trace) && options.answer.paths;
        let (mut loader, mut named) = (Loader::new(options.memory.budget()), BTreeMap::new());
        let (mut first_later, mut is_idle) = (None, stage == Stage::Search);
        while let Some(record) = records.next() {
            let (kind, rest) = kind_of(record)?;
            is_idle &= kind != OFFER;
            match kind {
                _ if is_idle => pass_on(key, record, out),
                OFFER | KEPT => {
                    if is_traced {
                        pass_on(key, record, out);
                    }
                    let [node, sum, hops, through] = rest.fields();
                    let length = Length { sum: sum.parse()?, hops: hops.parse()? };
                    let offer =
                        Offer { length, through: through.bytes().into(), is_new: kind == OFFER };
                    if named.get(node.bytes()).is_none_or(|best| offer.beats(best)) {
                        named.insert(Box::<[u8]>::from(node.bytes()), offer);
                    }
                }
                EDGES | OVERFLOW if stage == Stage::Whole => {
                    if !loader.add(record)? {
                        out.count(TOO_LARGE, 1);
                        return Ok(None);
                    }
                }
                EDGES => {
                    // A block that has been cut must be searched, even if a hub overfills it.
                    loader.add(record)?;
                    if stage == Stage::Search || is_traced {
                        pass_on(key, record, out);
                    }
                }
                ANSWER => pass_on(key, record, out),
                BORDER | TRACE => {
                    first_later = Some(record.to_vec());
                    break;
                }
                _ => bail!("{record:?} is not a record of a block"),
            }
        }
        let block = loader.finish();
        if block.nodes.count() == 0 || stage == Stage::Trace && first_later.is_none() {
            return Ok(None);
        }
        if stage == Stage::Whole {
            let (source, target) = (&options.start.source, options.answer.target.as_ref());
            let has = |name: &String| block.nodes.find(name.into()).is_some();
            out.count("source found", has(source).into());
            out.count("target found", target.is_some_and(has).into());
            if !has(source) || !target.is_none_or(has) {
                return Ok(None);
            }
            named.insert(source.as_bytes().into(), Offer { is_new: true, ..Offer::default() });
        }
        let numbered = |(name, offer): (Box<[u8]>, _)| Ok((own(&block, Text::from(&name))?, offer));
        let offers = named.into_iter().map(numbered).collect::<Result<_>>()?;
        Ok(Some(Self { options, key, block, offers, later: (first_later, records) }))
    }

    /// The links, for a search that counts edges.
    pub fn in_hops(&mut self) -> Measured<Hops> {
        Measured(Hops, self.block.take_links())
    }

    /// The links with their weights as machine integers, if those give the exact answer.
    pub fn in_units(&mut self) -> Result<Option<Measured<Units>>> {
        let offers = self.offers.values().map(|offer| &offer.length);
        let units = Units::fitting(&self.block, offers).filter(|_| !self.options.answer.paths);
        let Some(units) = units else { return Ok(None) };
        let links = units.take_links(&mut self.block)?;
        Ok(Some(Measured(units, links)))
    }

    /// The links with their weights as decimals of any size.
    pub fn in_decimals(&mut self) -> Result<Measured<Exact>> {
        let links = self.block.take_weighted_links(|weight| weight)?;
        let weights = std::mem::take(&mut self.block.weights);
        Ok(Measured(Exact { weights, hop: self.options.answer.paths.into() }, links))
    }

    /// Runs `kernel` from the offers, and emits what this step asks for. The kernel gets nodes
    /// whose distances have just fallen, and lowers all other distances that it can.
    pub fn search<M: Measure>(
        mut self,
        Measured(measure, links): Measured<M>,
        kernel: impl Fn(&M, &Lists<M::Link>, &mut [M::Distance], Vec<Id>),
        out: &mut Output,
    ) -> Result<()> {
        let mut distances = crate::bytes::memory::filled(self.block.nodes.count(), M::INFINITE);
        let take_offers = |distances: &mut [M::Distance], are_new| {
            let mut entries = Vec::new();
            for (&node, offer) in self.offers.iter().filter(|(_, offer)| offer.is_new == are_new) {
                let distance = measure.distance(&offer.length);
                if distance < distances[node as usize] {
                    distances[node as usize] = distance;
                    entries.push(node);
                }
            }
            kernel(&measure, &links, distances, entries);
        };
        take_offers(&mut distances, false);
        let before = (self.options.stage == Stage::Search).then(|| distances.clone());
        take_offers(&mut distances, true);

        self.offers
            .retain(|&node, offer| measure.distance(&offer.length) == distances[node as usize]);
        let Some(before) = before else { return self.answer(&measure, &links, &distances, out) };
        for (&node, Offer { length, through, .. }) in &self.offers {
            let name = self.block.nodes.name(node);
            out.emit((self.key, KEPT, name, &length.sum, length.hops, &**through));
        }
        self.cross_border(&measure, [&before, &distances], out)
    }

    /// Sends d + weight over each border edge of a node whose distance d has fallen.
    fn cross_border<M: Measure>(
        mut self,
        measure: &M,
        [before, distances]: [&[M::Distance]; 2],
        out: &mut Output,
    ) -> Result<()> {
        let shows_paths = self.options.answer.paths;
        each_later(&mut self.later, |record| {
            pass_on(self.key, record, out);
            let [_, name, edges] = record.fields();
            let node = own(&self.block, name)? as usize;
            if distances[node] == before[node] {
                return Ok(());
            }
            let Length { sum, hops } = measure.length(&distances[node]);
            for (block, neighbour, weight) in edges.split(b'\t').tuples() {
                let (weight, hop) = match weight.is_empty() {
                    true => (Decimal::from(1), 0),
                    false => (weight.parse()?, u32::from(shows_paths)),
                };
                out.write((block, OFFER, neighbour, &sum + &weight, hops + hop));
                if shows_paths {
                    out.write(("", self.key, name));
                }
                out.emit("");
                out.count("offers", 1);
            }
            Ok(())
        })
    }

    /// Writes the lines of the nodes that were asked for, and goes on with the paths of others.
    fn answer<M: Measure>(
        mut self,
        measure: &M,
        links: &Lists<M::Link>,
        distances: &[M::Distance],
        out: &mut Output,
    ) -> Result<()> {
        let (nodes, stage) = (&self.block.nodes, self.options.stage);
        let AnswerOptions { target, paths } = &self.options.answer;
        let tree = paths.then(|| Tree::of(measure, links, distances, nodes, &self.offers));
        let start_line = |end: &dyn crate::task::Field, out: &mut Output| {
            out.write((end, ""));
            if stage != Stage::Whole {
                out.write((ANSWER, ""));
            }
        };
        // Writes the path to `end` from as far back as this block knows it; `rest` follows `node`.
        let trace = |node, end: Text, distance: Text, rest: Text, out: &mut Output| {
            let (stops, before) = tree.as_ref().context("a trace needs --paths")?.way_to(node);
            match before {
                Before::Nothing => start_line(&end, out),
                Before::Border(offer) => {
                    let [block, name] = Text::from(&offer.through).fields();
                    out.write((block, TRACE, name, end, ""));
                    out.count("traces", 1);
                }
            }
            out.write(distance);
            stops.into_iter().for_each(|stop| out.write(("", nodes.name(stop))));
            out.write(if rest.is_empty() { "" } else { "\t" });
            out.emit(rest);
            anyhow::Ok(())
        };

        let asked = match target {
            _ if stage == Stage::Trace => Vec::new(),
            Some(target) => Vec::from_iter(nodes.find(target.into())),
            None => nodes.in_order(),
        };
        let (mut reached, mut shown) = (0, crate::task::Padded::default());
        for &node in &asked {
            let (name, distance) = (nodes.name(node), &distances[node as usize]);
            let is_reached = *distance != M::INFINITE;
            reached += i64::from(is_reached);
            if is_reached && *paths {
                let distance = shown.set(measure.shown(distance));
                trace(node, Text::from(&name.bytes()), distance, Text::EMPTY, out)?;
                continue;
            }
            start_line(&name, out);
            if is_reached { out.emit(measure.shown(distance)) } else { out.emit(INFINITE) }
        }
        out.count("reached", reached);
        out.count("unreached", asked.len() as i64 - reached);

        each_later(&mut self.later, |record| match kind_of(record)? {
            (BORDER, _) => Ok(()),
            (TRACE, begun) => {
                let [node, end, distance, rest] = begun.fields();
                trace(own(&self.block, node)?, end, distance, rest, out)
            }
            (kind, _) => {
                ensure!(kind == ANSWER, "{record:?} is not a record of a block");
                pass_on(self.key, record, out);
                Ok(())
            }
        })
    }
}

fn each_later(
    (first, rest): &mut (Option<Vec<u8>>, &mut Values),
    mut take: impl FnMut(Text) -> Result<()>,
) -> Result<()> {
    first.iter().try_for_each(|record| take(record.into()))?;
    while let Some(record) = rest.next() {
        take(record)?;
    }
    Ok(())
}

fn own(block: &Block, name: Text) -> Result<Id> {
    block.nodes.find(name).with_context(|| format!("the node {name:?} is not in this block"))
}
