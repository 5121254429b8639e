//! Looking documents up in `_mrp_documents`.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::damaged;
use super::pages::{Lines, SortedFile};
use crate::search::DocId;
use crate::task::Text;

/// Moves forward through the `doc→length` or `doc→length→text` lines, and
/// skips the pages that are not asked about.
pub struct Lengths<'a> {
    file: SortedFile<'a>,
    folder: &'a Path,
    lines: Lines,
    /// The first of `lines` that has not been passed.
    next: usize,
    next_page: u64,
}

impl<'a> Lengths<'a> {
    pub(super) fn new(file: SortedFile<'a>, folder: &'a Path) -> Self {
        Self { file, folder, lines: Lines::default(), next: 0, next_page: 0 }
    }

    /// The number of terms in `doc`, which must come after the document last asked about.
    #[inline]
    pub fn of(&mut self, doc: DocId) -> Result<u32> {
        let folder = self.folder;
        self.fields(doc).and_then(|[length, _]| length.parse()).with_context(|| damaged(folder))
    }

    /// The stored text of `doc`, on the same condition.
    pub fn text_of(&mut self, doc: DocId) -> Result<Text<'_>> {
        let folder = self.folder;
        self.fields(doc).map(|[_, text]| text).with_context(|| damaged(folder))
    }

    /// Hands every document to `take`, in order.
    pub fn each_document(&self, mut take: impl FnMut(DocId) -> Result<()>) -> Result<()> {
        for page in 0..self.file.page_count() {
            let lines = self.file.lines_starting_in(page, None);
            let lines = lines.with_context(|| damaged(self.folder))?;
            for line in lines.text().split(b'\n').filter(|line| !line.is_empty()) {
                take(DocId::new(line.first_fields(1)))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn fields(&mut self, doc: DocId) -> Result<[Text<'_>; 2]> {
        let range = self.find(doc)?;
        Ok(self.lines.text().slice(range).fields())
    }

    /// The place in `lines` of what follows the id.
    #[inline]
    fn find(&mut self, doc: DocId) -> Result<Range<usize>> {
        loop {
            let lines = self.lines.text();
            let rest = lines.slice(self.next..lines.len());
            let (id, mut start) = (doc.encoded(), 0);
            for end in memchr::memchr_iter(b'\n', &rest) {
                let tab = start + id.len();
                if tab < end && rest[tab] == b'\t' && rest.slice(start..tab) == id {
                    let found = self.next + tab + 1..self.next + end;
                    self.next += end + 1;
                    return Ok(found);
                }
                start = end + 1;
            }
            self.turn_to(doc)?;
        }
    }

    /// Doubles its stride and then halves it, so that near documents are found in few reads.
    #[cold]
    fn turn_to(&mut self, doc: DocId) -> Result<()> {
        let is_not_after = |id: Text| DocId::new(id) <= doc;
        let (mut page, mut stride) = (self.next_page, 1);
        if page >= self.file.page_count() {
            bail!("the document {:?} is not listed", doc.encoded());
        }
        while self.file.first_key_passes(page + stride, is_not_after)? {
            (page, stride) = (page + stride, 2 * stride);
        }
        page = self.file.last_page_where(page + 1..page + stride, is_not_after)?.unwrap_or(page);
        (self.lines, self.next) = (self.file.lines_starting_in(page, None)?, 0);
        self.next_page = page + 1;
        Ok(())
    }
}
