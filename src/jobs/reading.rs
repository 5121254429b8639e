//! Proposing the layout of each input file before any task starts, and again after one has failed.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::driver::{InputFile, MANY_FILES, Run, SMALL_FILE_BYTES};
use crate::input::{
    DocumentOptions, EDGES_COUNTER, Form, GraphOptions, LayoutOptions, ONE_DOCUMENT_ADVICE,
    OwnLists, Packer, Proposal, Source, TextColumns,
};
use crate::system::say;
use crate::task::{SKIPPED_COUNTER, warn};

/// A larger file on a cluster is not read here in full: its failed task has named the option.
const LARGEST_REMOTE_FILE: u64 = 1 << 30;

/// Gives the mappers of each file the options that `propose` finds for it.
pub(super) fn settle(
    run: &mut Run,
    given: &LayoutOptions,
    propose: impl Fn(&InputFile, Source) -> Result<Proposal> + 'static,
) -> Result<()> {
    settle_together(run, given, move |file, source| Ok((propose(file, source)?, ())), |_, _| Ok(()))
}

/// The same, for a job that must `conclude` something from what all the files have shown.
pub(super) fn settle_together<Shown>(
    run: &mut Run,
    given: &LayoutOptions,
    propose: impl Fn(&InputFile, Source) -> Result<(Proposal, Shown)> + 'static,
    conclude: impl Fn(&mut Run, Vec<Shown>) -> Result<()> + 'static,
) -> Result<()> {
    let skipped = given.skip_lines.unwrap_or(0);
    let look = move |run: &mut Run, reads_all| {
        let (proposals, shown) = look(run, skipped, &propose, reads_all)?.into_iter().unzip();
        conclude(run, shown).map(|()| proposals)
    };
    let first: Vec<_> = look(run, false)?;
    let described =
        run.inputs.iter().zip(&first).filter(|(_, found)| !found.description.is_empty());
    let described = described.map(|(file, found)| (&file.name, &found.description)).collect_vec();
    let counts = described.iter().counts_by(|(_, description)| description);
    for (name, description) in described.iter().unique_by(|(_, description)| description) {
        match counts[description] - 1 {
            0 => run.note(format_args!("{name}: {description}")),
            others => run.note(format_args!("{name} and {others} more: {description}")),
        }
    }
    run.reconsider = Some(Box::new(move |run| {
        let second = look(run, true)?;
        for ((file, first), second) in run.inputs.iter().zip(&first).zip(&second) {
            let new = second.options.iter().filter(|option| !first.options.contains(option));
            if first != second {
                warn(format_args!("reading {} again, with {}", file.name, { new }.join(" ")));
            }
        }
        Ok(first != second)
    }));
    Ok(())
}

/// The names that some files give to their columns. Blank files have `None`, and a column without
/// a name has an empty one. If the files' rows `are_mixed` whole, the files must agree.
pub(super) fn common_names<'a>(
    files: impl Iterator<Item = (&'a InputFile, Option<Vec<String>>)>,
    are_mixed: bool,
) -> Result<Vec<String>> {
    let files = files.filter_map(|(file, names)| Some((&file.name, names?))).collect_vec();
    let is_named = |names: &[String]| names.iter().any(|name| !name.is_empty());
    let Some((first, common)) = files.iter().find_or_first(|(_, names)| is_named(names)) else {
        return Ok(Vec::new());
    };
    let spelled = |names: &[String]| names.join("\t").to_lowercase();
    for (other, names) in files.iter().filter(|_| are_mixed) {
        ensure!(
            names.len() == common.len() && (!is_named(names) || spelled(names) == spelled(common)),
            "{first} has the columns {common:?} and {other} has {names:?}: list those to keep with \
             --columns, or in a join with --left-columns and --right-columns"
        );
    }
    Ok(common.clone())
}

