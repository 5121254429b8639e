//! Records as the lecture writes them. Our executables encode some fields, so that byte order is
//! the right order and sums are exact. This decodes them for the page.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::classroom::visible;
use crate::graph::{from_wire, label, rank, route};
use crate::input::Timeline;
use crate::search::DocId;
use crate::table::join::Side;

const MARGINAL: &str = "A key with * is a marginal, which counts all the records that share the \
    rest of the key. In the raw line the * is an empty field, so it sorts first.";
const ROUNDED: &str = "Long fractions are rounded. The raw lines have every digit.";
const MASS: &str = "Ranks are rounded. The raw lines count them in whole units of 10⁻¹⁸.";
const LISTS: &str =
    "This step only builds the adjacency lists. An empty list says that a node exists.";
const START: &str = "This step only gives each page the rank that it starts with.";
const TIME: &str = "In the raw lines a time is encoded so that byte order is the order in time: \
    9 is a9 and 10 is b10.";
const TIME_AND_VALUE: &str =
    "The value is sorted too, so readings with equal times have one order.";
const SIDE: &str = "A row is tagged with its table. In the raw lines right is 0 and left is 1, so \
    the right rows of a key arrive first.";
const SAMPLE: &str =
    "This step only takes a sample of the rows, each under its encoded sort columns.";
const SORT_KEY: &str = "A sample of the rows has divided the order into ranges. The key is a row's \
    range, and then its sort columns, encoded so that byte order is the wanted order.";
const PACKED: &str = "A record of this step holds many edges, packed into one long line.";

/// What a record is, where a job has several sorts of them.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Marginal,
    /// A node's own record, as opposed to a message for it.
    Node,
}

/// A record's fields, ready to read.
#[derive(Clone)]
pub struct Shown {
    fields: Vec<Vec<u8>>,
    key_len: usize,
    pub kind: Kind,
    /// What a reader must be told about this notation.
    pub notes: Vec<&'static str>,
}

/// Decodes the lines of one program. It gives `None` for a line that it does not know.
pub type Notation = fn(&mut Shown) -> Option<()>;

/// For a program that is not ours, and for one of ours that encodes nothing.
pub const AS_IT_IS: Notation = |_| Some(());

/// The notation of what our executable `program` writes.
pub fn of(program: &str) -> Notation {
    match program {
        "pairs_map" | "pairs_reduce" | "relfreq_pairs_map" | "pmi_pairs_reduce"
        | "pmi_stripes_reduce" | "tfidf_tf_map" | "tfidf_df_map" => marginal,
        "stripes_map" | "stripes_combine" => stripe,
        "relfreq_pairs_reduce"
        | "relfreq_stripes_reduce"
        | "pmi_reduce"
        | "tfidf_reduce"
        | "tfidf_weight_reduce"
        | "tfidf_norm_map"
        | "clustering_reduce" => |record| record.round_from(2),
        "ranks_map" => |record| record.round_from(1),
        "mean_reduce" | "stats_reduce" => |record| record.round_from(record.key_len),
        "stats_map" => value_in_key,
        "secsort_map" => reading,
        "join_map" => tagged_row,
        "sort_map" | "firsts_map" => sorted_row,
        "sample_map" => sampled_row,
        "documents_map" => document,
        "index_map" | "tfidf_map" => postings,
        "tfidf_weight_map" | "tfidf_norm_reduce" => weight,
        "adjacency_map" => |record| adjacency_list(record).map(|()| record.notes.push(LISTS)),
        "adjacency_reduce" => adjacency_list,
        "pagerank_start_map" => |record| page_or_mass(record).map(|()| record.notes.push(START)),
        "pagerank_map"
        | "pagerank_combine"
        | "pagerank_reduce"
        | "pagerank_sum_reduce"
        | "pagerank_jump_map" => page_or_mass,
        "bfs_map" | "bfs_reduce" | "sssp_map" | "sssp_reduce" => node_or_offer,
        "components_map" | "largestar_map" | "largestar_reduce" | "smallstar_reduce" => labels,
        "histogram_map" => degree,
        "blocks_map" | "partition_map" => packed,
        _ => AS_IT_IS,
    }
}

