//! The loop over documents.

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use super::reader::Reader;
use super::{Document, DocumentOptions, Form, Naming, ONE_DOCUMENT_ADVICE};
use crate::input::Source;
use crate::task::{self, MapTask, Output};

impl MapTask {
    /// Runs `map` for each document: the MAP(docid, doc) of the pseudo-code.
    #[inline]
    pub fn each_document(
        &mut self,
        options: &DocumentOptions,
        mut map: impl FnMut(Document, &mut Output),
    ) -> Result<()> {
        let mut reader = self.document_reader(options)?;
        self.each_line(|line, out| {
            if let Some(document) = reader.read(line)? {
                map(document, out);
            }
            Ok(())
        })?;
        if let Some(document) = reader.finish()? {
            map(document, self.out());
        }
        Ok(())
    }

    fn document_reader(&mut self, options: &DocumentOptions) -> Result<Reader> {
        let has_offsets = options.doc_id == Some(Naming::Offset);
        let split = if has_offsets { self.split_with_offsets() } else { self.split() }?;
        ensure!(
            split.file().is_some() || options.doc_id != Some(Naming::File),
            "--doc-id file names a document by its path, and a pipe has none: run the job with mrp"
        );
        let file = split.file().unwrap_or_else(|| "-".to_owned());
        let without_offsets = split.head().filter(|_| has_offsets).map(|head| {
            bstr::concat(
                head.lines_with_terminator().filter_map(|line| Some(line.split_once_str("\t")?.1)),
            )
        });
        let form = Form::new(
            options,
            &file,
            Source::of_head(without_offsets.as_deref().or(split.head())),
        )?;
        ensure!(
            split.head().is_some() || !matches!(form, Form::File),
            "{file} is one document but was split: give -D \
             mapreduce.input.fileinputformat.split.minsize={}, or run the job with mrp",
            i64::MAX
        );
        if matches!(form, Form::File) && options.doc_id.is_none() {
            task::warn(format_args!("note: {ONE_DOCUMENT_ADVICE}"));
        }
        Ok(Reader::new(form, &file, split.head().is_some()))
    }
}

/// A [`Mapper`](task::Mapper) that is given documents instead of lines.
pub trait DocumentMapper: Sized {
    /// The first line of `--help`.
    const ABOUT: &str;
    /// The command line, besides the [`DocumentOptions`].
    type Options: clap::Args;

    /// Runs once, before the first document.
    fn setup(options: Self::Options) -> Result<Self>;

    /// Runs for each document.
    fn map(&mut self, document: Document, out: &mut Output);

    /// Runs once, after the last document.
    fn close(self, _out: &mut Output) {}
}

/// A mapper's own options, and those that say how documents are kept.
#[derive(clap::Args)]
pub struct WithDocuments<Own: clap::Args> {
    #[command(flatten)]
    pub options: Own,
    #[command(flatten)]
    pub documents: DocumentOptions,
}

/// The whole of a [`DocumentMapper`]'s `main`.
pub fn map<M: DocumentMapper>() {
    task::mapper(M::ABOUT, |WithDocuments { options, documents }, task| {
        let mut hooks = M::setup(options)?;
        task.each_document(&documents, |document, out| hooks.map(document, out))?;
        hooks.close(task.out());
        Ok(())
    });
}