fn look<Shown>(
    run: &mut Run,
    skipped: usize,
    propose: &impl Fn(&InputFile, Source) -> Result<(Proposal, Shown)>,
    reads_all: bool,
) -> Result<Vec<(Proposal, Shown)>> {
    let split_size = run.options.split_size.map_or(u64::MAX, u64::from);
    let skips_bad_records = run.options.read.skip_bad_records;
    let (mut proposals, mut needs_whole_files) = (Vec::new(), false);
    run.settle(|file| {
        let head = &file.head(skipped)?[..];
        let reopen = || file.lines();
        let reads_all = reads_all && (!file.is_remote() || file.bytes()? <= LARGEST_REMOTE_FILE);
        let source =
            Source { head: Some(head), reopen: reads_all.then_some(&reopen), skips_bad_records };
        let (proposal, shown) = propose(file, source)?;
        // The first mapper always has the first line. Hadoop may halve even a small file, and a
        // line's end may take two bytes.
        let lines = proposal.unsplit_lines.saturating_sub(1);
        let (count, bytes) = head
            .lines()
            .take(lines)
            .fold((0, 0), |(count, bytes), line| (count + 1, bytes + line.len() as u64 + 2));
        needs_whole_files |= count < lines || bytes > split_size.min(file.bytes()? / 2);
        // A table that was not seen to its end may leave a quote open.
        let may_be_joined = proposal.unsplit_lines == 0
            && (source.head_is_whole_file() || proposal.description.is_empty());
        let options = proposal.options.clone();
        proposals.push((proposal, shown));
        Ok((options, may_be_joined))
    })?;
    run.keep_files_whole |= needs_whole_files;
    Ok(proposals)
}

/// For the jobs that count words.
pub(super) fn prepare_lines(columns: &TextColumns, run: &mut Run) -> Result<()> {
    // A look at a remote file costs a JVM, and a mapper that meets JSON Lines unwarned says so.
    let is_unnamed = |file: &InputFile| file.is_remote() && !file.name.contains("json");
    if !columns.describe_a_table() && run.inputs.iter().any(is_unnamed) {
        return Ok(());
    }
    let columns = columns.clone();
    settle(run, &columns.layout.clone(), move |_, source| columns.propose(source))
}

/// Marks a result folder, whose parts alone may not show how they are to be read.
pub(super) const DESCRIPTION_FILE: &str = "_mrp_graph.json";
/// The heads of a folder's parts are held together, so those of more are judged one by one.
const MOST_JOINED_PARTS: usize = 64;

/// For a job that does not use weights.
pub(super) fn prepare_graph(options: &GraphOptions, run: &mut Run) -> Result<()> {
    settle_graph(options.clone(), false, run)
}

/// For a script that gives `--weighted` to `adjacency_map` and `adjacency_reduce`.
pub(super) fn prepare_weighted_graph(options: &GraphOptions, run: &mut Run) -> Result<()> {
    settle_graph(options.clone(), true, run)
}

fn settle_graph(options: GraphOptions, is_weighted: bool, run: &mut Run) -> Result<()> {
    let own_parts = own_parts(&run.inputs, &options)?;
    run.require_zero(
        EDGES_COUNTER,
        "the input declares {total} edges more than it holds; if it is whole, give its number of \
         edges with --edge-count",
    );
    settle(run, &options.table.clone(), move |file, source| {
        options.propose(is_weighted, own_parts.get(&file.name).copied(), source)
    })
}

