//! `mrp join`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::reading::{common_names, settle_together};
use crate::driver::{EngineName, InputFile, Job, Run};
use crate::graph::MemoryOptions;
use crate::input::{Column, LayoutOptions, RowOptions, Selection, Source, typed};
use crate::table::join::{BloomFilter, How, JoinOptions, Replica, Side, has_empty_cell};
use crate::task::{Field, allowance};

const SHIPPED_SIDE: &str = "mrp-replica";
/// Every mapper reads the replica, so by default a larger one is not worth it.
const LARGEST_CHOSEN_REPLICA: usize = 256 << 20;
/// A side that is smaller than this is replicated even if the other is smaller still.
const SMALL_SIDE: u64 = 8 << 20;
/// With rows of 20 bytes, this gives each key 10 bits of the filter.
const SIDE_BYTES_PER_WORD: u64 = 128;
const MOST_FILTER_WORDS: u64 = 8 << 20;

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Method {
    /// Both sides go through the shuffle
    ReduceSide,
    /// Every mapper holds one side, and there is no reducer
    Replicated,
    /// Reduce-side, after a Bloom filter of one side has thinned the other
    Bloom,
}

/// A column of the key, as each side calls it.
#[derive(Clone)]
pub struct KeyColumn([Column; 2]);

impl FromStr for KeyColumn {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (left, right) = text.split_once('=').unwrap_or((text, text));
        Ok(Self([left.parse()?, right.parse()?]))
    }
}

/// The side of the join that a mapper reads.
#[derive(clap::Args, Clone)]
pub struct SideOptions {
    /// Which side the input is
    #[arg(long)]
    pub side: Side,
    /// The columns of the key
    #[arg(long, value_name = "COL,COL", value_delimiter = ',', default_value = "1")]
    pub on: Vec<KeyColumn>,
    #[command(flatten)]
    rows: RowOptions,
}

impl SideOptions {
    /// How to read a file of this side.
    pub fn selection(&self, source: Source) -> Result<Selection> {
        let on = self.on.iter().map(|KeyColumn(both)| both[self.side.index()].clone());
        Selection::of_rows(&on.collect_vec(), &self.rows, source)
    }
}

/// The Bloom filter of `--method bloom`.
#[derive(clap::Args)]
pub struct FilterOptions {
    /// The output folder of bloom_reduce
    #[arg(long, value_name = "DIR")]
    filter: Option<PathBuf>,
    /// The side whose keys it holds
    #[arg(long, value_name = "SIDE", default_value = "right")]
    pub filter_of: Side,
    /// Its size, in words of 64 bits
    #[arg(long, value_name = "N", default_value = "1024")]
    pub filter_words: usize,
}

impl FilterOptions {
    /// The filter that the rows of `side` must pass, if there is one.
    pub fn for_rows_of(&self, side: Side) -> Result<Option<BloomFilter>> {
        let folder = self.filter.as_ref().filter(|_| side != self.filter_of);
        folder.map(|folder| BloomFilter::read(folder, self.filter_words)).transpose()
    }
}

/// The options of `join_map` and `bloom_map`.
#[derive(clap::Args)]
pub struct MapOptions {
    #[command(flatten)]
    pub table: SideOptions,
    #[command(flatten)]
    pub filter: FilterOptions,
}

/// The options of `replicated_map`.
#[derive(clap::Args)]
pub struct ReplicatedOptions {
    /// The other side, as key→other cells lines with a TAB after each cell
    #[arg(long, value_name = "FILE")]
    pub replica: PathBuf,
    #[command(flatten)]
    pub join: JoinOptions,
    #[command(flatten)]
    pub table: SideOptions,
}

