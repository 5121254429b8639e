//! A comparison's input, and growing shares of it.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::classroom::{JobCall, sample};
use crate::{driver, local};

/// The job's input files.
pub struct ComparedInput {
    /// Each with its unpacked length.
    files: Vec<(PathBuf, u64)>,
    /// Set if a stream, which can be read only once, had to be saved.
    pub copies: Option<Vec<PathBuf>>,
}

impl ComparedInput {
    pub fn of(call: &JobCall) -> Result<ComparedInput> {
        let listed = driver::list_inputs(&call.options.inputs)?;
        let has_stream = listed.iter().any(|file| local::is_stream(&file.path));
        let (encoding, mut files) = (call.options.read.encoding, Vec::new());
        for (index, file) in listed.into_iter().enumerate() {
            files.push(if has_stream {
                let folder = call.scratch.path().join(format!("copy-{index}"));
                let copy = sample::head(&file.path, encoding, &folder, |_| false)?;
                (copy.path, copy.bytes)
            } else {
                // This also leaves the file in the system's cache, for the first version as for the rest.
                let bytes = io::copy(&mut sample::open(&file.path, encoding)?, &mut io::sink());
                (file.path, bytes.context(file.name)?)
            });
        }
        let copies = has_stream.then(|| files.iter().map(|(path, _)| path.clone()).collect());
        Ok(ComparedInput { files, copies })
    }

    /// The first `size` in `sizes` parts of each file, and their total length. A chart's full size
    /// is a copy too, so that its last point alone does not pay for unpacking.
    pub fn share(
        &self,
        call: &JobCall,
        size: u64,
        sizes: u64,
        folder: &Path,
    ) -> Result<(Option<Vec<PathBuf>>, u64)> {
        if sizes == 1 {
            return Ok((self.copies.clone(), self.files.iter().map(|(_, bytes)| bytes).sum()));
        }
        let encoding = call.options.read.encoding.filter(|_| self.copies.is_none());
        let heads = self.files.iter().enumerate().map(|(index, (path, bytes))| {
            let folder = folder.join(index.to_string());
            sample::head(path, encoding, &folder, |head| head.bytes * sizes >= bytes * size)
        });
        let heads: Vec<_> = heads.try_collect()?;
        let bytes = heads.iter().map(|head| head.bytes).sum();
        Ok((Some(heads.into_iter().map(|head| head.path).collect()), bytes))
    }
}
