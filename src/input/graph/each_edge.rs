//! The loop over a graph file.

use anyhow::Result;

use super::{EDGES_COUNTER, Item, Reader, ReaderOptions};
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
        let is_alone = std::env::var("mapreduce_job_maps").ok().is_none_or(|maps| maps == "1");
        let mut reader = Reader::new(options, self.split()?.head(), is_alone)?;
        self.each_line(|line, out| reader.read(line, |item| map(item, out)))?;
        if let Some(unread) = reader.finish(is_alone, &mut |item| map(item, self.out()))? {
            self.out().count(EDGES_COUNTER, unread);
        }
        Ok(())
    }
}
