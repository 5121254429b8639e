//! Writing documents of any form as `id→text` lines, which an engine can split anywhere.

use std::io::{Read, Write};

use anyhow::{Context, Result, bail};

use super::reader::{Reader, id_of_file};
use super::{Document, Form};
use crate::task::{Input, WithOffsets, encoding, is_fatal, warn};

const SHOWN_SAMPLES: u64 = 3;

/// Gathers the documents of many files in one.
pub struct Packer<W> {
    /// Where the lines go.
    pub out: W,
    /// Whether offsets need their file's name in front, as `name@offset`, to be told apart.
    pub has_many_files: bool,
    /// `None` if a bad record is an error; otherwise how many were left out.
    pub skipped: Option<u64>,
}

impl<W: Write> Packer<W> {
    /// Adds the documents of the file called `name`.
    pub fn add(&mut self, name: &str, form: Form, file: impl Read + 'static) -> Result<()> {
        let (is_one_record, has_offsets) =
            (matches!(form, Form::File), matches!(form, Form::Offsets(_)));
        let prefix =
            if has_offsets && self.has_many_files { id_of_file(name) + "@" } else { String::new() };
        let mut lines =
            if has_offsets { Input::new(WithOffsets::new(file)) } else { Input::new(file) };
        let mut reader = Reader::new(form, name, true);
        while lines.next_block().with_context(|| name.to_owned())? {
            let is_sound = lines.is_plain() || encoding::check(lines.block()).is_ok();
            for (index, line) in lines.lines().enumerate() {
                let checked = if is_sound { Ok(()) } else { encoding::check(&line) };
                match checked.and_then(|()| reader.read(line)) {
                    Ok(document) => self.write(&prefix, document)?,
                    Err(error) if is_fatal(&error) => {
                        bail!("{name}, line {}: {error:#}", lines.line_number(index))
                    }
                    Err(error) => {
                        self.reject(format!(
                            "{name}, line {}: {error:#}",
                            lines.line_number(index)
                        ))?;
                        if is_one_record {
                            return Ok(());
                        }
                    }
                }
            }
        }
        self.write(&prefix, reader.finish().with_context(|| name.to_owned())?)
    }

    fn write(&mut self, prefix: &str, document: Option<Document>) -> Result<()> {
        let Some(Document { id, text }) = document else { return Ok(()) };
        let pieces = [prefix.as_bytes(), &id, b"\t", &text, b"\n"];
        pieces
            .iter()
            .try_for_each(|piece| self.out.write_all(piece))
            .context("packing the documents")
    }

    fn reject(&mut self, problem: String) -> Result<()> {
        let skipped = self.skipped.as_mut();
        let skipped =
            skipped.with_context(|| format!("{problem}; --skip-bad-records would leave it out"))?;
        *skipped += 1;
        if *skipped <= SHOWN_SAMPLES {
            warn(format_args!("skipped {problem}"));
        }
        Ok(())
    }
}