/// Join two tables, LEFT and RIGHT, on a key: key→LEFT's other cells→RIGHT's other cells
#[derive(clap::Args, Clone)]
#[command(
    override_usage = "mrp join [OPTIONS] <LEFT> <RIGHT>",
    after_help = "Example:\n  mrp join orders.csv products.jsonl --on product=id --how left -o all.csv"
)]
pub struct Join {
    /// The columns of the key. LEFT_COL=RIGHT_COL names one that differs between the sides
    #[arg(long, value_name = "COL,COL", value_delimiter = ',', default_value = "1")]
    on: Vec<KeyColumn>,
    /// Which rows to give
    #[arg(long, default_value = "inner")]
    how: How,
    /// How the rows of one key meet [default: replicated if a side is small, else reduce-side]
    #[arg(long)]
    method: Option<Method>,
    /// Keep only these columns of LEFT, besides the key [default: all]
    #[arg(long, value_name = "COL,COL", value_delimiter = ',')]
    left_columns: Vec<Column>,
    /// The same for RIGHT
    #[arg(long, value_name = "COL,COL", value_delimiter = ',')]
    right_columns: Vec<Column>,
    #[command(flatten)]
    memory: MemoryOptions,
    #[command(flatten)]
    layout: LayoutOptions,
}

/// The names of a file's key and of its other cells, unless it is blank.
type Names = Option<[Vec<String>; 2]>;

fn names_of(table: &Selection) -> Names {
    (!table.is_blank).then(|| [table.key_cells(), table.other_cells()].map(|it| table.names_of(it)))
}

fn side_of(file: &InputFile) -> Side {
    if file.argument == 0 { Side::Left } else { Side::Right }
}

impl Job for Join {
    const SCRIPT: &str = include_str!("../../scripts/join.sh");

    fn prepare(&self, run: &mut Run) -> Result<()> {
        let given = &run.options.inputs;
        ensure!(
            given.len() == 2,
            "a join takes two inputs, LEFT and RIGHT, and got {}; put a glob in quotes",
            given.len()
        );
        ensure!(
            given[0] != given[1] || !(given[0] == Path::new("-") || given[0].starts_with("/dev")),
            "{} can be read only once, so it cannot be both sides",
            given[0].display()
        );
        let replicated = self.choose_method(run)?;
        run.variables.set("KEY_FIELDS", self.on.len());
        run.result.is_concatenated = true;

        let (job, same_job) = (self.clone(), self.clone());
        let propose = move |file: &InputFile, source: Source| {
            let table = job.options_of(side_of(file)).selection(source)?;
            let mut proposal = table.proposal();
            proposal.options.push(format!("--side={}", typed(side_of(file))));
            Ok((proposal, names_of(&table)))
        };
        settle_together(run, &self.layout, propose, move |run, names| {
            let read = run.inputs.iter().cloned().zip(names);
            same_job.describe_result(run, &read.chain(replicated.iter().cloned()).collect_vec())
        })
    }
}

impl Join {
    fn options_of(&self, side: Side) -> SideOptions {
        let columns = [&self.left_columns, &self.right_columns][side.index()].clone();
        let rows = RowOptions { columns, field: Vec::new(), layout: self.layout.clone() };
        SideOptions { side, on: self.on.clone(), rows }
    }

    /// Tells the script, and returns the files that it has replicated and taken out of the input.
    fn choose_method(&self, run: &mut Run) -> Result<Vec<(InputFile, Names)>> {
        let mut bytes = [0; 2];
        for file in &run.inputs {
            bytes[side_of(file).index()] += file.bytes()?;
        }
        let smallest = |is_fit: &dyn Fn(Side) -> bool| {
            let sides = [Side::Right, Side::Left].into_iter().filter(|&side| is_fit(side));
            sides.min_by_key(|side| bytes[side.index()])
        };
        // No mapper knows whether the others have found a match for a row of its replica.
        let held = smallest(&|side| !self.how.keeps(side, true) && !self.how.keeps(side, false));
        let filtering = smallest(&|side| !self.how.keeps(side.other(), false));
        let is_worth_holding =
            |side: Side| bytes[side.index()] <= bytes[side.other().index()].max(SMALL_SIDE);

        let (mut method, mut replicated) = (Method::ReduceSide, Vec::new());
        let reason = match (self.method, held, filtering) {
            (Some(Method::ReduceSide), ..) => "as asked".to_owned(),
            (Some(Method::Bloom), _, Some(side)) => {
                let words =
                    (bytes[side.index()] / SIDE_BYTES_PER_WORD).clamp(16, MOST_FILTER_WORDS);
                let options = format!("--filter-of={} --filter-words={words}", typed(side));
                run.variables.set("FILTER_OPTIONS", options);
                method = Method::Bloom;
                format!("with a filter of the {} side's keys", typed(side))
            }
            (None, Some(side), _) if !is_worth_holding(side) => {
                format!(
                    "since only the {} side could be replicated, and it is the larger",
                    typed(side)
                )
            }
            (None | Some(Method::Replicated), Some(side), _) => {
                match self.replicate(side, bytes[side.index()], run) {
                    Ok(files) => {
                        (method, replicated) = (Method::Replicated, files);
                        format!("with the {} side in every mapper", typed(side))
                    }
                    // The tasks of a reduce-side join can deal with whatever is wrong.
                    Err(error) => {
                        format!("since the {} side was not replicated ({error:#})", typed(side))
                    }
                }
            }
            _ => "since a full join keeps the unmatched rows of both sides".to_owned(),
        };
        run.variables.set("METHOD", typed(method));
        match self.method.is_some_and(|asked| asked != method) {
            true => crate::task::warn(format_args!("method: {}, {reason}", typed(method))),
            false => run.note(format_args!("method: {}, {reason}", typed(method))),
        }
        Ok(replicated)
    }

