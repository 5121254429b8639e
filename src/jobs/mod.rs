//! The jobs, a file each: its options, declared once for `mrp` and for its executables, the
//! variables of its script, and what it does before and after that script.

pub mod adjacency;
pub mod bfs;
pub mod components;
pub mod cooccur;
pub mod degrees;
pub mod index;
pub mod mean;
pub mod pagerank;
pub mod pmi;
mod reading;
pub mod relfreq;
pub mod secondary_sort;
pub mod sssp;
pub mod subgraphs;
pub mod tfidf;
pub mod triangles;
pub mod wordcount;

use anyhow::Result;

use crate::driver::{Refusal, Run};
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
