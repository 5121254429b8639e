//! The loop over a graph file.

use anyhow::Result;

use super::{Item, Reader, ReaderOptions};
use crate::task::{MapTask, Output};

impl MapTask {
    /// Runs `map` for each edge of a graph file of any format, and for each node that the file
    /// names on its own.
    #[inline]
    pub fn each_edge(
        &mut self,
        options: ReaderOptions,
        mut map: impl FnMut(Item, &mut Output),
    ) -> Result<()> {
        let mut reader = Reader::new(options, &self.split()?)?;
        self.read_with(
            &mut reader,
            |_, _| {},
            |reader, line, out| reader.read(line, |item| map(item, out)),
        )?;
        reader.finish()
    }
}