    /// Ships the rows of `side` to the mappers, in the form that [`Replica`] reads.
    fn replicate(
        &self,
        side: Side,
        stored_bytes: u64,
        run: &mut Run,
    ) -> Result<Vec<(InputFile, Names)>> {
        let room = match (self.memory.task_memory, run.options.engine, self.method) {
            (None, EngineName::Hadoop, _) => (allowance::PROGRAM_MIB as usize) << 20,
            (None, _, None) => self.memory.budget().min(LARGEST_CHOSEN_REPLICA),
            _ => self.memory.budget(),
        };
        let too_large = || format!("it needs over {} MiB, which --task-memory sets", room >> 20);
        ensure!(stored_bytes <= room as u64, too_large());
        let (mut lines, mut count, mut files) =
            (Vec::with_capacity(stored_bytes as usize * 9 / 8), 0, Vec::new());
        for file in run.inputs.iter().filter(|file| side_of(file) == side) {
            let mut copy = || {
                let head = file.head(self.layout.skip_lines.unwrap_or(0))?;
                let table = self.options_of(side).selection(Source::of_head(Some(&head)))?;
                table.each_row(file.lines()?, |row| {
                    if !has_empty_cell(row.key) {
                        (row.key, row.others).write(&mut lines);
                        lines.push(b'\n');
                        count += 1;
                    }
                    ensure!(Replica::bytes_needed(lines.len(), count) <= room, too_large());
                    Ok(())
                })?;
                anyhow::Ok(table)
            };
            files.push((file.clone(), copy().with_context(|| file.name.clone())?));
        }
        run.ship(SHIPPED_SIDE, &lines)?;
        run.inputs.retain(|file| side_of(file) != side);
        for (file, table) in files.iter().take(3).filter(|(_, table)| !table.is_blank) {
            run.note(format_args!("{}: {}", file.name, table.proposal().description));
        }
        Ok(files.into_iter().map(|(file, table)| (file, names_of(&table))).collect())
    }

    fn describe_result(&self, run: &mut Run, files: &[(InputFile, Names)]) -> Result<()> {
        let of_side = |side: Side, part: usize| {
            let files = files.iter().filter(|(file, _)| side_of(file) == side);
            let names =
                files.map(|(file, names)| (file, names.as_ref().map(|it| it[part].clone())));
            common_names(names, part == 1)
        };
        let (left, mut right) = (of_side(Side::Left, 1)?, of_side(Side::Right, 1)?);
        let (how, cells) = (typed(self.how), [left.len(), right.len()]);
        let options = format!("--how={how} --left-cells={} --right-cells={}", cells[0], cells[1]);
        run.variables.set("JOIN_OPTIONS", options);

        let keys = [of_side(Side::Left, 0)?, of_side(Side::Right, 0)?];
        let key = (0..self.on.len()).map(|at| {
            keys.iter().filter_map(|names| names.get(at)).find(|name| !name.is_empty()).cloned()
        });
        right.retain(|_| self.how.makes_pairs());
        run.result.name_cells(key.map(Option::unwrap_or_default).chain(left).chain(right));
        Ok(())
    }
}
