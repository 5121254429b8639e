//! What a proposal may look at, and what it gives to the driver.

use anyhow::Result;
use bstr::ByteSlice;

use crate::task::{Input, MapTask, Text};

/// A head with fewer bytes is all of its file, even if each line has lost a CR.
const SHORT_HEAD: usize = 120 << 10;

/// A file, as far as it can be seen.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Its first lines, about 256 KiB of them. `None` in a later split.
    pub head: Option<&'a [u8]>,
    /// Reads it from its start. The driver offers this once a task has met a row that the head
    /// did not prepare it for.
    pub reopen: Option<&'a dyn Fn() -> Result<Input>>,
    /// Whether the job goes on after a bad record, so that the rows below one still matter.
    pub skips_bad_records: bool,
}

impl<'a> Source<'a> {
    /// A file of which only the head is seen, if that.
    pub fn of_head(head: Option<&'a [u8]>) -> Self {
        Self { head, reopen: None, skips_bad_records: false }
    }

    pub(super) fn head_lines(self) -> impl Iterator<Item = Text<'a>> + Clone {
        let head = self.head.unwrap_or_default();
        let ranges = head.lines().scan(0, |start, line| {
            let range = *start..*start + line.len();
            *start = range.end + 1;
            Some(range)
        });
        ranges.map(move |range| Text::within(head, range))
    }

    pub(crate) fn head_is_whole_file(self) -> bool {
        self.head.is_some_and(|head| head.len() < SHORT_HEAD)
    }

    /// Whether [`scan`](Self::scan) reaches the end of the file.
    pub(super) fn is_seen_whole(self) -> bool {
        self.reopen.is_some() || self.head_is_whole_file()
    }

    /// Hands `take` each line that can be seen, for as long as it returns true.
    pub(super) fn scan(self, mut take: impl FnMut(Text) -> bool) -> Result<()> {
        let Some(reopen) = self.reopen else {
            self.head_lines().all(take);
            return Ok(());
        };
        let mut input = reopen()?;
        while input.next_block()? && input.lines().all(&mut take) {}
        Ok(())
    }
}

impl MapTask {
    /// What this mapper can see of its file.
    #[doc(hidden)]
    pub fn source(&mut self) -> Result<Source<'_>> {
        Ok(Source::of_head(self.split()?.head()))
    }
}

/// How the mappers are to read one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proposal {
    /// The options with which a mapper reads any split of it.
    pub options: Vec<String>,
    /// For the summary; empty if there is nothing to say.
    pub description: String,
    /// How many of its first lines must all reach its first mapper, as the first that it gets.
    pub unsplit_lines: usize,
}

impl Proposal {
    /// The [`unsplit_lines`](Self::unsplit_lines) of a file that one mapper must read alone.
    pub const WHOLE_FILE: usize = usize::MAX;
}
