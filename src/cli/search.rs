//! `mrp search`: queries against a stored index.

use std::collections::HashSet;
use std::io::{self, BufWriter, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, FromArgMatches};
use percent_encoding::percent_encode_byte;

use super::MrpCommand;
use crate::input::{are_standard, id_and_text};
use crate::local;
use crate::search::store::Index;
use crate::search::{self, DocId, Query, RankingOptions, Terms, Understood};
use crate::task::encoding::{self, Encoding};
use crate::task::{Field, warn};

pub(super) const ENTRY: MrpCommand = MrpCommand {
    name: "search",
    define: SearchCommand::augment_args,
    run: |matches| SearchCommand::from_arg_matches(matches)?.run(),
};

const DEFAULT_TOP: usize = 10;
/// The last column of a TREC run names the system.
const RUN_TAG: &str = "mrp";

#[derive(clap::Args)]
#[command(
    about = "Query an index: doc→score, best first",
    after_help = "Examples:\n  mrp index notes/ --positions -o idx\n  mrp search idx 'red fish'\n  \
                  mrp search idx --boolean '\"red fish\" OR (cat AND NOT hat)'"
)]
struct SearchCommand {
    /// The folder that `mrp index -o` made
    index: PathBuf,

    /// The words to look for
    #[arg(required_unless_present = "queries", conflicts_with = "queries")]
    query: Vec<String>,

    /// Print the id of every match; the query may hold AND, OR, NOT, brackets and "phrases"
    #[arg(long, conflicts_with_all = ["rank", "k1", "b"])]
    boolean: bool,

    /// Follow each match with its text; the index must be built with --store-text
    #[arg(long, conflicts_with = "queries")]
    text: bool,

    /// Answer each id→text line of this file (- for standard input), and print a TREC run
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,

    /// The encoding of that file [default: UTF-8, or as a byte order mark says]
    #[arg(long, value_name = "NAME", value_parser = encoding::by_name, requires = "queries")]
    encoding: Option<&'static Encoding>,

    /// How many documents to print for a query [default: 10, or all under --boolean]
    #[arg(long, value_name = "K")]
    top: Option<NonZeroUsize>,

    #[command(flatten)]
    ranking: RankingOptions,
}

enum Request {
    Ranked(Vec<String>),
    Boolean(Query),
}

impl SearchCommand {
    fn run(&self) -> Result<()> {
        let index = Index::open(&self.index)?;
        ensure!(
            !self.text || index.description.stores_text,
            "{} holds no texts; build it with `mrp index --store-text`",
            self.index.display()
        );
        let mut terms = Terms::new(&index.description.text)?;
        let mut read = |text: &str, place: &str| self.read(text, place, &index, &mut terms);
        // All queries are read first, so that a mistake leaves no half of a run behind.
        let requests = match &self.queries {
            None => vec![(None, read(&self.query.join(" "), "")?)],
            Some(path) => read_file(path, self.encoding, read)?,
        };

        let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        let (mut line, mut texts) = (Vec::new(), None);
        for (query_id, request) in &requests {
            let mut rank = 0;
            self.answer(request, &index, |doc, score| {
                rank += 1;
                line.clear();
                match (query_id, score) {
                    (Some(id), _) => write_trec(id, doc, rank, score.unwrap_or(1.0), &mut line),
                    (None, Some(score)) => (doc.plain(), score).write(&mut line),
                    (None, None) => doc.plain().write(&mut line),
                }
                if self.text {
                    // A reader only moves forward, and ranked matches are not in the order of their ids.
                    let reader = texts.take().filter(|_| score.is_none());
                    let reader = texts.insert(reader.map_or_else(|| index.lengths(), Ok)?);
                    ("", reader.text_of(doc)?).write(&mut line);
                }
                line.push(b'\n');
                out.write_all(&line).context("writing the result")
            })?;
        }
        out.flush().context("writing the result")
    }

    fn read(&self, text: &str, place: &str, index: &Index, terms: &mut Terms) -> Result<Request> {
        let (request, notes) = if self.boolean {
            let read = Understood::boolean(text, terms, index.description.positions)?;
            (Request::Boolean(read.query), read.notes)
        } else {
            let read = Understood::ranked(text, terms)?;
            (Request::Ranked(read.query), read.notes)
        };
        notes.iter().for_each(|note| warn(format_args!("{place}note: {note}")));
        Ok(request)
    }

    fn answer(
        &self,
        request: &Request,
        index: &Index,
        mut take: impl FnMut(DocId, Option<f64>) -> Result<()>,
    ) -> Result<()> {
        match request {
            Request::Ranked(terms) => {
                let top = self.top.map_or(DEFAULT_TOP, Into::into);
                search::best(index, terms, self.ranking, top, |doc, score| take(doc, Some(score)))
            }
            Request::Boolean(query) => {
                let mut room = 0..self.top.map_or(usize::MAX, Into::into);
                search::matching(index, query, |doc| {
                    room.next().map_or(Ok(()), |_| take(doc, None))
                })
            }
        }
    }
}

/// The requests of a file of `id→text` lines, each with its id.
fn read_file(
    path: &Path,
    encoding: Option<&'static Encoding>,
    mut read: impl FnMut(&str, &str) -> Result<Request>,
) -> Result<Vec<(Option<String>, Request)>> {
    let (name, opened) = match path.to_str() {
        Some("-") => ("standard input".into(), Ok(Box::new(io::stdin()) as Box<dyn Read + Send>)),
        _ => (path.display().to_string(), local::open(path)),
    };
    let text = opened.map_err(Into::into).and_then(|file| encoding::read_text(file, encoding));
    let (mut requests, mut ids) = (Vec::new(), HashSet::new());
    for (number, line) in (1..).zip(text.with_context(|| name.clone())?.lines()) {
        let place = format!("{name}, line {number}");
        let mut add = || {
            let Some(query) = id_and_text(line.into())? else { return Ok(()) };
            let id = query.id.to_string();
            if number == 1 && are_standard(&line.split('\t').map(String::from).collect::<Vec<_>>())
            {
                return Ok(());
            }
            ensure!(ids.insert(id.clone()), "an earlier query has the id {id:?}");
            requests.push((Some(id), read(&query.text.to_string(), &format!("{place}: "))?));
            Ok(())
        };
        add().context(place.clone())?;
    }
    Ok(requests)
}

/// `query Q0 doc rank score tag`. Its readers cut at spaces, so those in an id become `%20`.
fn write_trec(query_id: &str, doc: DocId, rank: usize, score: f64, line: &mut Vec<u8>) {
    let word = |id: &str| id.replace(' ', percent_encode_byte(b' '));
    let doc = word(&String::from_utf8_lossy(&doc.plain().bytes()));
    format!("{} Q0 {doc} {rank} ", word(query_id)).write(line);
    score.write(line);
    format!(" {RUN_TAG}").write(line);
}
