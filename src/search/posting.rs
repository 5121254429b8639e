//! One entry of a posting list.

use anyhow::{Context, Result};

use super::DocId;
use super::id::RANKED_DIGITS;
use crate::task::{Field, Output, Text};

/// What a posting holds.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct PostingOptions {
    /// Also list where each term occurs, as doc:tf:position,position; phrase queries need this
    #[arg(long)]
    pub positions: bool,
}

/// `doc:tf`, or `doc:tf:position,position`.
#[derive(Clone, Copy, Debug)]
pub struct Posting<'a> {
    /// The document.
    pub doc: DocId<'a>,
    /// How often the term occurs in it.
    pub frequency: u32,
    positions: Text<'a>,
}

impl<'a> Posting<'a> {
    /// Reads one posting.
    #[inline]
    pub fn parse(text: Text<'a>) -> Result<Self> {
        let halves = text
            .split_once(b':')
            .filter(|(doc, _)| !doc.is_empty() && doc.position(b'\t').is_none());
        let (doc, payload) =
            halves.with_context(|| format!("{text:?} is not a posting, doc:tf"))?;
        let (frequency, positions) = payload.split_once(b':').unwrap_or((payload, Text::default()));
        Ok(Self { doc: DocId::new(doc), frequency: frequency.parse()?, positions })
    }

    /// Reads the postings between the spaces of `list`.
    #[inline]
    pub fn each_in(list: Text<'a>) -> PostingsIn<'a> {
        PostingsIn { list, next: 0 }
    }

    /// The numbers of the document's words, from 1, at which the term stands.
    pub fn positions(&self) -> impl Iterator<Item = Result<u32>> + use<'a> {
        self.positions.split(b',').map(Text::parse)
    }
}

/// See [`Posting::each_in`].
pub struct PostingsIn<'a> {
    list: Text<'a>,
    next: usize,
}

impl<'a> Iterator for PostingsIn<'a> {
    type Item = Result<Posting<'a>>;

    /// Nearly every posting is a number, a colon and one digit. Its neighbours are as long as it
    /// is, so a plain loop over its bytes is well predicted, and faster than any search.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let rest = &self.list.bytes()[self.next..];
        let (mut digits, mut value) = (0, 0_u64);
        while let Some(&digit @ b'0'..=b'9') = rest.get(digits) {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            digits += 1;
        }
        let (1..=RANKED_DIGITS, &[b':', frequency @ b'0'..=b'9', b' ', ..]) =
            (digits, &rest[digits..])
        else {
            return self.next_of_any_form();
        };
        let doc = DocId::with_rank(value, self.list.slice(self.next..self.next + digits));
        self.next += digits + 3;
        Some(Ok(Posting {
            doc,
            frequency: u32::from(frequency - b'0'),
            positions: Text::default(),
        }))
    }
}

impl<'a> PostingsIn<'a> {
    #[inline(never)]
    fn next_of_any_form(&mut self) -> Option<Result<Posting<'a>>> {
        let rest = self.list.slice(self.next..self.list.len());
        let len = rest.position(b' ').unwrap_or(rest.len());
        self.next += rest.len().min(len + 1);
        (!rest.is_empty()).then(|| Posting::parse(rest.slice(0..len)))
    }
}

impl Field for Posting<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        self.doc.write(line);
        line.push(b':');
        self.frequency.write(line);
        if !self.positions.is_empty() {
            line.push(b':');
            self.positions.write(line);
        }
    }
}

/// A term's occurrences in one document.
#[derive(Default)]
pub struct TermCount {
    pub frequency: u32,
    /// Empty unless positions were asked for.
    pub positions: Vec<u32>,
}

impl TermCount {
    /// As a posting of `doc`.
    #[inline]
    pub fn posting(self, doc: DocId) -> impl Field {
        CountedIn(doc, self)
    }
}

struct CountedIn<'a>(DocId<'a>, TermCount);

impl Field for CountedIn<'_> {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        write_posting(self.0.encoded(), self.1.frequency as usize, &self.1.positions, line);
    }
}

#[inline(always)]
pub(super) fn write_posting(doc: Text, frequency: usize, positions: &[u32], line: &mut Vec<u8>) {
    doc.write(line);
    line.push(b':');
    frequency.write(line);
    for (number, position) in positions.iter().enumerate() {
        line.push(if number == 0 { b':' } else { b',' });
        position.write(line);
    }
}

/// The record `term→posting posting …`, written as its postings come.
pub struct ListRecord<'a> {
    /// Until it has been written.
    term: Option<Text<'a>>,
}

impl<'a> ListRecord<'a> {
    /// Writes nothing yet.
    #[inline]
    pub fn new(term: Text<'a>) -> Self {
        Self { term: Some(term) }
    }

    /// Writes one or more postings.
    #[inline]
    pub fn append(&mut self, postings: impl Field, out: &mut Output) {
        match self.term.take() {
            Some(term) => out.write((term, "")),
            None => out.write(" "),
        }
        out.write(postings);
    }

    /// Ends the record, if it has a posting.
    #[inline]
    pub fn end(self, out: &mut Output) {
        if self.term.is_none() {
            out.emit("");
        }
    }
}

#[test]
fn any_list_reads_as_its_postings_do_one_by_one() {
    let pieces =
        ["1", "09", "12345678901234567890", ":", ":1 ", ":1 ", ":12 ", ":2:3,4 ", " ", "é", "%3A"];
    let mut random = fastrand::Rng::with_seed(16);
    let fields = |posting: Result<Posting>| posting.ok().map(|posting| format!("{posting:?}"));
    for _ in 0..20_000 {
        let list: String =
            (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let plain = list.split_terminator(' ').map(|text| fields(Posting::parse(text.into())));
        assert!(Posting::each_in(Text::from(&list)).map(fields).eq(plain), "{list}");
    }
}
