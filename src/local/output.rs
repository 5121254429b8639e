//! The output folder and its part files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bzip2::write::BzEncoder;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::compression::Codec;
use super::cut::{Joiner, KeyCutter};
use super::failure::BadPath;

const PENDING: &str = "_temporary";

/// An output folder in the making. Unless it is committed, dropping it removes it.
pub struct OutputFolder {
    path: PathBuf,
    is_committed: bool,
}

impl OutputFolder {
    /// Checks that nothing is at `path`, and tells where tasks will write until the job succeeds.
    pub fn plan(path: &Path) -> Result<PathBuf> {
        let message = format!(
            "the output folder {} already exists: remove it or name another",
            path.display()
        );
        ensure!(!path.exists(), BadPath(message));
        Ok(path.join(PENDING))
    }

    /// Makes the folder, which must not exist.
    pub fn create(path: &Path) -> Result<OutputFolder> {
        let cannot_make =
            |error| BadPath(format!("cannot make the output folder {}: {error}", path.display()));
        let parent = path.parent().map_or(Ok(()), fs::create_dir_all);
        parent.and_then(|()| fs::create_dir(path)).map_err(cannot_make)?;
        let folder = OutputFolder { path: path.into(), is_committed: false };
        fs::create_dir(path.join(PENDING)).map_err(cannot_make)?;
        Ok(folder)
    }

    /// Moves the tasks' files into place, then adds `_SUCCESS` if that is wanted.
    pub fn commit(mut self, mark_success: bool) -> Result<()> {
        let commit = || -> io::Result<()> {
            for entry in fs::read_dir(self.path.join(PENDING))?.collect::<io::Result<Vec<_>>>()? {
                fs::rename(entry.path(), self.path.join(entry.file_name()))?;
            }
            fs::remove_dir(self.path.join(PENDING))?;
            if mark_success {
                File::create(self.path.join("_SUCCESS"))?;
            }
            Ok(())
        };
        commit().with_context(|| format!("cannot finish {}", self.path.display()))?;
        self.is_committed = true;
        Ok(())
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        if !self.is_committed {
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

enum Encoder {
    Plain(File),
    Gzip(GzEncoder<File>),
    Bzip2(BzEncoder<File>),
    Deflate(ZlibEncoder<File>),
}

/// One task's result.
pub struct PartFile {
    encoder: Encoder,
    /// `None` for stdout.
    path: Option<PathBuf>,
    scratch: Vec<u8>,
    /// The number of records written.
    pub records: u64,
}

impl PartFile {
    pub(super) fn create(folder: &Path, number: usize, codec: Option<Codec>) -> Result<PartFile> {
        let name = format!("part-{number:05}");
        let path = folder.join(name).with_extension(codec.map_or("", Codec::suffix));
        let file =
            File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        let encoder = match codec {
            None => Encoder::Plain(file),
            Some(Codec::Gzip) => Encoder::Gzip(GzEncoder::new(file, Default::default())),
            Some(Codec::Bzip2) => Encoder::Bzip2(BzEncoder::new(file, Default::default())),
            Some(Codec::Deflate) => Encoder::Deflate(ZlibEncoder::new(file, Default::default())),
            Some(Codec::Zstd) => anyhow::bail!("zstd is read, but not written"),
        };
        Ok(PartFile { encoder, path: Some(path), scratch: Vec::new(), records: 0 })
    }

    pub(super) fn stdout() -> Result<PartFile> {
        let stdout = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        Ok(PartFile {
            encoder: Encoder::Plain(stdout.into()),
            path: None,
            scratch: Vec::new(),
            records: 0,
        })
    }

    /// Writes `lines` as they are. The caller counts their records.
    pub fn write(&mut self, lines: &[u8]) -> Result<()> {
        match &mut self.encoder {
            Encoder::Plain(file) => file.write_all(lines),
            Encoder::Gzip(encoder) => encoder.write_all(lines),
            Encoder::Bzip2(encoder) => encoder.write_all(lines),
            Encoder::Deflate(encoder) => encoder.write_all(lines),
        }
        .with_context(|| cannot_write(self.path.as_deref()))
    }

    /// Writes a program's `lines`, cut and joined again.
    pub fn write_records(
        &mut self,
        lines: &[u8],
        cutter: &KeyCutter,
        joiner: &Joiner,
    ) -> Result<()> {
        if cutter.is_key_only() && joiner.separator.is_empty() {
            self.records += memchr::memchr_iter(b'\n', lines).count() as u64;
            return self.write(lines);
        }
        let mut changed = std::mem::take(&mut self.scratch);
        changed.clear();
        // Most lines stay as they are, and are not even copied unless one near them changes.
        let (lines_stay, mut copied, mut end, mut records) = (joiner.restores(cutter), 0, 0, 0);
        let keys_stay = joiner.separator.is_empty();
        cutter.cut(lines, |cut| {
            let start = end;
            (end, records) = (end + cut.line.len(), records + 1);
            if !(if cut.is_cut() { lines_stay } else { keys_stay }) {
                changed.extend_from_slice(&lines[copied..start]);
                joiner
                    .join(cut.key().bytes(), cutter.value(cut))
                    .iter()
                    .for_each(|piece| changed.extend_from_slice(piece));
                copied = end;
            }
            anyhow::Ok(())
        })?;
        self.records += records;
        if copied > 0 {
            changed.extend_from_slice(&lines[copied..]);
        }
        self.write(if copied > 0 { &changed } else { lines })?;
        self.scratch = changed;
        Ok(())
    }

    /// Completes the file and returns its length. If `is_lazy`, a file without records is removed.
    pub fn finish(self, is_lazy: bool) -> Result<u64> {
        let finish = || -> io::Result<u64> {
            let file = match self.encoder {
                Encoder::Plain(file) => file,
                Encoder::Gzip(encoder) => encoder.finish()?,
                Encoder::Bzip2(encoder) => encoder.finish()?,
                Encoder::Deflate(encoder) => encoder.finish()?,
            };
            match &self.path {
                Some(path) if is_lazy && self.records == 0 => fs::remove_file(path).map(|()| 0),
                Some(_) => Ok(file.metadata()?.len()),
                None => Ok(0),
            }
        };
        finish().with_context(|| cannot_write(self.path.as_deref()))
    }
}

fn cannot_write(path: Option<&Path>) -> String {
    format!("cannot write {}", path.unwrap_or("to stdout".as_ref()).display())
}