/// The inputs, by name, that are parts of a result of this job.
fn own_parts(inputs: &[InputFile], options: &GraphOptions) -> Result<HashMap<String, OwnLists>> {
    let by_folder = inputs.iter().filter_map(|file| {
        let path = Path::new(&file.name);
        path.file_name()?.to_str()?.starts_with("part-").then_some((path.parent()?, file))
    });
    let mut found = HashMap::new();
    for (folder, parts) in by_folder.into_group_map() {
        let description = folder.join(DESCRIPTION_FILE);
        let lists = if description.exists() {
            let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&description)?)?);
            let lists = read().with_context(|| description.display().to_string())?;
            Some(OwnLists { is_escaped: true, ..lists })
        } else if options.may_be_own_lists() && (2..=MOST_JOINED_PARTS).contains(&parts.len()) {
            let head = |file: &&InputFile| file.head(0).with_context(|| file.name.clone());
            let heads: Vec<_> = parts.iter().map(head).try_collect()?;
            OwnLists::recognise(&heads.iter().map(Vec::as_slice).collect_vec())
        } else {
            None
        };
        found.extend(parts.iter().filter_map(|file| Some((file.name.clone(), lists?))));
    }
    Ok(found)
}

/// Decides what a document is, and packs into one file what the tasks cannot read as it stands.
pub(super) fn prepare_documents(options: &DocumentOptions, run: &mut Run) -> Result<()> {
    let forms = forms(options, &run.inputs)?;
    let is_small = |file: &&InputFile| file.bytes().is_ok_and(|bytes| bytes < SMALL_FILE_BYTES);
    let has_ids = forms.iter().all(|form| matches!(form, Form::Rows(_) | Form::Packed));
    if has_ids && run.inputs.iter().filter(is_small).count() <= MANY_FILES.max(forms.len() / 2) {
        let options = options.clone();
        return settle(run, &options.text.layout.clone(), move |file, source| {
            Ok(Form::new(&options, &file.name, source)?.proposal())
        });
    }
    for description in forms.iter().map(|form| form.proposal().description).unique().take(3) {
        run.note(description);
    }
    if matches!(forms[..], [Form::File]) && options.doc_id.is_none() {
        warn(format_args!("note: {ONE_DOCUMENT_ADVICE}"));
    }
    run.inputs = vec![pack(forms, run)?];
    run.settle(|_| Ok((Form::Packed.proposal().options, false)))
}

/// The form of each file. Either every file is one document or none is.
fn forms(options: &DocumentOptions, files: &[InputFile]) -> Result<Vec<Form>> {
    let (mut forms, mut with_ids) = (Vec::new(), Vec::new());
    for file in files {
        let head = file.head(0).with_context(|| file.name.clone())?;
        let form = Form::new(options, &file.name, Source::of_head(Some(&head)))
            .with_context(|| file.name.clone())?;
        let is_blank = head.trim_ascii().is_empty();
        if !matches!(form, Form::File)
            && !is_blank
            && (files.len() == 1 || form.starts_with_id(&head))
        {
            with_ids.push(&file.name);
        }
        forms.push(form);
    }
    let is_plain = |(form, _): &(&Form, _)| matches!(form, Form::File);
    let Some((_, plain)) = forms.iter().zip(files).find(is_plain) else { return Ok(forms) };
    if let [with_id, ..] = with_ids[..]
        && 2 * with_ids.len() >= files.len()
    {
        bail!(
            "{with_id} holds documents with ids and {} does not; give --doc-id file to make each \
             file one document, or leave that file out",
            plain.name
        );
    }
    Ok(files.iter().map(|_| Form::File).collect())
}

fn pack(forms: Vec<Form>, run: &Run) -> Result<InputFile> {
    let path = run.scratch("documents.tsv")?;
    let mut packer = Packer {
        out: BufWriter::with_capacity(1 << 20, File::create(&path)?),
        has_many_files: forms.len() > 1,
        skipped: run.options.read.skip_bad_records.then_some(0),
    };
    for (file, form) in run.inputs.iter().zip(forms) {
        packer.add(&file.name, form, file.open().with_context(|| file.name.clone())?)?;
    }
    packer.out.flush().context("packing the documents")?;
    if let Some(skipped @ 1..) = packer.skipped {
        say(format_args!("{SKIPPED_COUNTER}: {skipped}"));
    }
    Ok(InputFile::new("the packed documents", path))
}
