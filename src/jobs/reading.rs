//! What the jobs detect about their input files before any task starts.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::driver::{InputFile, Run};
use crate::graph::{GraphOptions, Layout, OwnLists};
use crate::table::{self, DateOrder, DateOrderSearch, KeyedLayout};
use crate::task::{SKIPPED_COUNTER, warn};
use crate::text::documents::{DocumentOptions, Form, ONE_DOCUMENT_ADVICE, Packer};

/// `settle` gives a file's layout and its mappers' options. The summary says what was decided.
pub(super) fn settle_tables(
    run: &mut Run,
    settle: impl Fn(&InputFile, &[u8]) -> Result<(Vec<String>, table::Layout)>,
) -> Result<()> {
    let (mut descriptions, mut needs_whole_files) = (Vec::new(), false);
    run.settle(|file, head| {
        let (options, layout) = settle(file, head)?;
        needs_whole_files |= layout.needs_whole_file();
        if layout.width > 0 {
            descriptions.push((file.name.clone(), layout.to_string()));
        }
        Ok(options)
    })?;
    run.keep_files_whole |= needs_whole_files;
    let counts = descriptions.iter().counts_by(|(_, description)| description);
    for (name, description) in descriptions.iter().unique_by(|(_, description)| description) {
        match counts[description] - 1 {
            0 => run.note(format_args!("{name}: {description}")),
            others => run.note(format_args!("{name} and {others} more: {description}")),
        }
    }
    Ok(())
}

/// Reads past the head only while its dates leave the order open.
pub(super) fn date_order(file: &InputFile, keyed: KeyedLayout) -> Result<Option<DateOrder>> {
    let (mut search, mut lines) = (DateOrderSearch::new(keyed), file.lines()?);
    while lines.next_block()? && search.read(lines.block()) {}
    Ok(search.found())
}

/// Marks a result folder, whose parts alone may not show how they are to be read.
pub(super) const DESCRIPTION_FILE: &str = "_mrp_graph.json";
/// The heads of a folder's parts are held together, so those of more are judged one by one.
const MOST_JOINED_PARTS: usize = 64;

/// Settles the format of each file, for a job that does not use weights.
pub(super) fn prepare_graph(options: &GraphOptions, run: &mut Run) -> Result<()> {
    ensure!(
        options.weight.is_none(),
        "this job does not use weights, so --weight would do nothing"
    );
    settle(options, false, run)
}

/// The same, for a script that gives `--weighted` to `adjacency_map` and `adjacency_reduce`.
pub(super) fn prepare_weighted_graph(options: &GraphOptions, run: &mut Run) -> Result<()> {
    settle(options, true, run)
}

fn settle(options: &GraphOptions, is_weighted: bool, run: &mut Run) -> Result<()> {
    let split_size = run.options.split_size.map_or(u64::MAX, u64::from);
    let mut needs_whole_files = false;
    let mut notes = Vec::new();
    let own_parts = own_parts(&run.inputs, options)?;
    run.settle(|file, head| {
        let layout = match own_parts.get(&file.name) {
            Some(&lists) => Layout::of_own(lists, options),
            None => Layout::detect(head, options, is_weighted)?,
        };
        // The first mapper must get all of the preamble. Hadoop may halve even a small file, and
        // a line's end may take two bytes.
        let preamble: usize = head.lines().take(layout.preamble()).map(|line| line.len() + 2).sum();
        let smallest_split = split_size.min(file.bytes()? / 2);
        needs_whole_files |= layout.needs_whole_file() || preamble as u64 > smallest_split;
        if !head.is_empty() {
            let unweighted =
                if is_weighted && !layout.has_weights() { ", each edge of weight 1" } else { "" };
            notes.push(format!("read as {layout}{unweighted}"));
        }
        layout.options()
    })?;
    run.keep_files_whole |= needs_whole_files;
    notes.iter().unique().for_each(|note| run.note(note));
    Ok(())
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
            let head = |file: &&InputFile| file.head().with_context(|| file.name.clone());
            let heads: Vec<_> = parts.iter().map(head).try_collect()?;
            OwnLists::recognise(&heads.iter().map(Vec::as_slice).collect_vec())
        } else {
            None
        };
        found.extend(parts.iter().filter_map(|file| Some((file.name.clone(), lists?))));
    }
    Ok(found)
}

/// A file with less than this is not worth a task of its own, if there are many.
const SMALL_FILE_BYTES: u64 = 1 << 20;
const MANY_FILES: usize = 16;

/// Decides what a document is, and packs into one file what the tasks cannot read as it stands.
pub(super) fn prepare_documents(options: &DocumentOptions, run: &mut Run) -> Result<()> {
    let forms = forms(options, &run.inputs)?;
    for description in forms.iter().map(Form::to_string).unique().take(3) {
        run.note(description);
    }
    if let [Form::File] = forms[..]
        && options.doc_id.is_none()
    {
        warn(format_args!("note: {ONE_DOCUMENT_ADVICE}"));
    }

    let is_small = |file: &&InputFile| file.bytes().is_ok_and(|bytes| bytes < SMALL_FILE_BYTES);
    let has_no_ids = forms.iter().any(|form| matches!(form, Form::File | Form::Offsets));
    if has_no_ids || run.inputs.iter().filter(is_small).count() > MANY_FILES.max(forms.len() / 2) {
        run.inputs = vec![pack(forms, run)?];
        return run.settle(|_, _| Ok(Form::Packed.options()));
    }
    run.keep_files_whole = forms
        .iter()
        .any(|form| matches!(form, Form::Table { layout, .. } if layout.needs_whole_file()));
    let mut forms = forms.iter();
    run.settle(|_, _| Ok(forms.next().map(Form::options).unwrap_or_default()))
}

/// The form of each file. Either every file is one document or none is.
fn forms(options: &DocumentOptions, files: &[InputFile]) -> Result<Vec<Form>> {
    let (mut forms, mut with_ids) = (Vec::new(), Vec::new());
    for file in files {
        let head = file.head().with_context(|| file.name.clone())?;
        let form =
            Form::settle(options, &file.name, Some(&head)).with_context(|| file.name.clone())?;
        let is_blank = head.trim_ascii().is_empty();
        if !matches!(form, Form::File)
            && !is_blank
            && (files.len() == 1 || form.fits_first_line(&head))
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
        eprintln!("{SKIPPED_COUNTER}: {skipped}");
    }
    Ok(InputFile::new("the packed documents", path))
}