impl Shown {
    pub fn new(key: &[u8], value: &[u8], notation: Notation) -> Shown {
        let mut fields = key.split_str("\t").map(Vec::from).collect_vec();
        let key_len = fields.len();
        if !value.is_empty() {
            fields.extend(value.split_str("\t").map(Vec::from));
        }
        let plain = Shown { fields, key_len, kind: Kind::Plain, notes: Vec::new() };
        let mut decoded = plain.clone();
        notation(&mut decoded).map_or(plain, |()| decoded)
    }

    pub fn key(&self) -> &[Vec<u8>] {
        &self.fields[..self.key_len.min(self.fields.len())]
    }

    pub fn value(&self) -> &[Vec<u8>] {
        &self.fields[self.key().len()..]
    }

    pub fn starts_with(&self, fields: &[Vec<u8>]) -> bool {
        self.fields.starts_with(fields)
    }

    fn round_from(&mut self, first: usize) -> Option<()> {
        for field in self.fields.get_mut(first..)? {
            if field.split_once_str(".").is_some_and(|(_, decimals)| decimals.len() > 8) {
                *field = rounded(field.to_str().ok()?.parse().ok()?).into();
                self.notes.push(ROUNDED);
            }
        }
        Some(())
    }

    /// Makes this a record of a graph job, whose value is a phrase.
    fn describe(&mut self, kind: Kind, phrase: String) -> Option<()> {
        self.fields = vec![from_wire(&self.fields[0]).into(), phrase.into()];
        self.kind = kind;
        (self.key_len == 1).then_some(())
    }

    fn drop_last(&mut self, mark: &str) {
        self.fields.pop_if(|last| last == mark.as_bytes());
    }
}

