//! Copies of the first lines of input files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::local;
use crate::local::lines::{self, Blocks};
use crate::task::encoding::{self, Encoding};

/// The start of one file, unpacked and in UTF-8.
pub struct Excerpt {
    pub path: PathBuf,
    pub lines: u64,
    pub bytes: u64,
    /// Whether that is all of the file.
    pub is_whole: bool,
}

/// Reads a file, or standard input for `-`, unpacked and in UTF-8.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<impl Read + use<>> {
    let file: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { local::open(path)? };
    Ok(encoding::decode(file, encoding))
}

/// Copies lines of `source` into the new `folder`, under the same name, until the copy `is_enough`.
pub fn head(
    source: &Path,
    encoding: Option<&'static Encoding>,
    folder: &Path,
    is_enough: impl Fn(&Excerpt) -> bool,
) -> Result<Excerpt> {
    let name = if local::is_compressed(source) { source.file_stem() } else { source.file_name() };
    let path = folder.join(name.filter(|name| *name != "-").unwrap_or("stdin".as_ref()));
    let mut head = Excerpt { path, lines: 0, bytes: 0, is_whole: true };
    fs::create_dir_all(folder)?;
    let mut copy = BufWriter::new(File::create(&head.path)?);
    let name = || source.display().to_string();
    let mut blocks = Blocks::new(open(source, encoding).with_context(name)?);
    while head.is_whole
        && let Some(block) = blocks.next_block().with_context(name)?
    {
        let mut taken = 0;
        for (_, len) in lines::split(block) {
            if is_enough(&head) {
                head.is_whole = false;
                break;
            }
            (head.lines, head.bytes, taken) =
                (head.lines + 1, head.bytes + len as u64, taken + len);
        }
        copy.write_all(&block[..taken])?;
    }
    copy.flush()?;
    Ok(head)
}
