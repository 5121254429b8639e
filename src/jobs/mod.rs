//! The jobs, a file each: its options, declared once for `mrp` and for its executables, the
//! variables of its script, and what it does before and after that script.

pub mod adjacency;
pub mod bfs;
pub mod communities;
pub mod components;
pub mod cooccur;
pub mod count;
pub mod degrees;
pub mod index;
pub mod join;
pub mod labels;
pub mod matching;
pub mod maxflow;
pub mod mean;
pub mod mst;
pub mod pagerank;
pub mod pmi;
mod reading;
pub mod relfreq;
pub mod secondary_sort;
pub mod sort;
pub mod sssp;
pub mod subgraphs;
pub mod tfidf;
pub mod triangles;
pub mod wordcount;

use anyhow::{Result, ensure};

use crate::driver::{Plan, Refusal, Run};
use crate::graph::total;
use crate::input::Decimal;
use crate::local::Counters;
use crate::task::COUNTER_GROUP;
use crate::text::{Stopwords, TextOptions, Tokenizer};

/// For a graph job that ignores the weights of edges.
const NO_WEIGHTS: Refusal = Refusal { option: "weight", reason: "this job does not use weights" };

/// The option of every job that counts or sums, besides `--combine`.
#[derive(clap::Args)]
pub(crate) struct CombinerOption {
    /// Also run a combiner on each mapper's output
    #[arg(long)]
    combiner: bool,
}

/// The two ways to run a graph job.
#[derive(clap::ValueEnum, Clone, Copy)]
enum GraphMethod {
    /// A record is a node, and each round sends the whole graph through the shuffle
    Rounds,
    /// A record is as much of the graph as a task can hold, which is often all of it
    Blocks,
}

/// Only the lecture's method has messages that a mapper could leave uncombined. So an option that
/// asks for that chooses the method too.
fn settle_method(run: &mut Run) -> Result<()> {
    let given = |id| run.variables.given_value(id).map(String::as_str);
    let scope = given("combine").filter(|&scope| scope != "task");
    if let Some(option) = scope
        .map(|scope| format!("--combine {scope}"))
        .or(given("combiner").map(|_| "--combiner".into()))
    {
        ensure!(given("method") != Some("blocks"), "{option} has no use with --method blocks");
        run.variables.prefer_lecture_method();
    }
    Ok(())
}

/// A counter, or an exact total, of the last step that has it. It is 0 if none has.
fn latest_total(plan: &Plan, name: &str) -> Result<Decimal> {
    let has_it = |counters: &Counters| counters.get(COUNTER_GROUP, name).is_some();
    let counters = plan.reports()?.into_iter().map(|step| step.counters).rfind(has_it);
    let ours = counters.iter().flat_map(Counters::iter).filter(|it| it.0 == COUNTER_GROUP);
    total::read(name, ours.map(|(_, name, amount)| (name, amount)))
}

/// What tasks call the user's file of stop words.
const SHIPPED_STOPWORDS: &str = "mrp-stopwords";

/// Checks the text options, and ships a file of stop words with the tasks.
fn prepare_text(text: &TextOptions, run: &mut Run) -> Result<()> {
    let mut text = text.clone();
    if let Some(file @ Stopwords::File(_)) = &text.stopwords {
        // Read once, since it may be a pipe. Quotes keep each word as it is on a second reading.
        let words = file.load().or_else(|_| file.load_as(run.options.read.encoding))?;
        let lines: String = words.iter().map(|word| format!("\"{word}\"\n")).collect();
        run.ship(SHIPPED_STOPWORDS, lines.as_bytes())?;
        run.variables.give("stopwords", &format!("--stopwords={SHIPPED_STOPWORDS}"));
        text.stopwords = Some(Stopwords::Listed(words));
    }
    Tokenizer::new(&text).map(drop)
}