/// With four decimals, or as many as four digits need.
fn rounded(number: f64) -> String {
    let decimals = (3.0 - number.abs().log10().floor()).clamp(4.0, 20.0) as usize;
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

fn marginal(record: &mut Shown) -> Option<()> {
    for field in record.fields.get_mut(..2)?.iter_mut().filter(|field| field.is_empty()) {
        (*field, record.kind, record.notes) = ("*".into(), Kind::Marginal, vec![MARGINAL]);
    }
    Some(())
}

fn stripe(record: &mut Shown) -> Option<()> {
    let counts: BTreeMap<String, u64> = serde_json::from_slice(record.fields.get(1)?).ok()?;
    let entry = |(word, count): (&String, _)| match word.as_str() {
        "" => format!("*:\u{a0}{count}"),
        _ => format!("{word}:\u{a0}{count}"),
    };
    record.fields[1] = format!("{{{}}}", counts.iter().map(entry).join(", ")).into();
    marginal(record)
}

fn value_in_key(record: &mut Shown) -> Option<()> {
    let value = record.fields.iter_mut().nth_back(1)?;
    match value.split_once_str(" ") {
        Some((_, plain)) => *value = plain.into(),
        None => (*value, record.kind, record.notes) = ("*".into(), Kind::Marginal, vec![MARGINAL]),
    }
    Some(())
}

fn reading(record: &mut Shown) -> Option<()> {
    let time = record.fields.get_mut(1)?;
    time.push(b'\t');
    *time = Timeline::default().as_given(time[..].into()).ok()?.strip_suffix(b"\t")?.into();
    record.notes.push(TIME);
    if record.key_len > 2 {
        record.key_len = 2;
        record.notes.push(TIME_AND_VALUE);
    }
    Some(())
}

fn tagged_row(record: &mut Shown) -> Option<()> {
    let tag = record.fields.get_mut(record.key_len.max(2) - 1)?;
    let sides = [(Side::Left, "left"), (Side::Right, "right")];
    *tag = sides.iter().find(|(side, _)| side.tag().as_bytes() == tag)?.1.into();
    record.drop_last("");
    record.notes.push(SIDE);
    Some(())
}

fn sampled_row(record: &mut Shown) -> Option<()> {
    record.drop_last("$");
    record.notes.push(SAMPLE);
    Some(())
}

fn sorted_row(record: &mut Shown) -> Option<()> {
    record.drop_last("$");
    record.key_len = 3;
    if record.fields.get(1)?.is_empty() {
        record.fields.remove(1);
        record.key_len = 2;
    }
    record.notes.push(SORT_KEY);
    Some(())
}

fn plain_id(encoded: &[u8]) -> Vec<u8> {
    DocId::new(encoded.into()).plain().bytes().into()
}

fn document(record: &mut Shown) -> Option<()> {
    record.fields.remove(0);
    *record.fields.first_mut()? = plain_id(record.fields.first()?);
    Some(())
}

/// `term→key→doc:tf …`, where the key stands for the first document.
fn postings(record: &mut Shown) -> Option<()> {
    let [_, key, list] = &mut record.fields[..] else { return None };
    if let Some((doc, rest)) = list.split_once_str(":") {
        *key = plain_id(doc);
        if !rest.contains(&b' ') {
            *list = rest.replace(":", " at ");
        }
    }
    marginal(record)
}

fn weight(record: &mut Shown) -> Option<()> {
    record.round_from(3)?;
    record.fields.remove(1);
    Some(())
}

fn names(list: &[u8]) -> String {
    let names = list.split_str(" ").filter(|name| !name.is_empty());
    // A short list stays on one line.
    let comma = if list.len() < 10 { ",\u{a0}" } else { ", " };
    format!("[{}]", names.map(|name| visible(&from_wire(name))).join(comma))
}

fn adjacency_list(record: &mut Shown) -> Option<()> {
    record.describe(Kind::Plain, names(record.fields.get(1).map_or(&[], Vec::as_slice)))
}

fn page_or_mass(record: &mut Shown) -> Option<()> {
    let mass = |units: &[u8]| Some(rounded(rank::as_number(units.to_str().ok()?.parse().ok()?)));
    record.notes.push(MASS);
    match record.value() {
        [share] => record.describe(Kind::Plain, format!("mass {}", mass(share)?)),
        [links, rank, more @ ..] => {
            let mut phrase = format!("rank\u{a0}{}, links\u{a0}{}", mass(rank)?, names(links));
            if more.first().is_some_and(|mark| mark == rank::NO_JUMP.as_bytes()) {
                phrase += ", no jump lands here";
            }
            if let Some(received) = more.get(1) {
                phrase += &format!(", received\u{a0}{}", mass(received)?);
            }
            record.describe(Kind::Node, phrase)
        }
        [] => None,
    }
}

fn node_or_offer(record: &mut Shown) -> Option<()> {
    let route = |route: &[u8]| match route.split_once_str(" ") {
        Some((distance, way)) => {
            let way = bstr::join(" ", way.rsplit_str(" "));
            format!("{} via\u{a0}{}", visible(distance), names(&way))
        }
        None => visible(route).replace(route::INFINITE, "∞"),
    };
    match record.value() {
        [offer] => record.describe(Kind::Plain, format!("offer {}", route(offer))),
        [links, distance, mark @ ..] => {
            let mut phrase = format!("distance\u{a0}{}", route(distance));
            if mark.first().is_some_and(|mark| mark == route::FRONTIER.as_bytes()) {
                phrase += " (new)";
            }
            // A node drops its links once it has no more use for them.
            if !links.is_empty() {
                phrase += &format!(", links\u{a0}{}", names(links));
            }
            record.describe(Kind::Node, phrase)
        }
        [] => None,
    }
}

fn labels(record: &mut Shown) -> Option<()> {
    record.drop_last("");
    for field in &mut record.fields {
        *field = label::name(field).ok()?.into();
    }
    Some(())
}

fn degree(record: &mut Shown) -> Option<()> {
    record.fields[0] = record.fields[0].to_str().ok()?.parse::<u64>().ok()?.to_string().into();
    Some(())
}

fn packed(record: &mut Shown) -> Option<()> {
    record.notes.push(PACKED);
    record.fields.truncate(record.key_len);
    record.fields.push("packed edges".into());
    Some(())
}
