//! Records that are not lines: those that end with a delimiter, and those between two marks.

use std::io::{self, BufRead, Read};

use crate::bytes::BYTE_ORDER_MARK;

/// What is read in one go while a mark is sought.
const STRIDE: u64 = 64 << 10;

/// How a file is cut into records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marks {
    /// `textinputformat.record.delimiter`, which belongs to no record.
    Delimiter(Vec<u8>),
    /// `StreamXmlRecordReader`: a record runs from the first mark through the second.
    Enclosing(Vec<u8>, Vec<u8>),
}

/// One record of a split.
pub enum Found<'a> {
    /// Its offset and its bytes.
    Record(u64, &'a [u8]),
    /// It is not shorter than the limit.
    TooLong,
    /// The file ends before its second mark.
    Unclosed,
}

/// The records of one split.
pub struct Records<'a, R> {
    input: R,
    marks: &'a Marks,
    /// The offset of what `input` gives next.
    position: u64,
    /// The split owns each record that a mark starting before this offset opens.
    end: u64,
    limit: usize,
    /// Whether the mark that opens the next record has been read.
    is_open: bool,
    record: Vec<u8>,
}

impl<'a, R: BufRead> Records<'a, R> {
    /// `input` stands at the start of `range`.
    pub fn new(input: R, marks: &'a Marks, range: std::ops::Range<u64>, limit: usize) -> Self {
        let is_open = range.start == 0 && matches!(marks, Marks::Delimiter(_));
        let (position, end) = (range.start, range.end);
        Self { input, marks, position, end, limit, is_open, record: Vec::new() }
    }

    /// The next record, or `None` after the last.
    pub fn next_record(&mut self) -> io::Result<Option<Found<'_>>> {
        let (Marks::Delimiter(opening) | Marks::Enclosing(opening, _)) = self.marks;
        if !self.is_open {
            self.record.clear();
            self.is_open = self.read_through(opening, 0)?;
        }
        let start = self.position;
        if !self.is_open || (start > 0 && start - opening.len() as u64 >= self.end) {
            return Ok(None);
        }
        self.record.clear();
        if let Marks::Enclosing(_, closing) = self.marks {
            self.record.extend(opening);
            self.is_open = false;
            let is_closed = self.read_through(closing, self.limit)?;
            return Ok(Some(match self.position - start < self.limit as u64 {
                _ if !is_closed => Found::Unclosed,
                true => Found::Record(start, &self.record),
                false => Found::TooLong,
            }));
        }
        self.is_open =
            self.read_through(opening, self.limit.saturating_add(BYTE_ORDER_MARK.len()))?;
        let skipped = if start == 0 && self.record.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len()
        } else {
            0
        };
        let delimiter = if self.is_open { opening.len() } else { 0 };
        Ok(match (self.position - start) as usize - skipped {
            0 => None,
            len if len >= self.limit => Some(Found::TooLong),
            len => Some(Found::Record(start, &self.record[skipped..][..len - delimiter])),
        })
    }

    /// Adds to the record until it ends with `mark`, and tells whether it does. Of more than
    /// `wanted` bytes, only the end is kept.
    fn read_through(&mut self, mark: &[u8], wanted: usize) -> io::Result<bool> {
        loop {
            if self.record.len() > wanted.max(mark.len()) {
                self.record.drain(..self.record.len() - mark.len());
            }
            let mut stride = self.input.by_ref().take(STRIDE);
            let len = stride.read_until(mark[mark.len() - 1], &mut self.record)?;
            self.position += len as u64;
            if len == 0 || self.record.ends_with(mark) {
                return Ok(len > 0);
            }
        }
    }
}
