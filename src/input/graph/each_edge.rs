//! The loop over a graph file.

use anyhow::Result;

use super::{EDGES_COUNTER, Item, PlainEdge, Reader, ReaderOptions};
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
        let no_plain = None::<fn(&mut (), PlainEdge, &mut Output)>;
        self.each_edge_or_plain(options, &mut (), no_plain, |(), item, out| map(item, out))
    }

    /// The same, but `map_plain` gets the edges on lines of plain numbers. Both closures get `state`.
    #[inline]
    pub(crate) fn each_edge_or_plain<State>(
        &mut self,
        options: ReaderOptions,
        state: &mut State,
        map_plain: Option<impl Fn(&mut State, PlainEdge, &mut Output)>,
        mut map: impl FnMut(&mut State, Item, &mut Output),
    ) -> Result<()> {
        let is_alone = std::env::var("mapreduce_job_maps").ok().is_none_or(|maps| maps == "1");
        let mut reader = Reader::new(options, self.split()?.head(), is_alone)?;
        self.each_line(|line, out| {
            if let Some(map_plain) = &map_plain
                && let Some(edge) = reader.plain(line)
            {
                map_plain(state, edge, out);
                return Ok(());
            }
            if let Some(edge) = reader.plain_names(line) {
                map(state, edge, out);
                return Ok(());
            }
            reader.read(line, |item| map(state, item, out))
        })?;
        if let Some(unread) = reader.finish(is_alone, &mut |item| map(state, item, self.out()))? {
            self.out().count(EDGES_COUNTER, unread);
        }
        Ok(())
    }
}
